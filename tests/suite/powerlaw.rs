//! The power-law fit: known answers, and the calibration of its p-value and interval.

use itertools::Itertools;
use netgrow::{Backend, FitOptions, PowerLaw, Sample, Silent, TailRange, ValidateOptions, Values};
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{AsTyped, assert_close, growth, model};

pub fn fit(sample: &Sample, range: TailRange, bootstrap: u64) -> netgrow::Result<PowerLaw> {
    let fitting = FitOptions {
        models: vec!["powerlaw".into()],
        range,
        bootstrap,
        seed: Some(1),
        ..FitOptions::default()
    };
    Ok(netgrow::fit(sample, &fitting, &Silent)?.result.powerlaw.unwrap())
}

fn counted(counts: impl IntoIterator<Item = (u64, u64)>) -> Sample {
    Sample::Values(Values::of_counts(counts).unwrap())
}

fn range(xmin: u64, xmax: Option<u64>) -> TailRange {
    TailRange { xmin: Some(xmin), xmax }
}

#[test]
fn small_tables_give_the_exact_exponent() {
    for (counts, range, alpha, tolerance) in [
        ([(1, 36), (2, 9), (3, 4)], range(1, Some(3)), 2.0, 1e-12),
        ([(1, 36), (2, 9), (3, 4)], range(1, None), 2.74544, 2e-6),
        ([(1, 1296), (2, 81), (3, 16)], range(1, Some(3)), 4.0, 1e-12),
        ([(1, 6), (2, 3), (3, 2)], range(1, Some(3)), 1.0, 1e-12),
        ([(1, 1), (2, 2), (3, 3)], range(1, Some(3)), -1.0, 1e-12),
        ([(0, 2), (3, 2), (8, 2)], range(3, None), 2.54452, 2e-6),
    ] {
        assert_close(fit(&counted(counts), range, 50).unwrap().parameters.alpha, alpha, tolerance);
    }
}

#[test]
fn data_with_no_exponent_are_an_error_that_says_so() {
    for (range, part) in [
        (TailRange::default(), "are equal, to 5"),
        (range(9, None), "no value from 9"),
        (range(4, Some(4)), "--xmax"),
    ] {
        let error = fit(&counted([(0, 3), (5, 9)]), range, 10).unwrap_err().as_typed();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn extreme_data_give_finite_answers() {
    let huge = 1_000_000_000_000;
    for counts in [
        vec![(1000, huge), (1001, 1)],
        vec![(1, 3), (huge, 2), (1000 * huge, 1)],
        vec![(huge, 5), (huge + 1, 5)],
        vec![(1, 1), (2, 1)],
    ] {
        let law = fit(&counted(counts.clone()), TailRange::default(), 50).unwrap();
        let ratios =
            law.comparisons.iter().flat_map(|rival| [rival.log_likelihood_ratio, rival.p_value]);
        let mut all = ratios.chain(law.intervals.alpha).chain([
            law.ks,
            law.parameters.alpha,
            law.p_value.unwrap(),
        ]);
        assert!(all.all(f64::is_finite), "{counts:?}: {law:?}");
    }
}

/// 200 fair trials give under 5 or over 39 events of chance 0.1, or over 25 of chance 0.05, a few
/// times in 100,000.
#[test]
fn the_p_value_and_the_interval_are_calibrated() {
    let (law, mut rng) = (
        WeightedIndex::new((1..2_000_000).map(|k| f64::from(k).powf(-2.5))).unwrap(),
        Pcg64::seed_from_u64(1),
    );
    let (mut low, mut missed, mut missed_by_curvature) = (0, 0, 0);
    for _ in 0..200 {
        let sample = counted((0..1000).map(|_| (rng.sample(&law) as u64 + 1, 1)).collect_vec());
        let found = fit(&sample, TailRange::default(), 99).unwrap();
        let misses = |[low, high]: [f64; 2]| usize::from(!(low..=high).contains(&2.5));
        assert!(found.p_value.unwrap() >= 0.01);
        low += usize::from(found.p_value.unwrap() <= 0.1);
        missed += misses(found.intervals.alpha);
        missed_by_curvature += misses(fit(&sample, range(1, None), 0).unwrap().intervals.alpha);
    }
    assert!(
        (5..=39).contains(&low) && missed <= 25 && (1..=25).contains(&missed_by_curvature),
        "{low} {missed} {missed_by_curvature}"
    );
}

#[test]
fn each_rival_recovers_its_own_law_and_beats_the_power_law() {
    type Law = (&'static str, fn(f64) -> f64, &'static [f64]);
    let laws: [Law; 3] = [
        ("exponential", |k| (-0.002 * k).exp(), &[0.002]),
        ("lognormal", |k| (-(k.ln() - 4.0).powi(2) / (2.0 * 1.2 * 1.2)).exp() / k, &[4.0, 1.2]),
        ("cutoff", |k| k.powf(-1.3) * (-0.001 * k).exp(), &[1.3, 0.001]),
    ];
    for (name, law, truth) in laws {
        let counts = (5..300_000).map(|k| (k, (1e11 * law(k as f64)).round() as u64)).collect_vec();
        let found = fit(&counted(counts.clone()), range(5, None), 0).unwrap();
        let rival = found.comparisons.iter().find(|rival| rival.model == name).unwrap();
        rival
            .parameters
            .iter()
            .zip_eq(truth)
            .for_each(|(&(_, value), &truth)| assert_close(value, truth, 1e-5));

        let alpha = found.parameters.alpha;
        let zeta = (5..1_000_000).map(|k| f64::from(k).powf(-alpha)).sum::<f64>()
            + 999_999.5f64.powf(1.0 - alpha) / (alpha - 1.0);
        let total: f64 = counts.iter().map(|&(k, _)| law(k as f64)).sum();
        let seen = counts.iter().filter(|bin| bin.1 > 0);
        let ratio: f64 = seen
            .map(|&(k, count)| {
                count as f64 * ((k as f64).powf(-alpha) / zeta * total / law(k as f64)).ln()
            })
            .sum();
        assert_close(rival.log_likelihood_ratio, ratio, 1e-6);
        assert!(rival.p_value < 1e-9 && ratio < 0.0);
    }
}

/// The tolerance on exact growth is five standard errors of 3.2e6 independent values, which vary more.
/// At this size the rate equation is about 0.01 under its limit.
#[test]
fn validate_shows_what_theory_expects_of_the_same_fit() {
    for (xmin, expected, tolerance) in [(2, 2.53, 0.005), (10, 2.88, 0.023)] {
        let limit = (2..200_000u64)
            .map(|k| (k, (1.2e15 / (k * (k + 1) * (k + 2)) as f64 / 2.0).round() as u64));
        assert!(
            (fit(&counted(limit), range(xmin, None), 0).unwrap().parameters.alpha - expected).abs()
                < 0.005
        );
        let validating = ValidateOptions { tail: range(xmin, None), ..Backend::Cpu.into() };
        let fit = netgrow::validate(&model("ba --m 2"), &growth(100_000, 32), validating, &Silent)
            .unwrap()
            .result
            .fitted_exponent
            .unwrap();
        let rate = fit.rate.unwrap();
        assert!((rate - expected).abs() < 0.02 && (fit.exact - rate).abs() < tolerance, "{fit:?}");
    }
}
