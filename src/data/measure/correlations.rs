//! Means over the nodes of each degree: their neighbours' degree, and their clustering.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Measure, Survey};
use crate::Distribution;

/// Whole-number sums over networks, so that they merge in any order.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Correlations(BTreeMap<Measure, BTreeMap<u64, RatioSums>>);

/// At one degree, sums over the networks that have it. In each, x is the total over its n nodes of that degree.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct RatioSums {
    networks: u64,
    n: u128,
    x: u128,
    nn: u128,
    nx: u128,
    xx: u128,
}

impl RatioSums {
    fn of_network(n: u128, x: u128) -> Self {
        Self { networks: 1, n, x, nn: n * n, nx: n * x, xx: x * x }
    }

    fn merge(&mut self, other: Self) {
        self.networks += other.networks;
        (self.n, self.x) = (self.n + other.n, self.x + other.x);
        (self.nn, self.nx, self.xx) = (self.nn + other.nn, self.nx + other.nx, self.xx + other.xx);
    }

    fn mean(self) -> f64 {
        self.x as f64 / self.n as f64
    }

    /// The error of a ratio of sums. Nodes of one network are not independent, so networks are the samples.
    fn stderr(self) -> Option<f64> {
        let (mean, networks) = (self.mean(), self.networks as f64);
        let residuals = self.xx as f64 - 2.0 * mean * self.nx as f64 + mean * mean * self.nn as f64;
        let spread = (residuals.max(0.0) * networks / (networks - 1.0)).sqrt();
        (self.networks > 1).then(|| spread / self.n as f64)
    }
}

impl Correlations {
    /// Adds a network, for one of [`Measure::BY_DEGREE`].
    pub fn add(&mut self, measure: Measure, survey: &Survey) {
        let mut totals = vec![0; survey.histogram.max_degree() as usize + 1];
        for (node, &degree) in survey.degrees.iter().enumerate() {
            totals[degree as usize] += match measure {
                Measure::Knn => survey.neighbours_degree_sum(node),
                _ => survey.triangles()[node],
            };
        }
        let sums = self.0.entry(measure).or_default();
        for &(degree, nodes) in survey.histogram.bins() {
            let own = RatioSums::of_network(nodes.into(), totals[degree as usize].into());
            sums.entry(degree).or_default().merge(own);
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (measure, theirs) in other.0 {
            let ours = self.0.entry(measure).or_default();
            theirs
                .into_iter()
                .for_each(|(degree, sums)| ours.entry(degree).or_default().merge(sums));
        }
    }

    pub fn measure_count(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the distribution of the same networks its arrays.
    pub fn complete(&self, mut distribution: Distribution) -> Distribution {
        let has_errors = distribution.pk_stderr.is_some();
        let arrays = |measure, per_node: fn(f64) -> f64| {
            let Some(sums) = self.0.get(&measure) else { return (None, None) };
            let array = |value: fn(RatioSums) -> Option<f64>| {
                let at = |degree: &u64| Some(value(*sums.get(degree)?)? / per_node(*degree as f64));
                distribution.degree.iter().map(|k| at(k).filter(|it| it.is_finite())).collect()
            };
            (Some(array(|sums| Some(sums.mean()))), has_errors.then(|| array(RatioSums::stderr)))
        };
        // An isolated node has no neighbours to average over, but its clustering counts as 0.
        let knn = arrays(Measure::Knn, |k| k);
        let clustering = arrays(Measure::ClusteringByDegree, |k| (k * (k - 1.0) / 2.0).max(1.0));
        (distribution.knn, distribution.knn_stderr) = knn;
        (distribution.clustering_by_degree, distribution.clustering_by_degree_stderr) = clustering;
        distribution
    }
}
