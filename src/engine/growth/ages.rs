//! The mean degree of all nodes by birth time, for samplers that know every node.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::process::Simulation;
use crate::data::histogram::{Moments, Spread, spans};

/// The sums of degrees in cohorts that together hold every node.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DegreesByAge {
    replicas: u64,
    sums: Vec<Moments>,
}

/// Nodes are counted from 1. Stored studies hold sums over these cohorts, so they must not change.
fn cohorts(nodes: u64) -> impl Iterator<Item = RangeInclusive<u64>> {
    spans(1..=nodes, 1.0 / 16.0, nodes / 2)
}

impl DegreesByAge {
    pub(super) fn is_empty(&self) -> bool {
        self.replicas == 0
    }

    pub(super) fn add(&mut self, nodes: u64, process: &mut dyn Simulation) {
        let sum =
            |cohort: RangeInclusive<u64>| process.degree_sum(cohort.start() - 1..*cohort.end());
        self.merge(Self { replicas: 1, sums: cohorts(nodes).map(sum).map(Moments::of).collect() });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.replicas += other.replicas;
        self.sums.resize(self.sums.len().max(other.sums.len()), Moments::default());
        self.sums.iter_mut().zip(other.sums).for_each(|(ours, theirs)| *ours += theirs);
    }

    /// Each cohort with its mean degree, from the oldest. There are none if no replica was added.
    pub fn means(&self, nodes: u64) -> Vec<(RangeInclusive<u64>, Spread)> {
        let mean = |(cohort, sums): (RangeInclusive<u64>, &Moments)| {
            let size = cohort.end() + 1 - cohort.start();
            (cohort, sums.spread(self.replicas, size as f64))
        };
        cohorts(nodes).zip(&self.sums).map(mean).collect()
    }
}
