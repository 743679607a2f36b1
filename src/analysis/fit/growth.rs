//! Fits one growth model: searches its parameters, then tests the fit on fresh replicas.

use serde::{Deserialize, Serialize};

use super::recipes::Recipe;
use super::refine::Refined;
use super::search_distribution::Point;
use super::space::{Space, unless_stalled};
use super::{coarse, refine};
use crate::data::histogram::jackknife_ks;
use crate::engine::growth::{Ensemble, StreamKey};
use crate::support::number::round_to;
use crate::support::numeric::central_interval;
use crate::support::pairs::{self, by_option_name};
use crate::{Distance, Distribution, GrowthOptions, Measure, Model, Result, Spread};

/// A model is rejected if its p-value is below this level.
pub(crate) const REJECTED_UNDER: f64 = 0.01;
/// A measure is within a model's spread up to this many standard deviations. With 8 replicas, one
/// of the model's own networks lies further out about once in 100.
pub(crate) const WITHIN: f64 = 3.5;
/// The total nodes and edges to grow for the held-out measures, in 8 to 32 networks.
const MEASURED_WORK: f64 = 2e6;

/// A growth model at its best parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrowthFit {
    /// The model's name.
    pub model: String,
    /// The parameters with the least KS distance, by the names of their options.
    #[serde(with = "by_option_name")]
    pub parameters: Vec<(String, f64)>,
    /// The KS distance over all degrees, from replicas that the search did not use.
    pub ks: f64,
    /// Its sampling noise, by the jackknife over those replicas.
    pub ks_stderr: Option<f64>,
    /// The 99th percentile of the KS distance when the model is fitted to its own networks.
    pub ks_if_true: f64,
    /// The probability that such a network is at least as far from its fit as the data are.
    pub p_value: f64,
    /// Whether the p-value is at least 1%.
    pub fits: bool,
    /// The parameters' 95% intervals.
    #[serde(with = "by_option_name")]
    pub intervals: Vec<(String, [f64; 2])>,
    /// The parameters that ended at a bound of the search.
    pub at_bound: Vec<String>,
    /// Whether the search converged. If not, the intervals span the estimates of all its rounds.
    pub settled: bool,
    /// The parameters that the model's paper prescribes for these data, if it prescribes any.
    pub recipe: Option<Recipe>,
    /// The exponent that the power-law fit of the data gives on this model, from the same xmin.
    pub exponent: Option<f64>,
    /// Measures that the search did not use, if the data are a network.
    pub measures: Vec<HeldOut>,
    /// The degree distribution of the fresh replicas.
    pub distribution: Distribution,
}

/// A measure of the data, against its spread over a fitted model's networks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The measure that is compared.
    pub measure: Measure,
    /// Its value in the data.
    pub observed: f64,
    /// Its mean and spread in the model.
    #[serde(flatten)]
    pub spread: Spread,
    /// Whether the data lie within 3.5 standard deviations of that mean.
    pub within: bool,
}

/// Returns `None` if the model cannot grow a network like the data. `fresh` has the user's seed.
pub(super) fn fit(
    space: &Space,
    fresh: &GrowthOptions,
    observed: &[(Measure, f64)],
) -> Result<Option<GrowthFit>> {
    let (name, monitor) = (space.spec.name, space.monitor);
    let mut rng = StreamKey::of_purpose(name, space.seed).stream(0);
    let trials = coarse::trials(space) + refine::most_trials(space);
    monitor.begin(&format!("searching {name}"), trials as u64);
    let Some(region) = coarse::search(space, &mut rng)? else { return Ok(None) };
    let Some(Refined { best, refits, settled, null_distances: null }) =
        refine::search(space, region, fresh.replicas, &mut rng)?
    else {
        return Ok(None);
    };

    // The estimates are rounded so that a user who types them gets the same ensemble.
    let mut parameters = space.parameters(best.as_slice());
    parameters.iter_mut().for_each(|(_, value)| *value = round_to(*value, 6));
    let Some(model) = space.model(&parameters) else { return Ok(None) };
    let grown =
        Ensemble::new(&model, fresh).and_then(|ensemble| ensemble.grouped().grow(None, monitor));
    let Some(mut sums) = unless_stalled(grown)? else { return Ok(None) };
    let (distribution, networks) = (sums.distribution(&[]), sums.take_groups());
    let ks = Distance::between(&space.target.distribution, &distribution).ks;
    let p_value = (null.iter().filter(|&&distance| distance >= ks).count() + 1) as f64
        / (null.len() + 1) as f64;

    let interval = |(axis, &(name, estimate)): (usize, &(&'static str, f64))| {
        let value_at = |point: &Point| space.parameters(point.as_slice())[axis].1;
        let of_round =
            |refits: &Vec<Point>| central_interval(refits.iter().map(value_at).collect(), estimate);
        let last = &refits[refits.len() - 1];
        let [low, high] =
            central_interval(last.iter().map(|refit| refit[axis]).collect(), best[axis])?;
        if settled && !is_at_bound(low) && !is_at_bound(high) {
            return Some((name, of_round(last)?));
        }
        // Near a bound another parameter can stop mattering. The quadratic surface then fits badly
        // and biases the refits to one side, so the interval is mirrored about the estimate.
        let mirrored = [low, high].map(|end| {
            let mut point = best.clone();
            point[axis] = (2.0 * best[axis] - end).clamp(0.0, 1.0);
            [value_at(&point); 2]
        });
        let hull = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Some((name, refits.iter().filter_map(of_round).chain(mirrored).reduce(hull)?))
    };
    let at_bound = std::iter::zip(&parameters, &best).filter(|&(_, &place)| is_at_bound(place));
    Ok(Some(GrowthFit {
        model: name.into(),
        ks,
        ks_stderr: jackknife_ks(&space.target.distribution, &distribution, &networks),
        ks_if_true: null[((1.0 - REJECTED_UNDER) * null.len() as f64) as usize],
        p_value,
        fits: p_value >= REJECTED_UNDER,
        intervals: pairs::owned(parameters.iter().enumerate().filter_map(interval)),
        at_bound: at_bound.map(|(&(name, _), _)| name.into()).collect(),
        settled,
        recipe: None,
        exponent: None,
        measures: unless_stalled(held_out(space, &model, fresh, observed))?.unwrap_or_default(),
        distribution,
        parameters: pairs::owned(parameters),
    }))
}

fn is_at_bound(place: f64) -> bool {
    place.min(1.0 - place) < 1e-4
}

fn held_out(
    space: &Space,
    model: &Model,
    fresh: &GrowthOptions,
    observed: &[(Measure, f64)],
) -> Result<Vec<HeldOut>> {
    if observed.is_empty() {
        return Ok(Vec::new());
    }
    let replicas = ((MEASURED_WORK / space.target.work()) as u64).clamp(8, 32);
    let measures = observed.iter().map(|&(measure, _)| measure).collect();
    let growth = GrowthOptions { replicas, measures, ..fresh.clone() };
    let spreads = crate::ensemble(model, &growth, space.monitor)?.result.measures;
    let compare = |(&(measure, observed), grown): (&(Measure, f64), crate::MeasureSpread)| {
        let spread = grown.spread?;
        let allowed = WITHIN * spread.sd?.hypot(spread.stderr?) + 1e-9 * observed.abs();
        let within = (observed - spread.mean).abs() <= allowed;
        Some(HeldOut { measure, observed, spread, within })
    };
    Ok(std::iter::zip(observed, spreads).filter_map(compare).collect())
}
