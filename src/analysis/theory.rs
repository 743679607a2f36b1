//! The `theory` command: a distribution from equations alone, refused where they do not hold.

use std::time::Instant;

use crate::data::histogram::Distance;
use crate::engine::theory::{RateEquation, Solution, check, inverted_distribution, neglected};
use crate::support::monitor::Mute;
use crate::{Distribution, Error, Method, Model, Monitor, Record, Result, Run, Timing};

/// The finite-N equation is compared with exact growth from this [`Solution::dependence`] on.
const MOST_DEPENDENCE: f64 = 0.05;
/// The KS distance from exact growth that it may then have, besides the noise of the comparison.
const MOST_DISTANCE: f64 = 0.01;
/// With fewer nodes than this for each link of a newcomer, every model has a finite-size error.
const SMALL_NETWORK: f64 = 100.0;

/// A model's degree distribution by theory alone.
///
/// ```
/// use netgrow::{Method, Silent};
///
/// let model = "ba --m 2".parse()?;
/// let rate = netgrow::theory(&model, 1000, Method::Rate, &Silent)?.result;
/// assert!((rate.pk_at(2) - 0.5).abs() < 1e-12);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn theory(
    model: &Model,
    nodes: u64,
    method: Method,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    let start = Instant::now();
    let scope = check(model, nodes, method)?;
    let mut run = Run::new("theory", model, scope, nodes);
    let (distribution, resolved) = if method == Method::Continuum {
        let continuum = model.definition.continuum(nodes, monitor)?;
        run.normaliser = continuum.normaliser;
        (inverted_distribution(&continuum, monitor)?, continuum.resolved)
    } else {
        // The continuum only helps to estimate the work for a weight, so a model may lack it.
        let helps = method == Method::Finite && model.process.attachment().is_some();
        let continuum = helps.then(|| model.definition.continuum(nodes, monitor));
        let continuum = continuum.map(Error::unless_interrupted).transpose()?.and_then(Result::ok);
        let equation = RateEquation::new(model, nodes, continuum.as_ref())?;
        let Solution { distribution, delta, dependence, .. } = equation.solve(method, monitor)?;
        if let Some(m) = model.process.m().filter(|_| dependence > MOST_DEPENDENCE) {
            check_against_growth(&distribution, model, (nodes, m), monitor)?;
        }
        if let Some(neglected) = neglected(model) {
            monitor.note(&format!("this rate equation {neglected}; validate measures its error"));
        }
        (distribution, delta)
    };
    run.resolve(resolved);
    run.method = Some(method);
    Ok(Record::new(run, distribution, Timing::since(start)))
}

/// The finite-N equation takes nodes to gain links independently. No formula bounds its error where
/// they do not, so that is measured on a few exact networks, whose seed is fixed.
fn check_against_growth(
    finite: &Distribution,
    model: &Model,
    (nodes, m): (u64, f64),
    monitor: &dyn Monitor,
) -> Result<()> {
    let replicas = ((2e5 / (nodes as f64 * m.sqrt())) as u64).max(4);
    let growth = super::seeded_growth(nodes, replicas, 0);
    let exact = crate::ensemble(model, &growth, &Mute(monitor))?.result;
    let noise = exact.ccdf_stderr.iter().flatten().copied().fold(0.0, f64::max);
    let ks = Distance::between(finite, &exact).ks;
    if ks <= MOST_DISTANCE + 2.0 * noise {
        return Ok(());
    }
    let gap = format!("it is at a KS distance of about {ks:.3} from exact growth");
    if (nodes as f64) < SMALL_NETWORK * m {
        monitor.note(&format!("the finite-N rate equation is rough for so few nodes: {gap}"));
        return Ok(());
    }
    Err(Error::Undefined(format!(
        "the finite-N rate equation does not hold here, as a few nodes take much of each step's links: {gap}"
    )))
}
