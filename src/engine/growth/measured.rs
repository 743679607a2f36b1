//! Graph measures over replicas.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::graph::Graph;
use crate::data::measure::Survey;
use crate::{Measure, MeasureSpread, Monitor, Result, Spread};

/// Each measure's value by replica. Float sums depend on their order, so the values are all kept.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Measured(BTreeMap<u64, Vec<Option<f64>>>);

impl Measured {
    pub fn add(
        &mut self,
        replica: u64,
        measures: &[Measure],
        graph: &Graph,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let adjacency = graph.adjacency();
        let survey = Survey::new(adjacency.lists(), monitor);
        let values = measures.iter().map(|&measure| survey.value(measure));
        self.0.insert(replica, values.collect::<Result<_>>()?);
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.0.values().next().map_or(0, Vec::len)
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn spreads(&self, measures: &[Measure]) -> Vec<MeasureSpread> {
        let spread = |(index, measure): (usize, &Measure)| {
            let (mut count, mut mean, mut deviations) = (0.0, 0.0, 0.0);
            for value in self.0.values().filter_map(|values| values[index]) {
                let gap = value - mean;
                count += 1.0;
                mean += gap / count;
                deviations += gap * (value - mean);
            }
            let sd = (count > 1.0).then(|| f64::sqrt(deviations / (count - 1.0)));
            let stderr = sd.map(|sd| sd / f64::sqrt(count));
            let spread = (count > 0.0).then_some(Spread { mean, sd, stderr });
            MeasureSpread { key: measure.key(), spread, replicas: count as u64 }
        };
        measures.iter().enumerate().map(spread).collect()
    }
}
