//! The axes and curves that figures are made of.

use std::sync::Arc;

use itertools::Itertools;
use kuva::prelude::*;

/// Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
pub(crate) const BLACK: &str = "#000000";
pub(crate) const GREY: &str = "#999999";
pub(crate) const VERMILION: &str = "#D55E00";
pub(crate) const SKY_BLUE: &str = "#56B4E9";
pub(crate) const SEQUENCE: [&str; 5] = ["#0072B2", VERMILION, "#009E73", "#CC79A7", "#E69F00"];

/// A longer palette. It avoids black, which marks data, and grey, which marks guide lines.
const MANY: [&str; 10] = {
    let [a, b, c, d, e] = SEQUENCE;
    [a, b, c, d, e, SKY_BLUE, "#332288", "#882255", "#999933", "#44AA99"]
};

/// A model has the same colour in every figure.
pub(crate) fn colour_of(model: &str) -> &'static str {
    MANY[crate::MODELS.iter().position(|spec| spec.name == model).unwrap_or(0) % MANY.len()]
}

/// Returns `count` distinct colours. If the palette is too short, they run from dark to light.
pub(crate) fn palette(count: usize) -> Vec<String> {
    let colour = |place: usize| match count <= MANY.len() {
        true => MANY[place].into(),
        false => ColorMap::Viridis.map(0.92 * place as f64 / (count - 1) as f64),
    };
    (0..count).map(colour).collect()
}

/// Mixed with white, for a wide line under markers of the full colour.
pub(super) fn pale(colour: &str) -> String {
    let [_, red, green, blue] = u32::from_str_radix(&colour[1..], 16).unwrap_or(0).to_be_bytes();
    let mixed = [red, green, blue].map(|part| 153 + u32::from(part) * 2 / 5);
    format!("#{:02x}", mixed.iter().format(""))
}

/// Error bands are this many standard errors wide on each side.
pub(crate) const BAND_ERRORS: f64 = 2.0;

/// A log axis over a smaller ratio would have hardly a tick, so a linear one takes its place.
const NARROW: f64 = 5.0;

/// The characters of a title that fit on one line above a panel.
const TITLE_CHARACTERS: usize = 40;

/// A point, with the half-width of its band.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub spread: Option<f64>,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, spread: None }
    }

    /// A point whose band is [`BAND_ERRORS`] standard errors wide on each side.
    pub fn with_stderr(x: f64, y: f64, stderr: Option<f64>) -> Self {
        Self { x, y, spread: stderr.map(|stderr| BAND_ERRORS * stderr) }
    }
}

/// Line styles that tell curves apart without colour. The PNG backend cannot draw dashed curves.
#[derive(Clone, Copy)]
pub(crate) enum Stroke {
    Wide,
    Thin,
    Markers,
}

/// One plot. Its x axis is logarithmic, unless the range is narrow.
pub(crate) struct Panel {
    pub plots: Vec<Plot>,
    pub layout: Layout,
    /// The range of a logarithmic y axis, in decades.
    decades: Option<(f64, f64)>,
}

impl Panel {
    pub fn linear((left, right): (f64, f64), (low, high): (f64, f64), labels: [&str; 2]) -> Self {
        let narrow = right < NARROW * left;
        // The margin scales with the values, or a single large value would get long tick labels.
        let (left, right) = match 0.5 + 0.05 * right {
            margin if narrow => (left - margin, right + margin),
            _ => (left / 1.1, right * 1.1),
        };
        let layout = Layout::new((left, right), (low, high));
        let layout =
            if right - left < 6.0 && narrow { layout.with_x_tick_step(1.0) } else { layout };
        let layout = match narrow {
            true => layout.with_x_tick_format(ticks(linear_tick_label)),
            false => layout.with_log_x().with_x_tick_format(ticks(log_tick_label)),
        };
        Self::framed(layout, (left, right), (low, high), labels)
    }

    /// Both axes are linear, over just these ranges.
    pub fn plain(x: (f64, f64), y: (f64, f64), labels: [&str; 2]) -> Self {
        let layout = Layout::new(x, y).with_x_tick_format(ticks(linear_tick_label));
        Self::framed(layout.with_y_tick_format(ticks(linear_tick_label)), x, y, labels)
    }

