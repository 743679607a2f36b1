//! MSP-N. `check_means` states its false-alarm rate.

use netgrow::rand::{Rng, RngExt};
use netgrow::{
    Backend, Distribution, GrowingNetwork, Mechanism, Mechanisms, Method, Model, Silent,
};
use rand::distr::weighted::WeightedIndex;
use rand_pcg::Pcg64;

use crate::statistics::{Claim, assert_matches_literal, check_means, share_claims};
use crate::support::{assert_close, continuum, expected, file_of, growth, theory};

fn of_file(text: &str) -> netgrow::Result<Model> {
    Model::new("mspn", [("mechanisms", file_of(text).display())])
}

fn grown(model: &Model, nodes: u64, replicas: u64) -> Distribution {
    netgrow::ensemble(model, &growth(nodes, replicas), &Silent).unwrap().result
}

/// Each mechanism in two parts, so that nothing can tell it to be `msp2`.
fn in_halves(beta: f64, alpha: f64, b: f64) -> Model {
    let half = |all: Mechanisms| all.self_aging(beta / 2.0, b).local((1.0 - beta) / 2.0, alpha);
    half(half(Mechanisms::default())).model().unwrap()
}

#[test]
fn mixtures_match_every_history_of_the_models_that_they_spell_out() {
    const REPLICAS: u64 = 200_000;
    let cases = expected("expected nodes of each degree, from every possible history");
    let file = "[[mechanism]]\nkind = 'self-aging'\nprobability = 0.4\nb = 0.2\n\n\
                [[mechanism]]\nkind = 'local'\nprobability = 0.6\nalpha = 1.5\n";
    let kernels = Mechanisms::default().kernel(0.3, 2.0, "k^1.5").kernel(0.7, 2.0, "9*k*sqrt(k)");
    for (twin, model) in [
        ("msp2", of_file(file).unwrap()),
        ("msp2", in_halves(0.4, 1.5, 0.2)),
        ("nonlinear", kernels.model().unwrap()),
    ] {
        let case = cases.iter().find(|case| case.model.starts_with(twin)).unwrap();
        let shares = case.by_degree().into_iter().map(|(k, n)| (k, n / case.nodes as f64));
        let claims = share_claims(&grown(&model, case.nodes, REPLICAS), shares);
        assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{twin}");
    }
}

/// One of each mechanism by the book, from a triangle, with none of the library's code.
fn literal_mixture(b: f64, nodes: usize, rng: &mut Pcg64) -> Vec<u32> {
    let mut lists = vec![vec![1, 2], vec![0, 2], vec![0, 1]];
    for t in 3..nodes {
        let k = |node: usize| lists[node].len() as f64;
        let (way, chosen) = (rng.random::<f64>(), rng.random_range(0..t));
        let targets: Vec<usize> = if way < 0.3 {
            (0..t).filter(|&i| rng.random_bool(k(i) / (1.0 + b * k(i)) / t as f64)).collect()
        } else if way < 0.7 {
            let chance = |node| if way < 0.6 { (2.5 / k(node)).min(1.0) } else { 0.3 };
            let kept = lists[chosen].iter().copied().filter(|&node| rng.random_bool(chance(node)));
            kept.chain([chosen]).collect()
        } else {
            let mut weights: Vec<_> = (0..t).map(|node| k(node).sqrt()).collect();
            let pick = |_| {
                let target = rng.sample(WeightedIndex::new(&weights).unwrap());
                weights[target] = 0.0;
                target
            };
            (0..2).map(pick).collect()
        };
        targets.iter().for_each(|&target| lists[target].push(t));
        lists.push(targets);
    }
    lists.iter().map(|list| list.len() as u32).collect()
}

#[test]
fn a_mixture_of_all_four_kinds_matches_literal_growth() {
    use netgrow::SamplerChoice::*;
    for (b, samplers) in [(0.0, &[Fenwick, EdgeArray][..]), (0.1, &[Rejection, EdgeArray, Uniform])]
    {
        let ways = Mechanisms::default().self_aging(0.3, b).local(0.3, 2.5).copy(0.1, 0.3);
        let model = ways.kernel(0.3, 2.0, "sqrt(k)").model().unwrap();
        assert_matches_literal(&model, samplers, 400, |rng| literal_mixture(b, 400, rng));
    }
}

/// Links to a uniform node and all its neighbours, as `copy` does with p = 1.
struct CopyAll;

