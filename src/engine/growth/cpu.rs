//! Many replicas on the CPU's threads, with a result that does not depend on their number.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::replica::{ProgressReporter, Replica};
use super::{Ensemble, EnsembleAccumulator, Observer, ReplicaValues};
use crate::support::split::{Unit, on_threads, split};
use crate::{Monitor, Result};

/// With about this many tasks the threads end together, and seldom wait to take one.
const TASKS: u64 = 1024;

/// Where a replica pauses, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    /// For the observer, at its time of this index.
    Observer(usize),
    /// To count degrees, at the snapshot size of this index.
    Count(usize),
}

impl Ensemble {
    /// Grows these replicas within a stage of progress that has begun.
    pub(super) fn grow_on_cpu(
        &self,
        numbers: Range<u64>,
        observer: &Observer,
        monitor: &dyn Monitor,
    ) -> Result<EnsembleAccumulator> {
        let whole = Unit::of_ensemble(0, numbers);
        let replicas = whole.replica_count();
        let observed = observer.times().iter().copied().zip((0..).map(Pause::Observer));
        let counted = self.sizes.iter().copied().zip((0..).map(Pause::Count));
        let (pauses, followed) = (observed.merge(counted).collect_vec(), observer.followed());

        let empty = || {
            let mut sums = self.empty_sums(None);
            (sums.observer, sums.observed) = (observer.clone(), replicas);
            sums
        };
        let work = |sums: &mut _, task: &[Unit]| {
            let mut progress = ProgressReporter::new(monitor);
            for number in task.iter().flat_map(|unit| unit.replicas.clone()) {
                let mut replica = Replica::new(&self.factory, self.key, number, &mut progress)?;
                replica.process.follow(&followed);
                self.gather(sums, (number, replica), &pauses, &mut progress)?;
            }
            progress.report()
        };
        let tasks = split(vec![whole], Unit::replica_count, replicas.div_ceil(TASKS));
        let totals = on_threads(tasks, self.workers, empty, work)?.into_par_iter();
        Ok(totals.reduce_with(EnsembleAccumulator::merge).expect("there is at least one worker"))
    }

    /// Grows a replica through its pauses.
    fn gather(
        &self,
        sums: &mut EnsembleAccumulator,
        (number, mut replica): (u64, Replica),
        pauses: &[(u64, Pause)],
        progress: &mut ProgressReporter,
    ) -> Result<()> {
        for &(nodes, pause) in pauses {
            replica.grow_to(nodes, progress)?;
            match pause {
                Pause::Observer(index) => sums.observer.observe(index, &mut *replica.process),
                Pause::Count(index) => {
                    let (histogram, size) = (replica.process.histogram(), &mut sums.by_size[index]);
                    size.histograms.add(&histogram);
                    if let Some(graph) = &replica.graph {
                        let (measures, monitor) = (&self.measures, progress.monitor);
                        size.measured.add(
                            number,
                            measures,
                            graph,
                            &mut size.correlations,
                            monitor,
                        )?;
                    }
                    if self.grouped && nodes == self.nodes() {
                        sums.pool(number, &histogram);
                    }
                    if self.keeps_ages && nodes == self.nodes() {
                        sums.by_age.add(nodes, &mut *replica.process);
                    }
                    if self.keeps_replicas {
                        let values = sums.by_size[index].measured.of(number).iter().copied();
                        let measures = self.measures.iter().copied().zip(values).collect();
                        let counts = histogram.into_bins();
                        sums.kept.push(ReplicaValues { replica: number, nodes, counts, measures });
                    }
                }
            }
        }
        Ok(())
    }
}
