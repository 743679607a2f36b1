//! The first stage of a fit, which locates the best parameters roughly by the cross-entropy method.
//! Each point is scored by a rate equation if the model has one, or else by a small network.

use itertools::Itertools;
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::search_distribution::{Point, SearchDistribution, covariance};
use super::space::{Space, unless_stalled, widest_gap};
use crate::engine::theory::{RateEquation, Reach};
use crate::support::monitor::Mute;
use crate::{Method, Result};

const ROUNDS: usize = 5;
/// The best one in this many points of a round set the distribution of the next round.
const ELITE_SHARE: usize = 8;
/// A small network has this many nodes, plus this many for each unit of the data's mean degree.
const SMALL: (f64, f64) = (3000.0, 50.0);

fn points_per_round(space: &Space) -> usize {
    16 << space.dimensions()
}

/// The number of points tried. The first round has three times as many as each later one.
pub(super) fn trials(space: &Space) -> usize {
    (ROUNDS + 2) * points_per_round(space)
}

/// Returns `None` if the model cannot grow a network of the data's size anywhere.
pub(super) fn search(space: &Space, rng: &mut impl Rng) -> Result<Option<SearchDistribution>> {
    let (count, dimensions) = (points_per_round(space), space.dimensions());
    let anywhere = |_| Point::from_fn(dimensions, |_, _| rng.random());
    let (mut points, mut region) = ((0..3 * count).map(anywhere).collect_vec(), None);
    for round in 0..ROUNDS {
        let distance = |(index, point): (usize, Point)| {
            let ccdf = estimate(space, &point, (3 * count * round + index) as u64)?;
            Ok(ccdf.map(|ccdf| (widest_gap(ccdf, &space.target.ccdf), point)))
        };
        let tried = points.into_par_iter().enumerate().map(distance).collect::<Result<Vec<_>>>()?;
        let ranked = tried.into_iter().flatten().sorted_by(|a, b| a.0.total_cmp(&b.0));
        let elite = ranked.take(count / ELITE_SHARE).map(|(_, point)| point).collect_vec();
        if elite.is_empty() {
            break;
        }
        // Measuring the spread from the best point keeps it wide along a slope or across two
        // minima.
        let (centre, least) = (elite[0].clone(), 0.05 / (1 << round) as f64);
        let next =
            region.insert(SearchDistribution::new(centre, covariance(&elite, &elite[0]), least));
        points = (0..count - 2).map(|_| next.draw(rng)).chain(elite.into_iter().take(2)).collect();
    }
    Ok(region)
}

fn estimate(space: &Space, point: &Point, number: u64) -> Result<Option<Vec<f64>>> {
    let Some(model) = space.model(&space.parameters(point.as_slice())) else { return Ok(None) };
    let small =
        space.target.nodes().min((SMALL.0 + SMALL.1 * space.target.scale.mean_degree) as u64);
    let equation = RateEquation::new(&model, small, None).ok();
    let Some((method, equation)) = equation.and_then(|one| Some((one.cheapest()?, one))) else {
        return space.grow(point.as_slice(), small, number);
    };
    let theory = if method == Method::Finite {
        equation.solve(method, &Mute(space.monitor))
    } else {
        // This only steers the search, and exact growth judges where that ends.
        let rows = space.target.scale.max_degree as usize + 2;
        equation.limit(Reach { nodes: 0, rows, checks_tail: false }, space.monitor)
    };
    space.monitor.tick(1)?;
    Ok(unless_stalled(theory)?.map(|solved| space.target.at_knots(&solved.distribution)))
}
