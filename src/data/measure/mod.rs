//! Measures of a graph.

mod communities;
mod components;
mod degrees;
mod diameter;
mod spectrum;
mod survey;
mod triangles;

pub(crate) use components::largest_component;
pub(crate) use degrees::percentile;
pub(crate) use survey::Survey;

use crate::{Error, Result};

/// A number that describes a graph. `docs/networks.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(try_from = "String")]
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
}

const KEYS: [(Measure, &str); 14] = {
    use Measure::*;
    [
        (Nodes, "nodes"),
        (Edges, "edges"),
        (MaxDegree, "max_degree"),
        (MeanDegree, "mean_degree"),
        (P99Degree, "p99_degree"),
        (Components, "components"),
        (Triangles, "triangles"),
        (Transitivity, "transitivity"),
        (AverageClustering, "average_clustering"),
        (Assortativity, "assortativity"),
        (SpectralRadius, "spectral_radius"),
        (Modularity, "modularity"),
        (Diameter, "diameter"),
        (VertexEntropy, "vertex_entropy"),
    ]
};

/// What reading a file counts. They are always reported, so asking for them changes nothing.
const COUNTS_OF_READING: [&str; 2] = ["self_loops_dropped", "duplicates_merged"];

impl Measure {
    /// Every measure.
    pub fn all() -> Vec<Self> {
        KEYS.iter().map(|&(measure, _)| measure).collect()
    }

    /// Its key in JSON, and its name for `--measures`.
    pub fn key(self) -> &'static str {
        KEYS[self as usize].1
    }

    /// Whether a graph's value is always a whole number.
    pub(crate) fn is_whole(self) -> bool {
        use Measure::*;
        matches!(self, Nodes | Edges | MaxDegree | P99Degree | Components | Triangles | Diameter)
    }

    /// Reads keys that are apart by commas, or `all`. They come back in the usual order.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let mut measures = Vec::new();
        for name in text.split(',') {
            let key = name.trim().replace('-', "_");
            match KEYS.iter().find(|(_, known)| *known == key) {
                Some(&(measure, _)) => measures.push(measure),
                None if key == "all" => measures.extend(Self::all()),
                None if COUNTS_OF_READING.contains(&&*key) => measures.push(Self::Edges),
                None => {
                    let (name, known) = (name.escape_debug(), KEYS.map(|(_, key)| key).join(", "));
                    return Err(Error::Parameter(format!(
                        "--measures has no '{name}'; it takes all, or any of {known}"
                    )));
                }
            }
        }
        measures.sort_unstable();
        measures.dedup();
        Ok(measures)
    }
}

impl TryFrom<String> for Measure {
    type Error = String;

    fn try_from(key: String) -> std::result::Result<Self, String> {
        let found = KEYS.iter().find(|(_, known)| *known == key);
        found.map(|&(measure, _)| measure).ok_or_else(|| format!("there is no measure {key:?}"))
    }
}

impl serde::Serialize for Measure {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}
