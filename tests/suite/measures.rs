//! Measures against closed forms and against plain calculations by their definitions.

use std::f64::consts::PI;

use itertools::{Itertools, iproduct};
use nalgebra::DMatrix;
use netgrow::Measure::{self, *};
use netgrow::{GrowthOptions, Network, SamplerChoice, Silent, StatsOptions};
use proptest::prelude::*;

use crate::statistics::{Claim, check_means};
use crate::support::{assert_close, expected, grown, growth, model, read, seeded, stats};

fn of(edges: impl IntoIterator<Item = [u32; 2]>) -> Network {
    let edges = edges.into_iter().collect_vec();
    Network::of_edges(edges.as_flattened().iter().max().unwrap() + 1, edges).unwrap()
}

fn one(network: &Network, measure: Measure) -> Option<f64> {
    let measuring = StatsOptions { measures: Some(vec![measure]), per_node: false };
    netgrow::stats(network, &measuring, &Silent).unwrap().result.measures.get(measure)
}

#[test]
fn repeats_and_loops_count_for_nothing() {
    let found = stats(&read("file", "0 1\n1 0\n1 2\n2 1\n2 0\n0 2\n2 3\n3 2\n3 3\n").unwrap());
    assert_eq!((found.self_loops_dropped, found.duplicates_merged), (1, 4));
    for (measure, value) in [
        (Edges, 4.0),
        (Triangles, 1.0),
        (Transitivity, 0.6),
        (AverageClustering, 7.0 / 12.0),
        (Assortativity, -5.0 / 7.0),
        (SpectralRadius, 2.170_086_486_626),
    ] {
        assert_close(found.measures.get(measure).unwrap(), value, 1e-12);
    }
    let nodes = found.per_node.unwrap();
    assert_eq!((nodes.degree, nodes.triangles), (vec![2, 2, 3, 1], vec![1, 1, 1, 0]));
    assert_close(nodes.vertex_entropy[2], 3.0 / 8.0 * (8f64 / 3.0).ln() * 1.5, 1e-14);
}

#[test]
fn undefined_measures_are_none() {
    assert_eq!(one(&of((0..5).array_combinations()), Assortativity), None);
    let empty = stats(&Network::of_edges(3, vec![[1, 1]]).unwrap()).measures;
    assert_eq!(
        [Transitivity, Assortativity, Modularity].map(|measure| empty.get(measure)),
        [None; 3]
    );
    assert_eq!(
        [SpectralRadius, Diameter, Components, VertexEntropy]
            .map(|measure| empty.get(measure).unwrap()),
        [0.0, 0.0, 3.0, 0.0]
    );
}

#[test]
fn a_hub_overflows_nothing() {
    let found = stats(&of((1..=100_000).map(|leaf| [0, leaf]).chain([[1, 2]]))).measures;
    assert_eq!(
        (found.get(Triangles), found.get(Transitivity)),
        (Some(1.0), Some(3.0 / 4_999_950_002.0))
    );
}

#[test]
fn spectra_that_are_symmetric_or_crowded_have_the_right_top() {
    let path = |nodes: u32| of((1..nodes).map(|node| [node - 1, node]));
    let grid = of(iproduct!(0..60, 0..59)
        .flat_map(|(a, b)| [[60 * a + b, 60 * a + b + 1], [60 * b + a, 60 * b + a + 60]]));
    let two_stars = of((1..=400).map(|leaf| [0, leaf]).chain((402..=800).map(|leaf| [401, leaf])));
    for (network, radius, tolerance) in [
        (of((1..=400).map(|leaf| [0, leaf])), 20.0, 1e-13),
        (of([[0, 1], [1, 2], [2, 0]]), 2.0, 1e-13),
        (two_stars, 20.0, 1e-13),
        (grid, 4.0 * (PI / 61.0).cos(), 1e-11),
        (path(2000), 2.0 * (PI / 2001.0).cos(), 1e-11),
        (path(30_000), 2.0 * (PI / 30_001.0).cos(), 1e-8),
    ] {
        assert_close(one(&network, SpectralRadius).unwrap(), radius, tolerance);
    }
}

