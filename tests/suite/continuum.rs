//! The continuum's counts, against answers that share no code with it. The library's own tests hold
//! the GPU to the CPU.

use std::assert_matches;

use netgrow::{Backend, Distance, Error, Silent};

use crate::support::{assert_close, continuum, model, nodes_of_at_least};

#[test]
fn counts_are_exact_past_the_whole_numbers_of_f32() {
    let nodes = 16_777_300;
    let result = continuum("ba --m 2", nodes).result;
    for degree in 2..=8200 {
        assert_eq!(nodes_of_at_least(&result, degree), 4 * nodes / (degree * degree), "{degree}");
    }
}

#[test]
fn no_node_rounds_under_its_birth_degree_or_onto_the_ceiling() {
    for nodes in [1, 2, 1000, 10_000_000] {
        let result = continuum("constrained --m 64 --capacity 129 --delta 0", nodes).result;
        assert_eq!(
            (result.degree[0], result.last_degree()),
            (64, if nodes > 1 { 128 } else { 64 })
        );
        assert_eq!(nodes_of_at_least(&result, 64), nodes);
    }
}

/// With alpha = 2 or 4, Eq 15 is rational, and these sizes put many nodes exactly on whole degrees.
#[test]
fn exact_ties_of_eq_15_fall_in_their_own_bin() {
    for (m, capacity, delta, power, nodes) in [
        (3, 12, 0, 1, 27_720 * 90),
        (1, 60, 56, 1, 720_720 * 23),
        (7, 100, 72, 1, 720_720 * 11),
        (1, 4, 4, 2, 7 * 720_720),
        (2, 14, 26, 2, 19 * 55_440),
    ] {
        let result =
            continuum(&format!("constrained --m {m} --capacity {capacity} --delta {delta}"), nodes)
                .result;
        let ceiling: u128 = capacity + delta;
        for degree in m..ceiling {
            let bound =
                u128::from(nodes).pow(power) * m * (ceiling - degree) / ((ceiling - m) * degree);
            let truth = if power == 1 { bound } else { bound.isqrt() };
            assert_eq!(nodes_of_at_least(&result, degree as u64), truth as u64, "{m} {degree}");
        }
    }
}

#[test]
fn exact_ties_of_msp2_fall_in_their_own_bin() {
    let nodes = 720_720 * 4;
    // k = 3N / i, and k = 4 sqrt(N / i) - 2.
    let linear = continuum("msp2 --beta 1 --alpha 0 --b 0 --birth-degree 3", nodes).result;
    let root = continuum("msp2 --beta 0.5 --alpha 1 --b 0 --birth-degree 2", nodes).result;
    for degree in (3..3000).chain([nodes / 2, nodes, 3 * nodes]) {
        assert_eq!(nodes_of_at_least(&linear, degree), 3 * nodes / degree);
        assert_eq!(nodes_of_at_least(&root, degree), 16 * nodes / (degree + 2).pow(2));
    }
    for (text, degree) in [
        ("msp2 --beta 1 --alpha 0 --b 0", nodes / 2),
        ("msp2 --beta 1 --alpha 0 --b 0.5 --birth-degree 0", 0),
    ] {
        assert_eq!(continuum(text, nodes).result.degree, [degree]);
    }
    assert_eq!(continuum("msp2 --beta 0 --alpha 2 --b 0", nodes).result.degree[0], 3);
}

#[test]
fn removable_singularities_are_next_to_their_limits() {
    let nodes = 1_000_000;
    for tiny in ["1e-9", "1e-17", "1e-300"] {
        for text in [
            "msp2 --beta 0.3 --alpha 1 --b X --birth-degree 3.5",
            "msp2 --beta X --alpha 1 --b 0.1 --birth-degree 3.5",
            "msp2 --beta X --alpha 1 --b X --birth-degree 3.5",
            "msp2 --beta 0.3 --alpha 1 --b X",
            "msp2 --beta X --alpha 1.5 --b 0",
        ] {
            let [near, limit] = [tiny, "0"].map(|x| continuum(&text.replace('X', x), nodes).result);
            assert!(Distance::between(&near, &limit).ks <= 1.5 / nodes as f64, "{text} {tiny}");
            assert_close(near.mean_real_degree.unwrap(), limit.mean_real_degree.unwrap(), 1e-7);
        }
        let frozen = continuum(&format!("entropic --m 5 --epsilon {tiny}"), nodes).result;
        assert_eq!(frozen.degree, [5]);
        assert_close(frozen.mean_real_degree.unwrap(), 5.0, 1e-7);
    }
    // For beta = 0, k = k0 + A ln(N / i).
    let limit = continuum("msp2 --beta 0 --alpha 1 --b 0.1 --birth-degree 3.5", nodes).result;
    for degree in 4..35 {
        let truth = nodes as f64 * ((3.5 - degree as f64) / 2.0).exp();
        assert_eq!(nodes_of_at_least(&limit, degree), truth as u64);
    }
}

/// Eq 26 as it is printed. With births this close, degree first rises with birth time.
#[test]
fn the_birth_interval_sets_the_times_of_eq_26() {
    let (nodes, interval) = (100_000, 0.01);
    let literal = |node: u64| {
        let (born, s) = (node as f64 * interval, (nodes as f64 / node as f64).ln());
        5.0 * (s + (0.5 + 10.0 - (2.0 * born).ln()) * (-0.1 * s).exp_m1()).exp()
    };
    assert!(literal(1) < literal(80));
    let result = continuum("entropic --m 5 --epsilon 0.1 --birth-interval 0.01", nodes).result;
    for degree in 0..=result.last_degree() + 1 {
        let truth = (1..=nodes).filter(|&node| literal(node) >= degree as f64).count();
        assert_eq!(nodes_of_at_least(&result, degree), truth as u64);
    }
    let mean = (1..=nodes).map(literal).sum::<f64>() / nodes as f64;
    assert_close(result.mean_real_degree.unwrap(), mean, 1e-12);
}

#[test]
fn degrees_pass_32_bits() {
    let result = continuum("msp2 --beta 1 --alpha 0 --b 0 --birth-degree 1e6", 100_000).result;
    assert_eq!(result.last_degree(), 100_000_000_000);
    assert_eq!(nodes_of_at_least(&result, 1 << 32), 100_000_000_000 >> 32);
}

#[test]
fn a_histogram_too_large_for_memory_is_refused() {
    let refused = netgrow::continuum(
        &model("entropic --m 5 --epsilon 1"),
        10u64.pow(14),
        Backend::Cpu,
        &Silent,
    );
    assert_matches!(refused, Err(Error::Memory { needed, .. }) if needed > 1 << 45);
}
