//! Weights that are any function of degree. `check_means` states its false-alarm rate.

use std::assert_matches;

use netgrow::{Error, GrowthOptions, Measure, Method, Model, SamplerChoice, Silent, Spread};

use crate::statistics::{
    Claim, assert_matches_literal, check_means, literal_degrees, share_claims,
};
use crate::support::{
    AsTyped, Notes, assert_close, continuum, ensemble_by, expected, growth, model, read,
    samplers_of, theory, validate,
};

#[test]
fn no_offset_hides_in_a_weight() {
    const REPLICAS: u64 = 100_000;
    for (text, star) in [
        ("nonlinear --m 1 --power 1", 0.5),
        ("attractive --m 1 --offset 1", 3.0 / 7.0),
        ("custom --m 1 --weight k^2", 2.0 / 3.0),
    ] {
        for sampler in samplers_of(text) {
            let claims = share_claims(&ensemble_by(sampler, text, 4, REPLICAS), [(3, star / 4.0)]);
            assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text} {sampler:?}");
        }
    }
}

#[test]
fn growth_stops_where_too_few_nodes_have_weight() {
    let text = "custom --m 2 --weight k*(3-k)";
    for sampler in samplers_of(text) {
        assert_eq!(ensemble_by(sampler, text, 5, 20).count, Some(vec![20, 80]));
        let stopped =
            netgrow::ensemble(&model(text), &GrowthOptions { sampler, ..growth(6, 1) }, &Silent);
        assert_matches!(stopped, Err(Error::TooFewTargets { nodes: 5, available: 1, needed: 2 }));
    }
}

#[test]
fn a_weight_that_is_no_number_names_its_degree() {
    let lonely =
        read("start.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n");
    for (model, message) in [
        (model("custom --m 1 --weight 1/k").starting_from(lonely.unwrap()), "degree 0 is infinite"),
        (model("custom --m 1 --weight k^200"), "degree 18 is 1.134e251"),
        (model("custom --m 2 --weight sqrt(6.5-k)"), "degree 7 is not a number"),
    ] {
        for sampler in [SamplerChoice::Fenwick, SamplerChoice::Classes, SamplerChoice::Leap] {
            let error =
                netgrow::ensemble(&model, &GrowthOptions { sampler, ..growth(500, 2) }, &Silent);
            let error = error.unwrap_err().as_typed();
            assert!(error.contains(message), "{error}");
        }
    }
}

#[test]
fn a_negative_weight_counts_as_zero_with_one_note() {
    let notes = Notes::default();
    let record = netgrow::ensemble(&model("custom --m 2 --weight 6.5-k"), &growth(2000, 4), &notes);
    assert_eq!(record.unwrap().result.last_degree(), 7);
    assert_eq!(notes.all(), ["the weight at degree 7 is negative, and counts as 0"]);
}

const TWINS: [(&str, &str); 3] = [
    ("ba --m 2", "custom --m 2 --weight k"),
    ("attractive --m 2 --offset=-1", "custom --m 2 --weight k+a --set a=-1"),
    ("constrained --m 3 --capacity 7 --delta 0", "custom --m 3 --weight k*(c-k) --set c=7"),
];

#[test]
fn a_formula_grows_as_its_built_in_twin_does() {
    const REPLICAS: u64 = 100_000;
    let cases = expected("expected nodes of each degree, from every possible history");
    for (twin, text) in TWINS {
        let case = cases.iter().find(|case| case.model == twin).unwrap();
        for sampler in samplers_of(text) {
            let shares = case.by_degree().into_iter().map(|(k, n)| (k, n / case.nodes as f64));
            let claims = share_claims(&ensemble_by(sampler, text, case.nodes, REPLICAS), shares);
            assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text} {sampler:?}");
        }
    }
}

#[test]
fn a_formula_has_its_twin_s_rate_equations() {
    for ((twin, text), method) in itertools::iproduct!(TWINS, [Method::Rate, Method::Finite]) {
        let [ours, theirs] = [text, twin].map(|text| theory(text, 3000, method).result);
        for &degree in theirs.degree.iter().take(300) {
            assert_close(ours.pk_at(degree), theirs.pk_at(degree), 1e-8);
        }
    }
}

/// Node i has degree k or more if i <= N `share(k)`.
fn assert_continuum(text: &str, share: impl Fn(f64) -> f64) {
    const NODES: u64 = 30_000_000;
    let result = continuum(text, NODES).result;
    for &degree in result.degree.iter().skip(1).step_by(1 + result.degree.len() / 200) {
        let truth = (NODES as f64 * share(degree as f64) * (1.0 + 1e-14)) as u64;
        assert_eq!(crate::support::nodes_of_at_least(&result, degree), truth, "{text}: {degree}");
    }
}

#[test]
fn the_numerical_continuum_has_the_counts_of_the_closed_forms() {
    assert_eq!(
        continuum("custom --m 2 --weight k", 16_777_300).result.count,
        continuum("ba --m 2", 16_777_300).result.count
    );
    assert_continuum("attractive --m 3 --offset -1.7", |k| (1.3 / (k - 1.7)).powf(4.3 / 3.0));
    assert_continuum("custom --m 2 --weight 5*k+15", |k| (5.0 / (k + 3.0)).powf(3.5));
    assert_continuum("nonlinear --m 4 --power 0", |k| (1.0 - k / 4.0).exp());
    // sqrt(k) = sqrt(m) + s / (2 mu), and the mean is 2m for 1 / mu = (sqrt(3) - 1) sqrt(m).
    let mu = 1.0 / ((3f64.sqrt() - 1.0) * 5f64.sqrt());
    assert_continuum("nonlinear --m 5 --power 0.5", |k| {
        (2.0 * mu * (5f64.sqrt() - k.sqrt())).exp()
    });
}

