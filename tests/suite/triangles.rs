//! The `triad` and `simplex` mechanisms of MSP-N. `check_means` states its false-alarm rate.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use netgrow::{Distribution, GrowthOptions, Measure, Mechanisms, Method, Model, Network, Silent};

use crate::statistics::{Claim, check_means, share_claims};
use crate::support::{file_of, growth};

const REPLICAS: u64 = 100_000;

fn of_file(entry: &str) -> netgrow::Result<Model> {
    let file = file_of(&format!("mechanism = [{{probability = 1, {entry}}}]"));
    Model::new("mspn", [("mechanisms", file.display())])
}

fn measured(model: &Model, nodes: u64, replicas: u64) -> Distribution {
    let job = GrowthOptions { measures: vec![Measure::Triangles], ..growth(nodes, replicas) };
    netgrow::ensemble(model, &job, &Silent).unwrap().result
}

/// Neighbour lists, and for a simplicial complex each face with the newcomers glued to it.
#[derive(Clone)]
struct State {
    lists: Vec<Vec<usize>>,
    faces: Vec<(Vec<usize>, f64)>,
}

impl State {
    fn complete(nodes: usize) -> Self {
        let others = |node| (0..nodes).filter(|&other| other != node).collect_vec();
        let lists = (0..nodes).map(others).collect_vec();
        Self { faces: lists.iter().map(|face| (face.clone(), 0.0)).collect(), lists }
    }

    fn with_newcomer(&self, targets: &[usize]) -> Self {
        let mut next = self.clone();
        targets.iter().for_each(|&target| next.lists[target].push(self.lists.len()));
        next.lists.push(targets.to_vec());
        next
    }

    /// Every way to finish a step of Holme and Kim, with its chance. `last` was picked by degree.
    fn triads(&self, left: usize, p: f64, picked: &[usize], last: usize) -> Vec<(Self, f64)> {
        if left == 0 {
            return vec![(self.with_newcomer(picked), 1.0)];
        }
        let free = (0..self.lists.len()).filter(|node| !picked.contains(node)).collect_vec();
        let near = free.iter().filter(|node| self.lists[last].contains(node)).collect_vec();
        let closing = if picked.is_empty() || near.is_empty() { 0.0 } else { p };
        let degree = |node: usize| self.lists[node].len() as f64;
        let total: f64 = free.iter().map(|&node| degree(node)).sum();
        let by_degree =
            free.iter().map(|&node| (node, node, (1.0 - closing) * degree(node) / total));
        let by_triad = near.iter().map(|&&node| (node, last, closing / near.len() as f64));
        let then = |(node, last, chance): (usize, usize, f64)| {
            let rest = self.triads(left - 1, p, &[picked, &[node]].concat(), last);
            rest.into_iter().map(move |(state, later)| (state, chance * later))
        };
        by_degree.chain(by_triad).filter(|way| way.2 > 0.0).flat_map(then).collect()
    }

    fn gluings(&self, flavour: f64) -> Vec<(Self, f64)> {
        let total: f64 = self.faces.iter().map(|(_, glued)| 1.0 + flavour * glued).sum();
        let glue = |(place, (face, glued)): (usize, &(Vec<usize>, f64))| {
            let mut next = self.with_newcomer(face);
            next.faces[place].1 += 1.0;
            let kept = face.iter().copied().combinations(face.len() - 1);
            next.faces.extend(kept.map(|kept| ([kept, vec![self.lists.len()]].concat(), 0.0)));
            (next, (1.0 + flavour * glued) / total)
        };
        self.faces.iter().enumerate().map(glue).filter(|way| way.1 > 0.0).collect()
    }

    fn triangles(&self) -> f64 {
        let is_closed = |&[a, b, c]: &[usize; 3]| {
            [(a, b), (b, c), (a, c)].iter().all(|(one, other)| self.lists[*one].contains(other))
        };
        (0..self.lists.len()).array_combinations().filter(is_closed).count() as f64
    }
}

/// Compares the degrees and the triangles with their means over every history.
fn assert_matches_histories(
    model: &Model,
    (start, nodes): (State, usize),
    step: impl Fn(&State) -> Vec<(State, f64)>,
) {
    let mut states = vec![(start, 1.0)];
    while states[0].0.lists.len() < nodes {
        let next = |(state, chance): &(State, f64)| {
            step(state).into_iter().map(|(next, own)| (next, chance * own)).collect_vec()
        };
        states = states.iter().flat_map(next).collect();
    }
    let (mut shares, mut truth) = (BTreeMap::new(), 0.0);
    for (state, chance) in &states {
        truth += chance * state.triangles();
        for list in &state.lists {
            *shares.entry(list.len() as u64).or_insert(0.0) += chance / nodes as f64;
        }
    }
    let exact = measured(model, nodes as u64, REPLICAS);
    let triangles = exact.measures[0].spread.unwrap();
    let mut claims = share_claims(&exact, shares);
    claims.push(Claim { mean: triangles.mean, stderr: triangles.stderr.unwrap().max(1e-9), truth });
    assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{model:?}");
}

