//! What an ensemble notes down while its networks grow.

use crate::histogram::{Moments, Spread};
use crate::model::DegreeSums;

/// Delta is summed as a whole number of these parts, so that threads cannot change the sum.
const PARTS_OF_DELTA: f64 = (1u64 << 24) as f64;

/// The degrees of a few nodes, and the variance over mean of all degrees, at a few sizes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    /// The sizes, ascending.
    times: Vec<u64>,
    /// The nodes, counted from 1.
    births: Vec<u64>,
    /// By time, then by birth.
    degrees: Vec<Moments>,
    deltas: Vec<Moments>,
}

impl Watch {
    pub fn new(times: Vec<u64>, births: Vec<u64>) -> Self {
        let degrees = vec![Moments::default(); times.len() * births.len()];
        Self { deltas: vec![Moments::default(); times.len()], degrees, times, births }
    }

    pub fn times(&self) -> &[u64] {
        &self.times
    }

    pub fn births(&self) -> &[u64] {
        &self.births
    }

    /// Notes one replica's degrees at the time of this index.
    pub(super) fn observe(&mut self, time: usize, degrees: &[u32]) {
        let delta = DegreeSums::of(degrees).dispersion();
        self.deltas[time] += Moments::of((delta * PARTS_OF_DELTA).round() as u64);
        let row = &mut self.degrees[time * self.births.len()..];
        for (moments, &birth) in row.iter_mut().zip(&self.births) {
            if let Some(&degree) = degrees.get(birth as usize - 1) {
                *moments += Moments::of(degree.into());
            }
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        let ours = self.degrees.iter_mut().chain(&mut self.deltas);
        ours.zip(other.degrees.into_iter().chain(other.deltas)).for_each(|(a, b)| *a += b);
    }

    /// The degree of a node at a time, both by index.
    pub fn degree(&self, birth: usize, time: usize, replicas: u64) -> Spread {
        self.degrees[time * self.births.len() + birth].spread(replicas, 1.0)
    }

    pub fn delta(&self, time: usize, replicas: u64) -> Spread {
        self.deltas[time].spread(replicas, PARTS_OF_DELTA)
    }
}