/// By a search from every node of the largest component.
fn plain_diameter(network: &Network) -> f64 {
    let mut around = vec![Vec::new(); network.node_count() as usize];
    network
        .edges()
        .flat_map(|[a, b]| [(a, b), (b, a)])
        .for_each(|(a, b)| around[a as usize].push(b as usize));
    let search = |source: usize| {
        let (mut seen, mut queue) = (vec![false; around.len()], vec![(source, 0)]);
        seen[source] = true;
        let mut place = 0;
        while let Some(&(node, distance)) = queue.get(place) {
            queue.extend(
                around[node]
                    .iter()
                    .filter(|&&other| !std::mem::replace(&mut seen[other], true))
                    .map(|&other| (other, distance + 1)),
            );
            place += 1;
        }
        (
            queue.len(),
            std::cmp::Reverse(queue.iter().map(|entry| entry.0).min()),
            queue[queue.len() - 1].1,
        )
    };
    (0..around.len()).map(search).max().unwrap().2.into()
}

#[test]
fn the_diameter_is_exact_in_small_worlds_and_large_ones() {
    let models = [
        "ba --m 1",
        "ba --m 2",
        "ba --m 5",
        "constrained --m 2 --capacity 5",
        "msp2 --beta 0.6 --alpha 0.3 --b 0.5",
    ];
    let rings = [7, 150, 701].map(|nodes| of((0..nodes).map(|node| [node, (node + 1) % nodes])));
    for network in
        iproduct!(models, 0..6).map(|(text, seed)| grown(text, 700 + 300 * seed, seed)).chain(rings)
    {
        assert_eq!(one(&network, Diameter), Some(plain_diameter(&network)));
    }
}

#[test]
fn a_diameter_that_would_take_long_is_bounded() {
    const NODES: u32 = 40_000;
    let ring = of((0..NODES).map(|node| [node, (node + 1) % NODES]));
    let found = netgrow::stats(&ring, &StatsOptions::default(), &Silent).unwrap().result;
    let [least, most] = found.diameter_bounds.unwrap();
    assert!(found.measures.get(Diameter).is_none() && least == NODES / 2 && most > least);
}

