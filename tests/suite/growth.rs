//! Exact growth. Each `check_means` is seeded, and has the false-alarm rate stated there.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use netgrow::{Error, Growth, Method, Monitor, Silent};
use proptest::prelude::*;

use crate::statistics::{Claim, check_means, mean_and_sd, share_claims};
use crate::support::{ensemble, expected, growth, model, seeded, theory};

const ONE_OF_EACH_PROCESS: [&str; 6] = [
    "ba --m 2",
    "constrained --m 3 --capacity 41",
    "constrained --m 3 --capacity 10.5 --delta 0.25",
    "entropic --m 2",
    "entropic --m 3 --epsilon 0.2",
    "msp2 --beta 0.4 --alpha 1.5 --b 0.2",
];

/// Each node's neighbours. Fails on a loop, a repeated edge, or an edge out of order.
fn simple_graph(text: &str, nodes: u64, seed: u64) -> Vec<BTreeSet<u32>> {
    let mut neighbours = vec![BTreeSet::new(); nodes as usize];
    let mut latest = 0;
    netgrow::for_each_edge(&model(text), nodes, seed, |newer, older| {
        assert!(older < newer && newer >= latest);
        latest = newer;
        assert!(
            neighbours[newer as usize].insert(older) && neighbours[older as usize].insert(newer)
        );
    })
    .unwrap();
    neighbours
}

#[test]
fn small_networks_match_every_possible_history() {
    // Enough for the rarest degree to occur about 150 times.
    const REPLICAS: u64 = 2_000_000;
    for case in expected("expected nodes of each degree, from every possible history") {
        let exact = ensemble(&case.model, case.nodes, REPLICAS);
        let (degrees, counts): (Vec<_>, Vec<_>) = case.by_degree().into_iter().unzip();
        assert_eq!(exact.degree, degrees, "{}", case.model);
        let shares = degrees.into_iter().zip(counts.iter().map(|count| count / case.nodes as f64));
        assert_eq!(check_means(&share_claims(&exact, shares), REPLICAS), Ok(()), "{}", case.model);
    }
}

/// The equation is exact for the first three. For the others its error is of order 1 / N, far under
/// the noise here.
#[test]
fn large_networks_match_the_finite_rate_equation() {
    const REPLICAS: u64 = 48;
    for (text, nodes) in [
        ("ba --m 1", 50_000),
        ("entropic --m 2 --epsilon 0.05", 50_000),
        ("entropic --m 1 --epsilon 0.2", 5_000),
        ("ba --m 3", 50_000),
        ("constrained --m 3 --capacity 41", 50_000),
        ("constrained --m 2 --capacity 7.5 --delta 0.25", 50_000),
        ("entropic --m 3", 50_000),
    ] {
        let (exact, rate) =
            (ensemble(text, nodes, REPLICAS), theory(text, nodes, Method::Finite).result);
        // Rarer degrees are too far from normal.
        let shares = rate.degree.into_iter().zip(rate.pk).filter(|(_, p)| p * nodes as f64 > 30.0);
        assert_eq!(check_means(&share_claims(&exact, shares), REPLICAS), Ok(()), "{text}");
    }
}

/// Here old nodes gain at every step, and the others are in and out of the sampler.
#[test]
fn chances_that_clamp_at_one_match_the_rate_equation() {
    const REPLICAS: u64 = 4_000;
    let text = "entropic --m 5 --epsilon 0.6";
    let (exact, rate) = (ensemble(text, 300, REPLICAS), theory(text, 300, Method::Finite).result);
    let shares = rate.degree.into_iter().zip(rate.pk).filter(|(_, p)| p * 300.0 > 0.2);
    assert_eq!(check_means(&share_claims(&exact, shares), REPLICAS), Ok(()));
}

