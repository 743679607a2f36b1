//! Whole-number upper bounds on a real weight, which is what an index holds.
//!
//! A node drawn by its bound is kept with probability weight / bound. That makes the law exact for
//! real weights, and lets a weight drift with time while no stored number changes.

use crate::model::{Term, Weight};

/// Far enough under an index's limit that drawing from the total rarely needs a second try.
const TOTAL: f64 = (1u64 << 58) as f64;

#[derive(Debug)]
pub(super) struct Envelope<W> {
    pub weight: W,
    /// The level at which the bounds are taken.
    level: f64,
    /// Bound units per unit of weight: a power of two.
    pub scale: f64,
    by_degree: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub term: Term,
    pub bound: u64,
}

impl<W: Weight> Envelope<W> {
    /// `degree_sum` is the most that the network's degrees can come to.
    pub fn new(weight: W, level: f64, degree_sum: f64) -> Self {
        let scale = libm::scalbn(1.0, libm::ilogb(TOTAL / (degree_sum * level.max(1.0))));
        Self { weight, level, scale, by_degree: Vec::new() }
    }

    /// The row of a degree that [`bound`](Self::bound) has seen.
    #[inline]
    pub fn row(&self, degree: u32) -> Row {
        self.by_degree[degree as usize]
    }

    #[inline]
    pub fn bound(&mut self, degree: u32) -> u64 {
        while self.by_degree.len() <= degree as usize {
            let term = self.weight.term(self.by_degree.len() as f64);
            assert!(term.factor <= self.by_degree.len() as f64, "a factor passes its degree");
            let bound = (term.weight(self.level) * self.scale).ceil() as u64;
            self.by_degree.push(Row { term, bound });
        }
        self.row(degree).bound
    }
}
