//! Rate equations, inverted trajectories and the value of each `auto`.

use std::assert_matches;

use netgrow::{Distance, Error, Method, Silent};

use crate::support::{assert_close, continuum, expected, model, theory};

fn resolved(text: &str, nodes: u64, name: &str) -> f64 {
    theory(text, nodes, Method::Continuum).run.parameter(name).unwrap()
}

#[test]
fn the_stationary_delta_matches() {
    for case in expected("stationary delta") {
        assert_close(resolved(&case.model, 100, "delta"), case.value.as_f64().unwrap(), 1e-11);
    }
}

#[test]
fn the_large_n_rate_equation_matches() {
    for case in expected("large-N rate equation P(k)") {
        let rate = theory(&case.model, 100, Method::Rate).result;
        assert!(rate.unlisted.is_some() || rate.degree.len() == case.by_degree().len());
        case.by_degree()
            .into_iter()
            .for_each(|(k, share)| assert_close(rate.pk_at(k), share, 1e-10));
        assert_close(rate.mean_degree, 2.0 * rate.degree[0] as f64, 1e-13);
    }
}

#[test]
fn ba_has_its_closed_forms_far_into_the_tail() {
    let [rate, inverted] =
        [Method::Rate, Method::Continuum].map(|how| theory("ba --m 2", 100, how).result);
    for degree in [2, 3, 10, 1000, 100_000] {
        let k = degree as f64;
        assert_close(rate.pk_at(degree), 12.0 / (k * (k + 1.0) * (k + 2.0)), 1e-11);
        assert_close(rate.ccdf_at(degree), 6.0 / (k * (k + 1.0)), 1e-11);
        assert_close(inverted.ccdf_at(degree), 4.0 / (k * k), 1e-11);
    }
    assert_close(inverted.pk_at(2), 5.0 / 9.0, 1e-14);
    assert_close(rate.pk.iter().sum::<f64>() + rate.unlisted.unwrap(), 1.0, 1e-12);
}

/// Nearly every node sits at the ceiling, so the CCDF differs from 1 only past f64's digits.
#[test]
fn a_share_far_under_the_ccdf_keeps_its_digits() {
    let capacity: f64 = 2.000_000_000_001;
    let text = format!("constrained --m 1 --capacity {capacity} --delta 1e15");
    let inverted = theory(&text, 1, Method::Continuum).result;
    assert_close(inverted.pk_at(1), 2f64.ln() * 2.0 * (capacity - 2.0) / 1e15, 1e-12);
}

#[test]
fn a_huge_capacity_gives_ba() {
    let ba = theory("ba --m 3", 100, Method::Rate).result;
    let roomy = theory("constrained --m 3 --capacity 1e13", 100, Method::Rate).result;
    assert!(Distance::between(&ba, &roomy).ks < 1e-9);
}

#[test]
fn the_finite_equation_is_exact_where_it_should_be() {
    let all = expected("expected nodes of each degree, from every possible history");
    let case = all.iter().find(|case| case.model.contains("--epsilon")).unwrap();
    let finite = theory(&case.model, case.nodes, Method::Finite).result;
    assert_eq!(finite.degree.len(), case.by_degree().len());
    for (degree, count) in case.by_degree() {
        assert_close(finite.pk_at(degree) * case.nodes as f64, count, 1e-12);
    }
    // A tree of four nodes is a star or a path, with equal chances.
    assert_eq!(theory("ba --m 1", 4, Method::Finite).result.pk, [0.625, 0.25, 0.125]);
}

#[test]
fn the_finite_equation_conserves_edges_and_tends_to_the_limit() {
    for text in ["ba --m 1", "entropic --m 1", "constrained --m 1 --capacity 10"] {
        assert_close(
            theory(text, 20_000, Method::Finite).result.mean_degree,
            2.0 - 2.0 / 20_000.0,
            1e-11,
        );
    }
    let text = "constrained --m 3 --capacity 41";
    let [finite, limit] =
        [Method::Finite, Method::Rate].map(|how| theory(text, 1_000_000, how).result);
    assert_eq!(finite.degree, limit.degree);
    assert!(Distance::between(&finite, &limit).ks < 1e-5);
}

#[test]
fn the_inverted_trajectory_is_within_a_node_of_the_expected_counts() {
    for case in expected("continuum nodes of at least each degree") {
        let inverted = theory(&case.model, case.nodes, Method::Continuum).result;
        for (degree, count) in case.by_degree() {
            let excess = inverted.ccdf_at(degree) * case.nodes as f64 - count;
            assert!((-1e-3..1.0).contains(&excess), "{} at {degree}: {excess}", case.model);
        }
    }
}

