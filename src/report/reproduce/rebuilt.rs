//! Figure 6 of MSP-N: two real networks, rebuilt.

use itertools::Itertools;
use kuva::prelude::LegendPosition;

use super::datasets::{Dataset, HEP_TH, POWER_GRID};
use super::{Bench, Check, Exhibit, MSP_N, brief};
use crate::report::axes::{Panel, SEQUENCE};
use crate::report::series::{Description, Series};
use crate::report::{Figure, figure};
use crate::{Distance, FitOptions, GrowthOptions, Model, Result, Sample};

/// The published nodes, edges, and beta, alpha and b.
const NETWORKS: [(&str, u64, f64, [f64; 3]); 2] =
    [(HEP_TH, 8638, 24_806.0, [0.15, 3.8, 0.05]), (POWER_GRID, 4941, 6594.0, [0.5, 0.26, 0.1])];
const REPLICAS: u64 = 32;

pub(super) fn networks(bench: &Bench) -> Result<Exhibit> {
    let (mut panels, mut checks) = (Vec::new(), Vec::new());
    let mut method = format!(
        "{REPLICAS} networks at the paper's parameters, and at those that a search for the least KS distance finds."
    );
    for (name, nodes, edges, parameters) in NETWORKS {
        let grown = bench.ensemble(&Model::msp2(parameters)?, &bench.growth(nodes, REPLICAS))?;
        let quantity = format!("{name}: edges, real and grown with {}", triple(parameters));
        checks.push(Check::within_per_cent(
            quantity,
            edges,
            (grown.mean_degree * nodes as f64 / 2.0).round(),
            10.0,
        ));
        match bench.data.get(name) {
            Some(dataset) => {
                panels.extend(against_data(bench, dataset, parameters, &mut checks)?);
                method += &format!(" Read: the largest component of {}.", dataset.described());
            }
            None => method += &format!(" Needs data: {name}."),
        }
    }
    Ok(Exhibit {
        paper: MSP_N,
        name: "Figure 6",
        title: "Two real networks, rebuilt",
        method: method
            + " Our copy of the paper lacks Table 1, so its claim that the measures are close is held against the data.",
        checks,
        figure: (!panels.is_empty()).then(|| Figure::grid(String::new(), panels.len(), panels)),
    })
}

fn triple(values: impl IntoIterator<Item = f64>) -> String {
    format!(
        "(β, α, b) = ({})",
        values.into_iter().map(|value| brief((1e3 * value).round() / 1e3)).join(", ")
    )
}

fn against_data(
    bench: &Bench,
    dataset: &Dataset,
    parameters: [f64; 3],
    checks: &mut Vec<Check>,
) -> Result<Option<Panel>> {
    let (name, network) = (dataset.name, dataset.network(0, true, bench.monitor)?);
    let fitting =
        FitOptions { models: vec!["msp2".into()], seed: Some(bench.seed), ..FitOptions::default() };
    let nodes = network.node_count();
    let fits = crate::fit(&Sample::Network(network), &fitting, bench.monitor)?.result;
    let Some(fit) = fits.growth.first() else { return Ok(None) };
    let growth = GrowthOptions {
        measures: fit.measures.iter().map(|one| one.measure).collect(),
        ..bench.growth(nodes, REPLICAS)
    };
    let published = Model::msp2(parameters)?;
    let grown = bench.ensemble(&published, &growth)?;

    let values =
        |parameters: &[(&str, f64)]| parameters.iter().map(|&(_, value)| value).collect_vec();
    checks.push(Check::close(
        format!("{name}: degrees, with the paper's parameters"),
        "they overlap",
        Distance::between(&grown, &fits.observed).ks,
    ));
    checks.push(Check::close(
        format!("{name}: degrees, with the best {}", triple(values(&fit.parameters))),
        "MSP-2 can match them",
        fit.ks,
    ));
    if let Some(ours) = fit.recipe.as_ref().map(|recipe| values(&recipe.parameters)) {
        let agrees = std::iter::zip(&ours, parameters)
            .all(|(ours, theirs)| (ours / theirs - 1.0).abs() <= 0.2);
        checks.push(Check::claim(
            format!("{name}: the paper's recipe"),
            triple(parameters),
            triple(ours),
            "each within 20%",
            agrees,
        ));
    }
    for (real, grown) in std::iter::zip(&fit.measures, &grown.measures)
        .filter(|(real, _)| real.measure != crate::Measure::Assortativity)
    {
        let quantity =
            format!("{name}: {}, with the paper's parameters", grown.key.replace('_', " "));
        let published = format!("close to the real {}", brief(real.observed));
        let check = |spread: crate::Spread| {
            Check::within_per_cent(quantity, real.observed, spread.mean, 20.0)
        };
        checks.extend(grown.spread.map(check).map(|check| Check { published, ..check }));
    }

    let observed = Series::observed(&fits.observed);
    let models =
        [("best fit", &fit.distribution), ("paper's parameters", &grown)].into_iter().enumerate();
    let models = models.map(|(rank, (label, distribution))| Series {
        description: Description::Fitted,
        colour: Some(SEQUENCE[rank]),
        label,
        distribution,
        ..observed
    });
    let panel = figure::labelled_ccdfs(&[observed].into_iter().chain(models).collect_vec());
    Ok(Some(panel.with_legend(LegendPosition::InsideBottomLeft).titled(name)))
}
