//! The exact process of each model, behind one interface.

use super::entropic::FixedEpsilon;
use super::msp2::TwoMechanisms;
use super::preferential::Preferential;
use super::stream::Stream;
use crate::model::{DegreeSums, Entropic, Kind, Weight};
use crate::number::short_whole;
use crate::sampler::{Fenwick, Sampler};
use crate::theory::delta_of;
use crate::{Count, Model, Result, memory};

/// One network as it grows. Nodes are numbered by birth, from 0.
pub(super) trait Process {
    /// Adds a node, and returns the older nodes that gained a link.
    fn step(&mut self, rng: &mut Stream) -> Result<&[u32]>;

    fn degrees(&self) -> &[u32];
}

/// The sampler of exact growth. All draw from the same law.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SamplerChoice {
    /// The fastest that serves the job
    #[default]
    Auto,
    /// A Fenwick tree over the nodes
    Fenwick,
}

/// Starts any number of networks of one model and size.
pub(super) struct Nursery {
    pub sampler: &'static str,
    /// The memory that one network takes.
    bytes: f64,
    nodes: u64,
    start: Box<dyn Fn() -> Box<dyn Process> + Send + Sync>,
}

impl Nursery {
    /// Node numbers and degrees take 31 bits.
    const NODES: Count = Count { most: 2_000_000_000, ..Count::NODES };

    pub fn new(model: &Model, nodes: u64, sampler: SamplerChoice) -> Result<Self> {
        model.check_holds_start(Count::NODES.check(nodes)?)?;
        Ok(match sampler {
            SamplerChoice::Auto | SamplerChoice::Fenwick => Self::with::<Fenwick>(model, nodes),
        })
    }

    fn with<S: Sampler + 'static>(model: &Model, nodes: u64) -> Self {
        match model.kind {
            Kind::Ba(ba) => Self::preferential::<_, S>(ba, 1.0, ba.m, nodes),
            Kind::Constrained(model) => {
                Self::preferential::<_, S>(model, model.capacity + delta_of(model), model.m, nodes)
            }
            Kind::Entropic(model @ Entropic { m, epsilon: None, .. }) => {
                let last_level = model.level(&DegreeSums::grown(m, nodes));
                Self::preferential::<_, S>(model, last_level, m, nodes)
            }
            Kind::Entropic(model @ Entropic { epsilon: Some(epsilon), .. }) => Self {
                sampler: S::NAME,
                bytes: FixedEpsilon::<S>::bytes(nodes),
                nodes,
                start: Box::new(move || Box::new(FixedEpsilon::<S>::new(model, epsilon, nodes))),
            },
            Kind::Msp2(model) => Self {
                sampler: S::NAME,
                bytes: TwoMechanisms::<S>::bytes(model, nodes),
                nodes,
                start: Box::new(move || Box::new(TwoMechanisms::<S>::new(model, nodes))),
            },
        }
    }

    fn preferential<W, S>(weight: W, level: f64, m: u32, nodes: u64) -> Self
    where
        W: Weight + Copy + Send + 'static,
        S: Sampler + 'static,
    {
        let complete = vec![m; m as usize + 1];
        Self {
            sampler: S::NAME,
            bytes: Preferential::<W, S>::bytes(nodes),
            nodes,
            start: Box::new(move || {
                Box::new(Preferential::<W, S>::new(weight, level, m, &complete, nodes))
            }),
        }
    }

    /// How many of `wanted` networks can grow at once. None is an error.
    pub fn admit(&self, wanted: usize) -> Result<usize> {
        let job = || format!("growing a network of {} nodes", short_whole(self.nodes));
        let admitted = memory::copies_that_fit(wanted, self.bytes, job)?;
        Self::NODES.check(self.nodes)?;
        Ok(admitted)
    }

    pub fn start(&self) -> Box<dyn Process> {
        (self.start)()
    }
}
