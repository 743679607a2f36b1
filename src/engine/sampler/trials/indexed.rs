//! Trials for any weight, with points proposed from a weighted index.

use rand::{Rng, RngExt};

use super::{BERNOULLI_THRESHOLD, INFLATION, Poisson, add_distinct, within_rate};
use crate::engine::sampler::WeightedIndex;
use crate::engine::sampler::envelope::Envelope;
use crate::model::{DegreeSums, Weight};

/// With t nodes present, each succeeds with probability min(1, strength * weight / t).
///
/// A node whose chance is high would need many points, so it has a Bernoulli trial of its own.
pub(crate) struct Indexed<W, I> {
    strength: f64,
    envelope: Envelope<W>,
    /// Holds 0 for a likely node.
    index: I,
    degrees: Vec<u32>,
    likely: Vec<u32>,
    is_likely: Vec<bool>,
    points: Vec<usize>,
}

impl<W: Weight, I: WeightedIndex> Indexed<W, I> {
    pub const BYTES_PER_NODE: f64 = I::BYTES_PER_ITEM + 5.0;

    /// The weight's level may depend on the number of nodes alone, and must not fall with it.
    pub fn new(weight: W, strength: f64, nodes: u64) -> Self {
        let level = weight.level(&DegreeSums { nodes, ..DegreeSums::default() });
        // A node is born with at most 1e5 links or one to each older node, and gains at most one a step.
        let degree_sum = nodes as f64 * (nodes as f64 + 1e5);
        let capacity = nodes as usize;
        Self {
            strength,
            envelope: Envelope::new(weight, level, degree_sum),
            index: I::with_capacity(capacity),
            degrees: Vec::with_capacity(capacity),
            likely: Vec::new(),
            is_likely: Vec::with_capacity(capacity),
            points: Vec::new(),
        }
    }

    /// Turns a bound into a bound on the chance. It only falls, so an unlikely node stays unlikely
    /// until it gains.
    fn chance_per_bound(&self) -> f64 {
        self.strength / (self.envelope.scale * self.degrees.len() as f64)
    }

    /// Lists a node as likely if it is, and returns what the index should hold for it.
    fn store_bound(&mut self, node: u32, bound: u64) -> u64 {
        if bound as f64 * self.chance_per_bound() <= BERNOULLI_THRESHOLD {
            return bound;
        }
        self.is_likely[node as usize] = true;
        self.likely.push(node);
        0
    }

    /// Appends the nodes that succeed to `successes`.
    pub fn run(&mut self, rng: &mut impl Rng, successes: &mut Vec<u32>) {
        let nodes = self.degrees.len() as u64;
        let level = self.envelope.weight.level(&DegreeSums { nodes, ..DegreeSums::default() });
        let (per_weight, per_bound) = (self.strength / nodes as f64, self.chance_per_bound());

        self.likely.retain(|&node| {
            let row = self.envelope.row(self.degrees[node as usize]);
            let still_likely = row.bound as f64 * per_bound > BERNOULLI_THRESHOLD;
            if !still_likely {
                self.is_likely[node as usize] = false;
                self.index.set(node as usize, row.bound);
            } else if rng.random::<f64>() < row.term.weight(level) * per_weight {
                successes.push(node);
            }
            still_likely
        });

        let rate_per_bound = INFLATION * per_bound;
        self.points
            .resize(Poisson::default().draw(self.index.total() as f64 * rate_per_bound, rng), 0);
        self.index.draw_many(rng, &mut self.points);
        self.points.retain(|&node| {
            let row = self.envelope.row(self.degrees[node]);
            let height = rng.random::<f64>() * row.bound as f64 * rate_per_bound;
            within_rate(height, row.term.weight(level) * per_weight)
        });
        add_distinct(&mut self.points, successes);
    }

    /// Gives a node one more link.
    pub fn raise(&mut self, node: u32) {
        self.degrees[node as usize] += 1;
        let bound = self.envelope.bound(self.degrees[node as usize]);
        if !self.is_likely[node as usize] {
            let stored = self.store_bound(node, bound);
            self.index.set(node as usize, stored);
        }
    }

    pub fn add_node(&mut self, degree: u32) {
        let (node, bound) = (self.degrees.len() as u32, self.envelope.bound(degree));
        self.degrees.push(degree);
        self.is_likely.push(false);
        let stored = self.store_bound(node, bound);
        self.index.push(stored);
    }

    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    /// The memory that its arrays take.
    pub fn bytes(&self) -> usize {
        self.index.bytes() + 5 * self.degrees.len()
    }
}
