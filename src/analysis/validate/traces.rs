//! The degrees of nodes born at a few times, and delta, followed over time.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::growth::Observer;
use crate::model::Trajectory;
use crate::{Model, Spread};

const TIMES_PER_DECADE: f64 = 6.0;
const MOST_COHORTS: usize = 5;
/// A cohort is the last tenth of the nodes born up to some time, up to this many. One node alone
/// would leave its mean degree uncertain by a tenth or more.
const MOST_IN_COHORT: u64 = 1000;

/// A quantity of exact growth at several sizes, as parallel arrays.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// The nodes present.
    pub time: Vec<u64>,
    /// The mean over replicas.
    pub mean: Vec<f64>,
    /// The standard deviation, from two or more values.
    pub sd: Option<Vec<f64>>,
    /// The standard error of the mean, from two or more replicas.
    pub stderr: Option<Vec<f64>>,
}

/// The exact degree over time of nodes born close together, beside the formula.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cohort {
    /// The birth time of its youngest node, which is that node's number from 1.
    pub birth: u64,
    /// The number of nodes in the cohort.
    pub size: u64,
    /// The degree of one of them in exact growth.
    #[serde(flatten)]
    pub exact: Trace,
    /// Their mean degree in the continuum, at the same times.
    pub continuum: Vec<f64>,
}

impl Trace {
    fn new(points: Vec<(u64, Spread)>) -> Self {
        Self {
            time: points.iter().map(|(time, _)| *time).collect(),
            mean: points.iter().map(|(_, spread)| spread.mean).collect(),
            sd: points.iter().map(|(_, spread)| spread.sd).collect(),
            stderr: points.iter().map(|(_, spread)| spread.stderr).collect(),
        }
    }

    /// The quantity in the finished network.
    pub fn last(&self) -> Spread {
        let last = self.time.len() - 1;
        let at_end = |values: &Option<Vec<f64>>| values.as_ref().map(|values| values[last]);
        Spread { mean: self.mean[last], sd: at_end(&self.sd), stderr: at_end(&self.stderr) }
    }
}

/// Observes nodes born at powers of ten after the start graph, at sizes evenly spaced in ln t.
pub(super) fn observer(model: &Model, nodes: u64) -> Observer {
    let start = model.start.nodes();
    let powers = (1..19).map(|exponent| 10u64.pow(exponent));
    let mut births: Vec<_> = powers.filter(|&birth| birth > start && birth < nodes).collect();
    births = births.iter().copied().step_by(births.len().div_ceil(MOST_COHORTS).max(1)).collect();
    if births.is_empty() && start < nodes {
        births.push(start + 1);
    }
    let grid = (0..).map(|step| libm::exp10(f64::from(step) / TIMES_PER_DECADE).round() as u64);
    let inner = grid.skip_while(|&time| time < start).take_while(|&time| time < nodes);
    let times = inner.chain([start, nodes]).chain(births.iter().copied()).sorted().dedup();
    let cohort =
        |&last: &u64| (last + 1 - (last / 10).clamp(1, MOST_IN_COHORT)).max(start + 1)..=last;
    let delta = model.process.has_delta();
    Observer::new(times.collect(), births.iter().map(cohort).collect(), delta)
}

pub(super) fn cohorts(
    observer: &Observer,
    trajectory: &dyn Trajectory,
    replicas: u64,
) -> Vec<Cohort> {
    let track = |(index, members): (usize, &RangeInclusive<u64>)| {
        let (birth, size) = (*members.end(), members.clone().count() as u64);
        let alive = observer.times().iter().enumerate().filter(|&(_, &time)| time >= birth);
        let exact = Trace::new(
            alive.map(|(i, &time)| (time, observer.degree(index, i, replicas))).collect(),
        );
        let formula = |&time: &u64| {
            let degrees =
                members.clone().map(|node| trajectory.degree_at(node as f64, time as f64));
            degrees.sum::<f64>() / size as f64
        };
        Cohort { birth, size, continuum: exact.time.iter().map(formula).collect(), exact }
    };
    observer.cohorts().iter().enumerate().map(track).collect()
}

pub(super) fn delta_trace(observer: &Observer, replicas: u64) -> Option<Trace> {
    let times = observer.times().iter().enumerate();
    let points = times.map(|(index, &time)| Some((time, observer.delta(index, replicas)?)));
    points.collect::<Option<_>>().map(Trace::new)
}
