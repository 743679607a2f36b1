//! How each paper sets its model's parameters from a network.

use serde::Serialize;

use super::space::{Parameters, Space, unless_stalled};
use crate::histogram::Histogram;
use crate::measure::percentile;
use crate::model::Msp2;
use crate::model::msp2::MeanField;
use crate::monitor::Mute;
use crate::numeric::root_of_falling;
use crate::record::as_snake_case_map;
use crate::{Distance, Growth, Model, Result};

/// Table 2 of Tee et al. takes delta as this share of the capacity.
pub(crate) const DELTA_SHARE: f64 = 0.27;
/// The nodes and edges to grow for one distance, in 2 to 32 networks.
const WORK: f64 = 5e5;

/// Parameters as a paper would set them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recipe {
    /// By the names of their options.
    #[serde(flatten, serialize_with = "as_snake_case_map")]
    pub parameters: Vec<(&'static str, f64)>,
    /// The exponent that the paper predicts, if it predicts one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gamma: Option<f64>,
    /// The KS distance of exact growth with these parameters, if they are valid.
    pub ks: Option<f64>,
}

/// Table 2's exponent.
pub(crate) fn capacity_exponent(capacity: f64, mean_degree: f64) -> f64 {
    1.0 + 2.0 * (capacity - mean_degree) / ((1.0 + DELTA_SHARE) * capacity)
}

/// Nothing if the paper has no recipe that these data allow.
pub(super) fn of(
    space: &Space,
    histogram: &Histogram,
    triangles: Option<f64>,
) -> Result<Option<Recipe>> {
    let mean = space.target.scale.mean_degree;
    let (parameters, gamma) = match space.spec.name {
        "ba" => (vec![("m", mean / 2.0)], Some(3.0)),
        "entropic" => (vec![("m", mean / 2.0)], None),
        "constrained" => {
            let capacity = percentile(histogram, 990) as f64;
            let parameters =
                vec![("m", mean / 2.0), ("capacity", capacity), ("delta", DELTA_SHARE * capacity)];
            (parameters, (capacity > 0.0).then(|| capacity_exponent(capacity, mean)))
        }
        "msp2" => {
            match triangles.map(|triangles| two_mechanisms(space, triangles)).transpose()?.flatten()
            {
                Some(parameters) => (parameters, None),
                None => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(Recipe { ks: distance(space, &parameters, !space.seed)?, parameters, gamma }))
}

/// For each beta, alpha from the triangles and b from the largest degree. The closest is kept.
fn two_mechanisms(space: &Space, triangles: f64) -> Result<Option<Parameters>> {
    let (scale, mut best) = (&space.target.scale, None);
    for beta in (0..20).map(|step| f64::from(step) / 20.0) {
        let alpha = triangles / ((1.0 - beta) * scale.nodes);
        let oldest = |b| {
            MeanField::new(&Msp2 { beta, alpha, b, birth_degree: None, drawn_births: false })
                .degree(1.0, libm::log(scale.nodes))
        };
        let excess = |b| oldest(b) - scale.max_degree;
        let Some(b) = (excess(0.0) > 0.0).then(|| root_of_falling(excess, 0.1, 1e6)).flatten()
        else {
            continue;
        };
        let parameters = vec![("beta", beta), ("alpha", alpha), ("b", b)];
        if let Some(ks) = distance(space, &parameters, space.seed)?
            && best.as_ref().is_none_or(|&(least, _)| ks < least)
        {
            best = Some((ks, parameters));
        }
    }
    Ok(best.map(|(_, parameters)| parameters))
}

fn distance(space: &Space, parameters: &Parameters, seed: u64) -> Result<Option<f64>> {
    let (Ok(model), nodes) =
        (Model::new(space.spec.name, parameters.iter().copied()), space.target.nodes())
    else {
        return Ok(None);
    };
    let work = nodes as f64 + crate::growth::expected_edges(&model, nodes.max(model.start.nodes()));
    // A recipe can ask for a nearly complete graph, which is no fit and would take long to show so.
    if work > 4.0 * space.target.work() + 1e7 {
        return Ok(None);
    }
    let growth = Growth {
        nodes,
        replicas: ((WORK / work) as u64).clamp(2, 32),
        seed: Some(seed),
        ..Growth::default()
    };
    let grown = unless_stalled(crate::ensemble(&model, &growth, &Mute(space.monitor)))?;
    Ok(grown.map(|record| Distance::between(&record.result, &space.target.distribution).ks))
}
