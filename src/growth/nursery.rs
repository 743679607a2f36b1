//! Puts a model and a sampler together into a process, and knows what that will take.

use super::SamplerChoice;
use super::msp2::{self, TwoMechanisms};
use super::process::{IndependentClasses, IndependentNodes, Preferential, Process};
use crate::model::{Entropic, Kind, Links, Msp2, Start, Trajectory, Weight};
use crate::number::short_whole;
use crate::sampler::trials::{Indexed, Thinned, Trials};
use crate::sampler::{
    DegreeClasses, EdgeArray, Fenwick, PerNode, Rejection, WeightedIndex, WideTree,
};
use crate::theory::delta_of;
use crate::{Count, Error, Graph, Model, Network, Result, memory};

/// Starts any number of networks of one model and size.
pub(super) struct Nursery {
    pub sampler: SamplerChoice,
    pub start: Start,
    nodes: u64,
    /// About the most that a network is expected to have.
    edges: f64,
    recipe: Recipe,
}

struct Recipe {
    /// The memory that one network takes.
    bytes: f64,
    begin: Box<Begin>,
}

type Begin = dyn Fn(&Start) -> Result<Box<dyn Process>> + Send + Sync;

impl Recipe {
    fn new<P: Process + 'static>(
        bytes: f64,
        begin: impl Fn(&Start) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        Self { bytes, begin: Box::new(move |start| Ok(Box::new(begin(start)?))) }
    }
}

impl Nursery {
    const NAMED_NODES: Count = Count { most: Network::MOST_NODES, ..Count::NODES };
    /// Up to here a hub's degree fits 32 bits, and an ensemble's counts can fit 64.
    const COUNTED_NODES: Count = Count { most: 1_000_000_000_000, ..Count::NODES };

    /// With `graph`, the process must name its targets.
    pub fn new(model: &Model, nodes: u64, sampler: SamplerChoice, graph: bool) -> Result<Self> {
        model.check_holds_start(Count::NODES.check(nodes)?)?;
        if graph && matches!(model.kind, Kind::Entropic(Entropic { epsilon: Some(_), .. })) {
            let why =
                "with a fixed --epsilon, entropic defines degrees but no graph; use --epsilon auto";
            return Err(Error::Parameter(why.into()));
        }
        let sampler = sampler.resolve(model, nodes, graph)?;
        if sampler == SamplerChoice::Classes {
            Self::COUNTED_NODES.check(nodes)?;
        }
        let start = model.start.clone();
        let size = (&start, nodes);
        let recipe = match model.kind {
            Kind::Ba(ba) => preferential(ba, || 1.0, ba.m, size, sampler),
            Kind::Constrained(model) => {
                preferential(model, || model.capacity + delta_of(model), model.m, size, sampler)
            }
            Kind::Entropic(model @ Entropic { m, epsilon: None, .. }) => {
                preferential(model, || model.level(&start.grown(m, nodes)), m, size, sampler)
            }
            Kind::Entropic(model @ Entropic { epsilon: Some(epsilon), .. }) => {
                independent(model, epsilon, nodes, sampler)
            }
            Kind::Msp2(model) => two_mechanisms(model, size, sampler),
        };
        Ok(Self { sampler, start, nodes, edges: expected_edges(model, nodes), recipe })
    }

    /// The start graph, with room to grow.
    pub fn start_graph(&self) -> Graph {
        match &self.start {
            Start::Given(network) => Graph::copy_of(network, self.edges as usize),
            other => Graph::complete(other.nodes() as u32, self.edges as usize),
        }
    }

    /// How many of `wanted` networks can grow at once, each with more bytes for an edge. None is an error.
    pub fn admit(&self, wanted: usize, bytes_per_edge: f64) -> Result<usize> {
        let (nodes, sampler) = (short_whole(self.nodes), self.sampler.name());
        let job = || format!("growing a network of {nodes} nodes by {sampler}");
        let admitted =
            memory::copies_that_fit(wanted, self.recipe.bytes + bytes_per_edge * self.edges, job)?;
        if self.sampler != SamplerChoice::Classes {
            Self::NAMED_NODES.check(self.nodes)?;
        }
        Ok(admitted)
    }

    pub fn begin(&self) -> Result<Box<dyn Process>> {
        (self.recipe.begin)(&self.start)
    }
}

