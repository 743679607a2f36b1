//! Table 2 of Tee et al.: the exponent that a capacity predicts.

use super::datasets::*;
use super::{Check, Context, Exhibit, TEE, rounded};
use crate::data::measure::percentile;
use crate::model::builtin::constrained::capacity_exponent;
use crate::{Distribution, Result, TailRange};

/// The one network whose delta the paper gives.
const IMDB: &str = "IMDB actors";

/// The published mean degree, capacity, calculated exponent and measured exponent.
const ROWS: [(&str, [f64; 4]); 22] = [
    (PATENTS, [6.57, 41.0, 2.33, 2.31]),
    (ZOO, [2.26, 10.0, 2.32, 2.36]),
    ("Internet routers", [2.57, 30.0, 2.44, 2.48]),
    (COND_MAT, [9.13, 51.0, 2.32, 2.37]),
    (IMDB, [127.33, 900.0, 2.35, 2.30]),
    (POKEC, [39.27, 180.0, 2.30, 2.25]),
    (AIRPORTS, [11.18, 126.0, 2.35, 2.29]),
    (HEP_TH_CITATIONS, [26.75, 165.0, 2.34, 2.44]),
    (TWITTER, [33.94, 264.0, 2.37, 2.47]),
    (HEP_TH, [22.05, 285.0, 2.37, 2.51]),
    ("Web provider", [4.18, 36.0, 2.09, 2.23]),
    ("Co-authors, mathematics", [3.90, 400.0, 2.69, 2.5]),
    (BERKELEY, [24.59, 173.0, 2.31, 2.35]),
    ("E. coli metabolism", [53.51, 137.0, 2.47, 2.20]),
    (SKITTER, [54.13, 150.0, 1.94, 2.34]),
    (FACEBOOK, [42.99, 198.0, 2.25, 2.75]),
    (ASTRO_PH, [23.81, 144.0, 2.33, 2.87]),
    ("Co-authors, neuroscience", [11.54, 400.0, 2.53, 2.1]),
    (ENRON, [40.25, 280.0, 1.84, 2.42]),
    ("Twitter followers", [8.63, 90.0, 1.56, 2.39]),
    (ROADS, [5.41, 9.0, 1.71, 2.69]),
    ("Co-authors, SPIRES", [173.0, 1100.0, 2.69, 1.2]),
];

pub(super) fn table(_: &Context) -> Result<Exhibit> {
    let check = |&(name, [mean, capacity, calculated, measured]): &(&str, [f64; 4])| {
        let quantity =
            format!("{name} (⟨k⟩ = {mean}, c = {capacity}, measured γ = {measured}): γ calculated");
        let ours = capacity_exponent(capacity, mean);
        if name == IMDB {
            return Check::within(quantity, calculated, ours, 0.03);
        }
        let check = without_delta(quantity, calculated, ours);
        let needed = 2.0 * (capacity - mean) / ((calculated - 1.0) * capacity) - 1.0;
        Check { ours: format!("{}; theirs takes δ = {needed:.2}c", check.ours), ..check }
    };
    let title = "Exponents predicted from a capacity";
    let method = "γ = 1 + 2(c − ⟨k⟩) / (c + δ), from the table's own ⟨k⟩ and c. The paper gives δ only for IMDB, as 0.27c. \
                 Ours takes that ratio for every row, beside the δ that would give the published value. Its ⟨k⟩, c and measured γ are checked against the data under Figures 3 to 5.";
    let checks = ROWS.iter().map(check).collect();
    Ok(Exhibit::new(TEE, "Table 2", title, method, checks))
}

/// An exponent that the paper calculated with a delta that it does not give.
pub(super) fn without_delta(quantity: impl ToString, published: f64, ours: f64) -> Check {
    let ours = format!("{} with δ = 0.27c", rounded(ours));
    Check::not_comparable(
        quantity,
        published,
        ours,
        "the paper does not give its δ for this network",
    )
}

/// Compares a network's row of the table with the values measured on its data.
pub(super) fn against_data(dataset: &Dataset) -> Vec<Check> {
    let Some(&(name, [mean, capacity, calculated, measured])) =
        ROWS.iter().find(|row| row.0 == dataset.name)
    else {
        return Vec::new();
    };
    let (our_mean, our_capacity) =
        (dataset.mean_degree(), percentile(&dataset.degrees, 990) as f64);
    let our_exponent = capacity_exponent(our_capacity, our_mean);
    let mut checks = vec![
        Check::within_per_cent(format!("{name}: ⟨k⟩"), mean, our_mean, 5.0),
        Check::within_per_cent(format!("{name}: c"), capacity, our_capacity, 5.0),
        without_delta(format!("{name}: γ calculated"), calculated, our_exponent),
    ];
    let tail =
        TailRange::default().fit_shares(&Distribution::of_counts(&dataset.degrees), f64::INFINITY);
    checks.extend(tail.map(|tail| {
        let quantity = format!("{name}: γ measured (ours from k = {})", tail.xmin);
        Check::within(quantity, measured, tail.alpha, 0.1)
    }));
    checks
}
