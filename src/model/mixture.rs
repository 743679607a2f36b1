//! Mechanisms by which a newcomer joins, and mixtures of them.

use std::sync::Arc;

use rand::Rng;

use super::Kernel;

/// A way for a newcomer to join, of your own. [`Mechanisms::custom`](crate::Mechanisms::custom) adds it to a model.
pub trait Mechanism: Send + Sync {
    /// Appends the distinct nodes that the newcomer links to. For a seed to repeat the result, use no
    /// randomness but `rng`.
    fn choose(&self, network: &dyn GrowingNetwork, rng: &mut dyn Rng, targets: &mut Vec<u32>);

    /// The mean field: the dk/d(ln t) of a node of this degree, if every newcomer joined this way.
    fn rate(&self, degree: f64) -> f64;
}

/// A network before a newcomer joins it. Nodes are numbered by birth, from 0.
pub trait GrowingNetwork {
    /// Each node's degree.
    fn degrees(&self) -> &[u32];

    /// One node's neighbours.
    fn neighbours(&self, node: u32) -> &[u32];
}

#[derive(Clone)]
pub(crate) enum MechanismKind {
    SelfAging(SelfAging),
    Local { alpha: f64 },
    Copy { p: f64 },
    Kernel(Kernel),
    Custom(Arc<dyn Mechanism>),
}

/// The weight k / (1 + b k).
#[derive(Clone, Copy, Debug)]
pub(crate) struct SelfAging {
    pub b: f64,
}

impl SelfAging {
    pub fn at(self, degree: f64) -> f64 {
        degree / (1.0 + self.b * degree)
    }
}

impl super::Weight for SelfAging {
    #[inline]
    fn term(&self, degree: f64) -> super::Term {
        super::Term { factor: self.at(degree), threshold: 0.0 }
    }
}

impl MechanismKind {
    /// A node's dk/d(ln t). That of a kernel is yet to be scaled to a mean of m.
    #[inline]
    pub fn rate(&self, degree: f64) -> f64 {
        match self {
            Self::SelfAging(weight) => weight.at(degree),
            Self::Local { alpha } => 1.0 + alpha,
            Self::Copy { p } => 1.0 + p * degree,
            Self::Kernel(kernel) => kernel.at(degree),
            Self::Custom(mechanism) => mechanism.rate(degree),
        }
    }
}

/// Mechanisms with their probabilities, which sum to 1.
#[derive(Clone)]
pub(crate) struct Mixture {
    pub ways: Vec<(f64, MechanismKind)>,
}

impl std::fmt::Debug for Mixture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.ways.iter().map(|(probability, _)| probability)).finish()
    }
}

impl Mixture {
    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.ways.iter().filter_map(|(_, way)| {
            if let MechanismKind::Kernel(kernel) = way { Some(kernel) } else { None }
        })
    }

    /// The self-aging mechanisms, with their probabilities.
    pub fn self_aging(&self) -> impl Iterator<Item = (f64, SelfAging)> {
        self.ways.iter().filter_map(|(probability, way)| {
            if let MechanismKind::SelfAging(weight) = way {
                Some((*probability, *weight))
            } else {
                None
            }
        })
    }
}
