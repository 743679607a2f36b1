//! Closes in on the best parameters with networks of the observed size, and finds how sure they are.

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
/// Networks are grown this many times as widely as the refits lie.
const WIDENING: f64 = 1.6;
/// The nodes and edges to grow in a round for each parameter, within the limits on its networks.
const WORK_PER_ROUND: f64 = 4e6;
/// Numbers of replicas that the coarse search has not used.
const FIRST_NUMBER: u64 = 1 << 32;

pub(super) struct Refined {
    pub best: Point,
    /// The best points for the data with a network's own noise added, in each round.
    pub refits: Vec<Vec<Point>>,
    /// Whether the refits came to lie well within the networks grown.
    pub settled: bool,
    /// The KS distances, ascending, that this whole fit would report for networks of the model itself.
    pub own_distances: Vec<f64>,
}

fn networks_per_round(space: &Space) -> usize {
    let per_parameter = (WORK_PER_ROUND / space.target.work()) as usize;
    8 + space.dimensions() * per_parameter.clamp(16, 128)
}

pub(super) fn most_trials(space: &Space) -> usize {
    ROUNDS.end() * networks_per_round(space)
}

/// Nothing if too few networks can be grown around the start. The distance will be judged on `replicas`.
pub(super) fn search(
    space: &Space,
    start: SearchDistribution,
    replicas: u64,
    rng: &mut impl Rng,
) -> Result<Option<Refined>> {
    let (count, target) = (networks_per_round(space), space.target);
    let mut cloud = SearchDistribution::new(
        start.centre.clone(),
        start.covariance(),
        0.5 / target.scale.nodes.sqrt(),
    );
    let (mut found, mut rounds) = (None, Vec::new());
    for round in 1..=*ROUNDS.end() {
        let points = (0..count).map(|_| cloud.draw(rng)).collect_vec();
        let grow = |(index, point): (usize, Point)| {
            let number = FIRST_NUMBER + (round * count + index) as u64;
            Ok(space.grow(point.as_slice(), target.nodes(), number)?.map(|ccdf| (point, ccdf)))
        };
        let grown = points.into_par_iter().enumerate().map(grow).collect::<Result<Vec<_>>>()?;
        let grown = grown.into_iter().flatten().collect_vec();
        let Some(surface) = Surface::through(space, &cloud, &grown) else {
            cloud = SearchDistribution::new(cloud.centre.clone(), cloud.covariance() / 9.0, 1e-7);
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
        let deviations = refits.iter().map(|refit| cloud.deviations(refit)).collect_vec();
        let held_back =
            deviations.iter().filter(|deviations| deviations.norm() > 0.98 * TRUSTED).count();
        let widest =
            covariance(&deviations, &cloud.deviations(&best)).symmetric_eigenvalues().max().sqrt();
        // Refits as wide as the cloud may only be following their starts.
        let settled = 20 * held_back <= REFITS && widest < 0.85;
        let next = SearchDistribution::new(
            best.clone(),
            spread * WIDENING.powi(2) + cloud.covariance() / 16.0,
            1e-7,
        );
        rounds.push(refits);
        found = Some((std::mem::replace(&mut cloud, next), grown, best, settled));
        // In a large network each round takes long, and a model this far off needs no more of them.
        let hopeless = round >= 3
            && target.work() > WORK_PER_ROUND / 4.0
            && distance * target.scale.nodes.sqrt() > 30.0;
        // A cloud far wider than the refits bends more than the surface can follow.
        if hopeless || settled && widest > 0.3 && round >= *ROUNDS.start() {
            break;
        }
    }
    Ok(found.and_then(|(cloud, grown, best, settled)| {
        let surface = Surface::through(space, &cloud, &grown)?;
        let own_distances = own_distances(&surface, &best, replicas, rng);
        Some(Refined { best, refits: rounds, settled, own_distances })
    }))
}

/// A CCDF with one network's noise, and a start for its fit. Random starts keep the refits spread
/// out along a parameter that changes nothing.
fn resample(surface: &Surface, ccdf: &DVector<f64>, rng: &mut impl Rng) -> (DVector<f64>, Point) {
    (ccdf + surface.noise(1.0, rng), normal(surface.dimensions(), rng))
}

/// Each is refitted, since a fit absorbs much of how networks differ, and is then judged with the
/// errors that the surface and the fresh replicas have.
fn own_distances(surface: &Surface, best: &Point, replicas: u64, rng: &mut impl Rng) -> Vec<f64> {
    let (truth, error) = (surface.ccdf(best), surface.uncertainty + 1.0 / replicas as f64);
    let draws = (0..NULL_DRAWS)
        .map(|_| (resample(surface, &truth, rng), surface.noise(error, rng)))
        .collect_vec();
    let judge = |((ccdf, start), error): ((DVector<f64>, Point), DVector<f64>)| {
        (surface.ccdf(&surface.closest(ccdf.as_slice(), start).0) + error - ccdf).amax()
    };
    let judged: Vec<_> = draws.into_par_iter().map(judge).collect();
    judged.into_iter().sorted_by(f64::total_cmp).collect()
}
