//! Fitness, capacity and age, which make the weights of nodes of equal degree differ.

use rand::Rng;
use rand_pcg::Pcg64Dxsm;

use super::age_blocks::age_factor;
use crate::model::{Attachment, DrawnValues, Term};

/// With the default, weight depends on degree alone.
#[derive(Debug, Default)]
pub(crate) struct NodeFactors {
    /// The distributions of fitness and capacity, and the random stream that is used for them.
    draws: Option<(DrawnValues, Pcg64Dxsm)>,
    /// By node: a factor on its weight, and what is added to its level.
    drawn: Vec<[f64; 2]>,
    decay: f64,
    /// age^-decay, from age 1.
    by_age: Vec<f64>,
}

impl NodeFactors {
    /// `rng` is the stream of the values that nodes draw.
    pub fn new(Attachment { drawn, decay, .. }: &Attachment, rng: Pcg64Dxsm) -> Self {
        let draws = drawn.clone().map(|drawn| (drawn, rng));
        Self { draws, decay: decay.unwrap_or(0.0), ..Self::default() }
    }

    pub fn bytes_per_node(attachment: &Attachment) -> f64 {
        if attachment.depends_on_degree_alone() { 0.0 } else { 16.0 }
    }

    #[inline(always)]
    pub(super) fn add_node(&mut self) {
        if let Some((values, rng)) = &mut self.draws {
            self.drawn.push(values.at(rng.next_u64()));
        }
        if self.decay != 0.0 {
            self.by_age.push(age_factor(self.by_age.len() + 1, self.decay));
        }
    }

    /// A node's weight in a network of `size` nodes.
    #[inline(always)]
    pub(super) fn weight(&self, node: usize, term: Term, level: f64, size: u64) -> f64 {
        let [fitness, capacity] = self.drawn.get(node).copied().unwrap_or([1.0, 0.0]);
        let weight = fitness * term.weight(level + capacity);
        if self.decay == 0.0 {
            return weight;
        }
        let age = (size as usize).saturating_sub(node).max(1);
        weight * self.by_age.get(age - 1).copied().unwrap_or_else(|| age_factor(age, self.decay))
    }

    /// Whether weights fall as time passes, so that a bound can be lowered later.
    #[inline(always)]
    pub(super) fn fall_with_age(&self) -> bool {
        self.decay > 0.0
    }

    #[inline(always)]
    pub(super) fn gain_with_age(&self) -> bool {
        self.decay < 0.0
    }

    /// The share by which the network may grow under one set of bounds.
    pub(super) fn growth_between_refills(&self) -> f64 {
        if self.gain_with_age() { 0.25 / (-self.decay).max(1.0) } else { 1.0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.drawn) + size_of_val(&*self.by_age)
    }
}