#[test]
fn msp2_matches_literal_simulations() {
    const REPLICAS: u64 = 1000;
    for case in expected("mean and sd over 1000 literal simulations") {
        let measure = |seed| {
            let graph = simple_graph(&case.model, case.nodes, seed);
            let degrees = || graph.iter().map(BTreeSet::len);
            let shared = |ours: &BTreeSet<u32>| -> usize {
                ours.iter().map(|&other| ours.intersection(&graph[other as usize]).count()).sum()
            };
            let triangles = graph.iter().map(shared).sum::<usize>() / 6;
            let isolated = degrees().filter(|&degree| degree == 0).count();
            [degrees().sum::<usize>() / 2, triangles, degrees().max().unwrap(), isolated]
        };
        let measured: Vec<_> = (0..REPLICAS).map(measure).collect();
        let mut claims = Vec::new();
        for (index, name) in ["edges", "triangles", "max_degree", "isolated"].iter().enumerate() {
            let values: Vec<_> = measured.iter().map(|row| row[index] as f64).collect();
            let (mean, sd) = mean_and_sd(&values);
            let [their_mean, their_sd] =
                ["mean", "sd"].map(|key| case.value[name][key].as_f64().unwrap());
            // Both sides are samples of 1000.
            claims.push(Claim {
                mean,
                stderr: sd.hypot(their_sd) / 1000f64.sqrt(),
                truth: their_mean,
            });
            let squares: Vec<_> = values.iter().map(|x| (x - mean).powi(2)).collect();
            let stderr = mean_and_sd(&squares).1 * (2.0 / 1000f64).sqrt();
            claims.push(Claim { mean: sd * sd, stderr, truth: their_sd * their_sd });
        }
        assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{}", case.model);
    }
}

/// The leaves of a tree of N nodes have variance N / 9, where Poisson's would be 2N / 3.
#[test]
fn errors_come_from_the_spread_between_replicas() {
    const REPLICAS: u64 = 1000;
    let stderr = ensemble("ba --m 1", 10_000, REPLICAS).pk_stderr.unwrap()[0];
    let sd = stderr * 10_000.0 * (REPLICAS as f64).sqrt();
    let claim = Claim { mean: sd, stderr: sd / (2.0 * REPLICAS as f64).sqrt(), truth: 100.0 / 3.0 };
    assert_eq!(check_means(&[claim], REPLICAS), Ok(()));
}

#[test]
fn no_target_is_repeated_or_dropped() {
    for text in ["ba --m 3", "constrained --m 3 --capacity 7", "entropic --m 3"] {
        for seed in 0..50 {
            let degrees: Vec<_> = simple_graph(text, 100, seed).iter().map(BTreeSet::len).collect();
            assert_eq!((degrees.iter().sum::<usize>(), degrees[99]), (2 * 294, 3));
            assert_eq!(degrees.iter().min(), Some(&3));
        }
    }
}

#[test]
fn the_smallest_sizes_work_and_smaller_ones_are_refused() {
    // Each node but the first links to one older node, which makes a tree.
    let tree = simple_graph("ba --m 1", 7, 1);
    assert!((1..7).all(|node| tree[node].range(..node as u32).count() == 1));
    let start = ensemble("ba --m 4", 5, 3);
    assert_eq!((start.degree, start.count), (vec![4], Some(vec![15])));
    for nodes in [0, 3, 4] {
        let refused = netgrow::ensemble(&model("ba --m 4"), &growth(nodes, 1), &Silent);
        assert!(matches!(refused, Err(Error::Parameter(message)) if message.contains("--nodes")));
    }
    assert!("ba --m 0".parse::<netgrow::Model>().is_err());
}

#[test]
fn a_fixed_epsilon_has_no_graph() {
    let refused = netgrow::for_each_edge(&model("entropic --m 2 --epsilon 0.1"), 9, 1, |_, _| ());
    assert!(refused.unwrap_err().to_string().contains("degrees but no graph"));
}

#[test]
fn threads_do_not_change_the_result() {
    for text in ONE_OF_EACH_PROCESS {
        for (nodes, replicas) in [(2000, 64), (20, 3000)] {
            let [one, two, eight] = [1, 2, 8].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| ensemble(text, nodes, replicas))
            });
            assert!(one == two && one == eight, "{text}");
        }
    }
}

/// A change here changes what every published seed means, and belongs in the changelog.
#[test]
fn seeded_output_is_pinned() {
    let sums_of_squares = ONE_OF_EACH_PROCESS.map(|text| {
        let exact = ensemble(text, 3000, 4);
        exact.degree.iter().zip(exact.count.unwrap()).map(|(k, count)| k * k * count).sum::<u64>()
    });
    assert_eq!(sums_of_squares, [591_708, 720_074, 517_260, 396_038, 10_667_029, 385_486]);
}

