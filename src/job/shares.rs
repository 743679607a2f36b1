//! A job in shares, for other processes to do. Shares and their results travel as text.

use std::ops::Range;
use std::time::Instant;

use super::{Job, Outcome};
use crate::growth::{Ensemble, Harvest, seed_or_fresh};
use crate::options::{ModelJob, Work};
use crate::{Error, Monitor, Result, Sweep, Timing};

#[doc(hidden)]
impl Job {
    fn ensemble(&self, seed: Option<u64>, monitor: &dyn Monitor) -> Result<Ensemble> {
        let Some(ModelJob { model, mut growth, work: Work::Ensemble }) = self.on_model.clone()
        else {
            return Err(Error::Parameter("only ensemble and sweep take an executor".into()));
        };
        let model = self.started(model, monitor)?;
        model.check_for_growth()?;
        growth.seed = Some(seed_or_fresh(seed.or(growth.seed)));
        Ensemble::unadmitted(&model, &growth)
    }

    /// For `ensemble`: its seed, and its replicas in ranges.
    pub fn cut(&self, monitor: &dyn Monitor) -> Result<(u64, Vec<Range<u64>>)> {
        /// Enough work to repay its journey, and enough shares to even out a cluster's workers.
        const LEAST_SECONDS: f64 = 0.02;
        const MOST_SHARES: u64 = 4096;
        let ensemble = self.ensemble(None, monitor)?;
        let replicas = ensemble.numbers.end;
        let size = ((LEAST_SECONDS / ensemble.seconds_per_replica()) as u64)
            .clamp(1, replicas.div_ceil(2))
            .max(replicas.div_ceil(MOST_SHARES));
        Ok((
            ensemble.seed,
            (0..replicas)
                .step_by(size as usize)
                .map(|first| first..replicas.min(first + size))
                .collect(),
        ))
    }

    /// Grows one of those ranges on one thread, and returns its sums.
    pub fn grow_share(
        &self,
        seed: u64,
        replicas: Range<u64>,
        monitor: &dyn Monitor,
    ) -> Result<String> {
        let harvest =
            self.ensemble(Some(seed), monitor)?.share(replicas, false)?.grow(None, monitor)?;
        Ok(serde_json::to_string(&harvest).expect("sums are plain data"))
    }

    /// The result, from the sums of all the ranges. Its time counts from `start`.
    pub fn join_shares(
        &self,
        seed: u64,
        shares: &[String],
        start: Instant,
        monitor: &dyn Monitor,
    ) -> Result<Outcome> {
        let ensemble = self.ensemble(Some(seed), monitor)?;
        let harvests: Option<Vec<Harvest>> =
            shares.iter().map(|share| serde_json::from_str(share).ok()).collect();
        let whole = harvests
            .and_then(|all| all.into_iter().reduce(Harvest::merge))
            .filter(|all| all.replicas() == ensemble.numbers.end);
        let whole = whole.ok_or_else(|| {
            Error::Study("the workers' shares do not make up the ensemble".into())
        })?;
        Ok(Outcome::Distribution(ensemble.record(&whole, Timing::of_growth(start), monitor)))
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
