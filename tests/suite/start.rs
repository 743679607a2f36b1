//! Growth from a user's graph, and with a fractional m, against every possible history.

use std::collections::BTreeMap;

use itertools::Itertools;
use netgrow::{Backend, Error, GrowthOptions, Method, Model, Network, SamplerChoice, Silent};

use crate::statistics::{check_means, share_claims};
use crate::support::{
    assert_close, continuum, graph_samplers_of, growth, model, nodes_of_at_least, read,
    samplers_of, theory,
};

/// A star of three leaves with a tail, and a node with no edge.
const START: &str = "hub a\nhub b\nhub c\nc d\nalone alone\n";
const START_DEGREES: [u32; 6] = [1, 0, 1, 2, 1, 3];
const REPLICAS: u64 = 40_000;

fn from(start: &str, text: &str) -> Model {
    model(text).starting_from(read("start", start).unwrap())
}

/// The expected share of each degree. `weight` sees a node's degree and all degrees.
fn by_histories(
    start: &[u32],
    m: f64,
    nodes: usize,
    weight: impl Fn(f64, &[u32]) -> f64,
) -> BTreeMap<u64, f64> {
    let mut states = BTreeMap::from([(start.to_vec(), 1.0)]);
    for size in start.len()..nodes {
        let mut next = BTreeMap::new();
        for ((degrees, chance), (links, share)) in
            states.iter().cartesian_product([(m.floor(), 1.0 - m.fract()), (m.ceil(), m.fract())])
        {
            let weights = degrees.iter().map(|&k| weight(k.into(), degrees).max(0.0)).collect_vec();
            for targets in
                (0..size).filter(|&node| weights[node] > 0.0).permutations(links as usize)
            {
                let (mut after, mut chance, mut left) =
                    (degrees.clone(), chance * share, weights.iter().sum::<f64>());
                for target in targets {
                    (chance, left) = (chance * weights[target] / left, left - weights[target]);
                    after[target] += 1;
                }
                *next
                    .entry(after.into_iter().chain([links as u32]).sorted().collect_vec())
                    .or_insert(0.0) += chance;
            }
        }
        states = next;
    }
    let mut shares = BTreeMap::new();
    for (degree, chance) in
        states.iter().flat_map(|(degrees, chance)| degrees.iter().map(move |&k| (k, chance)))
    {
        *shares.entry(degree.into()).or_insert(0.0) += chance / nodes as f64;
    }
    shares
}

fn weight_of(text: &str, k: f64, all: &[u32]) -> f64 {
    let sum = |power| all.iter().map(|&k| f64::from(k).powi(power)).sum::<f64>();
    match text.split(' ').next().unwrap() {
        "ba" => k,
        "constrained" => k * (6.0 + sum(2) / sum(1) - sum(1) / sum(0) - k),
        _ => k * ((sum(1) / k.max(1.0)).ln() - 0.5),
    }
}

/// Each of the 39 checks has the usual false-alarm rate.
#[test]
fn small_networks_match_every_possible_history() {
    let models = ["ba --m M", "constrained --m M --capacity 6", "entropic --m M"];
    for (text, (m, given)) in
        models.into_iter().cartesian_product([(2.0, true), (1.3, true), (1.6, false)])
    {
        let text = text.replace('M', &m.to_string());
        let (model, start) = if given {
            (from(START, &text), &START_DEGREES[..])
        } else {
            (model(&text), &[2, 2, 2][..])
        };
        let nodes = start.len() + 4;
        let shares = by_histories(start, m, nodes, |k, all| weight_of(&text, k, all));
        for sampler in samplers_of(&text) {
            let exact = netgrow::ensemble(
                &model,
                &GrowthOptions { sampler, ..growth(nodes as u64, REPLICAS) },
                &Silent,
            )
            .unwrap()
            .result;
            let claims =
                share_claims(&exact, shares.clone().into_iter().filter(|&(_, share)| share > 1e-3));
            assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text} {sampler:?}");
        }
    }
}

#[test]
fn the_hub_of_a_star_gains_four_times_in_five() {
    let exact =
        netgrow::ensemble(&from("0 1\n0 2\n0 3\n", "ba --m 2"), &growth(5, REPLICAS), &Silent)
            .unwrap()
            .result;
    assert_eq!(check_means(&share_claims(&exact, [(4, 0.8 / 5.0)]), REPLICAS), Ok(()));
}

#[test]
fn the_finite_rate_equation_follows_the_start_and_the_fraction() {
    let finite = |model: &Model, nodes| {
        netgrow::theory(model, nodes, Method::Finite, &Silent).unwrap().result
    };
    let tree = finite(&from(START, "ba --m 1"), 11);
    by_histories(&START_DEGREES, 1.0, 11, |k, _| k)
        .into_iter()
        .for_each(|(degree, share)| assert_close(tree.pk_at(degree), share, 1e-12));

    let text = "entropic --m 2.25 --epsilon 0.3";
    for (model, sampler) in
        [model(text), from(START, text)].iter().cartesian_product(samplers_of(text))
    {
        let exact =
            netgrow::ensemble(model, &GrowthOptions { sampler, ..growth(40, 5000) }, &Silent)
                .unwrap()
                .result;
        let equation = finite(model, 40);
        assert_eq!(
            check_means(&share_claims(&exact, (2..12).map(|k| (k, equation.pk_at(k)))), 5000),
            Ok(()),
            "{sampler:?}"
        );
    }
}

