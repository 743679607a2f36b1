//! The rate equations against exact growth, over the whole range of each model.

use std::assert_matches;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::Itertools;
use netgrow::{
    Backend, Distance, Distribution, Error, GrowthOptions, Mechanisms, Method, Model, Monitor,
    Silent,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use statrs::distribution::{ContinuousCDF, LogNormal};
use tempfile::TempPath;

use crate::support::{Notes, assert_close, file_of, grown, growth, model, theory};

/// The KS distance within which a rate equation counts as right.
const RIGHT: f64 = 0.01;

fn exact(model: &Model, growth: &GrowthOptions) -> netgrow::Result<Distribution> {
    netgrow::ensemble(model, growth, &Silent).map(|record| record.result)
}

/// The largest standard error of the CCDF.
fn noise(exact: &Distribution) -> f64 {
    exact.ccdf_stderr.iter().flatten().copied().fold(0.0, f64::max)
}

fn ks(a: &Distribution, b: &Distribution) -> f64 {
    Distance::between(a, b).ks
}

fn list_of(values: impl IntoIterator<Item = f64>) -> TempPath {
    file_of(&values.into_iter().join("\n"))
}

fn lognormal_quantiles(sigma: f64, count: u32) -> Vec<f64> {
    let law = LogNormal::new(0.0, sigma).unwrap();
    (0..count).map(|rank| law.inverse_cdf((f64::from(rank) + 0.5) / f64::from(count))).collect()
}

pub fn log_uniform(rng: &mut Pcg64, low: f64, high: f64) -> f64 {
    rng.random_range(low.ln()..high.ln()).exp()
}

/// A model whose weight depends on degree alone, from anywhere in its documented range.
pub fn degree_model(m: f64, rng: &mut Pcg64) -> String {
    let (scale, power) = (m * log_uniform(rng, 2.5, 300.0), log_uniform(rng, 0.1, 4.0));
    match rng.random_range(0..12) {
        0 => format!("ba --m {m}"),
        1 => format!("constrained --m {m} --capacity {}", 2.0 * m + log_uniform(rng, 0.1, 1e3)),
        2 => format!("constrained --m {m} --capacity {}", 2.0 * m + log_uniform(rng, 1e3, 9e14)),
        3 => {
            let (room, delta) = (log_uniform(rng, 0.1, 1e4), log_uniform(rng, 1e-3, 1e15));
            format!("constrained --m {m} --capacity {} --delta {delta}", 2.0 * m + room)
        }
        4 => format!("entropic --m {m}"),
        5 => format!("entropic --m {m} --epsilon {}", log_uniform(rng, 1e-3, 1e3)),
        6 => format!("nonlinear --m {m} --power {}", rng.random_range(-2.0..1.0)),
        7 => {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            format!("nonlinear --m {m} --power {}", sign * log_uniform(rng, 1.0, 1000.0))
        }
        8 => format!("attractive --m {m} --offset {}", log_uniform(rng, 1e-3, 1e9) - m),
        9 => format!("custom --m {m} --weight k^{power}*max(0,{scale}-k)"),
        10 => format!("custom --m {m} --weight k^{power}/(1+(k/{scale})^4)"),
        _ => format!("custom --m {m} --weight exp(-k/{})", log_uniform(rng, 1.0, 100.0)),
    }
}

/// A model whose nodes draw something, and the files that it names.
pub fn drawn_model(m: f64, rng: &mut Pcg64) -> (String, [TempPath; 2]) {
    let count = *[3, 100, 3000].choose(rng).unwrap();
    let fitnesses = lognormal_quantiles(log_uniform(rng, 0.1, 6.0), count);
    let spread = lognormal_quantiles(log_uniform(rng, 0.3, 3.0), count);
    let capacities = spread.iter().map(|value| (2.0 * m + 2.0 + 5.0 * m * value).floor().min(1e7));
    let files = [list_of(fitnesses), list_of(capacities)];
    let [fitness_file, capacity_file] = files.each_ref().map(|path| path.display().to_string());
    let fitness =
        ["uniform", "0.5..2", &fitness_file, &fitness_file].choose(rng).unwrap().to_string();
    let least = (2.0 * m + 2.0).floor();
    let range = format!("{least}..{}", (least + log_uniform(rng, 2.0, 1e5)).floor());
    let capacity = [&range, &capacity_file].choose(rng).unwrap().to_string();
    let fixed = least + log_uniform(rng, 1.0, 1e3);
    let text = match rng.random_range(0..5) {
        0 => format!("fitness --m {m} --fitness {fitness}"),
        1 => format!("constrained --m {m} --capacity {fixed} --fitness {fitness}"),
        2 => format!("constrained --m {m} --capacity {fixed} --delta 0 --fitness {fitness}"),
        3 => format!("constrained --m {m} --capacity {capacity}"),
        _ => format!("constrained --m {m} --capacity {capacity} --fitness {fitness}"),
    };
    (text, files)
}

pub fn links(rng: &mut Pcg64) -> f64 {
    let m = log_uniform(rng, 1.0, 60.0);
    if rng.random() { m.round() } else { m }
}

/// A refusal allows a distance of `RIGHT` and two standard errors, which its own noise blurs by three
/// more. With those of our networks, a right result fails a case about once in 1e5 times.
#[test]
fn the_finite_equation_is_close_to_exact_growth_or_is_refused() {
    let (mut rng, mut served) = (Pcg64::seed_from_u64(1), 0);
    for case in 0..120 {
        let m = links(&mut rng);
        let (text, nodes) =
            (degree_model(m, &mut rng), (m * log_uniform(&mut rng, 100.0, 600.0)) as u64);
        let mut model = model(&text);
        let has_graph = !text.contains("--epsilon");
        if case % 3 == 0 && has_graph {
            let start = format!(
                "nonlinear --m {} --power {}",
                links(&mut rng).min(2.0 * m),
                rng.random_range(0.0..1.3)
            );
            model = model.starting_from(grown(&start, nodes / rng.random_range(2..20), case));
        }
        let finite = netgrow::theory(&model, nodes, Method::Finite, &Silent);
        let replicas = (2e5 / (nodes as f64 * m.sqrt())).max(16.0) as u64;
        match (finite, exact(&model, &growth(nodes, replicas))) {
            (Ok(finite), Ok(exact)) => {
                let distance = ks(&finite.result, &exact);
                assert!(distance < RIGHT + 10.0 * noise(&exact), "{case}: {text}: {distance}");
                if has_graph && m.fract() == 0.0 {
                    assert_close(finite.result.mean_degree, exact.mean_degree, 1e-9);
                }
                served += 1;
            }
            (Err(Error::Undefined(why)), Ok(_)) => assert!(why.contains("does not hold"), "{why}"),
            (Err(error), Ok(_)) => {
                assert!(error.to_string().contains("weight at"), "{text}: {error}")
            }
            // A replica can run out of targets where the expected counts do not.
            (_, Err(Error::TooFewTargets { .. })) | (Err(_), Err(_)) => {}
            (Ok(_), Err(error)) => panic!("{text}: {error}"),
        }
    }
    assert!(served >= 90, "{served}");
}

/// Some models near their limit only as a small power of N, so the distance may also be 20 times what
/// the last 16-fold growth changed. Five standard errors give a false alarm about once in 1e4 cases.
#[test]
fn the_large_n_equation_is_what_exact_growth_tends_to() {
    let (mut rng, mut close) = (Pcg64::seed_from_u64(1), 0);
    for case in 0..70 {
        let m = links(&mut rng);
        let (drawn, _files) = drawn_model(m, &mut rng);
        let text = if case % 2 == 0 { drawn } else { degree_model(m, &mut rng) };
        let (model, nodes) = (model(&text), (1e5 / m.sqrt()) as u64);
        let rate = match netgrow::theory(&model, nodes, Method::Rate, &Silent) {
            Ok(record) => record.result,
            Err(error) => {
                let has_no_limit = text.starts_with("entropic") || text.starts_with("nonlinear");
                assert!(has_no_limit, "{text}: {error}");
                continue;
            }
        };
        assert_close(rate.mean_degree, 2.0 * m, 1e-6);
        let exact =
            match exact(&model, &GrowthOptions { snapshots: vec![nodes / 16], ..growth(nodes, 8) })
            {
                Err(Error::TooFewTargets { .. }) => continue,
                other => other.unwrap(),
            };
        let earlier = &exact.snapshots[0].distribution;
        let drift = (ks(&exact, earlier) - noise(earlier)).max(0.0);
        let distance = ks(&rate, &exact);
        assert!(
            distance < RIGHT + 5.0 * noise(&exact) + 20.0 * drift,
            "{case}: {text}: {distance}"
        );
        close += u32::from(distance < RIGHT);
    }
    assert!(close >= 45, "{close}");
}

#[test]
fn the_large_n_equation_conserves_links_at_the_ends_of_the_ranges() {
    for text in [
        "ba --m 1e5",
        "constrained --m 1e5 --capacity 200001",
        "constrained --m 1e5 --gamma 2.5",
        "constrained --m 1 --capacity 1e15 --delta 1e15",
        "constrained --m 1 --capacity 2.000001 --delta 0",
        "constrained --m 2 --capacity 3..1e7",
        "attractive --m 1e4 --offset 1e9",
        "attractive --m 3 --offset -2.999999",
        "nonlinear --m 2 --power 0.99999",
        "custom --m 5 --weight k^4.15*exp(-k/1780)+1e-100",
        "fitness --m 1e4 --fitness 1e-12..1e12",
    ] {
        let record = theory(text, 10, Method::Rate);
        let (rate, m) = (&record.result, record.run.parameter("m").unwrap());
        assert_close(rate.mean_degree, 2.0 * m, 1e-6);
        assert_close(rate.pk.iter().sum::<f64>() + rate.unlisted.unwrap_or(0.0), 1.0, 1e-9);
    }
}

#[test]
fn a_chance_that_is_clipped_at_1_passes_its_links_on() {
    for (text, m) in
        [("custom --m 20 --weight exp(-k)", 20.0), ("nonlinear --m 3 --power -20", 3.0)]
    {
        let finite = theory(text, 10_000, Method::Finite).result;
        assert_close(finite.mean_degree, 2.0 * m - m * (m + 1.0) / 10_000.0, 1e-10);
        assert!(ks(&finite, &exact(&model(text), &growth(10_000, 32)).unwrap()) < RIGHT);
    }
    let condensing = model("nonlinear --m 2 --power 1.5");
    let both = netgrow::validate(&condensing, &growth(10_000, 2), Backend::Cpu, &Silent).unwrap();
    assert_close(both.result.rate.unwrap().mean_degree, 4.0 - 6.0 / 10_000.0, 1e-10);
}

#[test]
fn the_finite_equation_says_where_it_is_far_from_exact_growth() {
    let hubs =
        netgrow::theory(&model("nonlinear --m 30 --power 1.4"), 5000, Method::Finite, &Silent);
    assert_matches!(hubs, Err(Error::Undefined(why)) if why.contains("KS distance of about 0.0"));
    let notes = Notes::default();
    netgrow::theory(&model("entropic --m 100"), 400, Method::Finite, &notes).unwrap();
    assert_matches!(&notes.all()[..], [note] if note.contains("so few nodes"));
}

#[test]
fn delta_follows_the_expected_counts_from_a_start_graph() {
    let start = grown("attractive --m 2 --offset -1", 10_000, 1);
    let model = model("constrained --m 2 --capacity 8").starting_from(start);
    let finite = netgrow::theory(&model, 30_000, Method::Finite, &Silent).unwrap();
    let grown = exact(&model, &growth(30_000, 32)).unwrap();
    assert!(ks(&finite.result, &grown) < 5.0 * noise(&grown));
    let Distribution { degree, pk, mean_degree, .. } = &finite.result;
    let square: f64 = std::iter::zip(degree, pk).map(|(&k, p)| (k * k) as f64 * p).sum();
    assert_close(finite.run.parameter("delta").unwrap(), square / mean_degree - mean_degree, 1e-9);
}

/// The rate equation for m = 2 with a class for each pair of a fitness and a capacity, by bisection on mu.
fn literal_ccdf(classes: &[(f64, f64)]) -> Vec<f64> {
    let ccdf = |mu: f64| {
        let mut sums = vec![0.0; 1 + classes.iter().map(|class| class.1 as usize).max().unwrap()];
        for &(fitness, capacity) in classes {
            let mut share = 1.0 / classes.len() as f64;
            for (degree, sum) in sums.iter_mut().enumerate().take(capacity as usize + 1) {
                *sum += share;
                let weight = fitness * degree as f64 * (capacity - degree as f64);
                share *= if degree < 2 { 1.0 } else { weight / (mu + weight) };
            }
        }
        sums
    };
    let (mut low, mut high) = (1e-9, 1e12);
    for _ in 0..50 {
        let middle = f64::sqrt(low * high);
        *if ccdf(middle)[1..].iter().sum::<f64>() > 4.0 { &mut low } else { &mut high } = middle;
    }
    ccdf(low)
}

#[test]
fn heavy_tails_of_drawn_values_are_resolved() {
    let fitnesses = lognormal_quantiles(3.0, 2000);
    let capacities =
        fitnesses.iter().map(|value| (3.0 + 2.0 * value).floor().min(2e4)).collect_vec();
    let files = [
        list_of(fitnesses.clone()),
        list_of(capacities.clone()),
        list_of(lognormal_quantiles(2.0, 100)),
    ];
    let [fitness, capacity, few] = files.each_ref().map(|path| path.display());
    let pairs = |fitnesses: &[f64], capacities: &[f64]| {
        itertools::iproduct!(fitnesses.iter().copied(), capacities.iter().copied()).collect_vec()
    };
    let range = (3..=150).map(f64::from).collect_vec();
    for (options, classes) in [
        (format!("20 --delta 0 --fitness {fitness}"), pairs(&fitnesses, &[20.0])),
        (format!("{capacity}"), pairs(&[1.0], &capacities)),
        (format!("3..150 --fitness {few}"), pairs(&lognormal_quantiles(2.0, 100), &range)),
    ] {
        let rate =
            theory(&format!("constrained --m 2 --capacity {options}"), 1000, Method::Rate).result;
        for (degree, share) in (0..).zip(literal_ccdf(&classes)) {
            assert!(
                (rate.ccdf_at(degree) - share).abs() < 1e-4 * share + 1e-12,
                "{options}: {degree}"
            );
        }
    }
    let text = format!("constrained --m 2 --capacity 20 --delta 0 --fitness {fitness}");
    let grown = exact(&model(&text), &growth(100_000, 8)).unwrap();
    assert!(ks(&theory(&text, 1000, Method::Rate).result, &grown) < RIGHT);
}

/// With the weight k - 2, half the newcomers stay at degree 2, and mu is 1.2.
#[test]
fn newcomers_with_no_weight_just_stay() {
    let rate = theory("attractive --m 2.5 --gamma 2.2", 1000, Method::Rate).result;
    assert_close(rate.pk_at(2), 0.5, 1e-12);
    assert_close(rate.pk_at(3), 0.5 * 1.2 / (1.2 + 1.0), 1e-6);
}

/// A lone kernel with a ceiling is stiff, and at a large size it has the continuum of its formula.
#[test]
fn the_mean_field_of_mechanisms_is_within_its_tolerance_or_refused() {
    const NODES: u64 = 1_000_000_000_000;
    for weight in ["k*(12-k)", "k*(7-k)", "1/k"] {
        let lone = Mechanisms::default().kernel(1.0, 3.0, weight).model().unwrap();
        let ours = netgrow::theory(&lone, NODES, Method::Continuum, &Silent).unwrap().result;
        let formula = theory(&format!("custom --m 3 --weight {weight}"), NODES, Method::Continuum);
        assert!(ks(&ours, &formula.result) < 1e-6, "{weight}");
    }
    let rough = Mechanisms::default().kernel(1.0, 3.0, "1+1e4*exp(-1e4*(k-4)^2)").model().unwrap();
    let refused = netgrow::theory(&rough, 1000, Method::Continuum, &Silent);
    assert_matches!(refused, Err(Error::Undefined(why)) if why.contains("1e-6"));
}

/// Asks for a stop from its `after`th question on, and counts the questions.
struct Stop {
    after: u32,
    asked: AtomicU32,
}

impl Monitor for Stop {
    fn interrupted(&self) -> bool {
        self.asked.fetch_add(1, Relaxed) >= self.after
    }
}

#[test]
fn every_stage_of_solving_stops_when_asked() {
    let both = model("constrained --m 2 --capacity 3..300 --fitness uniform");
    let running = model("constrained --m 2 --capacity 300 --fitness uniform");
    let mixture = Mechanisms::default().copy(1.0, 0.3).model().unwrap();
    for (model, method) in [
        (&both, Method::Rate),
        (&both, Method::Continuum),
        (&running, Method::Rate),
        (&running, Method::Continuum),
        (&mixture, Method::Continuum),
    ] {
        let run = |after| {
            let stop = Stop { after, asked: AtomicU32::new(0) };
            (netgrow::theory(model, 1000, method, &stop), stop.asked.into_inner())
        };
        let (whole, questions) = run(u32::MAX);
        assert!(whole.is_ok() && questions > 100);
        for after in [0, questions / 2, questions - 1] {
            let (stopped, asked) = run(after);
            assert_matches!(stopped, Err(Error::Interrupted));
            assert!(asked < after + 10);
        }
    }
}
