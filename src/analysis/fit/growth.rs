//! One growth model's fit: the search, and then fresh replicas that judge it.

use serde::Serialize;

use super::recipes::Recipe;
use super::refine::Refined;
use super::search_distribution::Point;
use super::space::{Parameters, Space, unless_stalled};
use super::{coarse, refine};
use crate::data::histogram::jackknife_ks;
use crate::engine::growth::{Ensemble, StreamKey};
use crate::engine::record::as_snake_case_map;
use crate::support::number::round_to;
use crate::support::numeric::central_interval;
use crate::{Distance, Distribution, GrowthOptions, Measure, Model, Result, Spread};

/// A model fits unless its own networks are this rarely as far from it as the data are.
pub(crate) const REJECTED_UNDER: f64 = 0.01;
/// A measure is within a model's spread up to this many standard deviations. With 8 replicas, one
/// of the model's own networks lies further out about once in 100.
pub(crate) const WITHIN: f64 = 3.5;
/// The nodes and edges to grow for the measures, in 8 to 32 networks.
const MEASURED_WORK: f64 = 2e6;

/// A growth model at its best parameters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GrowthFit {
    /// The model's name.
    pub model: &'static str,
    /// The parameters with the least KS distance, by the names of their options.
    #[serde(serialize_with = "as_snake_case_map")]
    pub parameters: Vec<(&'static str, f64)>,
    /// The KS distance over all degrees, from replicas that the search did not use.
    pub ks: f64,
    /// Its sampling noise, by the jackknife over those replicas.
    pub ks_stderr: Option<f64>,
    /// The distance that 99% of the model's own networks are within, once each is fitted.
    pub ks_if_true: f64,
    /// The chance that one of them is as far from its fit as the data are.
    pub p_value: f64,
    /// Whether that chance is at least 1%.
    pub fits: bool,
    /// The parameters' 95% intervals.
    #[serde(serialize_with = "as_snake_case_map")]
    pub intervals: Vec<(&'static str, [f64; 2])>,
    /// The parameters that ended at a bound of the search.
    pub at_bound: Vec<&'static str>,
    /// Whether the search closed in on one region. If not, the intervals span all that it found on the way.
    pub settled: bool,
    /// The model's paper's own way to set them, if it has one for these data.
    pub recipe: Option<Recipe>,
    /// The exponent that the power-law fit of the data gives on this model, from the same xmin.
    pub exponent: Option<f64>,
    /// Measures that the search did not use, if the data are a network.
    pub measures: Vec<HeldOut>,
    /// The fresh replicas' degrees.
    pub distribution: Distribution,
}

/// A measure of the data, against its spread over a fitted model's networks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// Which one.
    pub measure: Measure,
    /// Its value in the data.
    pub observed: f64,
    /// Its mean and spread in the model.
    #[serde(flatten)]
    pub spread: Spread,
    /// Whether the data lie within 3.5 standard deviations of that mean.
    pub within: bool,
}

/// Nothing if the model can grow no network like the data. `fresh` has the user's seed.
pub(super) fn fit(
    space: &Space,
    fresh: &GrowthOptions,
    observed: &[(Measure, f64)],
) -> Result<Option<GrowthFit>> {
    let (name, monitor) = (space.spec.name, space.monitor);
    let mut rng = StreamKey::of_purpose(name, space.seed).stream(0);
    monitor.begin(
        &format!("searching {name}"),
        (coarse::trials(space) + refine::most_trials(space)) as u64,
    );
    let Some(region) = coarse::search(space, &mut rng)? else { return Ok(None) };
    let Some(Refined { best, refits, settled, own_distances: own }) =
        refine::search(space, region, fresh.replicas, &mut rng)?
    else {
        return Ok(None);
    };

    let parameters = rounded(space.parameters(best.as_slice()));
    let Some(model) = space.model(&parameters) else { return Ok(None) };
    let grown =
        Ensemble::new(&model, fresh).and_then(|ensemble| ensemble.grouped().grow(None, monitor));
    let Some(mut harvest) = unless_stalled(grown)? else { return Ok(None) };
    let (distribution, networks) = (harvest.distribution(&[]), harvest.take_groups());
    let ks = Distance::between(&space.target.distribution, &distribution).ks;
    let p_value =
        (own.iter().filter(|&&own| own >= ks).count() + 1) as f64 / (own.len() + 1) as f64;

    let interval = |(axis, &(name, estimate)): (usize, &(&'static str, f64))| {
        let of_round = |refits: &Vec<Point>| {
            central_interval(
                refits.iter().map(|refit| space.parameters(refit.as_slice())[axis].1).collect(),
                estimate,
            )
        };
        let last = &refits[refits.len() - 1];
        let [low, high] =
            central_interval(last.iter().map(|refit| refit[axis]).collect(), best[axis])?;
        if settled && !is_at_bound(low) && !is_at_bound(high) {
            return Some((name, of_round(last)?));
        }
        // Near a bound another parameter can lose its meaning, which bends the valley more than the
        // surface follows and drags the refits to that side. So their reach counts both ways.
        let mirrored = [low, high].map(|end| {
            let mut point = best.clone();
            point[axis] = (2.0 * best[axis] - end).clamp(0.0, 1.0);
            [space.parameters(point.as_slice())[axis].1; 2]
        });
        let hull = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Some((name, refits.iter().filter_map(of_round).chain(mirrored).reduce(hull)?))
    };
    let at_bound = std::iter::zip(&parameters, &best).filter(|&(_, &place)| is_at_bound(place));
    Ok(Some(GrowthFit {
        model: name,
        ks,
        ks_stderr: jackknife_ks(&space.target.distribution, &distribution, &networks),
        ks_if_true: own[((1.0 - REJECTED_UNDER) * own.len() as f64) as usize],
        p_value,
        fits: p_value >= REJECTED_UNDER,
        intervals: parameters.iter().enumerate().filter_map(interval).collect(),
        at_bound: at_bound.map(|(&(name, _), _)| name).collect(),
        settled,
        recipe: None,
        exponent: None,
        measures: unless_stalled(held_out(space, &model, fresh, observed))?.unwrap_or_default(),
        distribution,
        parameters,
    }))
}

fn is_at_bound(place: f64) -> bool {
    place.min(1.0 - place) < 1e-4
}

/// To six digits, so that typing them gives the same ensemble.
fn rounded(parameters: Parameters) -> Parameters {
    parameters.into_iter().map(|(name, value)| (name, round_to(value, 6))).collect()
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
    let growth = GrowthOptions {
        replicas,
        measures: observed.iter().map(|&(measure, _)| measure).collect(),
        ..fresh.clone()
    };
    let spreads = crate::ensemble(model, &growth, space.monitor)?.result.measures;
    let hold = |(&(measure, observed), grown): (&(Measure, f64), crate::MeasureSpread)| {
        let spread = grown.spread?;
        let allowed = WITHIN * spread.sd?.hypot(spread.stderr?) + 1e-9 * observed.abs();
        Some(HeldOut {
            measure,
            observed,
            spread,
            within: (observed - spread.mean).abs() <= allowed,
        })
    };
    Ok(std::iter::zip(observed, spreads).filter_map(hold).collect())
}
