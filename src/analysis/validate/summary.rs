//! A validation in plain sentences.

use itertools::Itertools;

use super::{Gap, Validation};
use crate::support::number::{short_whole, significant, with_error};
use crate::{Distribution, Method, Run};

/// Sampling noise alone very rarely gives a KS distance above this many of the largest standard
/// error, provided that the error itself comes from enough replicas.
const NOISE_MULTIPLE: f64 = 4.0;
const ENOUGH_REPLICAS: u64 = 8;

pub(super) fn sentences(run: &Run, validation: &Validation) -> String {
    let mut all = match &validation.gap {
        Some(gap) => vec![distance(run, gap), range(gap, &validation.exact)],
        None => vec![exact_alone(run, &validation.exact)],
    };
    all.extend(validation.gap.as_ref().and_then(draws));
    if run.start.is_some() && validation.gap.is_some() {
        all.push(
            "The continuum knows nothing of the start graph, and its gap includes that.".into(),
        );
    }
    all.extend(rate(run, validation));
    all.extend(formula_check(run, validation));
    all.extend(validation.missing.iter().map(|why| {
        let is_name = run.model.as_ref().is_some_and(|model| why.starts_with(model));
        if is_name {
            format!("The model {why}.")
        } else {
            format!("{}{}.", why[..1].to_uppercase(), &why[1..])
        }
    }));
    all.join(" ")
}

/// The opening words of the first sentence.
fn subject(run: &Run) -> String {
    format!(
        "For the {} model ({}) at N = {}",
        run.model_name(),
        run.parameter_list(),
        short_whole(run.nodes)
    )
}

fn exact_alone(run: &Run, exact: &Distribution) -> String {
    let largest =
        exact.max_degree.map_or_default(|largest| with_error(largest.mean, largest.stderr));
    let mean = significant(exact.mean_degree, 4);
    format!(
        "{}, exact growth has a mean degree of {mean} and a largest of {largest}.",
        subject(run)
    )
}

fn draws(gap: &Gap) -> Option<String> {
    let plain = gap.ks_without_draws?;
    let percent = |difference: f64| 100.0 * difference / plain;
    let effect = match gap.ks {
        ks if ks == plain => "changes nothing".into(),
        _ if plain == 0.0 => "causes the whole gap".into(),
        ks if ks < plain => format!("closes {:.0}% of the gap", percent(plain - ks)),
        ks => format!("adds {:.0}% of the gap", percent(ks - plain)),
    };
    Some(format!(
        "With one birth degree for all, the distance is {}, so drawing them {effect}.",
        significant(plain, 3)
    ))
}

fn distance(run: &Run, gap: &Gap) -> String {
    let replicas = match run.replicas {
        Some(1) | None => "one replica".into(),
        Some(replicas) => format!("{} replicas", short_whole(replicas)),
    };
    format!(
        "{}, the continuum differs from exact growth over {replicas} \
         by a KS distance of {}, reached at degree {}.",
        subject(run),
        with_error(gap.ks, gap.ks_stderr),
        gap.ks_degree,
    )
}

fn range(gap: &Gap, exact: &Distribution) -> String {
    let Gap { continuum, within_10_percent: widest, .. } = gap;
    let place = match (widest.from == widest.to, gap.agreement.len()) {
        (true, 1) => format!("only at degree {widest}"),
        (true, _) => "only at isolated degrees".into(),
        (false, 1) => format!("for degrees {widest}"),
        (false, 2) => format!("for degrees {}", gap.agreement.iter().join(" and ")),
        (false, _) => format!("for degrees {widest} and in shorter ranges elsewhere"),
    };
    format!(
        "Its CCDF is within 10% of the exact one {place} (the ensemble resolves degrees up to {}), \
         and its mean degree is {} against {}.",
        gap.resolved_to,
        significant(continuum.mean_real_degree.unwrap_or(continuum.mean_degree), 4),
        significant(exact.mean_degree, 4),
    )
}

fn rate(run: &Run, validation: &Validation) -> Option<String> {
    let ks = validation.rate_ks?;
    let equation = if run.method == Some(Method::Finite) { "finite-N" } else { "large-N" };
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

fn formula_check(run: &Run, validation: &Validation) -> Option<String> {
    let formula_check = validation.formula_check.as_ref()?;
    let others = [
        ("the continuum", formula_check.continuum_ks),
        ("the rate equation", formula_check.rate_ks),
    ];
    let distances = [("exact growth", Some(formula_check.ks))].into_iter().chain(others);
    let distances = distances
        .filter_map(|(name, ks)| Some(format!("{} from {name}", significant(ks?, 2))))
        .join(", ");
    let same = others.iter().find(|(_, ks)| ks.is_some_and(|ks| ks * (run.nodes as f64) < 2.0));
    let verdict = same.map_or_default(|(name, _)| format!(" It is {name}, to within two nodes."));
    Some(format!("Your formula is at a distance of {distances}.{verdict}"))
}
