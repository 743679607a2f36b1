//! Measures of a graph.

mod communities;
mod components;
mod correlations;
mod degrees;
mod diameter;
mod spectrum;
mod survey;
mod triangles;

pub(crate) use components::largest_component;
pub(crate) use correlations::Correlations;
pub(crate) use degrees::percentile;
use itertools::Itertools;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
pub(crate) use survey::Survey;

use crate::{Error, Result};

/// A number that describes a graph, or for the last two a number at each degree. `docs/networks.md` defines each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    serde::Deserialize,
    strum::EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Measure {
    Nodes,
    Edges,
    MaxDegree,
    MeanDegree,
    P99Degree,
    Components,
    Triangles,
    Transitivity,
    AverageClustering,
    Assortativity,
    SpectralRadius,
    Modularity,
    Diameter,
    VertexEntropy,
    Knn,
    ClusteringByDegree,
}

/// The node at a place in a list, or 0 past its end. It is for fetching ahead.
#[inline(always)]
fn node_at(nodes: &[u32], place: usize) -> usize {
    nodes.get(place).map_or(0, |&node| node as usize)
}

/// What reading a file counts. They are always reported, so asking for them changes nothing.
const COUNTS_OF_READING: [&str; 2] = ["self_loops_dropped", "duplicates_merged"];

impl Measure {
    /// The measures that give an array, which is part of the [`Distribution`](crate::Distribution).
    pub const BY_DEGREE: [Self; 2] = [Self::Knn, Self::ClusteringByDegree];

    /// Every measure that is one number.
    pub fn all() -> Vec<Self> {
        Self::VARIANTS.iter().copied().filter(|measure| measure.is_number()).collect()
    }

    pub(crate) fn is_number(self) -> bool {
        !Self::BY_DEGREE.contains(&self)
    }

    /// Its key in JSON, and its name for `--measures`.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Whether a graph's value is always a whole number.
    pub(crate) fn is_whole(self) -> bool {
        use Measure::*;
        matches!(self, Nodes | Edges | MaxDegree | P99Degree | Components | Triangles | Diameter)
    }

    /// Reads keys that are separated by commas, or `all` for those of [`all`](Self::all). They come back
    /// in the usual order.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        Self::parse_list_with(text, &Self::all())
    }

    pub(crate) fn parse_list_with(text: &str, all: &[Self]) -> Result<Vec<Self>> {
        let mut measures = Vec::new();
        for name in text.split(',') {
            let key = name.trim().replace('-', "_");
            match Self::VARIANTS.iter().find(|measure| measure.key() == key) {
                Some(&measure) => measures.push(measure),
                None if key == "all" => measures.extend(all),
                None if COUNTS_OF_READING.contains(&&*key) => measures.push(Self::Edges),
                None => {
                    let known = Self::VARIANTS.iter().map(|measure| measure.key()).join(", ");
                    let name = name.escape_debug();
                    return Err(Error::Parameter(format!(
                        "‹measures› has no '{name}'; it takes all, or any of {known}"
                    )));
                }
            }
        }
        measures.sort_unstable();
        measures.dedup();
        Ok(measures)
    }
}
