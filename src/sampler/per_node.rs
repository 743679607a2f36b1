//! A sampler that keeps every node in a weighted index.

use rand::{Rng, RngExt};

use super::envelope::Envelope;
use super::{Sampler, WeightedIndex};
use crate::histogram::Histogram;
use crate::model::{DegreeSums, Weight};
use crate::{Error, Result};

/// Set on a node's degree while it is a target of the current step.
const PICKED: u32 = 1 << 31;

/// A sampler for any weight and up to 2^31 nodes, at the cost of its index.
///
/// The index holds each weight's bound at one fixed level. While the real level is below that,
/// rejection takes off the excess. While it is above, every node gets the same surplus on top of its
/// bound, and that part is drawn uniformly. So a drifting level never forces a rebuild.
#[derive(Debug)]
pub struct PerNode<W, I> {
    envelope: Envelope<W>,
    index: I,
    degrees: Vec<u32>,
    sums: DegreeSums,
    targets: Vec<u32>,
    proposals: Vec<usize>,
}

impl<W: Weight, I: WeightedIndex> PerNode<W, I> {
    /// With room for `nodes`, and for at most `edges`. Any `level` gives the same law, and the one at
    /// which the weight spends its time is the fastest.
    pub fn new(weight: W, level: f64, nodes: usize, edges: u64) -> Self {
        Self {
            envelope: Envelope::new(weight, level, 2.0 * edges as f64),
            index: I::with_capacity(nodes),
            degrees: Vec::with_capacity(nodes),
            sums: DegreeSums::default(),
            targets: Vec::new(),
            proposals: Vec::new(),
        }
    }

    fn pick_targets(&mut self, count: usize, rng: &mut impl Rng) -> Result<()> {
        let level = self.envelope.weight.level(&self.sums);
        let above = (level - self.envelope.level).max(0.0);
        let surplus = above * self.envelope.max_degree() as f64 * self.envelope.scale;
        let mut proposed = 0;
        self.targets.clear();
        self.proposals.resize(count, 0);
        while self.targets.len() < count {
            // Looking at every node is paid for by as many failed proposals.
            if proposed > 2 * self.degrees.len() || self.index.total() == 0 {
                self.check_any_left(level, count)?;
                proposed = 0;
            }
            let wanted = count - self.targets.len();
            self.propose(wanted, surplus, rng);
            (0..wanted).for_each(|i| self.consider(self.proposals[i], level, surplus, rng));
            proposed += wanted;
        }
        Ok(())
    }

    /// Draws nodes in proportion to bound + surplus. All are considered, so order does not matter.
    fn propose(&mut self, wanted: usize, surplus: f64, rng: &mut impl Rng) {
        let mut by_bound = wanted;
        if surplus > 0.0 {
            let nodes = self.degrees.len() as u32;
            let uniform = surplus * f64::from(nodes);
            let uniform_share = uniform / (uniform + self.index.total() as f64);
            for _ in 0..wanted {
                if rng.random::<f64>() < uniform_share {
                    by_bound -= 1;
                    self.proposals[by_bound] = rng.random_range(0..nodes) as usize;
                }
            }
        }
        self.index.draw_many(rng, &mut self.proposals[..by_bound]);
    }

    #[inline]
    fn consider(&mut self, node: usize, level: f64, surplus: f64, rng: &mut impl Rng) {
        let degree = self.degrees[node];
        if degree & PICKED != 0 {
            // Taking it out only now spares most steps an update, and still no hub can stall one.
            self.index.set(node, 0);
            return;
        }
        let row = self.envelope.row(degree);
        let weight = row.term.weight(level) * self.envelope.scale;
        if rng.random::<f64>() * (row.bound as f64 + surplus) < weight {
            self.degrees[node] |= PICKED;
            self.targets.push(node as u32);
        }
    }

    #[cold]
    fn check_any_left(&self, level: f64, needed: usize) -> Result<()> {
        let mut unpicked = self.degrees.iter().filter(|&&degree| degree & PICKED == 0);
        if unpicked.any(|&degree| self.envelope.row(degree).term.weight(level) > 0.0) {
            return Ok(());
        }
        Err(Error::TooFewTargets {
            nodes: self.sums.nodes,
            available: self.targets.len() as u64,
            needed: needed as u64,
        })
    }
}

impl<W: Weight, I: WeightedIndex> Sampler for PerNode<W, I> {
    #[inline]
    fn add_node(&mut self, degree: u32) {
        self.sums.add_node(degree);
        self.degrees.push(degree);
        self.index.push(self.envelope.bound(degree));
    }

    #[inline]
    fn link<R: Rng>(&mut self, count: usize, rng: &mut R) -> Result<()> {
        self.pick_targets(count, rng)?;
        for &target in &self.targets {
            let degree = self.degrees[target as usize] & !PICKED;
            self.sums.raise(1, degree.into());
            self.degrees[target as usize] = degree + 1;
            self.index.set(target as usize, self.envelope.bound(degree + 1));
        }
        Ok(())
    }

    fn targets(&self) -> &[u32] {
        &self.targets
    }

    fn degree_counts(&mut self) -> Vec<(u64, u64)> {
        Histogram::of_degrees(&self.degrees).into_bins()
    }

    fn degree(&mut self, node: u64) -> Option<u32> {
        self.degrees.get(node as usize).copied()
    }

    fn bytes(&self) -> usize {
        self.index.bytes() + size_of_val(&*self.degrees)
    }
}
