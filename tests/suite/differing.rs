//! Nodes that differ in fitness, capacity, age or birth degree. `check_means` states its false-alarm rate.

use itertools::Itertools;
use netgrow::{ContinuumOptions, Distribution, Method, Model, SamplerChoice::*, Silent};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use crate::statistics::{
    Claim, assert_matches_literal, check_means, literal_degrees, share_claims,
};
use crate::support::{AsTyped, assert_close, ensemble, file_of, model, theory, validate};

const NODES: usize = 400;

#[test]
fn fitness_matches_literal_growth() {
    let samplers = [Fenwick, SimdTree, Rejection, Slots, EdgeArray];
    assert_matches_literal(&model("fitness --m 2"), &samplers, NODES, |rng| {
        let fitness: Vec<f64> = (0..NODES).map(|_| 1.0 - rng.random::<f64>()).collect();
        literal_degrees(|k, node, _| fitness[node] * k, NODES, rng)
    });
    let file = file_of("fitness\n0.5\n0.5\n4\n");
    let listed = Model::new("fitness", [("m", "2"), ("fitness", file.to_str().unwrap())]).unwrap();
    assert_matches_literal(&listed, &samplers, NODES, |rng| {
        let fitness: Vec<_> = (0..NODES).map(|_| [0.5, 0.5, 4.0][rng.random_range(0..3)]).collect();
        literal_degrees(|k, node, _| fitness[node] * k, NODES, rng)
    });
}

#[test]
fn a_drawn_capacity_and_fitness_match_literal_growth() {
    let model = model("constrained --m 2 --capacity 5..30 --fitness 1..3");
    assert_matches_literal(
        &model,
        &[Fenwick, SimdTree, Rejection, Slots, EdgeArray],
        NODES,
        |rng| {
            let drawn: Vec<_> = (0..NODES)
                .map(|_| (rng.random_range(1.0..3.0), f64::from(rng.random_range(5..=30))))
                .collect();
            literal_degrees(|k, node, _| drawn[node].0 * k * (drawn[node].1 - k), NODES, rng)
        },
    );
    assert_eq!(ensemble("constrained --m 2 --capacity 3..7", 5000, 4).last_degree(), 7);
}

#[test]
fn a_fitness_under_a_running_delta_matches_literal_growth() {
    let model = model("constrained --m 2 --capacity 12 --fitness 1..3");
    assert_matches_literal(&model, &[Fenwick, EdgeArray], NODES, |rng| {
        let fitness: Vec<f64> = (0..NODES).map(|_| rng.random_range(1.0..3.0)).collect();
        let mut degrees = vec![2.0; 3];
        while degrees.len() < NODES {
            let mean = degrees.iter().sum::<f64>() / degrees.len() as f64;
            let squares = degrees.iter().map(|k| (k - mean).powi(2)).sum::<f64>();
            let ceiling = 12.0 + squares / degrees.len() as f64 / mean;
            let weight = |(k, fitness): (&f64, &f64)| (fitness * k * (ceiling - k)).max(0.0);
            let mut weights: Vec<_> = degrees.iter().zip(&fitness).map(weight).collect();
            for _ in 0..2 {
                let target = rng.sample(WeightedIndex::new(&weights).unwrap());
                (weights[target], degrees[target]) = (0.0, degrees[target] + 1.0);
            }
            degrees.push(2.0);
        }
        degrees.into_iter().map(|k| k as u32).collect()
    });
}

/// The integral has a closed form at these decays.
#[test]
fn the_continuum_of_aging_has_its_closed_forms_and_known_constant() {
    const NODES: u64 = 1_000_000;
    type Integral = fn(f64) -> f64;
    let forms: [(f64, Integral); 3] = [
        (0.5, |x| 2.0 * (1.0 + (1.0 - x).sqrt()).ln() - x.ln()),
        (-1.0, |x| x - 1.0 - x.ln()),
        (-2.0, |x| 2.0 * x - x * x / 2.0 - 1.5 - x.ln()),
    ];
    let of = |text: &str| {
        netgrow::continuum(&model(text), NODES, netgrow::Backend::Cpu, &Silent).unwrap()
    };
    for (decay, integral) in forms {
        let record = of(&format!("aging --m 3 --decay {decay}"));
        let rate = record.run.normaliser.unwrap().recip();
        assert!(decay != 0.5 || (rate - 0.30367).abs() < 5e-6, "{rate}");
        let bin = |node| (3.0 * (rate * integral(node as f64 / NODES as f64)).exp() + 1e-12) as u64;
        let counts = (1..=NODES).rev().map(bin).dedup_with_count().map(|(n, k)| (k, n as u64));
        assert!(counts.eq(record.result.degree.into_iter().zip(record.result.count.unwrap())));
    }
    assert_eq!(of("aging --m 3 --decay 0").result.count, of("ba --m 3").result.count);
}

/// The oldest nodes hold a share N^(r - 1) of the links at large N, and a finite network lacks it.
#[test]
fn the_continuum_of_aging_has_the_mean_degree_2m_at_every_decay() {
    for decay in [-10.0, -3.0, -0.5, 0.3, 0.9, 0.999, 1.0 - 1e-12] {
        let model = model(&format!("aging --m 2 --decay {decay}"));
        let record =
            netgrow::continuum(&model, 100_000_000, netgrow::Backend::Cpu, &Silent).unwrap();
        let (mean, rate) =
            (record.result.mean_real_degree.unwrap(), 1.0 / record.run.normaliser.unwrap());
        let missing = 4.0 - mean;
        assert!(
            missing > -1e-9 && missing < 1e-9 + 8.0 * 1e8f64.powf(rate - 1.0),
            "{decay}: {mean}"
        );
    }
}

