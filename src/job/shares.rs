//! A job in shares, for other processes to do. Shares and their results travel as text.

use std::ops::Range;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Job, Outcome, Request, Threads};
use crate::engine::growth::{Ensemble, EnsembleAccumulator, StreamKey, seed_or_fresh};
use crate::job::options::{ModelJob, Work};
use crate::job::study::Copies;
use crate::job::study::inputs::{self, use_copies};
use crate::model::Start;
use crate::{Error, Monitor, Result, Sweep, Timing};

/// An ensemble whose replicas other processes grow.
pub struct Shares {
    ensemble: Ensemble,
    fingerprint: Fingerprint,
    paths: Vec<String>,
    start: Instant,
}

/// Hashes of the model and of its start graph. They count files by their content.
type Fingerprint = (u128, Option<u64>);

#[derive(Serialize, Deserialize)]
struct Share {
    seed: u64,
    replicas: Range<u64>,
    fingerprint: Fingerprint,
}

impl Shares {
    /// The texts for [`Job::grow_share`], each with the paths of the files that it reads.
    pub fn tasks(&self) -> Vec<(String, Vec<String>)> {
        /// Enough work to repay its journey, and enough shares to even out a cluster's workers.
        const LEAST_SECONDS: f64 = 0.02;
        const MOST_SHARES: u64 = 4096;
        let (seed, all) = (self.ensemble.seed, self.ensemble.numbers.end);
        let size = ((LEAST_SECONDS / self.ensemble.seconds_per_replica()) as u64)
            .clamp(1, all.div_ceil(2))
            .max(all.div_ceil(MOST_SHARES));
        let task = |first: u64| {
            let replicas = first..all.min(first + size);
            let share = Share { seed, replicas, fingerprint: self.fingerprint };
            (serde_json::to_string(&share).expect("a share is plain data"), self.paths.clone())
        };
        (0..all).step_by(size as usize).map(task).collect()
    }

    /// The result, from what [`Job::grow_share`] returned for all the tasks.
    pub fn join(&self, sums: &[String], monitor: &dyn Monitor) -> Result<Outcome> {
        let harvests: Option<Vec<EnsembleAccumulator>> =
            sums.iter().map(|sum| serde_json::from_str(sum).ok()).collect();
        let whole = harvests
            .and_then(|all| all.into_iter().reduce(EnsembleAccumulator::merge))
            .filter(|all| all.replicas() == self.ensemble.numbers.end);
        let whole = whole.ok_or_else(|| {
            Error::Study("the workers' shares do not make up the ensemble".into())
        })?;
        let timing = Timing::of_growth(self.start);
        Ok(Outcome::Distribution(self.ensemble.record(&whole, timing, monitor)))
    }
}

#[doc(hidden)]
impl Job {
    /// The job as a worker does it: on one thread, and with copies of its input files.
    pub fn for_worker(mut request: Request, copies: &Copies) -> Result<Self> {
        use_copies(&mut request.options, copies);
        Self::with_pool(request, |_| Threads::single())
    }

    fn ensemble(
        &self,
        seed: Option<u64>,
        monitor: &dyn Monitor,
    ) -> Result<(Ensemble, Fingerprint)> {
        let Some(ModelJob { model, mut growth, work: Work::Ensemble }) = self.on_model.clone()
        else {
            return Err(Error::Parameter("only ensemble and sweep take an executor".into()));
        };
        let model = self.started(model, monitor)?;
        model.check_for_growth()?;
        let seed = seed_or_fresh(seed.or(growth.seed));
        growth.seed = Some(seed);
        let start = match &model.start {
            Start::Given(network) => Some(inputs::digest(network)),
            _ => None,
        };
        Ok((
            Ensemble::without_memory_check(&model, &growth)?,
            (StreamKey::new(&model, seed).0, start),
        ))
    }

    /// For `ensemble`: reads its input and settles its seed, so that others can grow its replicas.
    pub fn shares(&self, monitor: &dyn Monitor) -> Result<Shares> {
        let start = Instant::now();
        self.options.refuse_idle(self.on_model.as_ref(), monitor)?;
        let (ensemble, fingerprint) = self.ensemble(None, monitor)?;
        Ok(Shares { ensemble, fingerprint, paths: inputs::paths(&self.options), start })
    }

    /// Grows the replicas of one of [`Shares::tasks`], and returns their sums.
    pub fn grow_share(&self, task: &str, monitor: &dyn Monitor) -> Result<String> {
        let share: Share = serde_json::from_str(task).map_err(crate::job::study::other_version)?;
        let (ensemble, fingerprint) = self.ensemble(Some(share.seed), monitor)?;
        if fingerprint != share.fingerprint {
            return Err(Error::Study("an input file changed while the job was reading it".into()));
        }
        let harvest = ensemble.share(share.replicas, false)?.grow(None, monitor)?;
        Ok(serde_json::to_string(&harvest).expect("sums are plain data"))
    }

    /// For `sweep`: opens its folder, so that others can do its tasks.
    pub fn open_sweep(&self, monitor: &dyn Monitor) -> Result<Sweep> {
        if self.options.flag("dry-run")?
            || self.options.flag("slurm")?
            || self.options.text("shards").is_some()
        {
            return Err(Error::Parameter(
                "an executor goes with neither --dry-run nor --slurm".into(),
            ));
        }
        Sweep::open(self.study(monitor)?, self.folder()?, self.shard()?, monitor)
    }
}
