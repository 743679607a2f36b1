//! The panels that show the two causes of a gap, and the degrees at which they lie.

use itertools::izip;
use kuva::prelude::LegendPosition;

use super::axes::{BLACK, Panel, Point, SEQUENCE, Stroke};
use crate::{Causes, ErrorsByDegree};

/// Each error by bin, with its colour, its stroke and its name.
fn errors(bins: &ErrorsByDegree) -> [(&[f64], &'static str, Stroke, &'static str); 3] {
    [
        (&bins.fluctuation_error, SEQUENCE[4], Stroke::Wide, "fluctuation"),
        (&bins.trajectory_error, SEQUENCE[0], Stroke::Thin, "trajectory"),
        (&bins.wasserstein, BLACK, Stroke::Markers, "whole gap"),
    ]
}

/// Degree 0 has no place on a log axis.
fn degree_range(bins: &ErrorsByDegree) -> (f64, f64) {
    (bins.from[0].max(1) as f64, bins.to[bins.to.len() - 1].max(1) as f64)
}

/// What the nodes up to each degree add to each error. The curves end at the errors themselves.
pub(super) fn running_sums(causes: &Causes) -> Panel {
    let bins = &causes.errors_by_degree;
    let top = errors(bins).iter().map(|(errors, ..)| errors.iter().sum()).fold(1e-3, f64::max);
    let labels = ["degree k", "error up to k (links a node)"];
    let mut panel = Panel::linear(degree_range(bins), (0.0, 1.45 * top), labels);
    panel.layout = panel.layout.with_ticks(4);
    for (errors, colour, stroke, name) in errors(bins) {
        let sums = std::iter::zip(&bins.to, errors).scan(0.0, |sum, (&degree, error)| {
            *sum += error;
            Some(Point::new(degree as f64, *sum))
        });
        panel.curve(
            &Vec::from_iter(sums.filter(|point| point.x > 0.0)),
            colour,
            stroke,
            Some(name),
        );
    }
    panel.with_legend(LegendPosition::InsideTopLeft)
}

/// Each error of the nodes in a bin, as a share of their degree.
pub(super) fn relative_errors(causes: &Causes) -> Panel {
    let bins = &causes.errors_by_degree;
    let curves = errors(bins).map(|(errors, colour, stroke, _)| {
        let rows = izip!(&bins.from, &bins.to, &bins.share, errors).filter(|row| *row.0 > 0);
        let point = |(&from, &to, share, error): (&u64, &u64, &f64, &f64)| {
            let degree = (from as f64 * to as f64).sqrt();
            Point::new(degree, (100.0 * error / share / degree).min(1e3))
        };
        (Vec::from_iter(rows.map(point)), colour, stroke)
    });
    let most = curves.iter().flat_map(|curve| &curve.0).map(|point| point.y).fold(0.0, f64::max);
    let limit = [2.0, 10.0, 20.0, 50.0].into_iter().find(|&limit| most < limit).unwrap_or(100.0);
    let mut panel =
        Panel::linear(degree_range(bins), (0.0, 1.05 * limit), ["degree k", "error (% of k)"]);
    panel.layout = panel.layout.with_y_tick_step(limit / 2.0);
    curves.iter().for_each(|(points, colour, stroke)| panel.curve(points, colour, *stroke, None));
    panel
}