#[test]
fn aging_matches_literal_growth() {
    for decay in [-1.0, 0.5, 2.5] {
        let factors: Vec<_> = (0..=NODES).map(|age| (age as f64).powf(-decay)).collect();
        assert_matches_literal(
            &model(&format!("aging --m 2 --decay {decay}")),
            &[Fenwick, EdgeArray, AgeBlocks],
            NODES,
            |rng| literal_degrees(|k, node, nodes| k * factors[nodes - node], NODES, rng),
        );
    }
}

/// With a ceiling the degrees settle fast, so the large-N equation is exact to far under the noise.
#[test]
fn the_rate_equation_of_nodes_that_differ_matches_their_growth() {
    for text in
        ["constrained --m 2 --capacity 4..20", "constrained --m 3 --capacity 15 --fitness uniform"]
    {
        let rate = theory(text, 100_000, Method::Rate).result;
        let shares = rate.degree.iter().map(|&k| (k, rate.pk_at(k))).filter(|&(_, p)| p > 1e-3);
        assert_eq!(
            check_means(&share_claims(&ensemble(text, 100_000, 24), shares), 24),
            Ok(()),
            "{text}"
        );
    }
}

fn drawn(text: &str, nodes: u64, seed: u64, replicas: u64) -> Distribution {
    let evaluating = ContinuumOptions {
        seed: Some(seed),
        replicas: Some(replicas),
        ..ContinuumOptions::default()
    };
    netgrow::continuum(&model(text), nodes, evaluating, &Silent).unwrap().result
}

#[test]
fn the_fitness_continuum_has_its_known_constant_and_law() {
    const REPLICAS: u64 = 40;
    let record = theory("fitness --m 2", 1_000_000, Method::Continuum);
    let c = record.run.normaliser.unwrap();
    assert!((c - 1.255_001).abs() < 5e-7, "{c}");
    let evaluated = drawn("fitness --m 2", 1_000_000, 1, REPLICAS);
    let claims = [3, 5, 10, 50, 200].map(|k| {
        // A node of fitness f has k or more if t_i / t <= (m / k)^(C / f).
        let shares =
            (0..100_000).map(|step| (2.0 / k as f64).powf(c * 1e5 / (f64::from(step) + 0.5)));
        let truth = shares.sum::<f64>() / 1e5;
        assert_close(record.result.ccdf_at(k), truth, 1e-6);
        // N births in whole steps fall short of the integral by about half a node.
        Claim {
            mean: evaluated.ccdf_at(k),
            stderr: evaluated.ccdf_stderr_at(k).unwrap(),
            truth: truth - 0.5e-6,
        }
    });
    assert_eq!(check_means(&claims, REPLICAS), Ok(()));
}

#[test]
fn the_normaliser_gives_a_drawn_continuum_the_mean_degree() {
    for text in
        ["constrained --m 3 --capacity 4..60", "constrained --m 3 --capacity 30 --fitness 0.2..1"]
    {
        let result = drawn(text, 2_000_000, 1, 1);
        assert_close(result.mean_real_degree.unwrap(), 6.0, 1e-5);
        // Binning takes off a little under a half.
        assert!((5.5..5.7).contains(&result.mean_degree), "{}", result.mean_degree);
        assert_eq!(result, drawn(text, 2_000_000, 1, 1));
        assert_ne!(result.count, drawn(text, 2_000_000, 2, 1).count);
    }
    assert_eq!(drawn("constrained --m 3 --capacity 4..12", 100_000, 1, 1).last_degree(), 11);
}

#[test]
fn drawn_birth_degrees_close_most_of_the_gap_of_msp2() {
    let text = "msp2 --beta 0.15 --alpha 3.8 --b 0.05";
    let result = validate(&format!("{text} --birth-degree exact"), 20_000, 8).result;
    let (gap, plain) = (result.gap.unwrap(), validate(text, 20_000, 8).result.gap.unwrap().ks);
    assert!(gap.ks_without_draws == Some(plain) && gap.ks < plain / 2.0, "{} {plain}", gap.ks);
    assert!(result.summary.contains("so drawing them closes"));
}

#[test]
fn a_file_of_values_reads_as_people_save_it_or_names_its_fault() {
    let digest = |text: &str| {
        let file = file_of(text);
        let model = Model::new("fitness", [("m", "2"), ("fitness", file.to_str().unwrap())])?;
        netgrow::theory(&model, 100, Method::Continuum, &Silent).map(|record| record.run.contents)
    };
    let clean = digest("0.5\n1\n2.25\n").unwrap();
    for saved in [
        "\u{feff}Fitness\r\n1\r\n\r\n0.5\r\n2.25",
        "# drawn by hand\n,eta\n0,0.5\n1,1.0\n2,2.25e0\n",
    ] {
        assert_eq!(digest(saved).unwrap(), clean, "{saved:?}");
    }
    for (broken, message) in [("1\n-2\n3\n", "line 2"), ("1\n2\nNaN\n", "line 3"), ("", "is empty")]
    {
        let error = digest(broken).unwrap_err().as_typed();
        assert!(error.contains(message), "{error}");
    }
}
