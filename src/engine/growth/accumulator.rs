//! Sums over an ensemble's replicas, which can be merged in any order. A study stores them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::measured::Measured;
use super::observer::Observer;
use super::{DegreesByAge, ReplicaValues};
use crate::data::histogram::{Histogram, ReplicaHistograms};
use crate::data::measure::Correlations;
use crate::{Distribution, Measure, Monitor, Run, Snapshot};

/// Replicas whose numbers are equal modulo this are one group, which the jackknife leaves out together.
pub(super) const GROUPS: u64 = 1024;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EnsembleAccumulator {
    /// The sums at each snapshot size, ascending. The last is the full size.
    pub(super) by_size: Vec<AtSize>,
    /// Each group's pooled histogram at the full size, if groups are kept.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    groups: BTreeMap<u64, Histogram>,
    /// The degrees by birth time at the full size, if those are kept.
    #[serde(skip_serializing_if = "DegreesByAge::is_empty")]
    pub by_age: DegreesByAge,
    #[serde(skip)]
    pub observer: Observer,
    /// The replicas that the observer saw.
    #[serde(skip)]
    pub observed: u64,
    /// Each replica at each size, in no order, if the ensemble keeps those.
    #[serde(skip)]
    pub(super) kept: Vec<ReplicaValues>,
    /// The adapter that grew them, and how many it left to the host to finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<String>,
    pub continued: u64,
    /// The revision of the draws that grew them.
    #[serde(skip_serializing_if = "is_zero")]
    pub revision: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct AtSize {
    pub nodes: u64,
    pub histograms: ReplicaHistograms,
    pub measured: Measured,
    #[serde(default, skip_serializing_if = "Correlations::is_empty")]
    pub correlations: Correlations,
}

impl EnsembleAccumulator {
    pub(super) fn empty(sizes: &[u64], revision: u32, adapter: Option<String>) -> Self {
        let by_size = sizes.iter().map(|&nodes| AtSize { nodes, ..AtSize::default() }).collect();
        Self { by_size, revision, adapter, ..Self::default() }
    }

    pub fn replicas(&self) -> u64 {
        self.by_size.last().map_or(0, |full| full.histograms.replicas)
    }

    /// How many measures were taken of each replica.
    pub fn measure_count(&self) -> usize {
        self.by_size
            .last()
            .map_or(0, |full| full.measured.width() + full.correlations.measure_count())
    }

    /// Adds counts to the group of this replica.
    pub(super) fn pool(&mut self, replica: u64, counts: &Histogram) {
        self.groups.entry(replica % GROUPS).or_default().merge(counts);
    }

    /// Adds a replica at the last sizes, which it reached on the host.
    #[cfg(feature = "gpu")]
    pub(super) fn add_continued(&mut self, histograms: &[Histogram]) {
        let sizes = self.by_size.iter_mut().rev().zip(histograms.iter().rev());
        sizes.for_each(|(size, histogram)| size.histograms.add(histogram));
        self.continued += 1;
    }

    /// The distribution over all replicas. `measures` must be those that were taken.
    pub fn distribution(&self, measures: &[Measure]) -> Distribution {
        let snapshot = |AtSize { nodes, histograms, measured, correlations }: &AtSize| Snapshot {
            nodes: *nodes,
            distribution: Distribution {
                measures: measured.spreads(measures),
                ..correlations.complete(histograms.distribution())
            },
        };
        let mut snapshots: Vec<_> = self.by_size.iter().map(snapshot).collect();
        let full = snapshots.pop().expect("the full size is counted").distribution;
        Distribution { snapshots, ..full }
    }

    /// Records the adapter that grew it, if one did, and returns the replicas that the host finished.
    pub fn describe(&self, run: &mut Run, monitor: &dyn Monitor) -> Option<u64> {
        let (adapter, replicas) = (self.adapter.clone()?, self.replicas());
        if run.command == "ensemble" {
            (run.backend, run.device) = ("gpu".into(), Some(adapter.clone()));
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
        std::mem::take(&mut self.groups).into_values().collect()
    }

    /// Frees what is held for each replica's measures. Only later replicas may be merged in after this.
    pub(super) fn settle(&mut self) {
        self.by_size.iter_mut().for_each(|size| size.measured.settle());
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (ours, theirs) in self.by_size.iter_mut().zip(other.by_size) {
            ours.histograms.merge(theirs.histograms);
            ours.measured.merge(theirs.measured);
            ours.correlations.merge(theirs.correlations);
        }
        other.groups.iter().for_each(|(&group, counts)| self.pool(group, counts));
        self.by_age.merge(other.by_age);
        self.observer.merge(other.observer);
        self.kept.extend(other.kept);
        self.continued += other.continued;
        self
    }
}