/// Eq 15 has a normaliser of its own, which misses the mean degree.
#[test]
fn a_formula_s_logistic_has_the_mean_degree_that_eq_15_misses() {
    let texts = ["custom --m 3 --weight k*(41-k)", "constrained --m 3 --capacity 41 --delta 0"];
    let [ours, paper] = texts.map(|text| continuum(text, 10_000_000));
    assert_close(ours.result.mean_real_degree.unwrap(), 6.0, 1e-6);
    assert!(paper.result.mean_real_degree.unwrap() < 5.99);
    let mu = ours.run.normaliser.unwrap();
    assert_continuum(texts[0], |k| (3.0 * (41.0 - k) / (38.0 * k)).powf(mu / 41.0));
}

#[test]
fn validate_says_what_a_condensing_weight_lacks_and_shows_the_rest() {
    let result = validate("nonlinear --m 2 --power 1.5", 2000, 4).result;
    assert!(result.gap.is_none() && result.rate.is_some() && result.exact.last_degree() > 1000);
    assert!(result.summary.contains("no continuum: this weight grows faster than k"));
    let result = validate("aging --m 2 --decay 1", 2000, 4).result;
    assert_eq!(result.missing.len(), 2);
}

/// From 256 nodes on, the classes keep such hubs apart.
#[test]
fn condensing_weights_match_literal_growth() {
    let mild: fn(f64, usize, usize) -> f64 = |k, _, _| k * k.sqrt().sqrt();
    for (power, weight) in [(1.25, mild), (1.5, |k, _, _| k * k.sqrt()), (3.0, |k, _, _| k * k * k)]
    {
        let text = format!("nonlinear --m 2 --power {power}");
        assert_matches_literal(&model(&text), &samplers_of(&text), 480, |rng| {
            literal_degrees(weight, 480, rng)
        });
    }
}

/// The classes have no nodes, so a graph's targets are drawn afterwards from within their class.
#[test]
fn graphs_from_the_classes_have_the_reference_s_structure() {
    const REPLICAS: u64 = 600;
    for text in [
        "nonlinear --m 3 --power 0.5",
        "nonlinear --m 3 --power 1.3",
        "constrained --m 2.5 --capacity 9",
    ] {
        let [ours, theirs] = [SamplerChoice::Classes, SamplerChoice::Fenwick].map(|sampler| {
            let measures =
                Measure::parse_list("triangles,assortativity,average_clustering").unwrap();
            let growth = GrowthOptions { sampler, measures, ..growth(800, REPLICAS) };
            netgrow::ensemble(&model(text), &growth, &Silent).unwrap().result.measures
        });
        let claim = |(a, b): (Spread, Spread)| Claim {
            mean: a.mean,
            stderr: a.stderr.unwrap().hypot(b.stderr.unwrap()),
            truth: b.mean,
        };
        let pairs = ours.iter().zip(&theirs).map(|(a, b)| (a.spread.unwrap(), b.spread.unwrap()));
        assert_eq!(check_means(&pairs.map(claim).collect::<Vec<_>>(), REPLICAS), Ok(()), "{text}");
    }
}

#[test]
fn an_outcome_is_solved_for_or_its_range_is_stated() {
    let solved = theory("attractive --gamma 2.2 --mean-degree 6", 100, Method::Rate).run;
    assert_eq!((solved.parameter("m"), solved.parameter("offset")), (Some(3.0), Some(-2.4)));
    for delta in ["auto", "5"] {
        let record =
            validate(&format!("constrained --gamma 2.35 --mean-degree 7 --delta {delta}"), 50, 1);
        assert_eq!(record.run.parameter("m"), Some(3.5));
        assert_close(record.result.gap.unwrap().exponent.unwrap(), 2.35, 1e-9);
    }
    for (text, message) in [
        ("attractive --m 2 --gamma 2", "--gamma must be above 2"),
        ("constrained --m 2 --gamma 3", "--gamma must be between 1 and 3"),
        ("attractive --m 2 --offset 1 --gamma 3", "--gamma sets --offset"),
        ("ba --m 2 --gamma 3", "--gamma is not a parameter of ba"),
        ("ba --mean-degree 1", "--mean-degree must be a number from 2"),
    ] {
        let error = text.parse::<Model>().unwrap_err().as_typed();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_zero_between_whole_degrees_does_not_end_the_rate_equation() {
    let text = "custom --m 2 --weight abs(k-3.5)";
    let rate = crate::support::theory(text, 1000, netgrow::Method::Rate).result;
    // With P(2) = mu / (mu + 1.5), the next is P(2) 1.5 / (mu + 0.5).
    let mu = 1.5 * rate.pk_at(2) / (1.0 - rate.pk_at(2));
    crate::support::assert_close(rate.pk_at(3), rate.pk_at(2) * 1.5 / (mu + 0.5), 1e-12);
    assert!(rate.pk_at(10) > 0.0);
}