impl Mechanism for CopyAll {
    fn choose(&self, network: &dyn GrowingNetwork, rng: &mut dyn Rng, targets: &mut Vec<u32>) {
        let node = rng.random_range(0..network.degrees().len() as u32);
        targets.extend(network.neighbours(node).iter().chain([&node]));
    }

    fn rate(&self, degree: f64) -> f64 {
        1.0 + degree
    }
}

/// A copier brings 1 + p 2E / t links, which is linear in E and so gives its exact mean.
#[test]
fn copying_has_its_exact_mean_edges_and_mean_field() {
    const REPLICAS: u64 = 4000;
    let built_in = Mechanisms::default().copy(1.0, 0.3).model().unwrap();
    let own =
        Mechanisms::default().custom(0.3, "all", CopyAll).kernel(0.7, 1.0, "1").model().unwrap();
    for model in [built_in, own] {
        let truth = (2..500).fold(1.0, |edges, t| edges + 1.0 + 0.6 * edges / f64::from(t));
        let edges = grown(&model, 500, REPLICAS).edges.unwrap();
        let claim = Claim { mean: edges.mean, stderr: edges.stderr.unwrap(), truth };
        assert_eq!(check_means(&[claim], REPLICAS), Ok(()));
        // dk/d(ln t) = 1 + 0.3 k is also the mean field of this msp2.
        let ours = netgrow::continuum(&model, 100_000, Backend::Cpu, &Silent).unwrap().result;
        let twin =
            continuum(&format!("msp2 --beta 0.3 --alpha {} --b 0", 3.0 / 7.0), 100_000).result;
        assert_close(ours.mean_real_degree.unwrap(), twin.mean_real_degree.unwrap(), 1e-6);
    }
}

#[test]
fn the_general_mean_field_agrees_with_the_closed_form_of_msp2() {
    for (beta, alpha, b) in [(0.15, 3.8, 0.05), (0.7, 1.0, 0.0), (0.9, 0.5, 1.0)] {
        let ours =
            netgrow::theory(&in_halves(beta, alpha, b), 1_000_000, Method::Continuum, &Silent)
                .unwrap()
                .result;
        let closed = theory(
            &format!("msp2 --beta {beta} --alpha {alpha} --b {b}"),
            1_000_000,
            Method::Continuum,
        )
        .result;
        assert_close(ours.mean_real_degree.unwrap(), closed.mean_real_degree.unwrap(), 1e-6);
        assert!(netgrow::Distance::between(&ours, &closed).ks < 1e-5);
    }
}

#[test]
fn a_lone_kernel_tends_to_the_continuum_of_its_formula() {
    let lone = Mechanisms::default().kernel(1.0, 3.0, "sqrt(k)").model().unwrap();
    let ours = netgrow::theory(&lone, 10u64.pow(12), Method::Continuum, &Silent).unwrap().result;
    let formula = theory("nonlinear --m 3 --power 0.5", 10u64.pow(12), Method::Continuum).result;
    assert!(netgrow::Distance::between(&ours, &formula).ks < 1e-6);
}

#[test]
fn a_wrong_file_gets_its_line_and_cause() {
    let local = "[[mechanism]]\nkind = 'local'\nalpha = 1\nprobability =";
    for (text, message) in [
        (format!("{local} 0.5"), "must sum to 1, not 0.5"),
        (format!("{local} 1\nbeta = 2"), "line 1: unknown field `beta`"),
        (format!("{local} 1\n[[mechanism]]\nkind = 'other'"), "line 5: unknown variant `other`"),
        (format!("{local}\n"), "line 4"),
        (format!("{local} nan"), "mechanism 1: the probability must be from 0 to 1"),
        ("[[mechanism]]\nkind = 'copy'\nprobability = 1\np = 2".into(), "p must be from 0 to 1"),
        (String::new(), "missing field `mechanism`"),
    ] {
        let error = of_file(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(of_file(&format!("\u{feff}{local} 1").replace('\n', "\r\n")).is_ok());
}

#[test]
fn a_mechanism_that_repeats_a_target_is_stopped() {
    struct Twice;
    impl Mechanism for Twice {
        fn choose(&self, _: &dyn GrowingNetwork, _: &mut dyn Rng, targets: &mut Vec<u32>) {
            targets.extend([0, 0]);
        }
        fn rate(&self, _: f64) -> f64 {
            0.0
        }
    }
    let model = Mechanisms::default().custom(1.0, "twice", Twice).model().unwrap();
    let error = netgrow::ensemble(&model, &growth(10, 1), &Silent).unwrap_err();
    assert!(error.to_string().contains("not distinct"));
}