#[test]
fn communities_are_the_cliques_of_a_ring_of_cliques() {
    let cliques = (0..8).flat_map(|clique| {
        (0..6).array_combinations().map(move |pair| pair.map(|node| clique + 8 * node))
    });
    let found = stats(&of(cliques.chain((0..8).map(|clique| [clique, (clique + 1) % 8 + 8]))));
    assert_close(found.measures.get(Modularity).unwrap(), 15.0 / 16.0 - 1.0 / 8.0, 1e-14);
    let community = found.per_node.unwrap().community;
    assert!(
        community[..8].iter().all_unique()
            && (0..48).all(|node| community[node] == community[node % 8])
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn measures_follow_their_definitions(nodes in 2..24u32, pairs in prop::collection::vec([0..99u32, 0..99u32], 1..90)) {
        let network = Network::of_edges(nodes, pairs.iter().map(|pair| pair.map(|node| node % nodes)).collect()).unwrap();
        let (found, n) = (stats(&network), nodes as usize);
        let linked = |a: usize, b: usize| a != b && pairs.iter().any(|pair| [[a, b], [b, a]].contains(&pair.map(|node| node as usize % n)));
        let matrix = DMatrix::from_fn(n, n, |a, b| f64::from(u8::from(linked(a, b))));
        let (degrees, ends, cube) = (matrix.column_sum(), matrix.sum(), matrix.pow(3));
        let own = found.per_node.unwrap();
        prop_assert_eq!(own.triangles, (0..n).map(|node| cube[(node, node)] as u64 / 2).collect_vec());

        let (around, one) = (&matrix * &degrees, &found.distribution);
        for (row, &k) in one.degree.iter().enumerate() {
            let alike = (0..n).filter(|&node| degrees[node] == k as f64).collect_vec();
            let mean = |of: &dyn Fn(usize) -> f64| alike.iter().map(|&node| of(node)).sum::<f64>() / alike.len() as f64;
            let knn = one.knn.as_ref().unwrap()[row];
            prop_assert!(knn.map_or(k == 0, |knn| (knn - mean(&|node| around[node] / k as f64)).abs() < 1e-12));
            let clustering = if k < 2 { 0.0 } else { mean(&|node| cube[(node, node)] / (k * (k - 1)) as f64) };
            prop_assert!((one.clustering_by_degree.as_ref().unwrap()[row].unwrap() - clustering).abs() < 1e-12);
        }

        let over_pairs = |term: &dyn Fn(usize, usize) -> f64| iproduct!(0..n, 0..n).map(|(a, b)| term(a, b)).sum::<f64>();
        let excess = |a: usize, b: usize| matrix[(a, b)] - degrees[a] * degrees[b] / ends;
        let spread = degrees.map(|k| k.powi(3)).sum() - degrees.norm_squared().powi(2) / ends;
        for (measure, value) in [
            (SpectralRadius, matrix.symmetric_eigenvalues().max()),
            (Diameter, plain_diameter(&network)),
            (Transitivity, cube.trace() / (degrees.norm_squared() - ends)),
            (Assortativity, if spread > 1e-9 { over_pairs(&|a, b| excess(a, b) * degrees[a] * degrees[b]) / spread } else { f64::NAN }),
            (Modularity, over_pairs(&|a, b| if own.community[a] == own.community[b] { excess(a, b) } else { 0.0 }) / ends),
        ] {
            let ours = found.measures.get(measure);
            prop_assert!(ours.map_or(value.is_nan(), |ours| (ours - value).abs() < 1e-9), "{measure:?}: {ours:?}, {value}");
        }
    }
}

#[test]
fn an_ensemble_has_the_triangles_of_literal_simulations() {
    for case in expected("mean and sd over 1000 literal simulations") {
        let job = GrowthOptions { measures: vec![Triangles], ..growth(case.nodes, 1000) };
        let ours = netgrow::ensemble(&model(&case.model), &job, &Silent).unwrap().result.measures
            [0]
        .spread
        .unwrap();
        let [truth, sd] = ["mean", "sd"].map(|key| case.value["triangles"][key].as_f64().unwrap());
        let stderr = ours.stderr.unwrap().hypot(sd / 1000f64.sqrt());
        assert_eq!(check_means(&[Claim { mean: ours.mean, stderr, truth }], 1000), Ok(()));
    }
}

#[test]
fn an_ensemble_measures_the_networks_that_grow_gives_on_any_threads() {
    const MODEL: &str = "msp2 --beta 0.3 --alpha 1 --b 0.1";
    let on = |threads, replicas| {
        let job = GrowthOptions {
            measures: Measure::all(),
            snapshots: vec![100],
            sampler: SamplerChoice::Auto,
            ..growth(9000, replicas)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| netgrow::ensemble(&model(MODEL), &job, &Silent)).unwrap().result
    };
    assert_eq!(on(1, 7), on(5, 7));
    let single = on(2, 1);
    let means = single.measures.iter().map(|one| Some(one.spread?.mean));
    assert!(means.eq(stats(&grown(MODEL, 9000, 1)).measures.0.into_iter().map(|(_, value)| value)));
    assert_eq!(single.snapshots[0].distribution.measures[0].spread.unwrap().mean, 100.0);
}

/// Against each replica's own graph. The error is compared with the textbook's for a ratio of means.
#[test]
fn an_ensemble_s_measures_by_degree_pool_the_nodes_of_its_replicas() {
    const REPLICAS: u64 = 12;
    let model = model("msp2 --beta 0.6 --alpha 1 --b 0.1");
    let measures = vec![ClusteringByDegree, Triangles, Knn];
    let job = GrowthOptions { measures, snapshots: vec![50], ..growth(300, REPLICAS) };
    let all = netgrow::ensemble(&model, &job, &Silent).unwrap().result;
    assert!(all.measures.len() == 1 && all.snapshots[0].distribution.knn.is_some());
    let each = (0..REPLICAS).map(|replica| {
        let graph = netgrow::grow_replica(&model, 300, job.seed, job.sampler, replica, &Silent);
        stats(&Network::of_edges(300, graph.unwrap().result.edges().collect()).unwrap())
            .distribution
    });
    let each = each.collect_vec();
    type Array = fn(&netgrow::Distribution) -> &Option<Vec<Option<f64>>>;
    let arrays: [(Array, _); 2] = [
        (|one| &one.knn, &all.knn_stderr),
        (|one| &one.clustering_by_degree, &all.clustering_by_degree_stderr),
    ];
    for ((array, errors), (row, degree)) in iproduct!(arrays, all.degree.iter().enumerate()) {
        let samples = each.iter().filter_map(|one| {
            let row = one.degree.binary_search(degree).ok()?;
            Some((one.count.as_ref()?[row] as f64, array(one).as_ref()?[row]?))
        });
        let samples = samples.collect_vec();
        let (nodes, count) = (samples.iter().map(|(n, _)| n).sum::<f64>(), samples.len() as f64);
        let mean = samples.iter().map(|(n, value)| n * value).sum::<f64>() / nodes;
        let squares: f64 = samples.iter().map(|(n, value)| (n * (value - mean)).powi(2)).sum();
        let stderr = (squares / (count - 1.0) / count).sqrt() / (nodes / count);
        for (ours, truth) in [(array(&all), mean), (errors, stderr)] {
            let ours = ours.as_ref().unwrap()[row];
            assert!(
                ours.map_or(!truth.is_finite(), |ours| (ours - truth).abs() < 1e-6),
                "{degree}"
            );
        }
    }
}
