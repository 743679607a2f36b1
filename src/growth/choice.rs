//! Which sampler serves which job, and which is the fastest.

use clap::ValueEnum;

use super::msp2::mean_degree_bound;
use crate::model::Kind;
use crate::{Error, Model, Result};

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
    /// A count for each degree, with no nodes and no graph
    Classes,
    /// A uniform end of an edge, for ba and msp2
    EdgeArray,
    /// A uniform node, kept by its weight, for msp2 with self-aging
    Uniform,
}

impl SamplerChoice {
    /// Every sampler, the reference first.
    pub const ALL: [Self; 6] = [
        Self::Fenwick,
        Self::SimdTree,
        Self::Rejection,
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
            Self::Classes => "classes",
            Self::EdgeArray => "edge-array",
            Self::Uniform => "uniform",
        }
    }

    /// Why this sampler cannot serve the model, if it cannot.
    pub(crate) fn obstacle(self, model: &Model, graph: bool) -> Option<&'static str> {
        match (self, model.kind) {
            (Self::Classes, Kind::Msp2(_)) => {
                Some("it keeps no graph, and local copying needs one")
            }
            (Self::Classes, _) if graph => Some("it keeps no graph"),
            (Self::EdgeArray, Kind::Ba(_) | Kind::Msp2(_)) => None,
            (Self::EdgeArray, _) => {
                Some("it draws in proportion to degree, and this weight does not")
            }
            (Self::Uniform, Kind::Msp2(model)) if model.b > 0.0 || model.beta == 0.0 => None,
            (Self::Uniform, _) => Some("it needs the capped weight of msp2 with b above 0"),
            _ => None,
        }
    }

    /// The sampler itself. `auto` looks at nothing but the job, so a seed means the same everywhere.
    pub(super) fn resolve(self, model: &Model, nodes: u64, graph: bool) -> Result<Self> {
        if let Some(obstacle) = self.obstacle(model, graph) {
            let (name, model) = (self.name(), model.name());
            return Err(Error::Parameter(format!(
                "--sampler {name} cannot grow {model} here: {obstacle}"
            )));
        }
        Ok(if self == Self::Auto { fastest(model, nodes, graph) } else { self })
    }
}

/// The thresholds are about where `netgrow samplers` shows the costs to cross.
fn fastest(Model { kind, start, .. }: &Model, nodes: u64, graph: bool) -> SamplerChoice {
    /// The edge array stays a little ahead of the classes, but past this it would take over 32 MB.
    const MOST_STORED_ENDS: f64 = 8e6;
    let m = kind.m().unwrap_or(0.0);
    match *kind {
        // A uniform node is kept with a chance of about b k, and an edge's end with 1 / (1 + b k).
        Kind::Msp2(model)
            if model.beta == 0.0 || model.b * mean_degree_bound(model, start, nodes) >= 0.3 =>
        {
            SamplerChoice::Uniform
        }
        Kind::Msp2(_) => SamplerChoice::EdgeArray,
        Kind::Ba(_) if graph || (m + 1.0) * nodes as f64 <= MOST_STORED_ENDS => {
            SamplerChoice::EdgeArray
        }
        // In a smaller network most degrees are rare, and the classes are forever being rebuilt.
        _ if !graph && nodes as f64 >= 500.0 * m => SamplerChoice::Classes,
        _ if m < 4.0 && nodes <= 10_000 => SamplerChoice::Fenwick,
        _ => SamplerChoice::Rejection,
    }
}