/// Each monotone stretch of a trajectory can add one node of rounding.
#[test]
fn the_inverted_trajectory_follows_the_counts_where_degree_is_not_monotone() {
    for text in [
        "entropic --m 5 --epsilon 0.1 --birth-interval 0.001",
        "entropic --m 50 --epsilon 0.3 --birth-interval 1e-6",
        "entropic --m 3",
        "ba --m 2.5",
        "constrained --m 3.285 --capacity 41 --delta 11",
        "msp2 --beta 0.15 --alpha 3.8 --b 0.05",
        "msp2 --beta 0.95 --alpha 0.5 --b 0.001",
        "msp2 --beta 0.9 --alpha 100 --b 0",
        "msp2 --beta 1 --alpha 0 --b 0.5",
        "msp2 --beta 1 --alpha 0 --b 0",
        "msp2 --beta 0 --alpha 2 --b 0",
    ] {
        for nodes in [3, 10, 200_000] {
            let (inverted, counted) =
                (theory(text, nodes, Method::Continuum).result, continuum(text, nodes).result);
            assert!(
                Distance::between(&inverted, &counted).ks * (nodes as f64) < 2.0,
                "{text} {nodes}"
            );
        }
    }
}

#[test]
fn eq_15_misses_the_mean_degree_a_little() {
    let mean = continuum("constrained --m 3 --capacity 41", 1_000_000).result.mean_real_degree;
    assert_close(mean.unwrap(), 6.108, 1e-4);
}

#[test]
fn auto_epsilon_gives_the_mean_degree_2m() {
    for nodes in [3, 1000, 300_000] {
        let epsilon = resolved("entropic --m 5", nodes, "epsilon");
        let literal = |node: u64| {
            let s = (nodes as f64 / node as f64).ln();
            5.0 * (s + (0.5 + 1.0 / epsilon - (2.0 * node as f64).ln()) * (-epsilon * s).exp_m1())
                .exp()
        };
        assert_close((1..=nodes).map(literal).sum::<f64>() / nodes as f64, 10.0, 1e-11);
    }
    let tiny = netgrow::theory(&model("entropic --m 5"), 2, Method::Continuum, &Silent);
    assert_matches!(tiny, Err(Error::Parameter(message)) if message.starts_with("no epsilon"));
}

/// For b = 0, k0 = A + beta times the mean degree, which has a closed form.
#[test]
fn the_birth_degree_matches_its_closed_form() {
    for (beta, nodes) in
        [(0.7, 10_000), (0.7, 3), (0.3, 1_000_000), (0.5, 123_456), (0.95, 100_000)]
    {
        let (a, half) = (2.0 * (1.0 - beta), nodes as f64 / 2.0);
        let theta = 2.0 * a / (2.0 * beta - 1.0);
        let mean = match beta {
            0.5 => 1.0 + 2.0 * a * half.ln(),
            _ => (1.0 + theta) * half.powf(2.0 * beta - 1.0) - theta,
        };
        let text = format!("msp2 --beta {beta} --alpha 1 --b 0");
        assert_close(resolved(&text, nodes, "birth-degree"), a + beta * mean, 1e-7);
    }
}

/// Cohorts stepped by Euler's method, with no use of the implicit solution. Its error is of first
/// order, which two step sizes remove.
#[test]
fn the_birth_degree_matches_a_direct_integration_with_self_aging() {
    let (beta, a, b) = (0.6, 0.4 * 3.0, 0.05);
    let appeal = |k: f64| k / (1.0 + b * k);
    let euler = |steps: u32| {
        let (step, mut time, mut cohorts) = (500f64.ln() / f64::from(steps), 2.0, vec![(2.0, 1.0)]);
        let born_with = |cohorts: &[(f64, f64)], time: f64| {
            a + beta * cohorts.iter().map(|&(size, k)| size * appeal(k)).sum::<f64>() / time
        };
        for _ in 0..steps {
            let newborn = (time * step.exp_m1(), born_with(&cohorts, time));
            cohorts.iter_mut().for_each(|(_, k)| *k += step * (beta * appeal(*k) + a));
            cohorts.push(newborn);
            time += newborn.0;
        }
        born_with(&cohorts, time)
    };
    let truth = 2.0 * euler(8000) - euler(4000);
    assert_close(resolved("msp2 --beta 0.6 --alpha 2 --b 0.05", 1000, "birth-degree"), truth, 1e-6);
}
