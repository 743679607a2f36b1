//! The second stage of a fit, which refines the parameters and estimates their uncertainty.

use itertools::Itertools;
use nalgebra::DVector;
use rand::Rng;
use rayon::prelude::*;

use super::search_distribution::{Point, SearchDistribution, covariance, normal};
use super::space::Space;
use super::surface::{Surface, TRUSTED};
use crate::Result;

const ROUNDS: std::ops::RangeInclusive<usize> = 2..=10;
/// The fits to resampled data in each round.
const REFITS: usize = 200;
/// The fits to networks of the model itself, for its p-value.
const NULL_DRAWS: usize = 499;
/// The next round's points are spread this many times as widely as the refits.
const WIDENING: f64 = 1.6;
/// The nodes and edges to grow in a round for each parameter, within the limits on its networks.
const WORK_PER_ROUND: f64 = 4e6;
/// Replicas are numbered from here, so that none repeats one of the coarse search.
const FIRST_NUMBER: u64 = 1 << 32;

pub(super) struct Refined {
    pub best: Point,
    /// Each round's bootstrap estimates, which are fits to the data plus one network's noise.
    pub refits: Vec<Vec<Point>>,
    /// Whether the refits lie well inside the region where networks were grown.
    pub settled: bool,
    /// The null distribution, ascending: the KS distances of fits to the model's own networks.
    pub null_distances: Vec<f64>,
}

fn networks_per_round(space: &Space) -> usize {
    let per_parameter = (WORK_PER_ROUND / space.target.work()) as usize;
    8 + space.dimensions() * per_parameter.clamp(16, 128)
}

pub(super) fn most_trials(space: &Space) -> usize {
    ROUNDS.end() * networks_per_round(space)
}

/// Returns `None` if too few networks grow near `start`. The final distance will use `replicas`.
pub(super) fn search(
    space: &Space,
    start: SearchDistribution,
    replicas: u64,
    rng: &mut impl Rng,
) -> Result<Option<Refined>> {
    let (count, target) = (networks_per_round(space), space.target);
    let least_width = 0.5 / target.scale.nodes.sqrt();
    let mut region = SearchDistribution::new(start.centre.clone(), start.covariance(), least_width);
    let (mut found, mut rounds) = (None, Vec::new());
    for round in 1..=*ROUNDS.end() {
        let points = (0..count).map(|_| region.draw(rng)).collect_vec();
        let grow = |(index, point): (usize, Point)| {
            let number = FIRST_NUMBER + (round * count + index) as u64;
            Ok(space.grow(point.as_slice(), target.nodes(), number)?.map(|ccdf| (point, ccdf)))
        };
        let grown = points.into_par_iter().enumerate().map(grow).collect::<Result<Vec<_>>>()?;
        let grown = grown.into_iter().flatten().collect_vec();
        let Some(surface) = Surface::through(space, &region, &grown) else {
            region =
                SearchDistribution::new(region.centre.clone(), region.covariance() / 9.0, 1e-7);
            continue;
        };

        let dimensions = space.dimensions();
        let starts =
            (0..8).map(|index| normal(dimensions, rng) * f64::from(index.min(1))).collect_vec();
        let fits = starts.into_iter().map(|start| surface.closest(&target.ccdf, start));
        let (best, distance) = fits.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are starts");
        let observed = DVector::from_column_slice(&target.ccdf);
        let resamples = (0..REFITS)
            .map(|_| (surface.redrawn(rng), resample(&surface, &observed, rng)))
            .collect_vec();
        let refit = |(surface, (ccdf, start)): (Surface, (DVector<f64>, Point))| {
            surface.closest(ccdf.as_slice(), start).0
        };
        let refits: Vec<_> = resamples.into_par_iter().map(refit).collect();

        let spread = covariance(&refits, &best);
        let deviations = refits.iter().map(|refit| region.deviations(refit)).collect_vec();
        let at_trust_limit =
            deviations.iter().filter(|deviations| deviations.norm() > 0.98 * TRUSTED).count();
        let widest =
            covariance(&deviations, &region.deviations(&best)).symmetric_eigenvalues().max().sqrt();
        // Refits as spread out as the search region may only reflect their random starts.
        let settled = 20 * at_trust_limit <= REFITS && widest < 0.85;
        let widened = spread * WIDENING.powi(2) + region.covariance() / 16.0;
        let next = SearchDistribution::new(best.clone(), widened, 1e-7);
        rounds.push(refits);
        found = Some((std::mem::replace(&mut region, next), grown, best, settled));
        // In a large network each round takes long, and a model this far off needs no more of them.
        let hopeless = round >= 3
            && target.work() > WORK_PER_ROUND / 4.0
            && distance * target.scale.nodes.sqrt() > 30.0;
        // Over a region far wider than the refits, a quadratic surface is a poor approximation.
        if hopeless || settled && widest > 0.3 && round >= *ROUNDS.start() {
            break;
        }
    }
    Ok(found.and_then(|(region, grown, best, settled)| {
        let surface = Surface::through(space, &region, &grown)?;
        let null_distances = null_distances(&surface, &best, replicas, rng);
        Some(Refined { best, refits: rounds, settled, null_distances })
    }))
}

/// A CCDF with one network's noise, and a start for its fit. Random starts keep the refits spread
/// out along a parameter that changes nothing.
fn resample(surface: &Surface, ccdf: &DVector<f64>, rng: &mut impl Rng) -> (DVector<f64>, Point) {
    (ccdf + surface.noise(1.0, rng), normal(surface.dimensions(), rng))
}

/// Simulates the null distribution. Each draw is refitted, since fitting absorbs much of the noise,
/// and its distance includes the errors of the surface and of the fresh replicas.
fn null_distances(surface: &Surface, best: &Point, replicas: u64, rng: &mut impl Rng) -> Vec<f64> {
    let (truth, error) = (surface.ccdf(best), surface.uncertainty + 1.0 / replicas as f64);
    let draws = (0..NULL_DRAWS)
        .map(|_| (resample(surface, &truth, rng), surface.noise(error, rng)))
        .collect_vec();
    let distance = |((ccdf, start), error): ((DVector<f64>, Point), DVector<f64>)| {
        (surface.ccdf(&surface.closest(ccdf.as_slice(), start).0) + error - ccdf).amax()
    };
    let distances: Vec<_> = draws.into_par_iter().map(distance).collect();
    distances.into_iter().sorted_by(f64::total_cmp).collect()
}
