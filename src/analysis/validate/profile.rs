//! The real degrees that the gap is measured by: the continuum's, and the true mean at each age.

use serde::{Deserialize, Serialize};

use crate::data::histogram::{Quantiles, Ranks};
use crate::engine::growth::DegreesByAge;
use crate::engine::theory::{Rates, mean_degrees, mean_degrees_from_births};
use crate::model::{Process, Trajectory, Weight};
use crate::support::numeric::interpolate;
use crate::{Model, Monitor, Result};

/// Where the true mean degree at each age comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MeanSource {
    /// The chances of the finite-N rate equation.
    Finite,
    /// The chances of the large-N rate equation.
    Rate,
    /// A node's exact chances, from the birth degrees that the continuum draws.
    Births,
    /// All nodes of the ensemble, in cohorts.
    Cohorts,
}

/// The true mean degrees, sorted.
#[derive(Serialize, Deserialize)]
pub(super) struct Means {
    pub degrees: Quantiles,
    pub source: MeanSource,
    /// The standard error of a node's mean, averaged over all nodes, if they are measured.
    #[serde(skip)]
    pub noise: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(super) ranks: Ranks,
    /// The continuum's degrees before binning. Where nodes draw something, this is over all draws.
    pub(super) smooth: Option<Quantiles>,
    pub(super) means: Option<Means>,
}

impl Profile {
    /// `rates` are those that the model's rate equation has found, if it was solved.
    pub(super) fn new(
        model: &Model,
        nodes: u64,
        trajectory: Option<&dyn Trajectory>,
        rates: Option<Rates>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let ranks = ranks(model, nodes);
        let smooth = trajectory.map(|trajectory| {
            let mut degrees = Vec::new();
            for (birth, count) in ranks.births(1, trajectory.kinds()) {
                trajectory
                    .each_degree(birth, &mut |degree, share| degrees.push((degree, count * share)));
            }
            ranks.quantiles(degrees)
        });
        let means = match (&model.process, trajectory) {
            (Process::Attachment(attachment), _) => {
                let drifts = rates.is_none() && attachment.weight.follows_size();
                let own =
                    drifts.then(|| Rates::of_drifting(attachment, &model.start, nodes, monitor));
                let solve = |rates: Rates| {
                    let is_steady = matches!(rates, Rates::Steady(_));
                    let source = if is_steady { MeanSource::Rate } else { MeanSource::Finite };
                    mean_degrees(attachment, &model.start, &rates, &ranks, monitor)
                        .map(|it| (it, source))
                };
                rates.or(own.transpose()?).map(solve).transpose()?
            }
            (Process::Mixture(ways), Some(drawn)) if model.definition.has_random_continuum() => {
                Some((mean_degrees_from_births(ways, drawn, &ranks, monitor)?, MeanSource::Births))
            }
            (Process::Mixture(_), _) => None,
        };
        let means = means.map(|(degrees, source)| Means { degrees, source, noise: None });
        Ok(Self { ranks, smooth, means })
    }

    /// Takes the means from exact growth, if theory gave none and the ensemble kept them.
    pub(super) fn measure_means(&mut self, by_age: &DegreesByAge) {
        let nodes = self.ranks.nodes();
        let cohorts = by_age.means(nodes);
        if self.means.is_some() || cohorts.is_empty() {
            return;
        }
        let middles = cohorts.iter().map(|(nodes, _)| (nodes.start() + nodes.end()) as f64 / 2.0);
        let middles: Vec<_> = middles.collect();
        let mean = |birth| interpolate(&middles, |cohort| cohorts[cohort].1.mean, birth);
        let degrees =
            self.ranks.births(1, 1).into_iter().map(|(birth, count)| (mean(birth), count));
        let errors = cohorts.iter().map(|(members, spread)| {
            Some(spread.stderr? * (members.end() + 1 - members.start()) as f64 / nodes as f64)
        });
        let (degrees, noise) = (self.ranks.quantiles(degrees.collect()), errors.sum());
        self.means = Some(Means { degrees, source: MeanSource::Cohorts, noise });
    }

    /// The ranges of ranks that it holds numbers for.
    pub fn rows(model: &Model, nodes: u64) -> usize {
        ranks(model, nodes).len()
    }
}

fn ranks(model: &Model, nodes: u64) -> Ranks {
    Ranks::new(nodes, model.process.m().unwrap_or(1.0))
}
