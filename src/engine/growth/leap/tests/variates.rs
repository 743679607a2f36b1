//! The random variates by themselves, against laws worked out from their ratios of chances.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rand::SeedableRng;

use super::super::binomial::Binomials;
use super::super::lanes::{LANES, exp, ln_1p};
use super::super::urn::Urn;
use super::{FALSE_ALARM, p_value};
use crate::engine::growth::stream::Stream;

/// Tests draws against the law with this mean and sd whose P(k + 1) / P(k) is `ratio(k)`.
fn p_value_of(draws: &[f64], (mean, sd): (f64, f64), ratio: impl Fn(f64) -> f64) -> f64 {
    let reach = (6.5 * sd + 20.0).ceil();
    let (centre, width) = (mean.round(), (sd / 16.0).ceil());
    let cell = |k: f64| ((k - centre + reach) / width) as usize;
    let mut cells = vec![(0.0, 0.0); cell(centre + reach) + 1];
    let (mut k, mut chance) = (centre, 1.0);
    while k <= centre + reach && chance > 0.0 {
        cells[cell(k)].1 += chance;
        (k, chance) = (k + 1.0, chance * ratio(k));
    }
    (k, chance) = (centre, 1.0);
    while k > (centre - reach).max(0.0) {
        (k, chance) = (k - 1.0, chance / ratio(k - 1.0));
        cells[cell(k)].1 += chance;
    }
    draws.iter().for_each(|&k| cells[cell(k)].0 += 1.0);
    let scale = draws.len() as f64 / cells.iter().map(|cell| cell.1).sum::<f64>();
    p_value(cells.into_iter().map(|(observed, chance)| (observed, chance * scale)))
}

/// The means lie on both sides of the change from inversion to rejection. Each call mixes all cases,
/// so that neighbouring lanes differ.
#[test]
fn binomials_follow_their_law_up_to_1e15_trials_and_down_to_a_chance_of_1e_15() {
    const DRAWS: usize = 2_000_000;
    let cases: [(f64, f64); 2 * LANES] = [
        (1.0, 0.5),
        (1e15, 1e-15),
        (1e15, 0.5),
        (7.0, 0.3),
        (32.0, 0.5),
        (33.0, 0.5),
        (1e15, 3.1e-14),
        (1e15, 3.3e-14),
        (100.0, 0.25),
        (1e3, 0.5),
        (1e15, 1e-12),
        (1e12, 1e-15),
        (1e9, 1e-7),
        (1e15, 1e-7),
        (3e4, 0.01),
        (4e12, 0.1),
    ];
    let (trials, odds) = (cases.map(|case| case.0), cases.map(|(_, p)| p / (1.0 - p)));
    let (mut binomials, mut rng) = (Binomials::new(Level::new()), Stream::seed_from_u64(1));
    let mut draws = cases.map(|_| Vec::with_capacity(DRAWS));
    for _ in 0..DRAWS {
        let mut successes = [0.0; 2 * LANES];
        binomials.draw(&trials, &odds, &mut successes, &mut rng);
        draws.iter_mut().zip(successes).for_each(|(draws, k)| draws.push(k));
    }
    for ((n, p), draws) in cases.into_iter().zip(draws) {
        let moments = (n * p, (n * p * (1.0 - p)).sqrt());
        let p_value = p_value_of(&draws, moments, |k| (n - k) / (k + 1.0) * p / (1.0 - p));
        assert!(p_value > FALSE_ALARM, "n = {n}, p = {p}: {p_value}");
    }
}

#[test]
fn an_urn_follows_the_hypergeometric_law() {
    let (mut binomials, mut rng) = (Binomials::new(Level::new()), Stream::seed_from_u64(1));
    for (red, others, wanted) in [
        (3.0, 3.0, 5.0),
        (20.0, 15.0, 25.0),
        (30.0, 400.0, 700.0),
        (1e3, 1e9, 1e7),
        (3e9, 1e9, 2e9),
    ] {
        let all = red + 2.0 * others;
        let draw = |_| {
            let counts = vec![others, 0.0, red, 0.0, 0.0, 0.0, 0.0, others];
            let (mut urn, mut drawn) = (Urn { counts, total: all as u64 }, Urn::default());
            urn.draw(wanted as u64, &mut drawn, &mut binomials, &mut rng);
            assert_eq!((drawn.counts.iter().sum(), urn.counts[2] + drawn.counts[2]), (wanted, red));
            drawn.counts[2]
        };
        let draws: Vec<_> = (0..200_000).map(draw).collect();
        let mean = wanted * red / all;
        let sd = (mean * (1.0 - red / all) * (all - wanted) / (all - 1.0)).sqrt();
        let ratio = |k| (red - k) * (wanted - k) / ((k + 1.0) * (all - red - wanted + k + 1.0));
        let p_value = p_value_of(&draws, (mean, sd), ratio);
        assert!(p_value > FALSE_ALARM, "{wanted} of {all}: {p_value}");
    }
}

#[test]
fn the_exponential_and_the_logarithm_are_right_to_rounding() {
    for x in (0..4000).map(|step| 0.99f64.powi(step)) {
        let ours = dispatch!(Level::new(), simd => {
            let x = f64x8::splat(simd, x);
            [exp(x * -700.0)[0], ln_1p(simd, x)[0]]
        });
        for (ours, theirs) in ours.into_iter().zip([(x * -700.0).exp(), x.ln_1p()]) {
            assert!((ours / theirs - 1.0).abs() < 2e-15, "at {x}: {ours} is not {theirs}");
        }
    }
}
