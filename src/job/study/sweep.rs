//! Runs what a study's folder lacks, and saves it as it comes.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::folder::Folder;
use super::pieces::{Piece, Pieces};
use super::plan::Plan;
use super::shard::Unit;
use super::{Copies, Shard, Study, StudyOutcome, inputs, results, some_of};
use crate::support::memory;
use crate::support::monitor::Quiet;
use crate::{Error, Monitor, Result};

/// Finished work waits a twentieth of the run so far, within these limits, so that files stay few.
const WAITS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(30)];
/// This much JSON is saved without waiting, to free its memory.
const MOST_UNSAVED_BYTES: usize = 16 << 20;

/// A study in its folder, which it holds until it is dropped.
///
/// ```no_run
/// use netgrow::{Silent, Study, Sweep};
///
/// let studied = Sweep::open(Study::read("study.toml")?, "study", None, &Silent)?.run(&Silent)?;
/// assert!(studied.failure().is_none());
/// # Ok::<(), netgrow::Error>(())
/// ```
pub struct Sweep {
    study: Study,
    plan: Plan,
    lacking: Vec<Unit>,
    store: Store,
}

struct Store {
    folder: Folder,
    pieces: Pieces,
    /// As JSON.
    unsaved: Vec<Vec<u8>>,
    unsaved_bytes: usize,
    start: Instant,
    last_save: Instant,
}

/// Pieces, and each of them as JSON.
type Done = (Vec<Piece>, Vec<Vec<u8>>);

pub(super) fn as_json(piece: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(piece).expect("a piece is plain data")
}

fn done(pieces: Vec<Piece>) -> Done {
    let json = pieces.iter().map(as_json).collect();
    (pieces, json)
}

impl Store {
    fn add(&mut self, (pieces, json): Done) -> Result<()> {
        let bytes = json.iter().map(Vec::len).sum();
        self.pieces.add(pieces);
        self.unsaved.extend(json);
        self.unsaved_bytes += bytes;
        let room =
            memory::require_gradually(bytes, || "holding more of the study's results".into());
        let wait = (self.start.elapsed() / 20).clamp(WAITS[0], WAITS[1]);
        let is_due = self.last_save.elapsed() >= wait || self.unsaved_bytes >= MOST_UNSAVED_BYTES;
        if is_due || room.is_err() {
            self.save()?;
        }
        room
    }

    fn save(&mut self) -> Result<()> {
        if !self.unsaved.is_empty() {
            self.folder.save(&self.unsaved)?;
            (self.unsaved, self.unsaved_bytes, self.last_save) = (Vec::new(), 0, Instant::now());
        }
        Ok(())
    }
}

impl Sweep {
    /// Checks every point, takes the folder, and reads what it has.
    pub fn open(
        mut study: Study,
        folder: impl AsRef<Path>,
        shard: Option<Shard>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (start, quiet) = (Instant::now(), Quiet::new(monitor));
        let mut plan = study.plan(shard, &quiet)?;
        plan.check(study.skip_invalid, shard.is_some())?;
        let folder = Folder::to_write(folder.as_ref(), monitor)?;
        let stored = folder.plan()?;
        if let (true, Some(Plan { seed: Some(seed), .. })) = (plan.seed_is_drawn, &stored) {
            study.drawn_seed = *seed;
            plan = study.plan(shard, &quiet)?;
        }
        if let Some(stored) = stored.as_ref().filter(|stored| plan.conflict(stored).is_some()) {
            study.keep_samplers(stored, &quiet)?;
            plan = study.plan(shard, &quiet)?;
        }
        folder.adopt(&plan, stored.as_ref())?;
        if plan.invalid().next().is_some() {
            monitor.note(&format!(
                "these points are invalid, and left out:\n  {}",
                some_of(plan.invalid(), "\n  ")
            ));
        }
        let mut pieces = Pieces::default();
        let lacking = folder.pieces(monitor)?.take(&plan.own_units(), &mut pieces);
        pieces.forget_failures();
        Ok(Self {
            study,
            plan,
            lacking,
            store: Store {
                folder,
                pieces,
                unsaved: Vec::new(),
                unsaved_bytes: 0,
                start,
                last_save: start,
            },
        })
    }

