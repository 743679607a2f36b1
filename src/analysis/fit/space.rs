//! A model's parameters as a unit cube, and what exact growth gives at a point of it.

use crate::data::histogram::Histogram;
use crate::engine::growth::{Ensemble, expected_edges};
use crate::model::{Scale, Spec};
use crate::support::monitor::Mute;
use crate::{Distribution, Error, Model, Monitor, Result};

/// A point whose networks would have more than this many times the data's edges is not tried.
const MOST_EDGES: f64 = 4.0;
/// CCDFs are compared at about this many degrees at most.
const MOST_KNOTS: f64 = 512.0;

pub(super) type Parameters = Vec<(&'static str, f64)>;

/// The data that a search tries to match.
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
        let ccdf = knots.iter().map(|&degree| distribution.ccdf_at(degree)).collect();
        Self { distribution, scale, knots, ccdf }
    }

    fn knots_of(distribution: &Distribution, nodes: u64) -> Vec<u64> {
        // The largest gap to a falling CCDF is at one of the data's degrees or just past it.
        let mut knots: Vec<_> =
            distribution.degree.iter().flat_map(|&degree| [degree, degree + 1]).collect();
        knots.dedup();
        if knots.len() as f64 > MOST_KNOTS / 4.0 {
            // Dropping knots between which the data's CCDF hardly falls barely changes a distance.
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

    /// The sum of nodes and edges, which measures the cost of growing such a network.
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
    /// The search has its own seed, so that it shares no replica with the reported ensemble.
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

impl Space<'_> {
    pub fn dimensions(&self) -> usize {
        self.spec.parameters.iter().filter(|parameter| parameter.search.is_some()).count()
    }

    pub fn parameters(&self, point: &[f64]) -> Parameters {
        let all = self.spec.parameters.iter();
        let searched = all.filter_map(|parameter| Some((parameter.name, parameter.search?)));
        let mut parameters = Parameters::new();
        for ((name, value_at), &place) in searched.zip(point) {
            let first = parameters.first().map_or(0.0, |&(_, value)| value);
            parameters.push((name, value_at(place, first, &self.target.scale)));
        }
        parameters
    }

    pub fn build(&self, parameters: &Parameters) -> Result<Model> {
        let searched = parameters.iter().map(|&(name, value)| (name, value.to_string()));
        let given = self.given.iter().map(|(name, value)| (name.as_str(), value.clone()));
        Model::new(self.spec.name, searched.chain(given))
    }

    /// The model, unless it is invalid or far too dense.
    pub fn model(&self, parameters: &Parameters) -> Option<Model> {
        let (model, nodes) = (self.build(parameters).ok()?, self.target.nodes());
        (model.start.nodes() <= nodes
            && expected_edges(&model, nodes) <= MOST_EDGES * self.target.work())
        .then_some(model)
    }

    /// The CCDF of the replica with this number, or `None` if it cannot be grown.
    pub fn grow(&self, point: &[f64], nodes: u64, number: u64) -> Result<Option<Vec<f64>>> {
        let Some(model) = self.model(&self.parameters(point)) else { return Ok(None) };
        let growth = crate::analysis::seeded_growth(nodes, 1, self.seed);
        let grown = Ensemble::new(&model, &growth)
            .and_then(|ensemble| ensemble.grow_one(number, &Mute(self.monitor)));
        self.monitor.tick(1)?;
        Ok(unless_stalled(grown)?
            .map(|(histogram, _)| self.target.at_knots(&Distribution::of_counts(&histogram))))
    }
}

/// Growth that cannot go on rules out those parameters, but does not fail the job.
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