    /// The x axis has a name at 0, 1, 2 and so on, and the y axis holds these values.
    pub fn by_name(names: Vec<String>, values: impl Iterator<Item = f64>, label: &str) -> Self {
        let (least, most) = values.minmax().into_option().unwrap_or((0.0, 1.0));
        let (margin, crowded) =
            (if most > least { 0.08 * (most - least) } else { 1.0 }, names.len() > 4);
        let x = (-0.6, names.len() as f64 - 0.4);
        let mut panel = Self::plain(x, (least - margin, most + margin), ["", label]);
        let name = move |place: f64| names.get(place.round() as usize).cloned().unwrap_or_default();
        panel.layout =
            panel.layout.with_x_tick_step(1.0).with_x_tick_format(ticks(name)).with_tick_size(13);
        if crowded {
            panel.layout = panel.layout.with_x_tick_rotate(-35.0);
        }
        panel
    }

    fn framed(layout: Layout, x: (f64, f64), y: (f64, f64), labels: [&str; 2]) -> Self {
        let layout = layout
            .with_x_axis_min(x.0)
            .with_x_axis_max(x.1)
            .with_y_axis_min(y.0)
            .with_y_axis_max(y.1)
            .with_x_label(labels[0])
            .with_y_label(labels[1])
            .with_box_axes()
            .with_show_grid(false)
            .with_label_size(17)
            .with_tick_size(15)
            .with_body_size(14)
            .with_legend_box(false)
            .with_force_margins(88.0, 16.0);
        Self { plots: Vec::new(), layout, decades: None }
    }

    /// The library's own log axis stops at 1e-10, so y is drawn as its logarithm on a linear one.
    pub fn logarithmic(
        x: (f64, f64),
        values: impl Iterator<Item = f64>,
        labels: [&str; 2],
    ) -> Self {
        let (least, most) =
            values.filter(|&y| y > 0.0).minmax().into_option().unwrap_or((1.0, 1.0));
        if most < NARROW * least {
            let top = if most <= 1.0 { 1.05f64.min(1.3 * most) } else { 1.3 * most };
            return Self::linear(x, (0.0, top), labels);
        }
        let high = most.log10().ceil();
        let span = (high - least.log10()).ceil().max(1.0);
        let step = (span / 8.0).ceil();
        let (low, high) = (high - span - 0.04 * span, high + 0.04 * span);
        let mut panel = Self::linear(x, (low, high), labels);
        let format = ticks(|exponent| power_of_ten(exponent.round() as i32));
        panel.layout = panel.layout.with_y_tick_step(step).with_y_tick_format(format);
        panel.decades = Some((low, high));
        panel
    }

    /// The y coordinate of a value. One below a log axis is put under the panel, and is clipped.
    fn height(&self, y: f64) -> f64 {
        self.decades.map_or(y, |(low, high)| y.max(0.0).log10().max(2.0 * low - high))
    }

    /// Draws the band of the points that have one. On a log axis it ends before it reaches 0.
    pub fn band(&mut self, points: &[Point], colour: &str) {
        let (x, low, high): (Vec<_>, Vec<_>, Vec<_>) = points
            .iter()
            .take_while(|p| self.decades.is_none() || p.spread.is_none_or(|spread| spread < p.y))
            .filter_map(|p| Some((p.x, self.height(p.y - p.spread?), self.height(p.y + p.spread?))))
            .multiunzip();
        if x.len() > 1 {
            self.plots
                .push(BandPlot::new(x, low, high).with_color(colour).with_opacity(0.2).into());
        }
    }

    pub fn curve(&mut self, points: &[Point], colour: &str, stroke: Stroke, legend: Option<&str>) {
        let visible = points.iter().filter(|p| self.decades.is_none() || p.y > 0.0);
        let data: Vec<_> = visible.map(|p| (p.x, self.height(p.y))).collect();
        let legend = legend.map(String::from);
        let line = |width| LinePlot {
            legend_label: legend.clone(),
            ..LinePlot::new().with_data(data.clone()).with_color(colour).with_stroke_width(width)
        };
        self.plots.push(match stroke {
            Stroke::Wide if data.len() > 1 => line(3.6).into(),
            Stroke::Thin if data.len() > 1 => line(1.7).into(),
            _ => {
                let markers = ScatterPlot::new().with_data(data).with_color(colour).with_size(2.6);
                ScatterPlot { legend_label: legend, ..markers }.into()
            }
        });
    }

