//! The mean and spread of graph measures over replicas.

use crate::graph::Graph;
use crate::measure::Survey;
use crate::{Measure, MeasureSpread, Monitor, Result, Spread};

/// Running moments of each measure. Rounding depends on the order of adding, so that must be fixed.
#[derive(Clone)]
pub(super) struct Measured(Vec<(Measure, Running)>);

#[derive(Clone, Copy, Default)]
struct Running {
    count: f64,
    mean: f64,
    /// The sum of squared deviations from the mean.
    deviations: f64,
}

impl Running {
    fn merge(&mut self, other: Self) {
        if other.count > 0.0 {
            let (gap, share) = (other.mean - self.mean, other.count / (self.count + other.count));
            self.deviations += other.deviations + gap * gap * self.count * share;
            (self.count, self.mean) = (self.count + other.count, self.mean + gap * share);
        }
    }
}

impl Measured {
    pub fn new(measures: &[Measure]) -> Self {
        Self(measures.iter().map(|&measure| (measure, Running::default())).collect())
    }

    pub fn add(&mut self, graph: &Graph, monitor: &dyn Monitor) -> Result<()> {
        let adjacency = graph.adjacency();
        let survey = Survey::new(adjacency.lists(), monitor);
        for (measure, running) in &mut self.0 {
            if let Some(mean) = survey.value(*measure)? {
                running.merge(Running { count: 1.0, mean, deviations: 0.0 });
            }
        }
        Ok(())
    }

    pub fn merge(mut self, other: Self) -> Self {
        std::iter::zip(&mut self.0, other.0).for_each(|(ours, theirs)| ours.1.merge(theirs.1));
        self
    }

    pub fn spreads(&self) -> Vec<MeasureSpread> {
        let spread = |&(measure, Running { count, mean, deviations }): &(Measure, Running)| {
            let sd = (count > 1.0).then(|| (deviations / (count - 1.0)).sqrt());
            let spread =
                (count > 0.0).then(|| Spread { mean, sd, stderr: sd.map(|sd| sd / count.sqrt()) });
            MeasureSpread { key: measure.key(), spread, replicas: count as u64 }
        };
        self.0.iter().map(spread).collect()
    }
}
