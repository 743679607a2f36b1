//! Puts a model and a sampler together into a process, and knows what that will take.

use super::SamplerChoice;
use super::msp2::{self, TwoMechanisms};
use super::process::{IndependentClasses, IndependentNodes, Preferential, Process};
use crate::model::{DegreeSums, Entropic, Kind, Msp2, Trajectory, Weight};
use crate::number::short_whole;
use crate::sampler::trials::{Indexed, Thinned, Trials};
use crate::sampler::{
    DegreeClasses, EdgeArray, Fenwick, PerNode, Rejection, WeightedIndex, WideTree,
};
use crate::theory::delta_of;
use crate::{Count, Model, Result, memory};

/// Starts any number of networks of one model and size.
pub(super) struct Nursery {
    pub sampler: SamplerChoice,
    nodes: u64,
    recipe: Recipe,
}

struct Recipe {
    /// The memory that one network takes.
    bytes: f64,
    start: Box<dyn Fn() -> Box<dyn Process> + Send + Sync>,
}

impl Recipe {
    fn new<P: Process + 'static>(
        bytes: f64,
        start: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self { bytes, start: Box::new(move || Box::new(start())) }
    }
}

impl Nursery {
    /// Node numbers take 31 bits.
    const NAMED_NODES: Count = Count { most: 2_000_000_000, ..Count::NODES };
    /// Up to here a hub's degree fits 32 bits, and an ensemble's counts can fit 64.
    const COUNTED_NODES: Count = Count { most: 1_000_000_000_000, ..Count::NODES };

    /// With `graph`, the process must name its targets.
    pub fn new(model: &Model, nodes: u64, sampler: SamplerChoice, graph: bool) -> Result<Self> {
        model.check_holds_start(Count::NODES.check(nodes)?)?;
        let sampler = sampler.resolve(model, nodes, graph)?;
        if sampler == SamplerChoice::Classes {
            Self::COUNTED_NODES.check(nodes)?;
        }
        let recipe = match model.kind {
            Kind::Ba(ba) => preferential(ba, || 1.0, ba.m, nodes, sampler),
            Kind::Constrained(model) => {
                preferential(model, || model.capacity + delta_of(model), model.m, nodes, sampler)
            }
            Kind::Entropic(model @ Entropic { m, epsilon: None, .. }) => {
                let last_level =
                    || model.level(&DegreeSums::grown(m, nodes.min(Self::COUNTED_NODES.most)));
                preferential(model, last_level, m, nodes, sampler)
            }
            Kind::Entropic(model @ Entropic { epsilon: Some(epsilon), .. }) => {
                independent(model, epsilon, nodes, sampler)
            }
            Kind::Msp2(model) => two_mechanisms(model, nodes, sampler),
        };
        Ok(Self { sampler, nodes, recipe })
    }

    /// How many of `wanted` networks can grow at once, each with `extra_bytes`. None is an error.
    pub fn admit(&self, wanted: usize, extra_bytes: f64) -> Result<usize> {
        let (nodes, sampler) = (short_whole(self.nodes), self.sampler.name());
        let job = || format!("growing a network of {nodes} nodes by {sampler}");
        let admitted = memory::copies_that_fit(wanted, self.recipe.bytes + extra_bytes, job)?;
        if self.sampler != SamplerChoice::Classes {
            Self::NAMED_NODES.check(self.nodes)?;
        }
        Ok(admitted)
    }

    pub fn start(&self) -> Box<dyn Process> {
        (self.recipe.start)()
    }
}

/// Calls a function that is generic in the index of the chosen sampler.
macro_rules! on_index {
    ($sampler:expr, $function:ident($($argument:expr),*)) => {
        match $sampler {
            SamplerChoice::SimdTree => $function::<WideTree>($($argument),*),
            SamplerChoice::Rejection => $function::<Rejection>($($argument),*),
            _ => $function::<Fenwick>($($argument),*),
        }
    };
}

