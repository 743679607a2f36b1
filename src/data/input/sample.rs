//! What can be fitted: a network, or plain values.

use crate::data::graph::Origin;
use crate::data::histogram::{Counts, Histogram};
use crate::{Count, Network, Result};

/// What [`fit`](crate::analysis::fit) takes: a network, or only how often each value occurs.
#[derive(Debug)]
pub enum Sample {
    /// A network, whose degrees are the values.
    Network(Network),
    /// Values alone.
    Values(Values),
}

/// How often each whole number occurs.
#[derive(Clone, Debug)]
pub struct Values {
    pub(crate) histogram: Histogram,
    pub(super) origin: Option<Origin>,
}

impl Values {
    /// From values with their counts, in any order. A value may come more than once.
    pub fn of_counts(counts: impl IntoIterator<Item = (u64, u64)>) -> Result<Self> {
        let (mut all, mut total) = (Counts::default(), 0u64);
        for (value, count) in counts {
            total = Count { name: "counts", least: 0, ..Count::NODES }
                .check(total.saturating_add(count))?;
            all.add(Count { name: "values", least: 0, ..Count::NODES }.check(value)?, count);
        }
        Count { name: "counts", ..Count::NODES }.check(total)?;
        Ok(Self { histogram: all.finish(), origin: None })
    }

    /// The values that occur, ascending, with their counts.
    pub fn counts(&self) -> &[(u64, u64)] {
        self.histogram.bins()
    }
}

impl Sample {
    pub(crate) fn origin(&self) -> Option<&Origin> {
        match self {
            Self::Network(network) => network.origin.as_ref(),
            Self::Values(values) => values.origin.as_ref(),
        }
    }
}