    /// Does the work on the current rayon pool. On an error, what was finished is kept.
    pub fn run(mut self, monitor: &dyn Monitor) -> Result<StudyOutcome> {
        let Self { study, plan, lacking, store } = &mut self;
        let bytes = lacking.iter().map(|unit| plan.points[unit.point].bytes).max().unwrap_or(0);
        let threads = plan.workers(rayon::current_num_threads() as u64) as usize;
        let workers = memory::copies_that_fit(threads, bytes as f64, String::new).unwrap_or(1);
        let tasks = plan.tasks(lacking.clone(), workers as u64);
        let microseconds =
            |task: &Vec<Unit>| task.iter().map(|unit| plan.cost(unit).div_ceil(1000)).sum::<u64>();
        monitor.begin("study", tasks.iter().map(microseconds).fold(0, u64::saturating_add));

        let ((sender, finished), next, quiet) =
            (mpsc::channel(), AtomicUsize::new(0), Quiet::new(monitor));
        let stop = |_: &Error| next.store(tasks.len(), Relaxed);
        let work = |sender: &mut mpsc::Sender<Done>, _| {
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                // A GPU's units share its submissions. Others are handed over one by one, since the
                // results of a quick task can be large.
                for units in task.chunks(if plan.gpu { task.len() } else { 1 }) {
                    // If nobody receives it, saving has failed, and that is the error to report.
                    if sender.send(done(study.work(units, &quiet).inspect_err(stop)?)).is_err() {
                        return Ok(());
                    }
                }
                monitor.advance(microseconds(task));
            }
            Ok(())
        };
        let keep = move || loop {
            match finished.recv_timeout(WAITS[0]) {
                Err(RecvTimeoutError::Disconnected) => return store.save(),
                received => store.add(received.unwrap_or_default()).inspect_err(stop)?,
            }
        };
        std::thread::scope(|scope| {
            let keeper = scope.spawn(keep);
            let worked =
                (0..workers).into_par_iter().with_max_len(1).try_for_each_with(sender, work);
            keeper.join().expect("saving does not panic").and(worked)
        })?;
        self.finish(monitor)
    }

    /// The lacking work as texts for [`Self::work`], each with the paths of the files that it reads.
    /// A long study has some hundreds or more.
    #[doc(hidden)]
    pub fn tasks(&self) -> Result<Vec<(String, Vec<String>)>> {
        let task = |units: Vec<Unit>| {
            let mut paths = Vec::new();
            for point in units.iter().map(|unit| unit.point).dedup() {
                paths.extend(inputs::paths(&self.study.options(point)?));
            }
            let text = serde_json::to_string(&(&self.study, units)).expect("a task is plain data");
            Ok((text, paths.into_iter().unique().collect()))
        };
        self.plan.tasks(self.lacking.clone(), 64).into_iter().map(task).collect()
    }

    /// Does one of those tasks in any process, with copies of the files that it reads.
    #[doc(hidden)]
    pub fn work(task: &str, copies: Copies, monitor: &dyn Monitor) -> Result<String> {
        let (mut study, units): (Study, Vec<Unit>) =
            serde_json::from_str(task).map_err(other_version)?;
        study.copies = copies;
        Ok(serde_json::to_string(&study.work(&units, &Quiet::new(monitor))?)
            .expect("a piece is plain data"))
    }

    /// Keeps what [`Self::work`] returned.
    #[doc(hidden)]
    pub fn accept(&mut self, result: &str) -> Result<()> {
        self.store.add(done(serde_json::from_str(result).map_err(other_version)?))
    }

    /// Saves now all that has been accepted.
    #[doc(hidden)]
    pub fn save(&mut self) -> Result<()> {
        self.store.save()
    }

    /// Once all work is in, writes the results, unless this is a shard.
    #[doc(hidden)]
    pub fn finish(mut self, monitor: &dyn Monitor) -> Result<StudyOutcome> {
        self.save()?;
        let input_files = self.study.input_files()?;
        let Self { plan, lacking, store: Store { folder, pieces: mut all, start, .. }, .. } = self;
        let mut pieces = Pieces::default();
        if all
            .take(&plan.own_units(), &mut pieces)
            .iter()
            .any(|unit| pieces.failure(unit.key).is_none())
        {
            return Err(Error::Study(
                "some of the study's work has not come back; run it again to resume".into(),
            ));
        }
        let grown = lacking
            .iter()
            .filter(|unit| !unit.is_theory)
            .map(|unit| unit.replicas.end - unit.replicas.start)
            .sum();
        let mut studied = results::write(plan, pieces, &folder, monitor)?;
        studied.replicas_grown = grown;
        studied.input_files = input_files;
        Ok(studied.timed(start))
    }
}

/// The error for a task or a result that cannot be parsed.
pub(crate) fn other_version(error: serde_json::Error) -> Error {
    Error::Study(format!("a worker does not have this version of netgrow ({error})"))
}
