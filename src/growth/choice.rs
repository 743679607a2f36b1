//! Which sampler serves which job, and which is the fastest.

use clap::ValueEnum;

use super::mixed::mean_degree_bound;
use super::stalls::{fall_from_m_to_2m, is_steep, needs_a_tree};
use crate::model::{Draw, Entropic, Kind, Varied};
use crate::{Error, Model, Network, Result};

/// The sampler of exact growth. All draw from the same law, each with its own use of a seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum SamplerChoice {
    /// The fastest that serves the job
    #[default]
    Auto,
    /// A Fenwick tree over the nodes: the reference
    Fenwick,
    /// A tree of prefix sums, one cache line wide, searched with SIMD
    SimdTree,
    /// A proposal array, with O(1) draws
    Rejection,
    /// Equal slots for each node, for networks that fit in cache
    Slots,
    /// A count for each degree, for weights that depend on degree alone
    Classes,
    /// A uniform end of an edge, for ba, fitness, aging, msp2 and mspn
    EdgeArray,
    /// A uniform node, kept by its weight, for msp2 and mspn with self-aging
    Uniform,
}

impl SamplerChoice {
    /// Every sampler, the reference first.
    pub(crate) const ALL: [Self; 7] = [
        Self::Fenwick,
        Self::SimdTree,
        Self::Rejection,
        Self::Slots,
        Self::Classes,
        Self::EdgeArray,
        Self::Uniform,
    ];

    /// The name that `--sampler` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Fenwick => "fenwick",
            Self::SimdTree => "simd-tree",
            Self::Rejection => "rejection",
            Self::Slots => "slots",
            Self::Classes => "classes",
            Self::EdgeArray => "edge-array",
            Self::Uniform => "uniform",
        }
    }

    /// Why this sampler cannot serve the model, if it cannot.
    pub(crate) fn obstacle(self, model: &Model) -> Option<&'static str> {
        match (self, &model.kind, model.kind.mixture()) {
            (Self::Classes, _, Some(_)) => Some("it keeps no neighbours, and mechanisms need them"),
            (Self::Classes, Kind::Varied(_) | Kind::Aging { .. }, _) => {
                Some("it takes nodes of one degree to be alike, and these differ")
            }
            (Self::Slots, Kind::Aging { .. }, _) | (Self::Slots, _, Some(_)) => {
                Some("it serves neither mechanisms nor weights that change with age")
            }
            (Self::Slots, Kind::Entropic(Entropic { epsilon: Some(_), .. }), _) => Some(
                "it picks m targets, and with a fixed epsilon each node has a trial of its own",
            ),
            (Self::Rejection | Self::Slots, kind, _) if favours_newcomers(kind) => {
                Some("a newcomer far outweighs the mean node, and would need as many slots")
            }
            (Self::EdgeArray, Kind::Varied(Varied { fitness, capacity: None, .. }), _) => {
                let is_wide =
                    matches!(fitness, Draw::Listed(_)) && fitness.most() > 100.0 * fitness.at(0);
                is_wide.then_some(
                    "it would refuse nearly every end while these far fitter nodes are picked",
                )
            }
            (Self::EdgeArray, Kind::Ba(_) | Kind::Aging { .. }, _)
            | (Self::EdgeArray, _, Some(_)) => None,
            (Self::EdgeArray, ..) => {
                Some("it draws in proportion to degree, and this weight does not")
            }
            (Self::Uniform, _, Some(mixture))
                if mixture.self_aging().all(|(_, weight)| weight.b > 0.0) =>
            {
                None
            }
            (Self::Uniform, ..) => {
                Some("it needs the capped weight of msp2 or mspn with b above 0")
            }
            _ => None,
        }
    }

    /// Whether the choice can change a network. Only draws by weight go through a sampler, and the
    /// other mechanisms of a mixture make none.
    pub(crate) fn matters_to(model: &Model) -> bool {
        model.kind.mixture().is_none_or(|mixture| {
            mixture.self_aging().next().is_some() || mixture.kernels().next().is_some()
        })
    }

    /// The sampler itself. `auto` looks at nothing but the job, so a seed means the same everywhere.
    pub(super) fn resolve(self, model: &Model, nodes: u64, graph: bool) -> Result<Self> {
        if let Some(obstacle) = self.obstacle(model) {
            let (name, model) = (self.name(), model.name());
            return Err(Error::Parameter(format!(
                "--sampler {name} cannot grow {model} here: {obstacle}"
            )));
        }
        Ok(if self == Self::Auto { fastest(model, nodes, graph) } else { self })
    }
}

/// Whether much of the weight passes to each newcomer, and soon leaves it again.
fn favours_newcomers(kind: &Kind) -> bool {
    match kind {
        Kind::Aging { decay, .. } => *decay > 0.0,
        Kind::Kernel(kernel) => fall_from_m_to_2m(kernel) > 1000.0,
        _ => false,
    }
}

/// The thresholds are about where `netgrow samplers` shows the costs to cross.
fn fastest(model @ Model { kind, start, .. }: &Model, nodes: u64, graph: bool) -> SamplerChoice {
    /// The edge array stays a little ahead of the classes, but past this it would take over 32 MB.
    const MOST_STORED_ENDS: f64 = 8e6;
    let m = kind.m().unwrap_or(0.0);
    if nodes <= Network::MOST_NODES && needs_a_tree(model, nodes) {
        return SamplerChoice::Fenwick;
    }
    if let Some(mixture) = kind.mixture() {
        // A uniform node is kept with a chance of about b k, and an edge's end with 1 / (1 + b k).
        let mean = mean_degree_bound(&mixture, start, nodes);
        let is_capped = mixture.self_aging().all(|(_, weight)| weight.b * mean >= 0.3);
        return if is_capped { SamplerChoice::Uniform } else { SamplerChoice::EdgeArray };
    }
    let are_alike = !matches!(kind, Kind::Varied(_) | Kind::Aging { .. });
    match *kind {
        Kind::Ba(_) if graph || (m + 1.0) * nodes as f64 <= MOST_STORED_ENDS => {
            SamplerChoice::EdgeArray
        }
        _ if !are_alike && SamplerChoice::EdgeArray.obstacle(model).is_none() => {
            SamplerChoice::EdgeArray
        }
        _ if favours_newcomers(kind) => SamplerChoice::Fenwick,
        // In a small network most degrees are rare, and the classes are forever being rebuilt.
        _ if (nodes as f64) < if are_alike { 1500.0 + 150.0 * m } else { 2e5 }
            && SamplerChoice::Slots.obstacle(model).is_none()
            && !kind.kernels().iter().any(|kernel| is_steep(kernel, nodes)) =>
        {
            SamplerChoice::Slots
        }
        _ if are_alike && nodes as f64 >= 100.0 * m => SamplerChoice::Classes,
        _ if m < 4.0 && nodes <= 10_000 => SamplerChoice::Fenwick,
        _ => SamplerChoice::Rejection,
    }
}
