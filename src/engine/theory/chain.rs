//! A node's degree as a Markov chain that rises by single links, taken over many steps at once.
//!
//! The n steps (I + Z / n)^n are replaced by the theta method with theta = (1 - 1/n) / 2. That is exact
//! for one step, right to second order for any number, and stable as long as no chance is above 1.
//!
//! High degrees need not all be kept. A link then takes a node between two kept degrees, where
//! it is interpolated by a parabola. That keeps the nodes, their mean degree and its variance.

use std::ops::RangeInclusive;

use crate::data::histogram::refinement;

/// A long step spans this share of the time.
pub(super) const STEP: f64 = 1.0 / 64.0;
/// Kept degrees lie apart by their size over this.
const DEGREES_PER_E_FOLD: f64 = 48.0;

/// The steps that are made with these numbers of nodes present.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub count: f64,
    /// The mean number of nodes present.
    pub time: f64,
    pub theta: f64,
}

impl Steps {
    pub fn new(times: &RangeInclusive<u64>) -> Self {
        let count = (times.end() + 1 - times.start()) as f64;
        Self { count, time: *times.start() as f64 + (count - 1.0) / 2.0, theta: 0.5 - 0.5 / count }
    }

    /// The links that a node expects in them, at this dk/d(ln t).
    #[inline(always)]
    pub fn gain(self, rate: f64) -> f64 {
        self.count / self.time * rate.min(self.time)
    }
}

/// The degrees that are kept, ascending. A node stops at the last.
pub(super) struct Chain {
    pub degrees: Vec<f64>,
    /// The shares of a node that one link takes to the next kept degree and to the one after.
    shares: Vec<[f64; 2]>,
}

impl Chain {
    /// Degrees lie closer again near a `ceiling`, where the weight ends.
    pub fn new(least: f64, top: f64, ceiling: f64, m: f64) -> Self {
        let fineness = DEGREES_PER_E_FOLD * refinement(m);
        let next = |&degree: &f64| {
            let spacing = (degree.min((ceiling - degree).abs()) / fineness).floor().max(1.0);
            (degree <= top).then_some(degree + spacing)
        };
        let degrees: Vec<_> = std::iter::successors(Some(least), next).collect();
        let parabola = |&[own, next, after]: &[f64; 3]| {
            let (near, far) = (next - own, after - own);
            [(far - 1.0) / (near * (far - near)), (1.0 - near) / (far * (far - near))]
        };
        let mut shares: Vec<_> = degrees.array_windows().map(parabola).collect();
        let [.., before, last] = degrees[..] else { unreachable!("top is at least the least") };
        shares.extend([[1.0 / (last - before), 0.0], [0.0; 2]]);
        Self { degrees, shares }
    }

    /// The index of the kept degree at or under this one, and how far it is towards the next.
    pub fn locate(&self, degree: f64) -> (usize, f64) {
        let above = self.degrees.partition_point(|&kept| kept <= degree);
        let index = above.clamp(1, self.degrees.len() - 1) - 1;
        (index, (degree - self.degrees[index]) / (self.degrees[index + 1] - self.degrees[index]))
    }

    /// Turns what a node of each degree expects after some steps into what it expects before them.
    pub fn step_back(&self, values: &mut [f64], theta: f64, gain: impl Fn(usize) -> f64) {
        let (mut next, mut after) = (0.0, 0.0);
        for (index, (value, [near, far])) in values.iter_mut().zip(&self.shares).enumerate().rev() {
            let gain = gain(index);
            let (leaving, reached) = (gain * (near + far), gain * far * after + gain * near * next);
            let middle = (*value + theta * reached) * (1.0 + theta * leaving).recip();
            *value += reached - leaving * middle;
            (next, after) = (middle, next);
        }
    }

    /// See [`step_counts`].
    pub fn step(&self, counts: &mut [f64], theta: f64, at: impl Fn(usize) -> [f64; 2]) -> f64 {
        step_counts(counts, theta, |index| self.shares[index], at)
    }
}

/// Steps the counts of nodes, where `at` gives a node's gain and the newcomers at each degree.
/// Returns the links gained.
#[inline(always)]
pub(super) fn step_counts(
    counts: &mut [f64],
    theta: f64,
    shares: impl Fn(usize) -> [f64; 2],
    at: impl Fn(usize) -> [f64; 2],
) -> f64 {
    let (mut arriving, mut arriving_next, mut links) = (0.0, 0.0, 0.0);
    for (index, count) in counts.iter_mut().enumerate() {
        let ([near, far], [gain, born]) = (shares(index), at(index));
        let leaving = gain * (near + far);
        let middle = (*count + theta * born + theta * arriving) * (1.0 + theta * leaving).recip();
        *count += born + arriving - leaving * middle;
        (arriving, arriving_next) = (arriving_next + gain * near * middle, gain * far * middle);
        links += gain * middle;
    }
    links
}
