//! A validation in plain sentences.

use itertools::Itertools;

use super::Validation;
use crate::Run;
use crate::number::{short_whole, significant, with_error};

/// Sampling noise alone very rarely gives a KS distance above this many of the largest standard
/// error, provided that the error itself comes from enough replicas.
const NOISE_MULTIPLE: f64 = 4.0;
const ENOUGH_REPLICAS: u64 = 8;

pub(super) fn sentences(run: &Run, validation: &Validation) -> String {
    [Some(gap(run, validation)), Some(range(validation)), rate(run, validation)]
        .into_iter()
        .flatten()
        .join(" ")
}

fn gap(run: &Run, validation: &Validation) -> String {
    let replicas = match run.replicas {
        Some(1) | None => "one replica".into(),
        Some(replicas) => format!("{} replicas", short_whole(replicas)),
    };
    format!(
        "For the {} model ({}) at N = {}, the continuum differs from exact growth over {replicas} \
         by a KS distance of {}, reached at degree {}.",
        run.model.unwrap_or_default(),
        run.parameter_list(),
        short_whole(run.nodes),
        with_error(validation.ks, validation.ks_stderr),
        validation.ks_degree,
    )
}

fn range(validation: &Validation) -> String {
    let Validation { continuum, exact, within_10_percent: widest, .. } = validation;
    let place = match (widest.from == widest.to, validation.agreement.len()) {
        (true, 1) => format!("only at degree {widest}"),
        (true, _) => "only at isolated degrees".into(),
        (false, 1) => format!("for degrees {widest}"),
        (false, 2) => format!("for degrees {}", validation.agreement.iter().join(" and ")),
        (false, _) => format!("for degrees {widest} and in shorter ranges elsewhere"),
    };
    format!(
        "Its CCDF is within 10% of the exact one {place} (the ensemble resolves degrees up to {}), \
         and its mean degree is {} against {}.",
        validation.resolved_to,
        significant(continuum.mean_real_degree.unwrap_or(continuum.mean_degree), 4),
        significant(exact.mean_degree, 4),
    )
}

fn rate(run: &Run, validation: &Validation) -> Option<String> {
    let ks = validation.rate_ks?;
    let equation = if run.method == Some("finite") { "finite-N" } else { "large-N" };
    let verdict = match validation.noise.filter(|_| run.replicas >= Some(ENOUGH_REPLICAS)) {
        Some(noise) if ks <= NOISE_MULTIPLE * noise => ", which sampling noise can account for",
        Some(_) => ", which is more than sampling noise",
        None => "",
    };
    Some(format!(
        "The {equation} rate equation is at a distance of {} from exact growth{verdict}.",
        significant(ks, 2)
    ))
}
