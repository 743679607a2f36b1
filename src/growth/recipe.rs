//! How to start a process of each kind on each sampler, and the memory that it will take.

use super::SamplerChoice;
use super::mixed::{self, Mixed};
use super::process::{IndependentClasses, IndependentNodes, Preferential, Process};
use super::roll::Roll;
use super::stream::Stream;
use crate::model::{
    Ba, Constrained, Draw, Entropic, Kind, Links, Mixture, SelfAging, Start, Trajectory, Varied,
    Weight,
};
use crate::sampler::trials::{Indexed, Thinned, Trials};
use crate::sampler::{
    AgeBlocks, DegreeClasses, EdgeArray, Fenwick, Individuals, PerNode, Rejection, Slots,
    WeightedIndex, WideTree,
};
use crate::{Model, Result};

/// The stream is for draws that must not disturb the main one.
type Begin = dyn Fn(&Start, Stream) -> Result<Box<dyn Process>> + Send + Sync;

pub(super) struct Recipe {
    /// The memory that one network takes.
    pub bytes: f64,
    pub begin: Box<Begin>,
}

/// What is to be grown, and how.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub nodes: u64,
    pub sampler: SamplerChoice,
    /// Whether the process must name its targets.
    pub graph: bool,
}

/// Calls a function that is generic in the index of the chosen sampler.
macro_rules! on_index {
    ($order:expr, $function:ident($($argument:expr),*)) => {
        match $order.sampler {
            SamplerChoice::SimdTree => $function::<WideTree>($($argument),*),
            SamplerChoice::Fenwick => $function::<Fenwick>($($argument),*),
            _ => $function::<Rejection>($($argument),*),
        }
    };
}

impl Recipe {
    fn new<P: Process + 'static>(
        bytes: f64,
        begin: impl Fn(&Start, Stream) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        Self { bytes, begin: Box::new(move |start, rng| Ok(Box::new(begin(start, rng)?))) }
    }

    pub fn of(Model { kind, start, .. }: &Model, order: Order) -> Self {
        let links = Links::new(kind.m().unwrap_or(1.0));
        match kind.clone() {
            Kind::Ba(model) => by_degree(model, links, start, order),
            Kind::Constrained(model) => by_degree(model, links, start, order),
            Kind::Kernel(kernel) => by_degree(kernel, links, start, order),
            Kind::Entropic(model @ Entropic { epsilon: None, .. }) => {
                by_degree(model, links, start, order)
            }
            Kind::Entropic(model @ Entropic { epsilon: Some(epsilon), .. }) => {
                independent(model, epsilon, order)
            }
            Kind::Varied(Varied { fitness, .. }) if order.sampler == SamplerChoice::EdgeArray => {
                by_edge(Some(fitness), links, start, order.nodes)
            }
            Kind::Aging { decay, .. } if order.sampler == SamplerChoice::EdgeArray => {
                // Lists of ends have up to as much room again.
                let bytes = 8.0 * start.grown(links.mean(), order.nodes).degrees as f64
                    + 13.0 * order.nodes as f64;
                Self::new(bytes, move |start, _| {
                    Ok(Preferential::new(links, start, AgeBlocks::new(decay, order.nodes as usize)))
                })
            }
            Kind::Varied(Varied { m, fitness, capacity: None, .. }) => differing(
                Ba { m },
                move |rng| Individuals::drawing(fitness.clone(), None, rng),
                links,
                order,
            ),
            Kind::Varied(Varied { m, fitness, capacity, delta }) => {
                let individuals =
                    move |rng| Individuals::drawing(fitness.clone(), capacity.clone(), rng);
                differing(Constrained { m, capacity: 0.0, delta }, individuals, links, order)
            }
            Kind::Aging { m, decay } => {
                differing(Ba { m }, move |_| Individuals::aging(decay), links, order)
            }
            Kind::Msp2(model) => mixture(model.mixture(), start, order),
            Kind::Mixed { mixture: ways, .. } => mixture(ways, start, order),
        }
    }
}

/// A power law has about (N m^2)^(1/3) distinct degrees, and each has a class or a few hubs.
fn bytes_of_classes(m: f64, nodes: u64) -> f64 {
    400.0 * (nodes as f64 * m * m).cbrt()
}

fn by_degree(
    weight: impl Weight + Clone + Send + 'static,
    links: Links,
    start: &Start,
    order: Order,
) -> Recipe {
    let (least, nodes) = (start.least_degree(links), order.nodes);
    match order.sampler {
        SamplerChoice::Classes => {
            let counted = move |start: &Start| {
                Preferential::new(links, start, DegreeClasses::new(weight.clone(), least))
            };
            match (bytes_of_classes(links.mean(), nodes), order.graph) {
                (bytes, false) => Recipe::new(bytes, move |start, _| Ok(counted(start))),
                (bytes, true) => Recipe::new(bytes + 4.0 * nodes as f64, move |start, rng| {
                    Ok(Roll::new(counted(start), start, least, nodes, rng))
                }),
            }
        }
        SamplerChoice::EdgeArray => by_edge(None, links, start, nodes),
        _ => one_by_one(weight, |_| Individuals::default(), links, order),
    }
}