/// The mean edges of a network that has a graph, or for `msp2` about the most that the mean can be.
pub(crate) fn expected_edges(Model { kind, start, .. }: &Model, nodes: u64) -> f64 {
    match *kind {
        Kind::Msp2(model) => msp2::mean_degree_bound(model, start, nodes) * nodes as f64 / 2.0,
        _ => start.grown(kind.m().unwrap_or(0.0), nodes).degrees as f64 / 2.0,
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
fn bytes_of_classes(m: f64, nodes: u64) -> f64 {
    400.0 * (nodes as f64 * m * m).cbrt()
}

/// Only the per-node samplers need a reference level, which can be costly to work out.
fn preferential(
    weight: impl Weight + Copy + Send + 'static,
    level: impl FnOnce() -> f64,
    m: f64,
    (start, nodes): (&Start, u64),
    sampler: SamplerChoice,
) -> Recipe {
    fn per_node<I: WeightedIndex + 'static>(
        weight: impl Weight + Copy + Send + 'static,
        level: f64,
        links: Links,
        nodes: u64,
    ) -> Recipe {
        Recipe::new(nodes as f64 * (I::BYTES_PER_ITEM + 4.0), move |start| {
            // The complete start graph's edges are within the first term.
            let given = if let Start::Given(network) = start { network.edge_count() } else { 0 };
            let edges = u64::from(links.most()) * nodes + given;
            Ok(Preferential::new(
                links,
                start,
                PerNode::<_, I>::new(weight, level, nodes as usize, edges),
            ))
        })
    }
    let links = Links::new(m);
    let least = start.degrees().fold(links.least, u32::min);
    match sampler {
        SamplerChoice::Classes => Recipe::new(bytes_of_classes(m, nodes), move |start| {
            Ok(Preferential::new(links, start, DegreeClasses::new(weight, least)))
        }),
        SamplerChoice::EdgeArray => {
            let ends =
                start.grown(links.mean(), nodes).degrees as f64 - f64::from(least) * nodes as f64;
            // A fractional m needs room for its spread.
            let room = ends + if links.extra > 0.0 { 8.0 * (nodes as f64).sqrt() } else { 0.0 };
            Recipe::new(4.0 * (room + nodes as f64), move |start| {
                Ok(Preferential::new(links, start, EdgeArray::new(least, room as usize)))
            })
        }
        _ => on_index!(sampler, per_node(weight, level(), links, nodes)),
    }
}

fn independent(model: Entropic, epsilon: f64, nodes: u64, sampler: SamplerChoice) -> Recipe {
    fn per_node<I: WeightedIndex + 'static>(model: Entropic, epsilon: f64, nodes: u64) -> Recipe {
        Recipe::new(nodes as f64 * Indexed::<Entropic, I>::BYTES_PER_NODE, move |start| {
            Ok(IndependentNodes::new(
                Links::new(model.m),
                start,
                Indexed::<_, I>::new(model, epsilon, nodes),
            ))
        })
    }
    if sampler != SamplerChoice::Classes {
        return on_index!(sampler, per_node(model, epsilon, nodes));
    }
    // A large epsilon gives most nodes a degree of their own.
    let oldest = model.trajectory(epsilon, nodes).degree(1.0);
    let bytes = (128.0 * oldest).min(32.0 * nodes as f64).max(bytes_of_classes(model.m, nodes));
    Recipe::new(bytes, move |start| Ok(IndependentClasses::new(model, epsilon, start)))
}

fn two_mechanisms(model: Msp2, (start, nodes): (&Start, u64), sampler: SamplerChoice) -> Recipe {
    /// The model, the size, and the bytes of the neighbour lists.
    type Job = (Msp2, u64, f64);
    fn with<T: Trials + 'static>(
        (model, nodes, lists): Job,
        bytes_per_node: f64,
        trials: impl Fn() -> T + Send + Sync + 'static,
    ) -> Recipe {
        Recipe::new(nodes as f64 * bytes_per_node + lists, move |start| {
            TwoMechanisms::new(model, (start, nodes), lists as usize, trials())
        })
    }
    fn indexed<I: WeightedIndex + 'static>(job @ (model, nodes, _): Job) -> Recipe {
        with(job, Indexed::<Msp2, I>::BYTES_PER_NODE, move || {
            Indexed::<_, I>::new(model, 1.0, nodes)
        })
    }
    let job = (model, nodes, msp2::neighbour_bytes(model, start, nodes));
    match sampler {
        SamplerChoice::Uniform => with(job, 4.0, move || Thinned::by_node(model, nodes)),
        SamplerChoice::EdgeArray => {
            // The array of ends is held twice over while it moves to a larger one.
            let per_node = 4.0 + 8.0 * msp2::mean_degree_bound(model, start, nodes);
            with(job, per_node, move || Thinned::by_edge(model, nodes))
        }
        _ => on_index!(sampler, indexed(job)),
    }
}
