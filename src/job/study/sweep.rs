//! Does the work that is missing from a study's folder, and saves each result as it arrives.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::folder::{Folder, parent_study, plan_in};
use super::plan::Plan;
use super::{Shard, Study, StudyOutcome, abbreviated_list, results, revisions};
use crate::job::pieces::{Piece, Pieces, as_json};
use crate::support::memory;
use crate::support::monitor::Quiet;
use crate::support::split::{Unit, on_threads};
use crate::{Error, Monitor, Result};

/// Saving waits for a twentieth of the time run so far, within these limits, to make fewer files.
const WAITS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(30)];
/// This much JSON is saved without waiting, to free its memory.
const MOST_UNSAVED_BYTES: usize = 16 << 20;

/// A study in its folder, which it holds until it is dropped.
///
/// ```no_run
/// use netgrow::{Silent, Study, Sweep};
///
/// let outcome = Sweep::open(Study::read("study.toml")?, "study", None, &Silent)?.run(&Silent)?;
/// assert!(outcome.failure().is_none());
/// # Ok::<(), netgrow::Error>(())
/// ```
pub struct Sweep {
    pub(in crate::job) study: Study,
    plan: Plan,
    missing: Vec<Unit>,
    store: Store,
}

struct Store {
    folder: Folder,
    pieces: Pieces,
    /// The JSON of the pieces that are not yet in the folder.
    unsaved: Vec<Vec<u8>>,
    unsaved_bytes: usize,
    start: Instant,
    last_save: Instant,
}

/// Pieces with their JSON, which the workers write so that the saving thread need not.
type Done = (Vec<Piece>, Vec<Vec<u8>>);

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

impl Study {
    /// The stored pieces, without the growth of an unfinished point whose draws have changed since.
    fn usable_pieces(
        &self,
        plan: &Plan,
        folder: &Folder,
        units: &[Unit],
        monitor: &dyn Monitor,
    ) -> Result<Pieces> {
        let (mut holding, mut regrown) = ([(folder.pieces(monitor)?, units)], Vec::new());
        let quiet = Quiet::new(monitor);
        revisions::keep_one(plan, &mut holding, |index, stored| {
            let current = self.point(index, &quiet)?.ensemble.map_or(0, |it| it.revision());
            regrown.extend((!stored.contains(&current)).then(|| plan.grid.name(index)));
            Ok(current)
        })?;
        if !regrown.is_empty() {
            monitor.note(&format!(
                "these points were begun by a version of netgrow with other seeded draws, so they are \
                 grown again from their first replica:\n  {}",
                abbreviated_list(regrown, "\n  ")
            ));
        }
        let [(pieces, _)] = holding;
        Ok(pieces)
    }
}

impl Sweep {
    /// Checks every point, locks the folder, and reads the work that is stored there.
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
        // A Slurm task that begins late must pick the samplers that the others did.
        let of_all_shards = || plan_in(parent_study(&folder.path)?).ok()?;
        let inherited = (stored.is_none() && shard.is_some()).then(of_all_shards).flatten();
        let plan = study.keep_samplers(plan, stored.as_ref().or(inherited.as_ref()), &quiet)?;
        folder.adopt(&plan, stored.as_ref())?;
        if plan.invalid().next().is_some() {
            monitor.note(&format!(
                "these points are invalid, and left out:\n  {}",
                abbreviated_list(plan.invalid(), "\n  ")
            ));
        }
        let (mut pieces, units) = (Pieces::default(), plan.own_units());
        let missing =
            study.usable_pieces(&plan, &folder, &units, monitor)?.take(&units, &mut pieces);
        pieces.retain(|piece| piece.failure().is_none());
        let unsaved = Vec::new();
        let store = Store { folder, pieces, unsaved, unsaved_bytes: 0, start, last_save: start };
        Ok(Self { study, plan, missing, store })
    }

    /// Does the work on the current rayon pool. On an error, what was finished is kept.
    pub fn run(mut self, monitor: &dyn Monitor) -> Result<StudyOutcome> {
        let Self { study, plan, missing, store } = &mut self;
        let bytes = missing.iter().map(|unit| plan.points[unit.point].bytes).max().unwrap_or(0);
        let threads = plan.workers(rayon::current_num_threads() as u64) as usize;
        let workers = memory::copies_that_fit(threads, bytes as f64, String::new).unwrap_or(1);
        let tasks = plan.tasks(missing.clone(), workers as u64);
        let microseconds =
            |task: &[Unit]| task.iter().map(|unit| plan.cost(unit).div_ceil(1000)).sum::<u64>();
        let total = tasks.iter().map(|task| microseconds(task)).fold(0, u64::saturating_add);
        monitor.begin("study", total);

        let ((sender, finished), quiet) = (mpsc::channel::<Done>(), &Quiet::new(monitor));
        let (study, plan) = (&*study, &*plan);
        let work = move |(): &mut (), task: &[Unit]| {
            // A GPU's units share its submissions. Others are handed over one by one, since the
            // results of a quick task can be large.
            for units in task.chunks(if plan.gpu { task.len() } else { 1 }) {
                // If nobody receives it, saving has failed, and that is the error to report.
                sender.send(done(study.work(units, quiet)?)).or(Err(Error::Interrupted))?;
            }
            monitor.advance(microseconds(task));
            Ok(())
        };
        let save = move || loop {
            match finished.recv_timeout(WAITS[0]) {
                Err(RecvTimeoutError::Disconnected) => return store.save(),
                received => store.add(received.unwrap_or_default())?,
            }
        };
        std::thread::scope(|scope| {
            let saver = scope.spawn(save);
            let worked = on_threads(tasks.into_iter(), workers, || (), work);
            saver.join().expect("saving does not panic").and(worked)
        })?;
        self.finish(monitor)
    }

    /// The missing work, as tasks for this many workers.
    pub(in crate::job) fn tasks(&self, workers: u64) -> Vec<Vec<Unit>> {
        self.plan.tasks(self.missing.clone(), workers)
    }

    /// Keeps the pieces that a worker has returned, and saves them when that is due.
    pub(in crate::job) fn accept(&mut self, pieces: Vec<Piece>) -> Result<()> {
        self.store.add(done(pieces))
    }

    pub(in crate::job) fn save(&mut self) -> Result<()> {
        self.store.save()
    }

    /// Once all work is done, writes the results, unless this is a shard.
    pub(in crate::job) fn finish(mut self, monitor: &dyn Monitor) -> Result<StudyOutcome> {
        self.save()?;
        let input_files = self.study.input_files()?;
        let Self { plan, missing, store: Store { folder, pieces: mut all, start, .. }, .. } = self;
        let mut pieces = Pieces::default();
        let unfinished = all.take(&plan.own_units(), &mut pieces);
        if unfinished.iter().any(|unit| pieces.failure(unit.key).is_none()) {
            return Err(Error::Study(
                "some of the study's work has not come back; run it again to resume".into(),
            ));
        }
        let grown = missing.iter().filter(|unit| !unit.is_theory).map(Unit::replica_count).sum();
        let mut outcome = results::write(plan, pieces, &folder, monitor)?;
        outcome.timing.replicas_grown = grown;
        outcome.input_files = input_files;
        Ok(outcome.timed(start))
    }
}
