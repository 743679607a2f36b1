//! A normal distribution of points in the unit cube, which says where a search looks next.

use nalgebra::{DMatrix, DVector};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

pub(super) type Point = DVector<f64>;

#[derive(Clone)]
pub(super) struct SearchDistribution {
    pub centre: Point,
    /// The Cholesky factor of the covariance.
    shape: DMatrix<f64>,
}

pub(super) fn covariance(points: &[Point], centre: &Point) -> DMatrix<f64> {
    let offsets = DMatrix::from_columns(&Vec::from_iter(points.iter().map(|point| point - centre)));
    &offsets * offsets.transpose() / points.len() as f64
}

pub(super) fn inside_cube(point: Point) -> Point {
    point.map(|place| place.clamp(0.0, 1.0))
}

pub(super) fn normal(dimensions: usize, rng: &mut impl Rng) -> Point {
    Point::from_fn(dimensions, |_, _| rng.sample(StandardNormal))
}

impl SearchDistribution {
    /// No direction is narrower than `least`, or much wider than the cube.
    pub fn new(centre: Point, covariance: DMatrix<f64>, least: f64) -> Self {
        let mut axes = covariance.symmetric_eigen();
        axes.eigenvalues.apply(|variance| *variance = variance.clamp(least * least, 0.25));
        let shape = axes.recompose().cholesky().expect("every variance is positive").l();
        Self { centre, shape }
    }

    pub fn covariance(&self) -> DMatrix<f64> {
        &self.shape * self.shape.transpose()
    }

    /// The point at this many standard deviations along each axis. It may lie outside the cube.
    pub fn at(&self, deviations: &Point) -> Point {
        &self.centre + &self.shape * deviations
    }

    pub fn deviations(&self, point: &Point) -> Point {
        self.shape
            .solve_lower_triangular(&(point - &self.centre))
            .expect("the diagonal is positive")
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Point {
        inside_cube(self.at(&normal(self.centre.len(), rng)))
    }
}
