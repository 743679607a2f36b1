//! Cuts a study into units of work, and deals them out to shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::plan::{Plan, Planned};
use crate::support::number::{out_of_range, parse_whole};
use crate::{Count, Error, Result};

/// A block of replicas costs at most this, in nanoseconds, or a small share of the replicas before it.
const BLOCK_COST: u64 = 100_000_000;

/// One share of a study, written `I/N` with I counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(crate) const COUNT: Count = Count { name: "shards", least: 1, most: 100_000 };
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

/// Some replicas of a point, or its theory.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Unit {
    pub point: usize,
    pub key: u64,
    pub is_theory: bool,
    /// For theory, all of them: their number decides which rate equation is affordable.
    pub replicas: Range<u64>,
}

impl Plan {
    pub fn cost(&self, unit: &Unit) -> u64 {
        let point = &self.points[unit.point];
        if unit.is_theory {
            point.theory_cost
        } else {
            point.replica_cost.saturating_mul(unit.replicas.end - unit.replicas.start)
        }
    }

    /// The units of each of `shards`, or with `None` those of the whole.
    ///
    /// Blocks go to the least loaded shard, the earliest replicas first and among them the dearest. A
    /// point's last block counts as if it were full, so raising the replicas moves no block. A merge
    /// deals again to find each stored shard's own blocks, so this is part of the stored format.
    pub fn deal(&self, shards: Option<u64>) -> Vec<Vec<Unit>> {
        let mut units = Vec::new();
        for (index, point) in self.valid() {
            let unit =
                |is_theory, replicas| Unit { point: index, key: point.key, is_theory, replicas };
            units.extend((point.theory_cost > 0).then(|| unit(true, 0..point.replicas)));
            match shards {
                _ if point.replica_cost == 0 => {}
                None => units.push(unit(false, 0..point.replicas)),
                Some(_) => units.extend(blocks(point).map(|block| unit(false, block))),
            }
        }
        let Some(shards) = shards else { return vec![units] };
        units.sort_by_key(|unit| {
            (unit.replicas.start, Reverse(self.cost(unit)), unit.key, unit.is_theory)
        });
        let mut loads: BinaryHeap<_> =
            (0..shards as usize).map(|shard| Reverse((0u128, shard))).collect();
        let mut dealt = vec![Vec::new(); shards as usize];
        for mut unit in units {
            let Reverse((load, shard)) = &mut *loads.peek_mut().expect("there is a shard");
            *load += u128::from(self.cost(&unit));
            unit.replicas.end = unit.replicas.end.min(self.points[unit.point].replicas);
            dealt[*shard].push(unit);
        }
        dealt
    }

    /// The units that this plan's folder is to hold.
    pub fn own_units(&self) -> Vec<Unit> {
        self.deal(self.shard.map(|shard| shard.count))
            .swap_remove(self.shard.map_or(0, |shard| shard.index as usize))
    }
}

/// They grow with the replicas before them, so that a few replicas are split and many take few blocks.
fn blocks(point: &Planned) -> impl Iterator<Item = Range<u64>> {
    let affordable = (BLOCK_COST / point.replica_cost).max(1);
    let from = move |first: u64| {
        let size =
            (first / 8).max(affordable.div_ceil(64).min(8)).min(affordable.max(first / 1024));
        (first < point.replicas).then_some(first..first + size)
    };
    std::iter::successors(from(0), move |block| from(block.end))
}
