//! The figure of a sampler benchmark: time and memory against network size.

use itertools::Itertools;
use kuva::prelude::LegendPosition;

use super::axes::{BLACK, Panel, Point, Stroke, palette};
use super::{Drawable, Figure};
use crate::report::samplers::title;
use crate::{Record, SamplerBenchmark, SamplerChoice, SamplerTiming};

impl Drawable for Record<SamplerBenchmark> {
    fn figure(&self) -> Figure {
        let timings = &self.result.samplers;
        let time = panel(timings, "ns per edge, mean ± s.d.", |timing| Point {
            x: timing.nodes as f64,
            y: timing.ns_per_edge,
            spread: timing.ns_per_edge_sd,
        });
        let memory = panel(timings, "memory (MiB)", |timing| {
            Point::new(timing.nodes as f64, timing.bytes as f64 / f64::from(1 << 20))
        });
        let panels = vec![time, memory.with_legend(LegendPosition::InsideTopLeft)];
        Figure::new(title(&self.run), 2, panels)
    }
}

fn panel(timings: &[SamplerTiming], label: &str, point: fn(&SamplerTiming) -> Point) -> Panel {
    let all = || timings.iter().map(point);
    let sizes = all().map(|point| point.x).minmax().into_option().unwrap_or((1.0, 1.0));
    let mut panel = Panel::logarithmic(sizes, all().map(|point| point.y), ["nodes N", label]);
    let others = palette(SamplerChoice::ALL.len() - 1);
    let colours = [BLACK].into_iter().chain(others.iter().map(String::as_str));
    for (sampler, colour) in SamplerChoice::ALL.iter().zip_eq(colours) {
        let own = timings.iter().filter(|timing| timing.name == sampler.name());
        let points = own.map(point).collect_vec();
        if !points.is_empty() {
            panel.band(&points, colour);
            panel.curve(&points, colour, Stroke::Thin, None);
            panel.curve(&points, colour, Stroke::Markers, Some(sampler.name()));
        }
    }
    panel
}
