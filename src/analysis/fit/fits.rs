//! What a fit comes to, and its JSON.

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{GrowthFit, POWER_LAW};
use crate::{Distribution, PowerLaw};

/// Models held against data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fits {
    /// A few sentences that state the outcome.
    pub summary: String,
    /// The growth models, the closest first.
    pub growth: Vec<GrowthFit>,
    /// The power law. Its distance covers a tail alone, so it has no rank.
    pub powerlaw: Option<PowerLaw>,
    /// The models that could not be fitted, each with the reason.
    pub unfitted: Vec<(&'static str, String)>,
    /// The data.
    pub observed: Distribution,
    /// The loops dropped and the repeats merged, if the data are a network.
    pub cleaned: Option<[u64; 2]>,
}

/// All fits stand in one list, with the power law last.
impl Serialize for Fits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        #[serde(untagged)]
        enum Entry<'a> {
            GrowthOptions {
                #[serde(flatten)]
                fit: &'a GrowthFit,
                rank: usize,
            },
            Tail {
                model: &'static str,
                #[serde(flatten)]
                law: &'a PowerLaw,
                rank: (),
            },
            Unfitted {
                model: &'static str,
                reason: &'a str,
            },
        }
        let ranked =
            self.growth.iter().zip(1..).map(|(fit, rank)| Entry::GrowthOptions { fit, rank });
        let apart = self.powerlaw.iter().map(|law| Entry::Tail { model: POWER_LAW, law, rank: () });
        let unfitted =
            self.unfitted.iter().map(|(model, reason)| Entry::Unfitted { model, reason });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("summary", &self.summary)?;
        map.serialize_entry("fits", &ranked.chain(apart).collect_vec())?;
        map.serialize_entry("unfitted", &unfitted.collect_vec())?;
        for (key, count) in ["self_loops_dropped", "duplicates_merged"]
            .into_iter()
            .zip(self.cleaned.into_iter().flatten())
        {
            map.serialize_entry(key, &count)?;
        }
        map.serialize_entry("observed", &self.observed)?;
        map.end()
    }
}