    /// A point with its error bar.
    pub fn bar(&mut self, point: Point, colour: &str) {
        let ends = [-1.0, 1.0]
            .map(|side| Point { y: point.y + side * point.spread.unwrap_or(0.0), ..point });
        self.curve(&ends, colour, Stroke::Thin, None);
        let marker = ScatterPlot::new().with_data([(point.x, self.height(point.y))]);
        self.plots.push(marker.with_color(colour).with_size(4.5).into());
    }

    pub fn rule(&mut self, y: f64, colour: &str) {
        let line = ReferenceLine::horizontal(y).with_color(colour).with_dasharray("5 5");
        self.layout.reference_lines.push(line);
    }

    /// A dashed line at one x.
    pub fn mark(&mut self, x: f64) {
        let line = ReferenceLine::vertical(x).with_color(GREY).with_dasharray("5 5");
        self.layout.reference_lines.push(line);
    }

    pub fn titled(mut self, title: &str) -> Self {
        self.layout =
            self.layout.with_title(title).with_title_size(15).with_title_wrap(TITLE_CHARACTERS);
        self
    }

    /// A small graph, laid out by forces or on a circle.
    pub fn drawing(graph: &crate::Graph, by_forces: bool) -> Self {
        let add =
            |plot: NetworkPlot, node: u64| plot.with_node_color(node.to_string(), SEQUENCE[0]);
        let plot = (0..graph.node_count()).fold(NetworkPlot::new(), add);
        let plot = plot.with_edges(graph.edges().map(|[a, b]| (a.to_string(), b.to_string(), 1.0)));
        let layout = if by_forces { NetworkLayout::KamadaKawai } else { NetworkLayout::Circle };
        let plots = vec![plot.with_layout(layout).with_node_radius(5.0).into()];
        Self { layout: Layout::auto_from_plots(&plots), plots, decades: None }
    }

    pub fn with_legend(mut self, position: LegendPosition) -> Self {
        self.layout.show_legend = true;
        self.layout = self.layout.with_legend_position(position);
        self
    }
}

pub(super) fn ticks(label: impl Fn(f64) -> String + Send + Sync + 'static) -> TickFormat {
    TickFormat::Custom(Arc::new(label))
}

fn linear_tick_label(value: f64) -> String {
    // Rounding removes the floating-point error that adding up tick steps leaves.
    let value = crate::support::number::round_to((value * 1e12).round() / 1e12, 7) + 0.0;
    if value.abs() < 1e4 { value.to_string() } else { format!("{value:e}") }
}

fn log_tick_label(value: f64) -> String {
    let exponent = value.log10().floor();
    let leading = (value / 10f64.powf(exponent)).round();
    match (value < 9999.0, leading == 1.0) {
        (true, _) => crate::support::number::short_real((value * 1e3).round() / 1e3),
        (false, true) => power_of_ten(exponent as i32),
        (false, false) => format!("{leading}×{}", power_of_ten(exponent as i32)),
    }
}

fn power_of_ten(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    match exponent {
        0..=3 => 10i32.pow(exponent as u32).to_string(),
        _ => "10".chars().chain(exponent.to_string().chars().map(raise)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::figure::Figure;

    #[test]
    fn an_axis_with_one_large_value_has_short_ticks() {
        for x in [1e4, 3e5, 1e6, 1e9] {
            let mut panel = Panel::linear((x, x), (0.0, 2.0), ["x", "y"]);
            panel.curve(&[Point::new(x, 1.0)], BLACK, Stroke::Markers, None);
            let svg = Figure::new(String::new(), 1, vec![panel]).svg();
            let texts = svg.split("</text>").filter_map(|part| part.rsplit('>').next());
            let ticks = texts.filter(|text| text.parse().is_ok_and(|tick: f64| tick > x / 2.0));
            let ticks = ticks.collect_vec();
            assert!(ticks.len() > 1 && ticks.iter().all(|tick| tick.len() <= 6), "{ticks:?}");
        }
    }
}
