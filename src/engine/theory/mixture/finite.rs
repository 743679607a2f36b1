//! A mixture's rate equation at finite N. Its steps lengthen as the network grows.

use super::super::chain::{Steps, step_counts};
use super::super::conservation::{check_links, check_nodes};
use super::super::listing::require_rows;
use super::{Coefficients, Gains, mean_degree, settles};
use crate::model::{MechanismKind, Mixture, Start};
use crate::{Distribution, Error, Monitor, Result};

const NAME: &str = "finite-N rate equation";
/// Bins are kept open past the last with this many nodes, and are listed down to the second number.
const FRONT: f64 = 1e-16;
const LEAST_LISTED: f64 = 1e-12;
/// Parents that have fewer nodes than this are not copied from.
const LEAST_PARENTS: f64 = 1e-12;
/// Steps are kept so short that extrapolating the coefficients over one misses by about this much.
const MISS: f64 = 1e-4;
/// The most of the time that a step spans. The far tail changes fastest, and sets this.
const STEP: f64 = 1.0 / 96.0;
/// The tail moves at about the links of a newcomer. Past this many, steps shorten in proportion, up to a limit.
const MANY_LINKS: f64 = 6.0;
const MOST_SHORTENING: f64 = 8.0;
/// Past this many steps of bins, which take about a minute, the steps have failed to lengthen.
const MOST_BIN_STEPS: f64 = 2e9;
/// The share of the links that may be lost where a node's chance is cut off at 1.
const LOST_LINKS: f64 = 0.01;

/// About what it costs, in bin updates of the equation of a weight. Bins reach far past the oldest
/// node's mean degree, which is followed roughly here.
pub(in super::super) fn updates(mixture: &Mixture, start: &Start, nodes: f64) -> f64 {
    const STEPS: u32 = 200;
    let step = libm::log(nodes / start.nodes() as f64).max(0.0) / f64::from(STEPS);
    let rate = |(probability, way): &(f64, MechanismKind), degree: f64| match way.kernel() {
        Some(kernel) => probability * degree * kernel.growth_exponent(degree),
        None => probability * way.gain(degree),
    };
    let grown =
        |hub: f64, _| hub + step * mixture.ways.iter().map(|way| rate(way, hub)).sum::<f64>();
    let hub = (0..STEPS).fold(start.degrees().fold(1, u32::max).into(), grown);
    12_000.0 * (20.0 * hub + 100.0).min(nodes)
}

pub(in super::super) fn solve_finite(
    mixture: &Mixture,
    start: &Start,
    nodes: u64,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    // Where the mean degree keeps growing, the tail moves faster still.
    solve(mixture, start, nodes, if settles(mixture) { STEP } else { STEP / 3.0 }, monitor)
}

/// A step spans at most `widest` of the time.
fn solve(
    mixture: &Mixture,
    start: &Start,
    nodes: u64,
    widest: f64,
    monitor: &dyn Monitor,
) -> Result<Distribution> {
    let mut counts = vec![0.0; start.degrees().max().unwrap_or(0) as usize + 1];
    start.degrees().for_each(|degree| counts[degree as usize] += 1.0);
    let (mut gains, mut time) = (Gains::new(mixture), start.nodes());
    let (mut degree_sum, mut width, mut bin_steps) = (start.degree_sum() as f64, widest, 0.0);
    // The coefficients at the two times before this one, with the later one last.
    let mut earlier: Vec<(f64, Coefficients)> = Vec::new();
    let extrapolated = |known: &[(f64, Coefficients)], time: f64| match known {
        [(first, then), (last, now)] => {
            now.extrapolated(then, libm::log(time / last) / libm::log(last / first))
        }
        _ => known[0].1.clone(),
    };
    monitor.begin("rate equation", nodes - time);
    while time < nodes {
        let shares = Vec::from_iter(counts.iter().map(|count| count / time as f64));
        gains.extend_to(counts.len());
        let means = (&gains.means(&shares)[..], mean_degree(&shares));
        let now = gains.coefficients(&shares, means, LEAST_PARENTS / time as f64)?;
        if earlier.len() == 2 {
            let miss = extrapolated(&earlier, time as f64).distance(&now);
            let shortening = (mean_degree(&now.births) / MANY_LINKS).min(MOST_SHORTENING);
            let change = (MISS / miss).sqrt().clamp(0.5, 1.2);
            width = (width * change).max(1.0 / time as f64).min(widest).min(STEP / shortening);
            earlier.remove(0);
        }
        earlier.push((time as f64, now));

        let count = ((width * time as f64) as u64).clamp(1, nodes - time);
        let count = if earlier.len() == 2 { count } else { 1 };
        let steps = Steps::new(&(time..=time + count - 1));
        let middle = extrapolated(&earlier, steps.time);
        let reached = counts.iter().rposition(|count| count.abs() > FRONT).unwrap_or(0);
        let advance = steps.gain(gains.rate(&middle.scales, reached));
        let bins = reached.max(middle.births.len()) + 12 + (3.0 * advance) as usize;
        if bins > counts.capacity() {
            require_rows(2.0 * bins as f64)?;
        }
        counts.resize(counts.len().max(bins), 0.0);
        gains.extend_to(counts.len());
        let last = counts.len() - 1;
        let at = |degree: usize| {
            let rate = if degree < last { gains.rate(&middle.scales, degree) } else { 0.0 };
            [steps.gain(rate), steps.count * middle.born_with(degree)]
        };
        step_counts(&mut counts, steps.theta, |_| [1.0, 0.0], at);
        degree_sum += 2.0 * steps.count * mean_degree(&middle.births);

        (time, bin_steps) = (time + count, bin_steps + counts.len() as f64);
        if bin_steps > MOST_BIN_STEPS {
            let why = "its newcomers' degrees change too fast for long steps";
            return Err(Error::Undefined(format!("the {NAME} cannot be solved here: {why}")));
        }
        monitor.tick(count)?;
    }
    let listed = &counts[..=counts.iter().rposition(|&count| count >= LEAST_LISTED).unwrap_or(0)];
    check_nodes(NAME, listed.iter().map(|count| count.max(0.0)).sum::<f64>() / nodes as f64)?;
    let distribution = Distribution::of_masses(0, listed.iter().copied(), 0.0);
    let expected = degree_sum / nodes as f64;
    let slack = expected * (LOST_LINKS + start.nodes() as f64 / nodes as f64);
    check_links(NAME, distribution.mean_degree, expected, slack)?;
    Ok(distribution)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Distance, Model, Silent};

    #[test]
    fn long_steps_give_what_single_steps_do() {
        let cases = [[0.15, 3.8, 0.05], [0.33, 0.44, 0.0], [0.7, 1.0, 0.0], [0.0, 30.0, 0.0]];
        let errors = cases.map(|parameters| {
            let model = Model::msp2(parameters).unwrap();
            let mixture = model.process.mixture().unwrap();
            let long = solve_finite(mixture, &model.start, 2500, &Silent).unwrap();
            let single = solve(mixture, &model.start, 2500, 0.0, &Silent).unwrap();
            let rows = std::iter::zip(&single.degree, &single.ccdf).filter(|row| *row.1 >= 1e-6);
            let tail = rows.map(|(&degree, share)| (long.ccdf_at(degree) / share - 1.0).abs());
            (Distance::between(&long, &single).ks, tail.fold(0.0, f64::max))
        });
        assert!(
            errors.iter().all(|&(ks, tail)| ks > 0.0 && ks < 1e-4 && tail < 0.005),
            "{errors:?}"
        );
    }
}
