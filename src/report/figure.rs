//! Figures for a paper: log-log distributions with error bands, residuals and trajectories.

use std::io;

use itertools::Itertools;
use kuva::plot::legend::{LegendEntry, LegendShape};
use kuva::prelude::{LegendPosition, PngBackend, SvgBackend};
use kuva::render::render::Scene;

use super::axes::{
    BAND_ERRORS, BLACK, GREY, Panel, Point, SEQUENCE, SKY_BLUE, Stroke, VERMILION, colour_of,
};
use super::series::{Description, Series, by_size, degree_range, framing, sample_degrees, title};
use crate::analysis::TOLERANCE;
use crate::number::{short_whole, significant};
use crate::{Cohort, Distribution, LogBin, Record, Trace, Validation};

const PANEL_SIZE: (f64, f64) = (410.0, 370.0);
const RESIDUAL_HEIGHT: f64 = 260.0;
const CURVE_POINTS: usize = 300;

/// A drawn result.
pub struct Figure(pub(super) Scene);

impl Figure {
    /// As SVG, with its text kept as text.
    pub fn svg(&self) -> String {
        SvgBackend.render_scene(&self.0)
    }

    /// For a page: it scales, and `name` keeps its ids apart from those of other figures.
    pub(crate) fn inline_svg(&self, name: &str) -> String {
        let frame = format!(r#"<svg role="img" viewBox="0 0 {} {}" "#, self.0.width, self.0.height);
        self.svg().replacen("<svg ", &frame, 1).replace("kuva-clip-", &format!("{name}-clip-"))
    }

    /// As PNG, with 300 dots an inch or more at the width of a page.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        PngBackend::new().with_scale(2.5).render_scene(&self.0).map_err(io::Error::other)
    }

    /// A second row is lower, for residuals.
    pub(crate) fn new(title: String, columns: usize, panels: Vec<Panel>) -> Self {
        let has_residuals = panels.len() > columns;
        let figure = arrange(title, columns, panels);
        Self(
            if has_residuals { figure.with_row_height(1, RESIDUAL_HEIGHT) } else { figure }
                .render(),
        )
    }

    /// All panels are of one size.
    pub(crate) fn grid(title: String, columns: usize, panels: Vec<Panel>) -> Self {
        Self(arrange(title, columns, panels).render())
    }
}

fn arrange(title: String, columns: usize, panels: Vec<Panel>) -> kuva::prelude::Figure {
    let (count, rows) = (panels.len(), panels.len().div_ceil(columns));
    let (plots, layouts) = panels.into_iter().map(|panel| (panel.plots, panel.layout)).unzip();
    let mut figure = kuva::prelude::Figure::new(rows, columns)
        .with_structure((0..count).map(|cell| vec![cell]).collect())
        .with_plots(plots)
        .with_layouts(layouts)
        .with_cell_size(PANEL_SIZE.0, PANEL_SIZE.1);
    if !title.is_empty() {
        figure = figure.with_title(title).with_title_size(17);
    }
    if count > 1 { figure.with_labels_lowercase() } else { figure }
}

pub(crate) fn distribution(record: &Record<Distribution>) -> Figure {
    let mut series = vec![Series::of_record(record)];
    if !record.result.snapshots.is_empty() {
        // As many sizes as there are colours, the full one among them.
        let sizes = by_size(record).collect_vec();
        let shown = sizes.iter().rev().step_by(sizes.len().div_ceil(SEQUENCE.len()));
        let one = |(&(nodes, distribution), colour)| Series {
            snapshot: Some(nodes),
            colour: Some(colour),
            distribution,
            ..series[0]
        };
        series = shown.zip(SEQUENCE).map(one).collect();
    }
    Figure::new(title(&record.run), 2, vec![densities(&series), ccdfs(&series)])
}

