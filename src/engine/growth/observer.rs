//! Records the degrees of chosen nodes, and delta, while an ensemble's networks grow.

use std::ops::RangeInclusive;

use super::process::Simulation;
use crate::data::histogram::{Moments, Spread};
use crate::model::DegreeSums;

/// Delta is summed as a whole number of these parts, so that threads cannot change the sum.
const PARTS_OF_DELTA: f64 = (1u64 << 24) as f64;

/// The degrees of a few cohorts of nodes, and the variance over mean of all degrees, at a few sizes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observer {
    /// The sizes, ascending.
    times: Vec<u64>,
    /// Nodes are counted from 1.
    cohorts: Vec<RangeInclusive<u64>>,
    /// By time, then by cohort.
    degrees: Vec<CohortDegrees>,
    /// By time, if delta is observed. It takes a pass over all degrees.
    deltas: Option<Vec<Moments>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct CohortDegrees {
    /// Over every node of every replica, for the spread of a node's degree.
    of_nodes: Moments,
    /// Over the replicas' totals, for the error of the mean: nodes of one network are correlated.
    of_replicas: Moments,
}

impl Observer {
    pub fn new(times: Vec<u64>, cohorts: Vec<RangeInclusive<u64>>, delta: bool) -> Self {
        let degrees = vec![CohortDegrees::default(); times.len() * cohorts.len()];
        let deltas = delta.then(|| vec![Moments::default(); times.len()]);
        Self { times, cohorts, degrees, deltas }
    }

    pub fn times(&self) -> &[u64] {
        &self.times
    }

    pub fn cohorts(&self) -> &[RangeInclusive<u64>] {
        &self.cohorts
    }

    /// The cohorts' nodes, counted from 0.
    pub(super) fn followed(&self) -> Vec<u64> {
        self.cohorts.iter().cloned().flatten().map(|node| node - 1).collect()
    }

    /// Notes one replica's degrees at the time of this index.
    pub(super) fn observe(&mut self, time: usize, process: &mut dyn Simulation) {
        if let Some(deltas) = &mut self.deltas {
            let delta = DegreeSums::of(process.histogram().bins()).dispersion();
            deltas[time] += Moments::of((delta * PARTS_OF_DELTA).round() as u64);
        }
        let row = &mut self.degrees[time * self.cohorts.len()..];
        let born = row
            .iter_mut()
            .zip(&self.cohorts)
            .filter(|(_, cohort)| *cohort.end() <= self.times[time]);
        for (sums, cohort) in born {
            let mut total = 0;
            for node in cohort.clone() {
                let degree = process.degree(node - 1).expect("the node is followed");
                sums.of_nodes += Moments::of(degree);
                total += degree;
            }
            sums.of_replicas += Moments::of(total);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (ours, theirs) in self.degrees.iter_mut().zip(other.degrees) {
            ours.of_nodes += theirs.of_nodes;
            ours.of_replicas += theirs.of_replicas;
        }
        let deltas = self.deltas.iter_mut().flatten().zip(other.deltas.into_iter().flatten());
        deltas.for_each(|(ours, theirs)| *ours += theirs);
    }

    /// The degree of a cohort's nodes at a time, both by index.
    pub fn degree(&self, cohort: usize, time: usize, replicas: u64) -> Spread {
        let size = self.cohorts[cohort].clone().count() as u64;
        let sums = self.degrees[time * self.cohorts.len() + cohort];
        let sd = sums.of_nodes.spread(size * replicas, 1.0).sd;
        Spread { sd, ..sums.of_replicas.spread(replicas, size as f64) }
    }

    /// Delta at a time, by index, if it is observed.
    pub fn delta(&self, time: usize, replicas: u64) -> Option<Spread> {
        Some(self.deltas.as_ref()?[time].spread(replicas, PARTS_OF_DELTA))
    }
}
