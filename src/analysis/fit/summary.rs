//! A fit in plain sentences.

use itertools::Itertools;

use super::{Fits, GrowthFit};
use crate::PowerLaw;
use crate::support::number::significant;

/// Clauset, Shalizi and Newman rule a power law out, and trust a ratio's sign, under this p.
pub(crate) const SIGNIFICANT: f64 = 0.1;

pub(super) fn sentences(fits: &Fits) -> String {
    let best = fits.growth.first();
    let sentences = [
        best.map(|best| ranking(best, &fits.growth)),
        best.filter(|best| !best.settled).map(|_| {
            "Its search did not settle, so the data fix its parameters only loosely.".into()
        }),
        best.and_then(structure),
        fits.powerlaw.as_ref().map(tail),
    ];
    sentences.into_iter().flatten().join(" ")
}

fn ranking(best: &GrowthFit, all: &[GrowthFit]) -> String {
    let [ks, own] = [best.ks, best.ks_if_true].map(|distance| significant(distance, 2));
    let fitting = all.iter().filter(|fit| fit.fits).map(|fit| &fit.model).collect_vec();
    let opening = match fitting[..] {
        [] => "By the degrees, none of these fits".into(),
        [only] if all.len() == 1 => format!("The degrees fit {only}"),
        [only] => format!("The degrees rule out all but {only}"),
        _ => {
            let simplest = all.iter().filter(|fit| fit.fits).min_by_key(|fit| fit.parameters.len());
            let simplest = &simplest.unwrap_or(best).model;
            format!(
                "The degrees cannot tell {} apart, of which {simplest} is the simplest",
                fitting.iter().join(", ")
            )
        }
    };
    format!(
        "{opening}: the closest is {}, at a KS distance of {ks}, and 99% of its own networks fit within {own}.",
        best.model
    )
}

fn structure(best: &GrowthFit) -> Option<String> {
    let outside = best.measures.iter().filter(|one| !one.within);
    let outside = outside.map(|one| one.measure.key().replace('_', " ")).join(", ");
    Some(match (best.measures.len(), outside.is_empty()) {
        (0, _) => return None,
        (_, true) => "Every measure that the fit did not use lies within its spread.".into(),
        (_, false) => format!(
            "Of the measures that the fit did not use, these lie outside its spread: {outside}."
        ),
    })
}

fn tail(law: &PowerLaw) -> String {
    let verdict = match law.p_value {
        Some(p) if p < SIGNIFICANT => format!(", and is ruled out (p = {})", significant(p, 2)),
        Some(p) => format!(", and is plausible (p = {})", significant(p, 2)),
        None => String::new(),
    };
    let better = law.comparisons.iter().filter(|other| other.is_favoured() == Some(true));
    let better = better.map(|other| &other.model).join(", ");
    format!(
        "A power law on the {} values from {} up has the exponent {}{verdict}{}.",
        law.tail_size,
        law.parameters.xmin,
        significant(law.parameters.alpha, 3),
        if better.is_empty() { better } else { format!("; more likely on that tail: {better}") }
    )
}