pub(crate) fn validation(record: &Record<Validation>) -> Figure {
    let (series, result) = (Series::of_validation(record), &record.result);
    let mut top = vec![densities(&series), ccdfs(&series)];
    if series.len() == 1 {
        return Figure::new(title(&record.run), 2, top);
    }
    let cohorts = result.gap.as_ref().map_or(&[][..], |gap| &gap.trajectories);
    let residuals =
        [density_points, ccdf_points].map(|of| Residuals::new(&series, &result.exact, of));
    let limit = gap_limit(residuals.iter().flat_map(|one| &one.gaps).flat_map(|(_, gaps)| gaps));
    let mut bottom = Vec::from(residuals.map(|one| one.panel(x_range(&series), limit)));
    if let Some(oldest) = cohorts.first() {
        top.push(trajectories(cohorts, time_range(&oldest.exact)));
        bottom.push(match (&result.delta_trace, record.run.parameter("delta")) {
            (Some(trace), Some(delta)) => delta_trace(trace, delta, time_range(&oldest.exact)),
            _ => trajectory_residuals(cohorts, time_range(&oldest.exact)),
        });
    }
    Figure::new(title(&record.run), top.len(), top.into_iter().chain(bottom).collect())
}

fn look(description: Description) -> (&'static str, Stroke) {
    match description {
        Description::Continuum => (VERMILION, Stroke::Thin),
        Description::Exact | Description::Observed => (BLACK, Stroke::Markers),
        Description::Fitted(rank) => (colour_of(rank), Stroke::Thin),
        Description::Rate => (SKY_BLUE, Stroke::Wide),
    }
}

/// Degree 0 has no place on a log axis.
fn positive_range(series: &[Series]) -> (u64, u64) {
    let (least, largest) = degree_range(series);
    (least.max(1), largest.max(1))
}

fn x_range(series: &[Series]) -> (f64, f64) {
    let (least, largest) = positive_range(series);
    let centres = framing(series).flat_map(|one| one.log_bins.last()).map(LogBin::centre);
    (least as f64, centres.fold(largest as f64, f64::max))
}

fn density_points(distribution: &Distribution, _: (u64, u64)) -> Vec<Point> {
    let point = |bin: &LogBin| Point {
        x: bin.centre(),
        y: bin.density,
        spread: bin.stderr.map(|stderr| BAND_ERRORS * stderr),
    };
    distribution.log_bins.iter().map(point).collect()
}

fn ccdf_points(distribution: &Distribution, range: (u64, u64)) -> Vec<Point> {
    // The distribution's own last degree is included, so that its curve ends where it does.
    let own_end = distribution.last_degree().clamp(range.0, range.1);
    let point = |degree: u64| Point {
        x: degree as f64,
        y: distribution.ccdf_at(degree),
        spread: distribution.ccdf_stderr_at(degree).map(|stderr| BAND_ERRORS * stderr),
    };
    let degrees = sample_degrees(range, CURVE_POINTS).into_iter().merge([own_end]).dedup();
    degrees.map(point).filter(|point| point.y > 0.0).collect()
}

type Points = fn(&Distribution, (u64, u64)) -> Vec<Point>;

pub(crate) fn densities(series: &[Series]) -> Panel {
    overlay(series, "P(k), in log bins", density_points, |one| Some(legend_entry(one)))
        .with_legend(LegendPosition::InsideBottomLeft)
}

pub(crate) fn ccdfs(series: &[Series]) -> Panel {
    overlay(series, "P(K ≥ k)", ccdf_points, |_| None)
}

/// Both panels, with the series' own labels beside them.
pub(crate) fn named_curves(title: String, series: &[Series]) -> Figure {
    let longest = series.iter().map(|one| one.label.chars().count()).max().unwrap_or(0);
    let panels =
        vec![overlay(series, "P(k), in log bins", density_points, |_| None), ccdfs(series)];
    let entry = |one: &Series| {
        let (colour, stroke) = look(one.description);
        let shape =
            if matches!(stroke, Stroke::Markers) { LegendShape::Circle } else { LegendShape::Line };
        LegendEntry {
            // The library measures a shared legend in a smaller font than it draws it in.
            label: format!("{}{}", one.label, "\u{a0}".repeat(longest / 2)),
            color: one.colour.unwrap_or(colour).into(),
            shape,
            dasharray: None,
        }
    };
    let figure =
        arrange(title, 2, panels).with_shared_legend_entries(series.iter().map(entry).collect());
    Figure(if longest > 0 { figure.with_shared_legend() } else { figure }.render())
}

