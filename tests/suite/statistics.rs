//! The statistical check that the tests of exact growth share, and proof that it has teeth.

use netgrow::{Distribution, GrowthOptions, Model, SamplerChoice, Silent};
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::support::{expected, growth};

/// The chance that one call of [`check_means`] rejects a right answer, if the means are normal.
pub const FALSE_ALARM: f64 = 1e-5;

/// A mean over replicas, and what it should be.
#[derive(Debug)]
pub struct Claim {
    pub mean: f64,
    pub stderr: f64,
    pub truth: f64,
}

/// Two-sided t tests, with the false-alarm rate shared out among the claims.
pub fn check_means(claims: &[Claim], replicas: u64) -> Result<(), String> {
    assert!(!claims.is_empty());
    let student = StudentsT::new(0.0, 1.0, (replicas - 1).min(100_000) as f64).unwrap();
    let limit = -student.inverse_cdf(FALSE_ALARM / 2.0 / claims.len() as f64);
    let holds = |claim: &Claim| (claim.mean - claim.truth).abs() <= limit * claim.stderr + 1e-12;
    match claims.iter().position(|claim| !holds(claim)) {
        None => Ok(()),
        Some(index) => {
            Err(format!("claim {index}, {:?}, is past {limit:.2} errors", claims[index]))
        }
    }
}

/// Claims that an ensemble has these shares of each degree.
pub fn share_claims(
    exact: &Distribution,
    shares: impl IntoIterator<Item = (u64, f64)>,
) -> Vec<Claim> {
    let claim = |(degree, truth)| {
        let index = exact.degree.binary_search(&degree).expect("the degree occurs");
        Claim { mean: exact.pk[index], stderr: exact.pk_stderr.as_ref().unwrap()[index], truth }
    };
    shares.into_iter().map(claim).collect()
}

/// Claims on P(k), where a replica has 30 nodes of a degree, and on the CCDF, as far as all replicas
/// together have 1000 nodes. Rarer counts are too far from normal.
pub fn rate_equation_claims(
    exact: &Distribution,
    rate: &Distribution,
    nodes: u64,
    replicas: u64,
) -> Vec<Claim> {
    let shares = rate.degree.iter().map(|&k| (k, rate.pk_at(k)));
    let mut claims = share_claims(exact, shares.filter(|(_, p)| p * nodes as f64 > 30.0));
    let ladder = rate.log_bins.iter().map(|bin| (bin.from, rate.ccdf_at(bin.from)));
    for (k, truth) in
        ladder.filter(|&(_, share)| share.min(1.0 - share) * (nodes * replicas) as f64 > 1000.0)
    {
        claims.push(Claim {
            mean: exact.ccdf_at(k),
            stderr: exact.ccdf_stderr_at(k).unwrap(),
            truth,
        });
    }
    claims
}

pub fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    (mean, (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0)).sqrt())
}

/// Growth with m = 2 by the book, with none of the library's code. `weight` sees a node's degree,
/// its number and the number of nodes.
pub fn literal_degrees(
    weight: impl Fn(f64, usize, usize) -> f64,
    nodes: usize,
    rng: &mut Pcg64,
) -> Vec<u32> {
    let mut degrees = vec![2; 3];
    while degrees.len() < nodes {
        let mut weights: Vec<_> = degrees
            .iter()
            .enumerate()
            .map(|(node, &k)| weight(f64::from(k), node, degrees.len()))
            .collect();
        for _ in 0..2 {
            let target = rng.sample(WeightedIndex::new(&weights).unwrap());
            weights[target] = 0.0;
            degrees[target] += 1;
        }
        degrees.push(2);
    }
    degrees
}

/// Holds each sampler's largest degree, and its CCDF where that is far from 0, to those of `literal`.
pub fn assert_matches_literal(
    model: &Model,
    samplers: &[SamplerChoice],
    nodes: usize,
    literal: impl Fn(&mut Pcg64) -> Vec<u32>,
) {
    const REPLICAS: u64 = 1500;
    let mut rng = Pcg64::seed_from_u64(1);
    let networks: Vec<_> = (0..REPLICAS).map(|_| literal(&mut rng)).collect();
    let claim = |mean, stderr: Option<f64>, measure: &dyn Fn(&[u32]) -> f64| {
        let (truth, sd) =
            mean_and_sd(&networks.iter().map(|degrees| measure(degrees)).collect::<Vec<_>>());
        Claim { mean, stderr: stderr.unwrap().hypot(sd / (REPLICAS as f64).sqrt()), truth }
    };
    for &sampler in samplers {
        let growth = GrowthOptions { sampler, ..growth(nodes as u64, 2 * REPLICAS) };
        let ours = netgrow::ensemble(model, &growth, &Silent).unwrap().result;
        let largest = ours.max_degree.unwrap();
        let mut claims = vec![claim(largest.mean, largest.stderr, &|degrees| {
            degrees.iter().copied().fold(0, u32::max).into()
        })];
        for k in
            [3, 4, 6, 10, 20, 50, 200].into_iter().filter(|&k| ours.ccdf_at(k) * nodes as f64 > 0.2)
        {
            let share = |degrees: &[u32]| {
                degrees.iter().filter(|&&own| own >= k as u32).count() as f64 / nodes as f64
            };
            claims.push(claim(ours.ccdf_at(k), ours.ccdf_stderr_at(k), &share));
        }
        assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{model:?} {sampler:?}");
    }
}

#[test]
fn the_check_accepts_weight_k_and_rejects_k_plus_one() {
    const REPLICAS: u64 = 20_000;
    let case = expected("expected nodes of each degree, from every possible history").remove(0);
    assert_eq!((&*case.model, case.nodes), ("ba --m 2", 9));
    let verdict = |offset: f64| {
        let mut rng = Pcg64::seed_from_u64(1);
        let networks: Vec<_> =
            (0..REPLICAS).map(|_| literal_degrees(|k, _, _| k + offset, 9, &mut rng)).collect();
        let claim = |(degree, truth): (u64, f64)| {
            let count =
                |network: &Vec<u32>| network.iter().filter(|&&k| k == degree as u32).count();
            let counts: Vec<_> = networks.iter().map(|network| count(network) as f64).collect();
            let (mean, sd) = mean_and_sd(&counts);
            Claim { mean, stderr: sd / (REPLICAS as f64).sqrt(), truth }
        };
        check_means(&case.by_degree().into_iter().map(claim).collect::<Vec<_>>(), REPLICAS)
    };
    assert_eq!(verdict(0.0), Ok(()));
    assert!(verdict(1.0).is_err());
}