#[test]
fn a_fractional_m_has_its_rate_equation_and_continuum() {
    let rate = theory("ba --m 2.25", 1000, Method::Rate).result;
    assert_close(rate.pk_at(2), 2.0 * 0.75 / 4.0, 1e-14);
    assert_close(rate.pk_at(3), (2.0 * 0.375 + 2.0 * 0.25) / 5.0, 1e-14);
    let text = "constrained --m 2.25 --capacity 20";
    let (limit, finite) =
        (theory(text, 1000, Method::Rate).result, theory(text, 1_000_000, Method::Finite).result);
    assert_close(limit.mean_degree, 4.5, 1e-12);
    (2..20).for_each(|degree| assert_close(finite.pk_at(degree), limit.pk_at(degree), 1e-4));
    // Node i has degree 2.2 sqrt(N / i), with exact ties although 2.2 is not exact in binary.
    let counts = continuum("ba --m 2.2", 1_000_000).result;
    assert_eq!(
        [2, 11, 22, 2200].map(|k| nodes_of_at_least(&counts, k)),
        [1_000_000, 40_000, 10_000, 1]
    );
}

#[test]
fn msp2_copies_from_the_start_graph_s_neighbours() {
    // One of the 6 nodes is picked, and each neighbour of degree k is kept with chance 1 / k.
    let (copying, aging) = (
        1.0 + 5.0 / 6.0,
        START_DEGREES.iter().map(|&k| f64::from(k) / (1.0 + 0.5 * f64::from(k))).sum::<f64>() / 6.0,
    );
    let text = "msp2 --beta 0.4 --alpha 1 --b 0.5";
    for sampler in samplers_of(text) {
        let edges = netgrow::ensemble(
            &from(START, text),
            &GrowthOptions { sampler, ..growth(7, REPLICAS) },
            &Silent,
        )
        .unwrap()
        .result
        .edges
        .unwrap();
        let claim = crate::statistics::Claim {
            mean: edges.mean,
            stderr: edges.stderr.unwrap(),
            truth: 4.0 + 0.4 * aging + 0.6 * copying,
        };
        assert_eq!(check_means(&[claim], REPLICAS), Ok(()), "{sampler:?}");
    }
}

#[test]
fn a_grown_graph_holds_its_start_and_every_link() {
    for text in ["ba --m 2.5", "entropic --m 2", "msp2 --beta 0.4 --alpha 1 --b 0.5"] {
        for sampler in graph_samplers_of(text) {
            let graph =
                netgrow::grow(&from("7 3\n3 5\n5 7\n9 7\n", text), 300, Some(1), sampler, &Silent)
                    .unwrap()
                    .result;
            let network = Network::from(&graph);
            let job = GrowthOptions { sampler, ..growth(300, 1) };
            let counted = netgrow::ensemble(&from("7 3\n3 5\n5 7\n9 7\n", text), &job, &Silent)
                .unwrap()
                .result;
            let counts = counted.degree.into_iter().zip(counted.count.unwrap());
            assert_eq!(
                crate::support::degree_counts(&network),
                counts.collect_vec(),
                "{text} {sampler:?}"
            );
            assert_eq!(
                network.edges().take_while(|edge| edge[0] < 4).collect_vec(),
                [[1, 0], [2, 0], [2, 1], [3, 2]]
            );
            assert_eq!((network.node_count(), network.edge_count()), (300, graph.edge_count()));
        }
    }
}

#[test]
fn a_start_that_cannot_grow_or_has_no_meaning_is_refused() {
    for (text, start) in ["ba --m 3", "constrained --m 3 --capacity 9", "entropic --m 3"]
        .into_iter()
        .cartesian_product(["a b\nc c\nd d\n", "a a\nb b\nc c\nd d\n"])
    {
        for sampler in samplers_of(text) {
            let error = netgrow::ensemble(
                &from(start, text),
                &GrowthOptions { sampler, ..growth(50, 2) },
                &Silent,
            )
            .unwrap_err();
            assert!(
                matches!(error, Error::TooFewTargets { needed: 3, .. }),
                "{text} {sampler:?}: {error}"
            );
        }
    }
    let model = from(START, "ba --m 1");
    assert!(
        netgrow::grow(&model, 5, None, SamplerChoice::Auto, &Silent)
            .unwrap_err()
            .to_string()
            .contains("at least 6")
    );
    assert!(
        netgrow::continuum(&model, 100, Backend::Cpu, &Silent).is_err()
            && netgrow::theory(&model, 100, Method::Rate, &Silent).is_err()
    );
    assert!(netgrow::validate(&model, &growth(100, 4), Backend::Cpu, &Silent).is_ok());
}