/// A power law has about (N m^2)^(1/3) distinct degrees, and each has a class or a few hubs.
fn bytes_of_classes(m: u32, nodes: u64) -> f64 {
    400.0 * (nodes as f64 * f64::from(m).powi(2)).cbrt()
}

/// Only the per-node samplers need a reference level, which can be costly to work out.
fn preferential(
    weight: impl Weight + Copy + Send + 'static,
    level: impl FnOnce() -> f64,
    m: u32,
    nodes: u64,
    sampler: SamplerChoice,
) -> Recipe {
    fn per_node<I: WeightedIndex + 'static>(
        weight: impl Weight + Copy + Send + 'static,
        level: f64,
        m: u32,
        nodes: u64,
    ) -> Recipe {
        Recipe::new(nodes as f64 * (I::BYTES_PER_ITEM + 4.0), move || {
            Preferential::new(
                m,
                PerNode::<_, I>::new(weight, level, nodes as usize, u64::from(m) * nodes),
            )
        })
    }
    match sampler {
        SamplerChoice::Classes => Recipe::new(bytes_of_classes(m, nodes), move || {
            Preferential::new(m, DegreeClasses::new(weight, m))
        }),
        SamplerChoice::EdgeArray => Recipe::new(4.0 * f64::from(m + 1) * nodes as f64, move || {
            let newcomers = (nodes - u64::from(m) - 1) as usize;
            Preferential::new(m, EdgeArray::new(m, m as usize * newcomers))
        }),
        _ => on_index!(sampler, per_node(weight, level(), m, nodes)),
    }
}

fn independent(model: Entropic, epsilon: f64, nodes: u64, sampler: SamplerChoice) -> Recipe {
    fn per_node<I: WeightedIndex + 'static>(model: Entropic, epsilon: f64, nodes: u64) -> Recipe {
        Recipe::new(nodes as f64 * Indexed::<Entropic, I>::BYTES_PER_NODE, move || {
            IndependentNodes::new(model.m, Indexed::<_, I>::new(model, epsilon, nodes))
        })
    }
    if sampler != SamplerChoice::Classes {
        return on_index!(sampler, per_node(model, epsilon, nodes));
    }
    // A large epsilon gives most nodes a degree of their own.
    let oldest = model.trajectory(epsilon, nodes).degree(1.0);
    let bytes = (128.0 * oldest).min(32.0 * nodes as f64).max(bytes_of_classes(model.m, nodes));
    Recipe::new(bytes, move || IndependentClasses::new(model, epsilon))
}

fn two_mechanisms(model: Msp2, nodes: u64, sampler: SamplerChoice) -> Recipe {
    fn with<T: Trials + 'static>(
        (model, nodes): (Msp2, u64),
        bytes_per_node: f64,
        trials: impl Fn() -> T + Send + Sync + 'static,
    ) -> Recipe {
        let lists = msp2::neighbour_bytes(model, nodes);
        let start = move || TwoMechanisms::new(model, nodes, lists as usize, trials());
        Recipe::new(nodes as f64 * bytes_per_node + lists, start)
    }
    fn indexed<I: WeightedIndex + 'static>(model: Msp2, nodes: u64) -> Recipe {
        with((model, nodes), Indexed::<Msp2, I>::BYTES_PER_NODE, move || {
            Indexed::<_, I>::new(model, 1.0, nodes)
        })
    }
    match sampler {
        SamplerChoice::Uniform => with((model, nodes), 4.0, move || Thinned::by_node(model, nodes)),
        SamplerChoice::EdgeArray => {
            // The array of ends is held twice over while it moves to a larger one.
            let per_node = 4.0 + 8.0 * msp2::mean_degree_bound(model, nodes);
            with((model, nodes), per_node, move || Thinned::by_edge(model, nodes))
        }
        _ => on_index!(sampler, indexed(model, nodes)),
    }
}
