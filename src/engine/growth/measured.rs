//! Graph measures over replicas.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::graph::Graph;
use crate::data::measure::{Correlations, Survey};
use crate::{Measure, MeasureSpread, Monitor, Result, Spread};

/// Each measure's value by replica. Float sums depend on their order, so the values are kept until
/// all earlier replicas are known.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Measured {
    values: BTreeMap<u64, Vec<Option<f64>>>,
    /// For each measure, the sums over the replicas whose values are no longer kept.
    #[serde(skip)]
    settled: Vec<Welford>,
}

/// A running mean, and the sum of the squared deviations from it.
#[derive(Clone, Copy, Default)]
struct Welford {
    count: f64,
    mean: f64,
    deviations: f64,
}

impl Welford {
    fn add(&mut self, value: f64) {
        let gap = value - self.mean;
        self.count += 1.0;
        self.mean += gap / self.count;
        self.deviations += gap * (value - self.mean);
    }
}

impl Measured {
    /// Takes the measures that are numbers, and adds the others to `correlations`.
    pub fn add(
        &mut self,
        replica: u64,
        measures: &[Measure],
        graph: &Graph,
        correlations: &mut Correlations,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let adjacency = graph.adjacency();
        let survey = Survey::new(adjacency.lists(), monitor);
        let (numbers, arrays) = measures.split_at(measures.partition_point(|it| it.is_number()));
        arrays.iter().for_each(|&measure| correlations.add(measure, &survey));
        let values = numbers.iter().map(|&measure| survey.value(measure));
        self.values.insert(replica, values.collect::<Result<_>>()?);
        Ok(())
    }

    /// A replica's values, if any were taken.
    pub fn of(&self, replica: u64) -> &[Option<f64>] {
        self.values.get(&replica).map_or(&[], Vec::as_slice)
    }

    pub fn width(&self) -> usize {
        self.values.values().next().map_or(0, Vec::len)
    }

    /// `other` must not have been settled.
    pub fn merge(&mut self, other: Self) {
        self.values.extend(other.values);
    }

    /// Frees the values. From here on, only later replicas may be merged in.
    pub fn settle(&mut self) {
        (self.settled, self.values) = (self.sums(), BTreeMap::new());
    }

    fn sums(&self) -> Vec<Welford> {
        let mut sums = self.settled.clone();
        for values in self.values.values() {
            sums.resize(values.len(), Welford::default());
            for (sum, value) in sums.iter_mut().zip(values) {
                value.iter().for_each(|&value| sum.add(value));
            }
        }
        sums
    }

    pub fn spreads(&self, measures: &[Measure]) -> Vec<MeasureSpread> {
        let spread = |(measure, Welford { count, mean, deviations }): (&Measure, _)| {
            let sd = (count > 1.0).then(|| f64::sqrt(deviations / (count - 1.0)));
            let stderr = sd.map(|sd| sd / f64::sqrt(count));
            let spread = (count > 0.0).then_some(Spread { mean, sd, stderr });
            MeasureSpread { key: measure.key(), spread, replicas: count as u64 }
        };
        measures.iter().zip(self.sums()).map(spread).collect()
    }
}