pub(crate) fn labelled_ccdfs(series: &[Series]) -> Panel {
    overlay(series, "P(K ≥ k)", ccdf_points, |one| Some(one.label.into()))
}

fn overlay(
    series: &[Series],
    y_label: &str,
    points_of: Points,
    legend: fn(&Series) -> Option<String>,
) -> Panel {
    let range = positive_range(series);
    let values = framing(series).flat_map(|one| points_of(one, range)).map(|point| point.y);
    let mut panel = Panel::logarithmic(x_range(series), values, ["degree k", y_label]);
    for one in series.iter().rev() {
        let (points, (colour, stroke)) =
            (points_of(one.distribution, range), look(one.description));
        // A wide line would hide the markers that share its colour.
        let stroke = if one.colour.is_some() && matches!(stroke, Stroke::Wide) {
            Stroke::Thin
        } else {
            stroke
        };
        let colour = one.colour.unwrap_or(colour);
        if !matches!(one.description, Description::Fitted(_)) {
            panel.band(&points, colour);
        }
        let shown = if matches!(stroke, Stroke::Markers) { spaced(points) } else { points };
        panel.curve(&shown, colour, stroke, legend(one).as_deref());
    }
    panel
}

fn legend_entry(series: &Series) -> String {
    let mut entry =
        series.snapshot.map_or(series.label.into(), |nodes| format!("N = {}", short_whole(nodes)));
    let is_fitted = matches!(series.description, Description::Fitted(_));
    if series.distribution.pk_stderr.is_some() && series.snapshot.is_none() && !is_fitted {
        entry += &format!(" ± {BAND_ERRORS} s.e.");
    }
    if series.distribution.degree[0] == 0 {
        entry += &format!(", P(0) = {}", significant(series.distribution.pk[0], 2));
    }
    entry
}

/// Thins markers to about 50, so that they do not hide the curves. The last one stays.
fn spaced(points: Vec<Point>) -> Vec<Point> {
    if points.len() <= 60 {
        return points;
    }
    let gap = (points[points.len() - 1].x / points[0].x).ln() / 50.0;
    points.into_iter().rev().dedup_by(|kept, next| (kept.x / next.x).ln() < gap).collect()
}

/// A range in per cent that holds most of the gaps.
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

/// Far off the scale is clipped anyway, and a huge coordinate upsets renderers.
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
                Some(Point { x: p.x, y: per_cent(value, p.y), spread: None })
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
            let (colour, stroke) = look(*description);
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
        let exact = trace_points(
            &cohort.exact,
            &cohort.exact.mean,
            cohort.exact.stderr.as_deref(),
            BAND_ERRORS,
        );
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
    let exact = trace_points(trace, &trace.mean, trace.stderr.as_deref(), BAND_ERRORS);
    let top = trace.mean.iter().copied().fold(delta, f64::max).max(1e-3);
    let mut panel = Panel::linear(times, (0.0, 1.5 * top), ["time t", "variance / mean"]);
    panel.layout = panel.layout.with_ticks(4);
    panel.band(&exact, BLACK);
    panel.curve(&exact, BLACK, Stroke::Markers, Some("exact growth"));
    let constant = [times.0, times.1].map(|x| Point { x, y: delta, spread: None });
    let label = format!("δ = {}", significant(delta, 4));
    panel.curve(&constant, VERMILION, Stroke::Thin, Some(&label));
    panel.with_legend(LegendPosition::InsideTopRight)
}
