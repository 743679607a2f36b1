//! The figure of a validation: the causes of the gap, the distributions, their residuals, and trajectories.

use itertools::Itertools;
use kuva::prelude::LegendPosition;

use super::axes::{BAND_ERRORS, BLACK, GREY, Panel, Point, SEQUENCE, Stroke, VERMILION};
use super::figure::{
    Points, ccdf_points, ccdfs, densities, density_points, positive_range, style, x_range,
};
use super::{Drawable, Figure};
use crate::analysis::validate::agreement::TOLERANCE;
use crate::report::series::{Description, Series, title};
use crate::support::number::significant;
use crate::{Cohort, Distribution, Record, Trace, Validation};

impl Drawable for Record<Validation> {
    fn figure(&self) -> Figure {
        let (series, result) = (Series::of_validation(self), &self.result);
        let mut top = vec![densities(&series), ccdfs(&series)];
        if series.len() == 1 {
            return Figure::new(title(&self.run), 2, top);
        }
        let cohorts = result.gap.as_ref().map_or(&[][..], |gap| &gap.trajectories);
        let residuals =
            [density_points, ccdf_points].map(|of| Residuals::new(&series, &result.exact, of));
        let limit =
            gap_limit(residuals.iter().flat_map(|one| &one.gaps).flat_map(|(_, gaps)| gaps));
        let mut bottom = Vec::from(residuals.map(|one| one.panel(x_range(&series), limit)));
        if let Some(oldest) = cohorts.first() {
            top.push(trajectories(cohorts, time_range(&oldest.exact)));
            bottom.push(match (&result.delta_trace, self.run.parameter("delta")) {
                (Some(trace), Some(delta)) => delta_trace(trace, delta, time_range(&oldest.exact)),
                _ => trajectory_residuals(cohorts, time_range(&oldest.exact)),
            });
        }
        if let Some(causes) = result.gap.as_ref().and_then(|gap| gap.causes.as_ref()) {
            top.insert(0, super::causes::running_sums(causes));
            bottom.insert(0, super::causes::relative_errors(causes));
        }
        Figure::new(title(&self.run), top.len(), top.into_iter().chain(bottom).collect())
    }
}

/// The limit of the residual axis, in per cent, chosen to hold most of the gaps.
fn gap_limit<'a>(gaps: impl Iterator<Item = &'a Point>) -> f64 {
    let sizes: Vec<_> = gaps.map(|gap| gap.y.abs()).sorted_by(f64::total_cmp).collect();
    let large = sizes.get(sizes.len() * 9 / 10).copied().unwrap_or(0.0);
    [20.0, 50.0].into_iter().find(|&limit| large < limit).unwrap_or(100.0)
}

fn residual_panel(x: (f64, f64), limit: f64, x_label: &str) -> Panel {
    let mut panel = Panel::linear(x, (-1.1 * limit, 1.1 * limit), [x_label, "gap to exact (%)"]);
    panel.layout = panel.layout.with_y_tick_step(limit / 2.0);
    [-TOLERANCE, TOLERANCE].into_iter().for_each(|share| panel.rule(100.0 * share, GREY));
    panel
}

/// The relative gap in per cent. It is capped because a huge coordinate upsets renderers.
fn per_cent(value: f64, exact: f64) -> f64 {
    (100.0 * (value / exact - 1.0)).min(1e3)
}

/// Each other description against exact growth, in per cent, wherever both have nodes.
struct Residuals {
    gaps: Vec<(Description, Vec<Point>)>,
    /// The error band of exact growth, around zero.
    noise: Vec<Point>,
}

impl Residuals {
    fn new(series: &[Series], exact: &Distribution, points_of: Points) -> Self {
        let range = positive_range(series);
        let truth = points_of(exact, range);
        let gaps = |one: &Series| {
            let points = points_of(one.distribution, range);
            let gap = |p: &Point| {
                let value = points.iter().find(|point| point.x == p.x)?.y;
                Some(Point::new(p.x, per_cent(value, p.y)))
            };
            (one.description, truth.iter().filter_map(gap).collect())
        };
        let others = series.iter().rev().filter(|one| one.description != Description::Exact);
        let noise = |p: &Point| Point { x: p.x, y: 0.0, spread: p.spread.map(|s| 100.0 * s / p.y) };
        Self { gaps: others.map(gaps).collect(), noise: truth.iter().map(noise).collect() }
    }

