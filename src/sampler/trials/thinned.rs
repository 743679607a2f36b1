//! Trials for a weight that is under both k and a cap, with nothing to update but an append.

use prefetch_index::prefetch_index;
use rand::{Rng, RngExt};

use super::{Trials, distinct, poisson, within_rate};
use crate::buffer::Buffer;
use crate::model::Weight;

/// For a constant weight that rises with degree, at strength 1, in a simple graph: no chance reaches 1.
pub(crate) struct Thinned<W> {
    weight: W,
    degrees: Buffer<u32>,
    /// By degree, up to the largest that occurs.
    weights: Vec<f64>,
    /// A node's number for each end of an edge. Without it, points are proposed on uniform nodes.
    ends: Option<Buffer<u32>>,
    points: Vec<usize>,
}

impl<W: Weight> Thinned<W> {
    /// Proposes by degree, which suits a weight close to k.
    pub fn by_edge(weight: W, nodes: u64) -> Self {
        Self {
            ends: Some(Buffer::with_capacity(4 * nodes as usize)),
            ..Self::by_node(weight, nodes)
        }
    }

    /// Proposes uniformly, which suits a weight with a low cap.
    pub fn by_node(weight: W, nodes: u64) -> Self {
        let degrees = Buffer::with_capacity(nodes as usize);
        Self { weight, degrees, weights: Vec::new(), ends: None, points: Vec::new() }
    }

    #[inline(always)]
    fn reach(&mut self, degree: u32) {
        while self.weights.len() <= degree as usize {
            self.weights.push(self.weight.term(self.weights.len() as f64).weight(1.0));
        }
    }
}

impl<W: Weight> Trials for Thinned<W> {
    fn run(&mut self, rng: &mut impl Rng, successes: &mut Vec<u32>) {
        let (degrees, ends) = (&*self.degrees, self.ends.as_deref());
        let per_weight = 1.0 / degrees.len() as f64;
        let most = self.weights[self.weights.len() - 1] * per_weight;
        // Bounds -ln(1 - p) / p for every node. The logarithm is needed only in a tiny or dense network.
        let inflation = if most < 0.5 { 1.0 + most } else { -libm::log1p(-most) / most };
        let (places, rate) = match ends {
            Some(ends) => (ends.len(), inflation * per_weight),
            None => (degrees.len(), inflation * most),
        };
        self.points.resize(poisson(places as f64 * rate, rng), 0);
        for point in &mut self.points {
            let place = rng.random_range(0..places as u64) as usize;
            *point = ends.map_or(place, |ends| ends[place] as usize);
            prefetch_index(degrees, *point);
        }
        // Each is written and then kept or not, since a branch on a coin cannot be predicted.
        let mut kept = 0;
        for point in 0..self.points.len() {
            let (node, degree) = (self.points[point], degrees[self.points[point]]);
            let height =
                rng.random::<f64>() * rate * f64::from(if ends.is_some() { degree } else { 1 });
            self.points[kept] = node;
            kept += usize::from(within_rate(height, self.weights[degree as usize] * per_weight));
        }
        self.points.truncate(kept);
        successes.extend(distinct(&mut self.points));
    }

    #[inline]
    fn raise(&mut self, node: u32) {
        let degree = self.degrees[node as usize] + 1;
        self.degrees[node as usize] = degree;
        self.reach(degree);
        if let Some(ends) = &mut self.ends {
            ends.push(node);
        }
    }

    #[inline]
    fn add_node(&mut self, degree: u32) {
        if let Some(ends) = &mut self.ends {
            ends.grow(degree as usize).fill(self.degrees.len() as u32);
        }
        self.degrees.push(degree);
        self.reach(degree);
    }

    #[inline]
    fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    fn bytes(&self) -> usize {
        self.degrees.bytes() + self.ends.as_ref().map_or(0, Buffer::bytes)
    }
}