#[test]
fn a_drawn_seed_is_reported_and_repeats_the_run() {
    let run = |seed| {
        netgrow::ensemble(&model("ba --m 2"), &Growth { seed, ..growth(500, 2) }, &Silent).unwrap()
    };
    let (first, second) = (run(None), run(None));
    assert!(first.run.seed.unwrap() < 1 << 53 && first.run.seed != second.run.seed);
    assert_eq!(run(first.run.seed).result, first.result);
}

#[test]
fn progress_adds_up_and_a_monitor_can_stop_a_job() {
    struct Counter(AtomicU64, u64);
    impl Monitor for Counter {
        fn advance(&self, units: u64) {
            self.0.fetch_add(units, Relaxed);
        }
        fn interrupted(&self) -> bool {
            self.0.load(Relaxed) > self.1
        }
    }
    let patient = Counter(AtomicU64::new(0), u64::MAX);
    netgrow::ensemble(&model("ba --m 2"), &growth(100_000, 3), &patient).unwrap();
    assert_eq!(patient.0.into_inner(), 300_000);

    let hasty = Counter(AtomicU64::new(0), 0);
    let stopped = netgrow::ensemble(&model("ba --m 2"), &growth(1_000_000, 1_000_000), &hasty);
    assert!(matches!(stopped, Err(Error::Interrupted)));
}

fn graph_model_with_m() -> impl Strategy<Value = (String, u64)> {
    (1..12u64, -9.0..3.0, 0.0..3.0, 0..4).prop_map(|(m, room, delta, kind): (_, f64, f64, _)| {
        let capacity = 2.0 * m as f64 + 10f64.powf(room);
        let text = match kind {
            0 => format!("ba --m {m}"),
            1 => format!("entropic --m {m}"),
            2 => format!("constrained --m {m} --capacity {capacity}"),
            _ => format!("constrained --m {m} --capacity {capacity} --delta {delta}"),
        };
        (text, m)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn nodes_and_edges_are_conserved((text, m) in graph_model_with_m(), extra in 0..400u64, replicas in 1..4u64) {
        let nodes = m + 1 + extra;
        let exact = ensemble(&text, nodes, replicas);
        let count = exact.count.as_ref().unwrap();
        prop_assert_eq!(count.iter().sum::<u64>(), nodes * replicas);
        let degree_sum: u64 = exact.degree.iter().zip(count).map(|(k, count)| k * count).sum();
        prop_assert_eq!(degree_sum, replicas * (m * (m + 1) + 2 * m * extra));
        prop_assert_eq!(exact.degree[0], m);
        prop_assert_eq!(exact.pk_stderr.is_some(), replicas > 1);
    }

    #[test]
    fn degrees_stop_at_the_ceiling(m in 1..6u64, room in 0.01..4.0, delta in prop_oneof![Just(0.0), 0.0..2.0]) {
        let (room, delta): (f64, f64) = (room, delta);
        let capacity = (2.0 * m as f64 + room).ceil();
        let exact = ensemble(&format!("constrained --m {m} --capacity {capacity} --delta {delta}"), 500, 2);
        prop_assert!(exact.last_degree() as f64 <= (capacity + delta).ceil());
    }

    #[test]
    fn msp2_grows_the_simple_graph_that_its_ensemble_counts(
        beta in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
        alpha in prop_oneof![Just(0.0), 0.0..6.0],
        b in prop_oneof![Just(0.0), 0.0..2.0],
        nodes in 2..200u64,
    ) {
        let text = format!("msp2 --beta {beta} --alpha {alpha} --b {b}");
        let mut degrees: Vec<_> = simple_graph(&text, nodes, 1).iter().map(|set| set.len() as u64).collect();
        degrees.sort_unstable();
        let exact = ensemble(&text, nodes, 1);
        let counted = exact.degree.iter().zip(exact.count.unwrap()).flat_map(|(&k, n)| (0..n).map(move |_| k));
        prop_assert_eq!(degrees, counted.collect::<Vec<_>>());
    }
}
