//! Figures 2 to 5 of Tee et al.: the constrained model against real networks.

use itertools::Itertools;
use kuva::prelude::LegendPosition;

use super::datasets::*;
use super::{Bench, Check, Exhibit, TEE, brief, table};
use crate::data::measure::percentile;
use crate::model::builtin::constrained::{DELTA_SHARE, capacity_exponent};
use crate::report::axes::{Panel, Point, SEQUENCE, Stroke};
use crate::report::series::Series;
use crate::report::{Figure, figure};
use crate::{Distribution, Method, Model, Result};

/// Percentiles, in thousandths.
const RANKS: std::ops::RangeInclusive<u64> = 982..=1000;

pub(super) fn percentiles(bench: &Bench) -> Result<Exhibit> {
    let curve = |dataset: &Dataset| {
        let exponent = |rank| {
            capacity_exponent(percentile(&dataset.degrees, rank) as f64, dataset.mean_degree())
        };
        RANKS
            .map(|rank| Point { x: rank as f64 / 10.0, y: exponent(rank), spread: None })
            .collect_vec()
    };
    let most = capacity_exponent(1.0, 0.0);
    let ours = format!("at most {} for any network", brief(most));
    let mut checks = vec![Check::claim(
        "γ at the 100th percentile, with δ = 0.27c",
        2.69,
        ours,
        "can be reached",
        most >= 2.69,
    )];
    if let Some(points) = bench.data.get(PATENTS).map(curve) {
        checks.push(Check::within("Patents: γ at the 98.2nd percentile", 2.20, points[0].y, 0.03));
        checks.push(Check::within(
            "Patents: γ at the 100th percentile",
            2.69,
            points[points.len() - 1].y,
            0.03,
        ));
    }

    let shown = [PATENTS, COND_MAT, HEP_TH_CITATIONS, FACEBOOK, ENRON, ASTRO_PH, HEP_TH, AIRPORTS]
        .map(|name| bench.data.get(name));
    let curves = shown
        .into_iter()
        .flatten()
        .take(SEQUENCE.len())
        .map(|dataset| (dataset.name, curve(dataset)))
        .collect_vec();
    let least =
        curves.iter().flat_map(|(_, points)| points).map(|point| point.y).fold(2.1, f64::min);
    let mut panel =
        Panel::plain((98.1, 100.1), (least - 0.1, 2.85), ["percentile taken as c", "γ calculated"]);
    std::iter::zip(&curves, SEQUENCE)
        .for_each(|((name, points), colour)| panel.curve(points, colour, Stroke::Thin, Some(name)));
    Ok(Exhibit {
        paper: TEE,
        name: "Figure 2",
        title: "The calculated exponent against the percentile taken as the capacity",
        method: "Table 2's formula, with c at each percentile of degree. The paper draws this for the patent citations alone.".into(),
        checks,
        figure: (!curves.is_empty()).then(|| Figure::grid(String::new(), 1, vec![panel.with_legend(LegendPosition::InsideTopLeft)])),
    })
}

pub(super) fn social(bench: &Bench) -> Result<Exhibit> {
    distributions(
        bench,
        "Figure 3",
        "Social and web networks",
        &[POKEC, TWITTER, FACEBOOK, ENRON, BERKELEY],
    )
}

pub(super) fn scholarly(bench: &Bench) -> Result<Exhibit> {
    distributions(
        bench,
        "Figure 4",
        "Collaboration and citation networks",
        &[COND_MAT, PATENTS, ASTRO_PH, HEP_TH_CITATIONS, HEP_TH],
    )
}

pub(super) fn infrastructure(bench: &Bench) -> Result<Exhibit> {
    distributions(bench, "Figure 5", "Infrastructure networks", &[ZOO, AIRPORTS, SKITTER, ROADS])
}

fn distributions(
    bench: &Bench,
    name: &'static str,
    title: &'static str,
    networks: &[&str],
) -> Result<Exhibit> {
    let (found, absent): (Vec<_>, Vec<_>) =
        networks.iter().partition_map(|&name| match bench.data.get(name) {
            Some(dataset) => itertools::Either::Left(dataset),
            None => itertools::Either::Right(name),
        });
    let panels: Vec<_> =
        found.iter().map(|dataset| against_formula(dataset, bench)).try_collect()?;
    let mut method = Vec::new();
    if !found.is_empty() {
        method.push(format!(
            "Eq 16 with m = ⟨k⟩/2, c the 99th percentile and δ = 0.27c; the dashed lines are at ⟨k⟩ and c. Each network is read as a \
             simple undirected graph, and γ is measured by the Clauset-Shalizi-Newman fit. Read: {}.",
            found.iter().map(|dataset| dataset.described()).join("; ")
        ));
    }
    method.extend((!absent.is_empty()).then(|| format!("Needs data: {}.", absent.join(", "))));
    Ok(Exhibit {
        paper: TEE,
        name,
        title,
        method: method.join(" "),
        checks: found.iter().flat_map(|dataset| table::against_data(dataset)).collect(),
        figure: (!panels.is_empty()).then(|| {
            Figure::grid(
                String::new(),
                if panels.len() > 4 { 3 } else { panels.len().min(2) },
                panels,
            )
        }),
    })
}

fn against_formula(dataset: &Dataset, bench: &Bench) -> Result<Panel> {
    let (mean, capacity) = (dataset.mean_degree(), percentile(&dataset.degrees, 990) as f64);
    let observed = Distribution::of_counts(&dataset.degrees);
    // The recipe has no model for a network as sparse as a tree, or as even as a grid.
    let model = Model::new(
        "constrained",
        [("m", mean / 2.0), ("capacity", capacity), ("delta", DELTA_SHARE * capacity)],
    );
    let formula = model
        .ok()
        .map(|model| {
            crate::theory(&model, dataset.degrees.nodes(), Method::Continuum, bench.monitor)
        })
        .transpose()?;
    let curve = formula.iter().map(|record| Series { label: "Eq 16", ..Series::of_record(record) });
    let mut panel =
        figure::densities(&[Series::observed(&observed)].into_iter().chain(curve).collect_vec());
    [mean, capacity]
        .into_iter()
        .filter(|&degree| degree >= 1.0)
        .for_each(|degree| panel.mark(degree));
    Ok(panel.titled(dataset.name))
}
