//! A model's parameters as a unit cube, and what exact growth gives at a point of it.

use crate::data::histogram::Histogram;
use crate::engine::growth::{Ensemble, expected_edges};
use crate::model::{Scale, Spec};
use crate::support::monitor::Mute;
use crate::{Distribution, Error, GrowthOptions, Model, Monitor, Result};

/// A point whose networks would have more than this many times the data's edges is not tried.
const MOST_EDGES: f64 = 4.0;
/// CCDFs are compared at about this many degrees at most.
const MOST_KNOTS: f64 = 512.0;

pub(super) type Parameters = Vec<(&'static str, f64)>;

/// What is to be matched.
pub(super) struct Target {
    pub distribution: Distribution,
    pub scale: Scale,
    /// The degrees at which CCDFs are compared in a search, and the data's CCDF there.
    pub knots: Vec<u64>,
    pub ccdf: Vec<f64>,
}

impl Target {
    pub fn new(histogram: &Histogram) -> Self {
        let distribution = Distribution::of_counts(histogram);
        let knots = Self::knots_of(&distribution, histogram.nodes());
        let scale = Scale {
            nodes: histogram.nodes() as f64,
            mean_degree: distribution.mean_degree,
            max_degree: histogram.max_degree() as f64,
        };
        Self {
            ccdf: knots.iter().map(|&degree| distribution.ccdf_at(degree)).collect(),
            knots,
            distribution,
            scale,
        }
    }

    fn knots_of(distribution: &Distribution, nodes: u64) -> Vec<u64> {
        // The largest gap to a falling CCDF is at one of the data's degrees or just past it.
        let mut knots: Vec<_> =
            distribution.degree.iter().flat_map(|&degree| [degree, degree + 1]).collect();
        knots.dedup();
        if knots.len() as f64 > MOST_KNOTS / 4.0 {
            // Leaving out knots over which the data's CCDF hardly falls changes a distance as little.
            let least_fall = (0.1 / (nodes as f64).sqrt()).max(2.0 / MOST_KNOTS);
            let step = |degree: u64| (distribution.ccdf_at(degree) / least_fall) as u64;
            let ends = knots
                .chunk_by(|&a, &b| step(a) == step(b))
                .flat_map(|run| [run[0], run[run.len() - 1]]);
            knots = ends.collect();
            knots.dedup();
        }
        knots
    }

    pub fn nodes(&self) -> u64 {
        self.scale.nodes as u64
    }

    /// The nodes and edges, which is what growing a network like this costs.
    pub fn work(&self) -> f64 {
        self.scale.nodes * (1.0 + self.scale.mean_degree / 2.0)
    }

    pub fn at_knots(&self, distribution: &Distribution) -> Vec<f64> {
        self.knots.iter().map(|&degree| distribution.ccdf_at(degree)).collect()
    }
}

pub(super) fn widest_gap(a: impl IntoIterator<Item = f64>, b: &[f64]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

pub(super) struct Space<'a> {
    pub spec: &'static Spec,
    /// Values of parameters that are not searched.
    pub given: Vec<(String, String)>,
    pub target: &'a Target,
    /// The search's own, so that it shares no replica with the reported ensemble.
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

impl Space<'_> {
    pub fn dimensions(&self) -> usize {
        self.spec.parameters.iter().filter(|parameter| parameter.search.is_some()).count()
    }

    pub fn parameters(&self, point: &[f64]) -> Parameters {
        let searched = self
            .spec
            .parameters
            .iter()
            .filter_map(|parameter| Some((parameter.name, parameter.search?)));
        let mut parameters = Parameters::new();
        for ((name, value_at), &place) in searched.zip(point) {
            let first = parameters.first().map_or(0.0, |&(_, value)| value);
            parameters.push((name, value_at(place, first, &self.target.scale)));
        }
        parameters
    }

    pub fn build(&self, parameters: &Parameters) -> Result<Model> {
        let searched = parameters.iter().map(|&(name, value)| (name, value.to_string()));
        Model::new(
            self.spec.name,
            searched.chain(self.given.iter().map(|(name, value)| (name.as_str(), value.clone()))),
        )
    }

    /// The model, unless it is invalid or far too dense.
    pub fn model(&self, parameters: &Parameters) -> Option<Model> {
        let (model, nodes) = (self.build(parameters).ok()?, self.target.nodes());
        (model.start.nodes() <= nodes
            && expected_edges(&model, nodes) <= MOST_EDGES * self.target.work())
        .then_some(model)
    }

    /// The CCDF of one network, unless none can be grown. Each number gives another.
    pub fn grow(&self, point: &[f64], nodes: u64, number: u64) -> Result<Option<Vec<f64>>> {
        let Some(model) = self.model(&self.parameters(point)) else { return Ok(None) };
        let growth =
            GrowthOptions { nodes, replicas: 1, seed: Some(self.seed), ..GrowthOptions::default() };
        let grown = Ensemble::new(&model, &growth)
            .and_then(|ensemble| ensemble.grow_one(number, &Mute(self.monitor)));
        self.monitor.tick(1)?;
        Ok(unless_stalled(grown)?
            .map(|(histogram, _)| self.target.at_knots(&Distribution::of_counts(&histogram))))
    }
}

/// Parameters at which growth cannot go on are no fit, and no failure of the job.
pub(super) fn unless_stalled<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(
            Error::TooFewTargets { .. }
            | Error::SamplerStalls
            | Error::Parameter(_)
            | Error::Undefined(_),
        ) => Ok(None),
        other => other.map(Some),
    }
}