#[test]
fn triads_match_every_history() {
    for (m, p, nodes) in [(2, 0.6, 7), (3, 1.0, 7), (3, 0.0, 6), (4, 0.3, 6)] {
        let model = of_file(&format!("kind = 'triad', m = {m}, p = {p}")).unwrap();
        assert_matches_histories(&model, (State::complete(m + 1), nodes), |it| {
            it.triads(m, p, &[], 0)
        });
    }
    // On a path, a node soon has no neighbour left to close a triangle with.
    let path = Network::of_edges(5, vec![[0, 1], [1, 2], [2, 3], [3, 4]]).unwrap();
    let lists = vec![vec![1], vec![0, 2], vec![1, 3], vec![2, 4], vec![3]];
    let model = Mechanisms::default().triad(1.0, 3.5, 0.8).model().unwrap().starting_from(path);
    assert_matches_histories(&model, (State { lists, faces: Vec::new() }, 7), |it| {
        let ways = [3, 4].into_iter().flat_map(|m| it.triads(m, 0.8, &[], 0));
        ways.map(|(state, chance)| (state, chance / 2.0)).collect()
    });
}

#[test]
fn simplices_match_every_history() {
    for (dimension, flavour) in iproduct!(1..=3, -1..=1) {
        let entry = format!("kind = 'simplex', dimension = {dimension}, flavour = {flavour}");
        let size = (State::complete(dimension + 1), dimension + 5);
        assert_matches_histories(&of_file(&entry).unwrap(), size, |it| it.gluings(flavour.into()));
    }
}

/// With the weight k + a and m links, P(m) = mu / (mu + m + a), where mu = 2 + a / m, and each next
/// degree follows from the last. A flat weight gives the geometric law.
fn linear_law(m: f64, weight: impl Fn(f64) -> f64) -> Vec<(u64, f64)> {
    let rate = |k: f64| m * weight(k) / weight(2.0 * m);
    let next = |&(k, share): &(f64, f64)| Some((k + 1.0, share * rate(k) / (1.0 + rate(k + 1.0))));
    let law = std::iter::successors(Some((m, 1.0 / (1.0 + rate(m)))), next);
    law.take(12).map(|(k, share)| (k as u64, share)).collect()
}

#[test]
fn large_networks_have_the_published_degrees_and_theory_has_them_too() {
    const REPLICAS: u64 = 40;
    let mut cases = vec![(Mechanisms::default().triad(1.0, 3.0, 0.7), linear_law(3.0, |k| k))];
    for (d, s) in [(2, -1), (2, 0), (3, -1), (3, 1), (20, 0)] {
        let weight = |k: f64| f64::from(d) + (f64::from(d - 1) + f64::from(s)) * (k - f64::from(d));
        cases.push((Mechanisms::default().simplex(1.0, d, s), linear_law(d.into(), weight)));
    }
    for (mechanisms, law) in cases {
        let model = mechanisms.model().unwrap();
        let exact = netgrow::ensemble(&model, &growth(200_000, REPLICAS), &Silent).unwrap().result;
        assert_eq!(check_means(&share_claims(&exact, law.clone()), REPLICAS), Ok(()), "{model:?}");
        let rate = netgrow::theory(&model, 200_000, Method::Rate, &Silent).unwrap().result;
        for (degree, share) in law {
            let ours = rate.pk[rate.degree.binary_search(&degree).unwrap()];
            assert!((ours / share - 1.0).abs() < 1e-4, "{model:?} at {degree}: {ours}");
        }
        assert!(netgrow::theory(&model, 200_000, Method::Continuum, &Silent).is_ok(), "{model:?}");
    }
}

#[test]
fn snapshots_change_no_draw() {
    let mixed = Mechanisms::default().triad(0.6, 4.0, 0.7).simplex(0.2, 2, 1).local(0.2, 1.0);
    let model = mixed.model().unwrap();
    let job = GrowthOptions { snapshots: (1..200).map(|i| 13 * i).collect(), ..growth(5000, 4) };
    let [paused, plain] =
        [job, growth(5000, 4)].map(|job| netgrow::ensemble(&model, &job, &Silent).unwrap().result);
    assert_eq!((paused.degree, paused.count), (plain.degree, plain.count));
}

#[test]
fn what_they_cannot_do_is_refused_with_the_reason() {
    for (entry, why) in [
        ("kind = 'triad', m = 2, p = 1.5", "p must be from 0 to 1"),
        ("kind = 'simplex', dimension = 0, flavour = 0", "dimension must be from 1 to 20"),
        ("kind = 'simplex', dimension = 2, flavor = 2", "flavour must be -1, 0 or 1"),
    ] {
        assert!(of_file(entry).unwrap_err().to_string().contains(why), "{entry}");
    }
    let error = |mechanisms: Mechanisms| {
        let model =
            mechanisms.model().unwrap().starting_from(Network::of_edges(9, vec![[0, 1]]).unwrap());
        netgrow::ensemble(&model, &growth(20, 1), &Silent).unwrap_err()
    };
    assert!(error(Mechanisms::default().simplex(1.0, 1, 0)).to_string().contains("takes no"));
    let stalled = error(Mechanisms::default().triad(1.0, 3.0, 0.5));
    assert!(matches!(stalled, netgrow::Error::TooFewTargets { nodes: 9, available: 2, needed: 3 }));
    let mixed = Mechanisms::default().simplex(0.5, 2, 0).local(0.5, 1.0).model().unwrap();
    for method in [Method::Continuum, Method::Rate] {
        let error = netgrow::theory(&mixed, 1000, method, &Silent).unwrap_err().to_string();
        assert!(error.contains("does not tell the faces"), "{error}");
    }
}
