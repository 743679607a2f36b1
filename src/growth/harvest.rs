//! What some or all of an ensemble's replicas came to.

use itertools::Itertools;

use super::measured::Measured;
use super::watch::Watch;
use crate::histogram::{Histogram, ReplicaHistograms};
use crate::{Adapter, Distribution, Monitor, Run, Snapshot};

#[derive(Default)]
pub(crate) struct Harvest {
    pub(super) by_size: Vec<(u64, ReplicaHistograms)>,
    pub watch: Watch,
    /// The replicas that the watch saw.
    pub watched: u64,
    /// Each group's number and pooled histogram, kept only under a watch.
    pub(super) groups: Vec<(u64, Histogram)>,
    /// Each group's number and its measures by size, if there are any.
    pub(super) measured: Vec<(u64, Vec<Measured>)>,
    /// The adapter that grew them, and how many it left to the host to finish.
    pub adapter: Option<Adapter>,
    pub continued: u64,
}

impl Harvest {
    pub(super) fn empty(sizes: &[u64]) -> Self {
        let by_size = sizes.iter().map(|&size| (size, ReplicaHistograms::default())).collect();
        Self { by_size, ..Self::default() }
    }

    /// Adds a replica at the last sizes, which it reached on the host.
    pub(super) fn add_continued(&mut self, histograms: &[Histogram], group: usize) {
        let sizes = self.by_size.iter_mut().rev().zip(histograms.iter().rev());
        sizes.for_each(|((_, all), histogram)| all.add(histogram));
        self.groups
            .get_mut(group)
            .into_iter()
            .zip(histograms.last())
            .for_each(|((_, pooled), last)| pooled.merge(last));
        self.continued += 1;
    }

    pub fn distribution(&self) -> Distribution {
        let in_order = self.measured.iter().sorted_by_key(|(group, _)| group).collect_vec();
        let snapshot = |(index, (nodes, histograms)): (usize, &(u64, ReplicaHistograms))| {
            let groups = in_order.iter().map(|(_, by_size)| by_size[index].clone());
            let measures =
                groups.reduce(Measured::merge).map(|all| all.spreads()).unwrap_or_default();
            Snapshot {
                nodes: *nodes,
                distribution: Distribution { measures, ..histograms.distribution() },
            }
        };
        let mut snapshots: Vec<_> = self.by_size.iter().enumerate().map(snapshot).collect();
        let full = snapshots.pop().expect("the full size is counted").distribution;
        Distribution { snapshots, ..full }
    }

    /// Records the adapter that grew it, if one did, and returns the replicas that the host finished.
    pub fn describe(&self, run: &mut Run, monitor: &dyn Monitor) -> Option<u64> {
        let (adapter, replicas) = (self.adapter.as_ref()?.to_string(), run.replicas?);
        if run.command == "ensemble" {
            (run.backend, run.device) = ("gpu", Some(adapter.clone()));
        }
        run.exact_device = Some(adapter);
        if 10 * self.continued > replicas {
            monitor.note(&format!(
                "{} of the {replicas} replicas outgrew the GPU's bins or precision, and the CPU finished them; it may be faster alone",
                self.continued
            ));
        }
        Some(self.continued)
    }

    pub fn take_groups(&mut self) -> Vec<Histogram> {
        self.groups.sort_unstable_by_key(|&(group, _)| group);
        self.groups.drain(..).map(|(_, histogram)| histogram).collect()
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.by_size
            .iter_mut()
            .zip(other.by_size)
            .for_each(|(ours, theirs)| ours.1.merge(theirs.1));
        self.watch.merge(other.watch);
        self.groups.extend(other.groups);
        self.measured.extend(other.measured);
        self
    }
}
