//! Serde adapters that store a list of `(name, value)` pairs as a map, in the list's order.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<S: Serializer>(
    pairs: &[(String, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<Vec<(String, T)>, D::Error> {
    let pair = |(name, value)| Ok((name, T::deserialize(value).map_err(D::Error::custom)?));
    serde_json::Map::deserialize(input)?.into_iter().map(pair).collect()
}

/// For option names, which have dashes in Rust and underscores in JSON.
pub(crate) mod by_option_name {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        pairs: &[(String, impl Serialize)],
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_map(pairs.iter().map(|(name, value)| (name.replace('-', "_"), value)))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        input: D,
    ) -> Result<Vec<(String, T)>, D::Error> {
        let pairs = super::deserialize(input)?.into_iter();
        Ok(pairs.map(|(name, value)| (name.replace('_', "-"), value)).collect())
    }
}

/// Copies the names, so that a result can own them.
pub(crate) fn owned<'a, T>(pairs: impl IntoIterator<Item = (&'a str, T)>) -> Vec<(String, T)> {
    pairs.into_iter().map(|(name, value)| (name.into(), value)).collect()
}
