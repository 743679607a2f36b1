//! Trials for a weight that is under both k and a cap, with nothing to update but an append.

use prefetch_index::prefetch_index;
use rand::{Rng, RngExt};

use super::{Poisson, Trials, add_distinct, within_rate};
use crate::engine::sampler::lookahead::{AHEAD, Lookahead, low_bits, round_up_coarsely};
use crate::model::Weight;
use crate::support::buffer::Buffer;

/// For a constant weight that rises with degree, at strength 1, in a simple graph: no chance reaches 1.
pub(crate) struct Thinned<W> {
    weight: W,
    degrees: Buffer<u32>,
    /// By degree, up to the largest that occurs.
    weights: Vec<f64>,
    /// A node's number for each end of an edge. Without it, points are proposed on uniform nodes.
    ends: Option<Buffer<u32>>,
    poisson: Poisson,
    words: Lookahead,
    points: Vec<usize>,
}

impl<W: Weight> Thinned<W> {
    /// Proposes by degree, which suits a weight close to k.
    pub fn by_edge(weight: W, nodes: u64) -> Self {
        let ends = Some(Buffer::with_capacity(4 * nodes as usize));
        Self { ends, ..Self::by_node(weight, nodes) }
    }

    /// Proposes uniformly, which suits a weight with a low cap.
    pub fn by_node(weight: W, nodes: u64) -> Self {
        let degrees = Buffer::with_capacity(nodes as usize);
        let (weights, poisson, words, points) = Default::default();
        Self { weight, degrees, weights, ends: None, poisson, words, points }
    }

    #[inline(always)]
    fn extend_weights(&mut self, degree: u32) {
        while self.weights.len() <= degree as usize {
            self.weights.push(self.weight.term(self.weights.len() as f64).weight(1.0));
        }
    }
}

impl<W: Weight> Trials for Thinned<W> {
    #[inline(always)]
    fn run_with_hints(&mut self, rng: &mut impl Rng, successes: &mut Vec<u32>, hint: impl Fn(u32)) {
        let (degrees, ends) = (&*self.degrees, self.ends.as_deref());
        let per_weight = 1.0 / degrees.len() as f64;
        // An upper bound that rarely changes, so that the Poisson sampler can reuse its exponential.
        let most_per_weight = 1.0 / (degrees.len() & !low_bits(degrees.len())) as f64;
        let heaviest = self.weights[self.weights.len() - 1];
        let most = heaviest * per_weight;
        // Bounds -ln(1 - p) / p for every node. The logarithm is needed only in a tiny or dense network.
        let inflation =
            if most < 0.5 { 1.0 + heaviest * most_per_weight } else { -libm::log1p(-most) / most };
        let (places, rate) = match ends {
            Some(ends) => (ends.len(), inflation * most_per_weight),
            None => (degrees.len(), inflation * heaviest * most_per_weight),
        };
        // Points also fall on a few places past the last, where they are discarded.
        let room = round_up_coarsely(places) as u64;
        let points = self.poisson.draw(room as f64 * rate, rng);
        self.points.resize(points.max(self.points.len()), 0);
        self.words.prime(rng);
        let node_at = |place: usize| {
            ends.map_or(place.min(places - 1), |ends| ends[place.min(places - 1)] as usize)
        };
        let (mut drawn, mut kept) = (0, 0);
        while drawn < points {
            let Some(place) = self.words.next(room, rng) else { continue };
            prefetch_index(ends.unwrap_or(degrees), self.words.peek(AHEAD - 1, room));
            let later = node_at(self.words.peek(AHEAD / 2, room));
            prefetch_index(degrees, later);
            hint(later as u32);

            let (node, degree) = (node_at(place), degrees[node_at(place)]);
            let height =
                rng.random::<f64>() * rate * f64::from(if ends.is_some() { degree } else { 1 });
            // Each is written and then kept or not, since a branch on a random outcome cannot be
            // predicted.
            self.points[kept] = node;
            kept += usize::from(
                within_rate(height, self.weights[degree as usize] * per_weight) & (place < places),
            );
            drawn += 1;
        }
        add_distinct(&mut self.points[..kept], successes);
    }

    #[inline(always)]
    fn raise(&mut self, node: u32) {
        let degree = self.degrees[node as usize] + 1;
        self.degrees[node as usize] = degree;
        self.extend_weights(degree);
        if let Some(ends) = &mut self.ends {
            ends.push(node);
        }
    }

    #[inline(always)]
    fn add_node(&mut self, degree: u32) {
        if let Some(ends) = &mut self.ends {
            ends.grow(degree as usize).fill(self.degrees.len() as u32);
        }
        self.degrees.push(degree);
        self.extend_weights(degree);
    }

    #[inline]
    fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    fn bytes(&self) -> usize {
        self.degrees.bytes() + self.ends.as_ref().map_or(0, Buffer::bytes)
    }
}