fn by_edge(fitness: Option<Draw>, links: Links, start: &Start, nodes: u64) -> Recipe {
    let least = start.least_degree(links);
    let ends = start.grown(links.mean(), nodes).degrees as f64 - f64::from(least) * nodes as f64;
    // A fractional m needs room for its spread.
    let room = ends + if links.extra > 0.0 { 8.0 * (nodes as f64).sqrt() } else { 0.0 };
    Recipe::new(
        4.0 * room + nodes as f64 * if fitness.is_some() { 12.0 } else { 4.0 },
        move |start, rng| {
            let ends = EdgeArray::new(least, room as usize);
            let sampler = match &fitness {
                Some(draw) => ends.with_fitness(draw.clone(), nodes as usize, rng),
                None => ends,
            };
            Ok(Preferential::new(links, start, sampler))
        },
    )
}

fn differing(
    weight: impl Weight + Clone + Send + 'static,
    individuals: impl Fn(Stream) -> Individuals + Send + Sync + 'static,
    links: Links,
    order: Order,
) -> Recipe {
    let recipe = one_by_one(weight, individuals, links, order);
    Recipe { bytes: recipe.bytes + order.nodes as f64 * Individuals::BYTES_PER_NODE, ..recipe }
}

fn one_by_one<W: Weight + Clone + Send + 'static>(
    weight: W,
    individuals: impl Fn(Stream) -> Individuals + Send + Sync + 'static,
    links: Links,
    order @ Order { nodes, .. }: Order,
) -> Recipe {
    if order.sampler != SamplerChoice::Slots {
        return on_index!(order, by_node(weight, individuals, links, order));
    }
    Recipe::new(nodes as f64 * Slots::<W>::BYTES_PER_NODE, move |start, rng| {
        Ok(Preferential::new(
            links,
            start,
            Slots::new(weight.clone(), individuals(rng), nodes as usize),
        ))
    })
}

fn by_node<I: WeightedIndex + 'static>(
    weight: impl Weight + Clone + Send + 'static,
    individuals: impl Fn(Stream) -> Individuals + Send + Sync + 'static,
    links: Links,
    Order { nodes, .. }: Order,
) -> Recipe {
    Recipe::new(nodes as f64 * (I::BYTES_PER_ITEM + 4.0), move |start, rng| {
        let sampler =
            PerNode::<_, I>::of_individuals(weight.clone(), individuals(rng), nodes as usize);
        Ok(Preferential::new(links, start, sampler))
    })
}

fn independent(model: Entropic, epsilon: f64, order @ Order { nodes, .. }: Order) -> Recipe {
    fn per_node<I: WeightedIndex + 'static>(model: Entropic, epsilon: f64, nodes: u64) -> Recipe {
        Recipe::new(nodes as f64 * Indexed::<Entropic, I>::BYTES_PER_NODE, move |start, _| {
            Ok(IndependentNodes::new(
                Links::new(model.m),
                start,
                Indexed::<_, I>::new(model, epsilon, nodes),
            ))
        })
    }
    if order.sampler != SamplerChoice::Classes {
        return on_index!(order, per_node(model, epsilon, nodes));
    }
    // A large epsilon gives most nodes a degree of their own.
    let oldest = model.trajectory(epsilon, nodes).degree(1.0);
    let bytes = (128.0 * oldest).min(32.0 * nodes as f64).max(bytes_of_classes(model.m, nodes));
    Recipe::new(bytes, move |start, _| Ok(IndependentClasses::new(model, epsilon, start)))
}

/// The sampler serves the self-aging mechanisms, and the kernels too if it is an index.
fn mixture(mixture: Mixture, start: &Start, order @ Order { nodes, .. }: Order) -> Recipe {
    /// The mixture, the size, and the bytes of the neighbour lists.
    type Job = (Mixture, u64, f64);
    fn with<T: Trials + 'static, I: WeightedIndex + 'static>(
        (mixture, nodes, lists): Job,
        bytes_per_node: f64,
        trials: impl Fn(SelfAging) -> T + Send + Sync + 'static,
    ) -> Recipe {
        let per_node = bytes_per_node * mixture.self_aging().count().max(1) as f64
            + (I::BYTES_PER_ITEM + 4.0) * mixture.kernels().count() as f64;
        Recipe::new(nodes as f64 * per_node + lists, move |start, _| {
            Mixed::<T, I>::new(&mixture, (start, nodes), lists as usize, &trials)
        })
    }
    fn indexed<I: WeightedIndex + 'static>(job @ (_, nodes, _): Job) -> Recipe {
        with::<_, I>(job, Indexed::<SelfAging, I>::BYTES_PER_NODE, move |weight| {
            Indexed::<_, I>::new(weight, 1.0, nodes)
        })
    }
    let (lists, mean_degree) = (
        mixed::neighbour_bytes(&mixture, start, nodes),
        mixed::mean_degree_bound(&mixture, start, nodes),
    );
    let job = (mixture, nodes, lists);
    match order.sampler {
        SamplerChoice::Uniform => {
            with::<_, Rejection>(job, 4.0, move |weight| Thinned::by_node(weight, nodes))
        }
        // The array of ends is held twice over while it moves to a larger one.
        SamplerChoice::EdgeArray => {
            with::<_, Rejection>(job, 4.0 + 8.0 * mean_degree, move |weight| {
                Thinned::by_edge(weight, nodes)
            })
        }
        _ => on_index!(order, indexed(job)),
    }
}
