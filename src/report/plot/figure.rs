//! Figures for a paper: log-log distributions with error bands.

use std::io;

use itertools::Itertools;
use kuva::plot::legend::{LegendEntry, LegendShape};
use kuva::prelude::{LegendPosition, PngBackend, SvgBackend};
use kuva::render::render::{Primitive, Scene};

use super::axes::{BAND_ERRORS, BLACK, Panel, Point, SEQUENCE, SKY_BLUE, Stroke, VERMILION, pale};
use super::title::add_title;
use crate::report::series::{
    Description, Series, by_size, degree_range, range_setting, sample_degrees, title,
};
use crate::report::text::printable;
use crate::report::{Drawable, stats};
use crate::support::number::{short_whole, significant};
use crate::{Distribution, LogBin, Record, Stats};

const PANEL_SIZE: (f64, f64) = (410.0, 370.0);
const RESIDUAL_HEIGHT: f64 = 260.0;
const CURVE_POINTS: usize = 300;

/// A drawn result.
pub struct Figure(Scene);

impl Figure {
    /// Every figure is made here, so that all text in it is drawn as it was typed.
    pub(super) fn of_scene(title: &str, mut scene: Scene) -> Self {
        add_title(&mut scene, title);
        for element in &mut scene.elements {
            if let Primitive::Text { content, .. } = element {
                // The plotting library reads what stands between unescaped dollars as TeX.
                *content = printable(content).replace('$', r"\$");
            }
        }
        Self(scene)
    }

    /// As SVG, with its text kept as text.
    pub fn svg(&self) -> String {
        // Without this attribute, a viewer shows a run of spaces as one.
        SvgBackend.render_scene(&self.0).replacen("<svg ", r#"<svg xml:space="preserve" "#, 1)
    }

    /// As scalable SVG for an HTML page. `name` keeps its ids apart from those of other figures.
    pub(crate) fn inline_svg(&self, name: &str) -> String {
        let frame = format!(r#"<svg role="img" viewBox="0 0 {} {}" "#, self.0.width, self.0.height);
        self.svg().replacen("<svg ", &frame, 1).replace("kuva-clip-", &format!("{name}-clip-"))
    }

    /// As PNG, with 300 dots an inch or more at the width of a page.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        PngBackend::new().with_scale(2.5).render_scene(&self.0).map_err(io::Error::other)
    }

    /// A figure of panels in rows. A second row is shorter, because it holds residuals.
    pub(crate) fn new(title: String, columns: usize, panels: Vec<Panel>) -> Self {
        let has_residuals = panels.len() > columns;
        let figure = arrange(columns, panels);
        let figure =
            if has_residuals { figure.with_row_height(1, RESIDUAL_HEIGHT) } else { figure };
        Self::of_scene(&title, figure.render())
    }

    /// P(k) on the left and the CCDF on the right, and under them any measures by degree.
    pub(super) fn of_series(title: String, series: &[Series]) -> Self {
        let panels = [densities(series), ccdfs(series)].into_iter();
        Self::new(title, 2, panels.chain(super::correlations::panels(series)).collect())
    }

    /// A grid of equal panels with no title.
    pub(crate) fn grid(columns: usize, panels: Vec<Panel>) -> Self {
        Self::of_scene("", arrange(columns, panels).render())
    }

    /// A grid of equal panels with a shared legend beside them.
    pub(super) fn with_shared_legend(
        title: String,
        columns: usize,
        panels: Vec<Panel>,
        Legend(mut entries): Legend,
    ) -> Self {
        // The library measures a shared legend in a smaller font than it draws it in.
        let longest = entries.iter().map(|entry| entry.label.chars().count()).max().unwrap_or(0);
        entries.iter_mut().for_each(|entry| entry.label += &"\u{a0}".repeat(longest / 2));
        let figure = arrange(columns, panels).with_shared_legend_entries(entries);
        Self::of_scene(&title, figure.with_shared_legend().render())
    }
}

/// A legend for a whole figure.
#[derive(Default)]
pub(super) struct Legend(Vec<LegendEntry>);

impl Legend {
    /// Adds an entry with the symbol that curves of this description have.
    pub fn add(&mut self, label: &str, colour: &str, description: Description) {
        let stroke = style(description).1;
        let shape = match stroke {
            Stroke::Markers => LegendShape::Circle,
            Stroke::Thin => LegendShape::Line,
            Stroke::Wide => LegendShape::Rect,
        };
        let color = tinted(colour, stroke);
        self.0.push(LegendEntry { label: label.into(), color, shape, dasharray: None });
    }