    fn panel(&self, x: (f64, f64), limit: f64) -> Panel {
        let mut panel = residual_panel(x, limit, "degree k");
        panel.band(&self.noise, BLACK);
        for (description, gaps) in &self.gaps {
            let (colour, stroke) = style(*description);
            panel.curve(gaps, colour, stroke, None);
        }
        panel
    }
}

fn time_range(trace: &Trace) -> (f64, f64) {
    (trace.time[0] as f64, trace.time[trace.time.len() - 1] as f64)
}

fn trace_points(trace: &Trace, values: &[f64], spread: Option<&[f64]>, widths: f64) -> Vec<Point> {
    let point = |(index, (&time, &y)): (usize, (&u64, &f64))| Point {
        x: time as f64,
        y,
        spread: spread.map(|spread| widths * spread[index]),
    };
    std::iter::zip(&trace.time, values).enumerate().map(point).collect()
}

fn mean_with_stderr(trace: &Trace) -> Vec<Point> {
    trace_points(trace, &trace.mean, trace.stderr.as_deref(), BAND_ERRORS)
}

fn trajectories(cohorts: &[Cohort], times: (f64, f64)) -> Panel {
    let degrees =
        cohorts.iter().flat_map(|cohort| cohort.exact.mean.iter().chain(&cohort.continuum));
    let labels = ["time t", "degree, by birth time"];
    let mut panel = Panel::logarithmic(times, degrees.copied(), labels);
    for (cohort, colour) in std::iter::zip(cohorts, SEQUENCE) {
        let exact =
            trace_points(&cohort.exact, &cohort.exact.mean, cohort.exact.sd.as_deref(), 1.0);
        let formula = trace_points(&cohort.exact, &cohort.continuum, None, 0.0);
        let legend = |label| (colour == SEQUENCE[0]).then_some(label);
        panel.band(&exact, colour);
        panel.curve(&exact, colour, Stroke::Markers, legend("exact mean ± s.d."));
        panel.curve(&formula, colour, Stroke::Thin, legend("continuum"));
    }
    panel.with_legend(LegendPosition::InsideTopLeft)
}

fn trajectory_residuals(cohorts: &[Cohort], times: (f64, f64)) -> Panel {
    let gaps = |cohort: &Cohort| {
        let exact = mean_with_stderr(&cohort.exact);
        let gap = |(p, &formula): (Point, &f64)| Point {
            x: p.x,
            y: per_cent(formula, p.y),
            spread: p.spread.map(|spread| 100.0 * spread * formula / (p.y * p.y)),
        };
        std::iter::zip(exact, &cohort.continuum).filter(|(p, _)| p.y > 0.0).map(gap).collect()
    };
    let gaps: Vec<Vec<Point>> = cohorts.iter().map(gaps).collect();
    let mut panel = residual_panel(times, gap_limit(gaps.iter().flatten()), "time t");
    for (gaps, colour) in std::iter::zip(&gaps, SEQUENCE) {
        panel.band(gaps, colour);
        panel.curve(gaps, colour, Stroke::Thin, None);
    }
    panel
}

fn delta_trace(trace: &Trace, delta: f64, times: (f64, f64)) -> Panel {
    let exact = mean_with_stderr(trace);
    let top = trace.mean.iter().copied().fold(delta, f64::max).max(1e-3);
    let mut panel = Panel::linear(times, (0.0, 1.5 * top), ["time t", "variance / mean"]);
    panel.layout = panel.layout.with_ticks(4);
    panel.band(&exact, BLACK);
    panel.curve(&exact, BLACK, Stroke::Markers, Some("exact growth"));
    let constant = [times.0, times.1].map(|x| Point::new(x, delta));
    let label = format!("δ = {}", significant(delta, 4));
    panel.curve(&constant, VERMILION, Stroke::Thin, Some(&label));
    panel.with_legend(LegendPosition::InsideTopRight)
}
