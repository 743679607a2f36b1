//! A positive number over a grid, as colours on a logarithmic scale.

use std::sync::Arc;

use kuva::prelude::*;
use kuva::render::render::render_multiple;

use super::Figure;
use super::axes::ticks;
use crate::support::number::significant;

const MOST_LABELS: usize = 16;
const LEAST: f64 = 1e-6;
const MISSING: &str = "#dddddd";

/// An axis's name and its tick labels.
pub(crate) type Side = (String, Vec<String>);

/// `rows` go from the bottom up. A missing value is drawn grey.
pub(crate) fn heat_map(
    title: &str,
    rows: &[Vec<Option<f64>>],
    [x, y]: [Side; 2],
    legend: &str,
) -> Figure {
    let thinned = |labels: Vec<String>| {
        let step = labels.len().div_ceil(MOST_LABELS);
        let thin = |(place, label)| if place % step == 0 { label } else { String::new() };
        labels.into_iter().enumerate().map(thin).collect()
    };
    let colour =
        |share: f64| if share.is_nan() { MISSING.into() } else { ColorMap::Viridis.map(share) };
    let (is_crowded, height) = (x.1.len() > 8, 240.0 + 22.0 * y.1.len().min(MOST_LABELS) as f64);
    let (columns, lines) = (x.1.len() as f64, y.1.len() as f64);
    let decade = |value: &Option<f64>| value.map_or(f64::NAN, |value| value.max(LEAST).log10());
    let decades = rows.iter().map(|row| row.iter().map(decade));
    let map = Heatmap::new()
        .with_data(decades)
        .with_color_map(ColorMap::Custom(Arc::new(colour)))
        .with_cell_size(1.0);
    let plots = vec![map.with_legend(legend).into()];
    let layout = Layout::auto_from_plots(&plots)
        .with_title(legend)
        .with_title_size(15)
        .with_x_label(x.0)
        .with_y_label(y.0)
        .with_x_categories(thinned(x.1))
        .with_y_categories(thinned(y.1))
        .with_x_axis_min(0.5)
        .with_x_axis_max(columns + 0.5)
        .with_y_axis_min(0.5)
        .with_y_axis_max(lines + 0.5)
        .with_colorbar_tick_format(ticks(|decades| significant(10f64.powf(decades), 3)))
        .with_show_grid(false)
        .with_width(820.0)
        .with_height(height);
    let layout = if is_crowded { layout.with_x_tick_rotate(-45.0) } else { layout };
    Figure::of_scene(title, render_multiple(plots, layout))
}