    pub fn add_band(&mut self) {
        self.add(&format!("bands: ± {BAND_ERRORS} s.e."), "#ffffff", Description::Continuum);
    }
}

fn arrange(columns: usize, panels: Vec<Panel>) -> kuva::prelude::Figure {
    let (count, rows) = (panels.len(), panels.len().div_ceil(columns));
    let (plots, layouts) = panels.into_iter().map(|panel| (panel.plots, panel.layout)).unzip();
    let figure = kuva::prelude::Figure::new(rows, columns)
        .with_structure((0..count).map(|cell| vec![cell]).collect())
        .with_plots(plots)
        .with_layouts(layouts)
        .with_cell_size(PANEL_SIZE.0, PANEL_SIZE.1);
    if count > 1 { figure.with_labels_lowercase() } else { figure }
}

impl Drawable for Record<Distribution> {
    fn figure(&self) -> Figure {
        let mut series = vec![Series::of_record(self)];
        if !self.result.snapshots.is_empty() {
            // At most one size is shown for each colour, and the full size is always among them.
            let sizes = by_size(self).collect_vec();
            let shown = sizes.iter().rev().step_by(sizes.len().div_ceil(SEQUENCE.len()));
            let one = |(&(nodes, distribution), colour)| Series {
                snapshot: Some(nodes),
                colour: Some(colour),
                distribution,
                ..series[0]
            };
            series = shown.zip(SEQUENCE).map(one).collect();
        }
        Figure::of_series(title(&self.run), &series)
    }
}

impl Drawable for Record<Stats> {
    fn figure(&self) -> Figure {
        Figure::of_series(stats::subject(&self.run), &[Series::observed(&self.result.distribution)])
    }
}

pub(super) fn style(description: Description) -> (&'static str, Stroke) {
    match description {
        Description::Continuum => (VERMILION, Stroke::Thin),
        Description::Exact | Description::Observed => (BLACK, Stroke::Markers),
        Description::UserFormula | Description::Fitted => (SEQUENCE[2], Stroke::Thin),
        Description::Rate => (SKY_BLUE, Stroke::Wide),
    }
}

/// Degree 0 has no place on a log axis.
pub(super) fn positive_range(series: &[Series]) -> (u64, u64) {
    let (least, largest) = degree_range(series);
    (least.max(1), largest.max(1))
}

pub(super) fn x_range(series: &[Series]) -> (f64, f64) {
    let (least, largest) = positive_range(series);
    let centres = range_setting(series).flat_map(|one| one.log_bins.last()).map(LogBin::centre);
    (least as f64, centres.fold(largest as f64, f64::max))
}

pub(super) fn density_points(distribution: &Distribution, _: (u64, u64)) -> Vec<Point> {
    let point = |bin: &LogBin| Point::with_stderr(bin.centre(), bin.density, bin.stderr);
    distribution.log_bins.iter().map(point).collect()
}

pub(super) fn ccdf_points(distribution: &Distribution, range: (u64, u64)) -> Vec<Point> {
    // The distribution's own last degree is included, so that its curve ends where it does.
    let own_end = distribution.last_degree().clamp(range.0, range.1);
    let point = |k: u64| {
        Point::with_stderr(k as f64, distribution.ccdf_at(k), distribution.ccdf_stderr_at(k))
    };
    let degrees = sample_degrees(range, CURVE_POINTS).into_iter().merge([own_end]).dedup();
    degrees.map(point).filter(|point| point.y > 0.0).collect()
}

pub(super) type Points = fn(&Distribution, (u64, u64)) -> Vec<Point>;

pub(crate) fn densities(series: &[Series]) -> Panel {
    overlay(series, "P(k), in log bins", density_points, |one| Some(legend_entry(one)))
        .with_legend(LegendPosition::InsideBottomLeft)
}

pub(crate) fn ccdfs(series: &[Series]) -> Panel {
    overlay(series, "P(K ≥ k)", ccdf_points, |_| None)
}

pub(super) fn bare_densities(series: &[Series]) -> Panel {
    overlay(series, "P(k), in log bins", density_points, |_| None)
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
    let values = range_setting(series).flat_map(|one| points_of(one, range)).map(|point| point.y);
    let mut panel = Panel::logarithmic(x_range(series), values, ["degree k", y_label]);
    let is_wide = |one: &&Series| matches!(style(one.description).1, Stroke::Wide);
    for one in series.iter().rev().sorted_by_key(|one| !is_wide(one)) {
        let (points, (colour, stroke)) =
            (points_of(one.distribution, range), style(one.description));
        let own = one.colour.unwrap_or(colour);
        if one.description != Description::Fitted {
            panel.band(&points, own);
        }
        let colour = &one.colour.map_or(colour.into(), |colour| tinted(colour, stroke));
        let shown = if matches!(stroke, Stroke::Markers) { spaced(points) } else { points };
        panel.curve(&shown, colour, stroke, legend(one).as_deref());
    }
    panel
}

/// A wide line would hide the markers that share its colour.
fn tinted(colour: &str, stroke: Stroke) -> String {
    if matches!(stroke, Stroke::Wide) { pale(colour) } else { colour.into() }
}

pub(super) fn legend_entry(series: &Series) -> String {
    let mut entry =
        series.snapshot.map_or(series.label.into(), |nodes| format!("N = {}", short_whole(nodes)));
    let is_fitted = series.description == Description::Fitted;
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
