//! One figure of a fit: the distributions, their gaps, the distances and the measures.

use itertools::Itertools;

use super::axes::{BLACK, GREY, Panel, Point, Stroke, colour_of};
use super::figure::{self, Legend};
use super::{Drawable, Figure};
use crate::analysis::fit::WITHIN;
use crate::report::series::{Description, Series, degree_range, sample_degrees};
use crate::report::stats;
use crate::support::number::significant;
use crate::{Fits, GrowthFit, Measure, PowerLaw, Record};

impl Drawable for Record<Fits> {
    fn figure(&self) -> Figure {
        let Record { run, result, .. } = self;
        let (mut series, fits) = (Series::of_fits(result), &result.growth);
        series[1..].iter_mut().for_each(|one| one.colour = Some(colour_of(one.label)));
        let (mut panels, mut legend) =
            (vec![figure::bare_densities(&series), figure::ccdfs(&series)], Legend::default());
        series.iter().for_each(|one| {
            legend.add(&figure::legend_entry(one), one.colour.unwrap_or(BLACK), one.description)
        });
        if let Some(law) = &result.powerlaw {
            add_power_law(law, &series, &mut panels);
            let label = format!("power law, α = {}", significant(law.parameters.alpha, 3));
            legend.add(&label, GREY, Description::Fitted);
        }
        if !fits.is_empty() {
            panels.extend([gaps(&series), distances(fits)]);
            let measures =
                fits.iter().flat_map(|fit| &fit.measures).map(|one| one.measure).sorted().dedup();
            panels.extend(measures.map(|measure| held_out(measure, fits)));
        }
        let verdict = match fits.iter().filter(|fit| fit.fits).collect_vec()[..] {
            _ if fits.is_empty() => String::new(),
            [] => ": none of these fits".into(),
            [only] => format!(": the degrees do not rule out {}", only.model),
            ref several => {
                let (tied, all) = (several.len(), fits.len());
                format!(": the degrees cannot tell {tied} of the {all} models apart")
            }
        };
        let columns = if panels.len() > 4 { 3 } else { 2 };
        Figure::with_shared_legend(stats::subject(run) + &verdict, columns, panels, legend)
    }
}

fn add_power_law(law: &PowerLaw, series: &[Series], panels: &mut [Panel]) {
    let (observed, xmin) = (series[0].distribution, law.parameters.xmin);
    let last = observed.last_degree().min(law.parameters.xmax.unwrap_or(u64::MAX));
    let beyond = observed.ccdf_at(last + 1);
    let share = observed.ccdf_at(xmin) - beyond;
    for (part, (panel, floor)) in panels.iter_mut().zip([0.0, beyond]).enumerate() {
        let point = |k: u64| Point::new(k as f64, floor + share * law.shares(k)[part]);
        let points = sample_degrees((xmin, last), 100).into_iter().map(point).collect_vec();
        panel.curve(&points, GREY, Stroke::Thin, None);
    }
}

/// Each model's CCDF minus the data's. The furthest point is the KS distance.
fn gaps(series: &[Series]) -> Panel {
    let degrees = sample_degrees((1, degree_range(series).1.max(2)), 200);
    let gaps = |one: &Series| {
        let gap = |&k: &u64| one.distribution.ccdf_at(k) - series[0].distribution.ccdf_at(k);
        degrees.iter().map(|k| Point::new(*k as f64, gap(k))).collect_vec()
    };
    let curves = series[1..].iter().map(gaps).collect_vec();
    let limit = 1.1 * curves.iter().flatten().map(|point| point.y.abs()).fold(1e-6, f64::max);
    let x = (1.0, degrees[degrees.len() - 1] as f64);
    let mut panel = Panel::linear(x, (-limit, limit), ["degree k", "P(K ≥ k), model − data"]);
    panel.rule(0.0, BLACK);
    for (points, one) in curves.iter().zip(&series[1..]).rev() {
        panel.curve(points, colour_of(one.label), Stroke::Thin, None);
    }
    panel
}

fn by_model(fits: &[GrowthFit], values: impl Iterator<Item = f64>, label: &str) -> Panel {
    Panel::by_name(fits.iter().map(|fit| fit.model.clone()).collect(), values, label)
}

fn distances(fits: &[GrowthFit]) -> Panel {
    let values = fits.iter().flat_map(|fit| [0.0, 1.25 * fit.ks, 1.25 * fit.ks_if_true]);
    let mut panel = by_model(fits, values, "KS distance");
    for (rank, fit) in fits.iter().enumerate() {
        let limit = [-0.3, 0.3].map(|side| Point::new(rank as f64 + side, fit.ks_if_true));
        panel.curve(&limit, GREY, Stroke::Wide, None);
        panel.bar(Point::with_stderr(rank as f64, fit.ks, fit.ks_stderr), colour_of(&fit.model));
    }
    panel.layout = panel.layout.with_x_label("grey: the 99% limit, if true");
    panel
}

fn held_out(measure: Measure, fits: &[GrowthFit]) -> Panel {
    let of = |(rank, fit): (usize, &GrowthFit)| {
        let one = fit.measures.iter().find(|one| one.measure == measure)?;
        let spread = one.spread.sd.map(|sd| WITHIN * sd);
        Some((one.observed, Point { x: rank as f64, y: one.spread.mean, spread }))
    };
    let points = fits.iter().enumerate().filter_map(of).collect_vec();
    let values = points.iter().flat_map(|&(observed, point)| {
        [observed, point.y - point.spread.unwrap_or(0.0), point.y + point.spread.unwrap_or(0.0)]
    });
    let mut panel = by_model(fits, values, &measure.key().replace('_', " "));
    panel.layout = panel.layout.with_x_label(format!("mean ± {WITHIN} s.d.; line: the data"));
    panel.rule(points[0].0, BLACK);
    for (_, point) in points {
        panel.bar(point, colour_of(&fits[point.x as usize].model));
    }
    panel
}
