//! A shard, which is the share of a study that one process does.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::support::number::{out_of_range, parse_whole};
use crate::{Count, Error, Result};

/// One share of a study, written `I/N` with I counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(crate) const COUNT: Count = Count { name: "shards", least: 1, most: 100_000 };

    /// Checks the range of a shard that was deserialised.
    pub(crate) fn check(self) -> Result<Self> {
        self.to_string().parse()
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: parse_whole(index)?, count: parse_whole(count)? })
        });
        let shard =
            shard.filter(|shard| shard.index < shard.count && shard.count <= Self::COUNT.most);
        shard.ok_or_else(|| {
            out_of_range("shard", "I/N, with I from 0 to N - 1 and N up to 1e5", text)
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
