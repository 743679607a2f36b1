//! Graph measures over replicas.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::graph::Graph;
use crate::data::measure::Survey;
use crate::{Measure, MeasureSpread, Monitor, Result, Spread};

/// By replica, each measure's value. They are not whole, so they are kept, and summed in one order.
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
        self.0.insert(
            replica,
            measures.iter().map(|&measure| survey.value(measure)).collect::<Result<_>>()?,
        );
        Ok(())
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
            let spread = (count > 0.0).then(|| Spread {
                mean,
                sd,
                stderr: sd.map(|sd| sd / f64::sqrt(count)),
            });
            MeasureSpread { key: measure.key(), spread, replicas: count as u64 }
        };
        measures.iter().enumerate().map(spread).collect()
    }
}
