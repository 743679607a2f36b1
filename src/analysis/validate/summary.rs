//! A validation in plain sentences.

use itertools::Itertools;

use super::agreement::resolved_to;
use super::verdict::LEAST_REPLICAS;
use super::{Cause, Causes, Gap, Match, MeanSource, Validation};
use crate::engine::theory::neglected;
use crate::support::number::{short_whole, significant, with_error};
use crate::{Distribution, Method, Model, Run};

/// One cause is called the main one if it is this many times the other, and a standard error more.
const CLEAR_LEAD: f64 = 1.25;

pub(super) fn sentences(run: &Run, model: &Model, validation: &Validation) -> String {
    let mut all = match &validation.gap {
        Some(gap) => {
            let causes = gap.causes.as_ref().map(causes);
            let rest = [causes, tail(gap), Some(range(gap, &validation.exact))];
            [distance(run, gap)].into_iter().chain(rest.into_iter().flatten()).collect()
        }
        None => vec![exact_alone(run, &validation.exact)],
    };
    all.extend(validation.gap.as_ref().and_then(draws));
    if run.start.is_some() && validation.gap.is_some() {
        all.push(
            "The continuum knows nothing of the start graph, and its gap includes that.".into(),
        );
    }
    all.extend(rate(run, model, validation));
    let causes = validation.gap.as_ref().and_then(|gap| gap.causes.as_ref());
    if validation.rate_agrees == Some(false)
        && causes.is_some_and(|it| it.mean_from == MeanSource::Rate)
    {
        all.push("So the network is not yet at its limit, and what that adds counts as fluctuation here.".into());
    }
    all.extend(formula_check(validation));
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
        "With one birth degree for all, the KS distance is {}, so drawing them {effect}.",
        significant(plain, 3)
    ))
}

fn distance(run: &Run, gap: &Gap) -> String {
    let replicas = match run.replicas {
        Some(1) | None => "one replica".into(),
        Some(replicas) => format!("{} replicas", short_whole(replicas)),
    };
    let cause = gap.causes.as_ref().map_or_default(|causes| {
        let Causes { trajectory_error: a, fluctuation_error: b, .. } = *causes;
        let noise = causes.fluctuation_error_stderr.unwrap_or(0.0);
        match causes.dominant_cause {
            _ if a.max(b) < CLEAR_LEAD * a.min(b) + noise => {
                ", with neither cause clearly the larger"
            }
            Cause::Trajectory => ", mainly because its trajectory is not the true mean degree",
            Cause::Fluctuation => ", mainly because it gives all nodes of one age one degree",
        }
    });
    format!(
        "{}, the continuum is {} links a node from exact growth over {replicas}{cause}.",
        subject(run),
        with_error(gap.wasserstein.unwrap_or(f64::NAN), gap.wasserstein_stderr),
    )
}

fn causes(causes: &Causes) -> String {
    let [trajectory, fluctuation] = [causes.trajectory_error, causes.fluctuation_error].map(links);
    let degrees = causes.dominant_degrees;
    let place = format!(
        "half of it at degree{} {degrees}",
        if degrees.from < degrees.to { "s" } else { "" }
    );
    let mean = if causes.mean_from == MeanSource::Rate { "large-N mean" } else { "true mean" };
    match causes.dominant_cause {
        Cause::Trajectory => format!(
            "The trajectory is {trajectory} links a node from the {mean}, {place}, and even that mean would be {fluctuation} away."
        ),
        Cause::Fluctuation => format!(
            "Even the {mean} at each age would be {fluctuation} links a node away, {place}, and the trajectory is {trajectory} from that mean."
        ),
    }
}

/// Digits past these would show only the error of the numerical methods.
fn links(error: f64) -> String {
    if error < 1e-3 { "under 0.001".into() } else { significant(error, 3) }
}

fn tail(gap: &Gap) -> Option<String> {
    let (degree, ratio) = (gap.tail_gap_degree?, gap.tail_gap?);
    Some(if ratio == 0.0 {
        format!("The continuum's CCDF ends before degree {degree}, which exact growth reaches.")
    } else {
        let ratio = with_error(ratio, gap.tail_gap_stderr);
        format!(
            "The continuum's CCDF is furthest off at degree {degree}, at {ratio} times the exact one."
        )
    })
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
        "It is within 10% {place} (the ensemble resolves degrees up to {}), at a KS distance of {}, \
         and the mean degree is {} against {}.",
        gap.resolved_to,
        with_error(gap.ks, gap.ks_stderr),
        significant(continuum.mean_real_degree.unwrap_or(continuum.mean_degree), 4),
        significant(exact.mean_degree, 4),
    )
}

fn rate(run: &Run, model: &Model, validation: &Validation) -> Option<String> {
    let equation = if run.method == Some(Method::Finite) { "finite-N" } else { "large-N" };
    let caveat = neglected(model).map_or_default(|neglected| format!(", which {neglected},"));
    let verdict = match (validation.rate_agrees, validation.rate_gap_degree) {
        (None, _) => format!("; it takes {LEAST_REPLICAS} replicas to tell that from noise"),
        (_, Some(degree)) => {
            format!(
                ", which is more than sampling noise: {}",
                difference(degree, validation.rate_gap)
            )
        }
        (_, None) => format!(
            ", and at every degree up to {} has a gap which sampling noise can account for",
            resolved_to(&validation.exact)
        ),
    };
    let ks = significant(validation.rate_ks?, 2);
    Some(format!(
        "The {equation} rate equation{caveat} is at a KS distance of {ks} from exact growth{verdict}."
    ))
}

/// How a CCDF that is `ratio` times the exact one differs from it.
fn difference(degree: u64, ratio: Option<f64>) -> String {
    let Some(ratio) = ratio else {
        return format!("it has nodes from degree {degree} on, where exact growth has none");
    };
    let (per_cent, side) = (100.0 * (ratio - 1.0).abs(), if ratio > 1.0 { "high" } else { "low" });
    format!("at degree {degree} its CCDF is {}% too {side}", significant(per_cent, 2))
}

fn formula_check(validation: &Validation) -> Option<String> {
    let check = validation.formula_check.as_ref()?;
    let others = [("the continuum", check.continuum_ks), ("the rate equation", check.rate_ks)];
    let distances = [("exact growth", Some(check.ks))].into_iter().chain(others);
    let distances = distances
        .filter_map(|(name, ks)| Some(format!("{} from {name}", significant(ks?, 2))))
        .join(", ");
    let trajectory = check.wasserstein.map_or_default(|whole| {
        let mean = check.causes.as_ref().map_or_default(|causes| {
            format!(", and {} from the true mean at each age", links(causes.trajectory_error))
        });
        format!(" As a trajectory it is {} links a node from exact growth{mean}.", links(whole))
    });
    let name = |description: &Match| match description {
        Match::Continuum => "the continuum",
        Match::Rate => "the rate equation",
        Match::Exact => "exact growth",
    };
    let matches = match &check.matches[..] {
        [] => "none of them".into(),
        some => some.iter().map(name).join(" and "),
    };
    let growth = match (check.p_value, check.exact_gap_degree) {
        (None, _) => {
            format!(" It takes {LEAST_REPLICAS} replicas to test it against exact growth.")
        }
        (_, Some(degree)) => {
            format!(" Against exact growth, {}.", difference(degree, check.exact_gap))
        }
        (_, None) => String::new(),
    };
    Some(format!(
        "Your formula is at a KS distance of {distances}.{trajectory}{growth} Over the whole range, it matches {matches}."
    ))
}
