//! A response surface: the CCDF regressed on the parameters of many grown networks.
//!
//! Each network then informs every point, so the noise of exact growth averages out, and refitting
//! to resampled data costs no more growth.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::search_distribution::{Point, SearchDistribution, inside_cube, normal};
use super::space::{Space, widest_gap};
use crate::support::numeric::minimise;

/// The surface is trusted up to this many standard deviations from the centre of its region.
pub(super) const TRUSTED: f64 = 2.5;

#[derive(Clone)]
pub(super) struct Surface<'a> {
    terms: Terms<'a>,
    /// The regression coefficients, with a row for each degree at which CCDFs are compared.
    coefficients: DMatrix<f64>,
    /// A column for each network, scaled so that a normal mix of them has one network's covariance.
    residuals: Arc<DMatrix<f64>>,
    /// Turns independent errors of each term into those that the regression's coefficients have.
    errors: DMatrix<f64>,
    /// The surface's own variance, over that of one network.
    pub uncertainty: f64,
}

/// A quadratic, with a corner at the nearest whole m, where the least degree changes.
#[derive(Clone, Copy)]
struct Terms<'a> {
    space: &'a Space<'a>,
    region: &'a SearchDistribution,
    corner: Option<f64>,
}

impl Terms<'_> {
    fn at(&self, point: &Point) -> DVector<f64> {
        let deviations = self.region.deviations(point);
        let mut terms = vec![1.0];
        for (axis, &deviation) in deviations.iter().enumerate() {
            terms.push(deviation);
            terms.extend(deviations.iter().take(axis + 1).map(|other| other * deviation));
        }
        terms.extend(
            self.corner.map(|whole| (self.space.parameters(point.as_slice())[0].1 - whole).abs()),
        );
        terms.into()
    }
}

impl<'a> Surface<'a> {
    /// Fits the surface to points and their CCDFs. Returns `None` if there are too few.
    pub fn through(
        space: &'a Space,
        region: &'a SearchDistribution,
        grown: &[(Point, Vec<f64>)],
    ) -> Option<Self> {
        let first = |point: &Point| space.parameters(point.as_slice())[0];
        let (name, centre) = first(&region.centre);
        let below = grown.iter().filter(|(point, _)| first(point).1 < centre.round()).count();
        let straddles = name == "m" && below >= 3 && below + 3 <= grown.len();
        let terms = Terms { space, region, corner: straddles.then(|| centre.round()) };

        let count = terms.at(&region.centre).len();
        let freedom = grown.len().checked_sub(count).filter(|&freedom| freedom >= 4)?;
        let design =
            DMatrix::from_columns(&Vec::from_iter(grown.iter().map(|(point, _)| terms.at(point))));
        let ccdfs =
            DMatrix::from_fn(space.target.knots.len(), grown.len(), |knot, run| grown[run].1[knot]);
        let inverse = design.clone().pseudo_inverse(1e-9).ok()?;
        let (coefficients, errors) = (&ccdfs * &inverse, inverse.qr().r());
        let residuals = Arc::new((ccdfs - &coefficients * design) / (freedom as f64).sqrt());
        let uncertainty = count as f64 / freedom as f64;
        Some(Self { terms, coefficients, residuals, errors, uncertainty })
    }

    pub fn dimensions(&self) -> usize {
        self.terms.region.centre.len()
    }

    pub fn ccdf(&self, point: &Point) -> DVector<f64> {
        &self.coefficients * self.terms.at(point)
    }

    /// A normal draw of how a CCDF strays from the mean, with `variance` times one network's.
    pub fn noise(&self, variance: f64, rng: &mut impl Rng) -> DVector<f64> {
        &*self.residuals * normal(self.residuals.ncols(), rng) * variance.sqrt()
    }

    /// A bootstrap copy of the surface. Without it, the surface's own noise would seem to determine
    /// a parameter that has no effect.
    pub fn redrawn(&self, rng: &mut impl Rng) -> Self {
        let noise = Vec::from_iter((0..self.errors.nrows()).map(|_| self.noise(1.0, rng)));
        let coefficients = &self.coefficients + DMatrix::from_columns(&noise) * &self.errors;
        Self { coefficients, ..self.clone() }
    }

    /// The trusted point closest to a CCDF, and its distance. The search starts at these deviations.
    pub fn closest(&self, ccdf: &[f64], start: Point) -> (Point, f64) {
        let region = self.terms.region;
        let distance = |deviations: &[f64]| {
            let wanted = region.at(&Point::from_column_slice(deviations));
            let point = inside_cube(wanted.clone());
            let gap = widest_gap(self.ccdf(&point).iter().copied(), ccdf);
            // Outside the cube the distance is flat, and a slight slope leads back.
            let (own, outside) = (region.deviations(&point).norm(), (wanted - point).norm());
            gap + (own - TRUSTED).max(0.0) + 1e-3 * outside
        };
        let (deviations, least) = minimise(distance, start.as_slice());
        (inside_cube(region.at(&deviations.into())), least)
    }
}
