//! The rate equation of `msp2` and `mspn`. `check_means` states its false-alarm rate.

use std::assert_matches;

use netgrow::{Backend, Distance, Distribution, Error, Mechanisms, Method, Model, Silent};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use statrs::distribution::{Binomial, Discrete, Poisson};

use crate::statistics::{check_means, rate_equation_claims};
use crate::support::{Notes, assert_close, grown, growth, model, theory, validate};
use crate::theory_range::log_uniform;

fn solve(model: &Model, nodes: u64, method: Method) -> netgrow::Result<Distribution> {
    netgrow::theory(model, nodes, method, &Silent).map(|record| record.result)
}

/// The equation as the manual states it, one node at a time.
fn literal([beta, alpha, b]: [f64; 3], nodes: u64) -> Vec<f64> {
    const BINS: usize = 90;
    let mut counts = [0.0; BINS];
    counts[1] = 2.0;
    for time in (2..nodes).map(|time| time as f64) {
        let mean = |of: &dyn Fn(f64) -> f64| {
            (0..BINS).map(|k| counts[k] * of(k as f64)).sum::<f64>() / time
        };
        let poisson = Poisson::new(mean(&|k| k / (1.0 + b * k))).unwrap();
        let chance = (mean(&|k| k.min(alpha)) / mean(&|k| k)).min(1.0);
        let mut next = counts;
        for degree in 0..BINS - 1 {
            let k = degree as f64;
            let gain = beta * k / (1.0 + b * k) + (1.0 - beta) * (1.0 + k.min(alpha));
            let moved = counts[degree] * (gain / time).min(1.0);
            next[degree] += beta * poisson.pmf(degree as u64) - moved;
            next[degree + 1] += moved;
            let copies = Binomial::new(chance, degree as u64).unwrap();
            for copied in 0..=degree {
                next[copied + 1] +=
                    (1.0 - beta) * counts[degree] / time * copies.pmf(copied as u64);
            }
        }
        counts = next;
    }
    counts.iter().map(|count| count / nodes as f64).collect()
}

#[test]
fn the_equation_is_the_one_that_is_stated() {
    for parameters @ [beta, alpha, b] in [[0.15, 3.8, 0.05], [0.5, 0.26, 0.1], [0.9, 7.0, 2.0]] {
        let ours =
            theory(&format!("msp2 --beta {beta} --alpha {alpha} --b {b}"), 400, Method::Finite)
                .result;
        for (degree, share) in (0..60).zip(literal(parameters, 400)) {
            assert!((ours.pk_at(degree) - share).abs() < 1e-5, "{parameters:?} at {degree}");
        }
    }
}

/// What these newcomers bring does not depend on any neighbour's degree, so the equation is exact.
#[test]
fn the_equation_of_copying_is_that_of_exact_growth() {
    let copying = |p| Mechanisms::default().copy(0.7, p).local(0.3, 0.0).model().unwrap();
    for model in [copying(0.0), copying(0.4), copying(0.7).starting_from(grown("ba --m 3", 50, 1))]
    {
        let exact = netgrow::ensemble(&model, &growth(3000, 400), &Silent).unwrap().result;
        let rate = solve(&model, 3000, Method::Finite).unwrap();
        assert_eq!(check_means(&rate_equation_claims(&exact, &rate, 3000, 400), 400), Ok(()));
    }
}

#[test]
fn the_equation_is_far_closer_than_the_mean_field() {
    for parameters in
        ["0.15 --alpha 3.8 --b 0.05", "0.5 --alpha 0.26 --b 0.1", "0.33 --alpha 0.44 --b 0"]
    {
        let result = validate(&format!("msp2 --beta {parameters}"), 20_000, 8).result;
        let (rate, continuum) = (result.rate_ks.unwrap(), result.gap.unwrap().ks);
        assert!(rate < 0.05 && continuum > 0.15, "{parameters}: {rate}, {continuum}");
        assert!(result.summary.contains("neighbours to be independent"));
    }
}

#[test]
fn one_kernel_has_the_equations_of_its_weight() {
    for (m, weight) in
        [(2.0, "k"), (2.5, "sqrt(k)"), (5.0, "k*(12-k)"), (2.0, "k^-3"), (30.0, "k+9")]
    {
        let mixture = Mechanisms::default().kernel(1.0, m, weight).model().unwrap();
        for (method, most) in [(Method::Rate, 1e-6), (Method::Finite, 1e-3)] {
            let truth = theory(&format!("custom --m {m} --weight {weight}"), 20_000, method).result;
            let ours = solve(&mixture, 20_000, method).unwrap();
            let gap = |degree| (ours.ccdf_at(degree) - truth.ccdf_at(degree)).abs();
            assert!((0..1000).all(|degree| gap(degree) < most), "{weight}, {method:?}");
        }
    }
}

#[test]
fn triads_and_simplices_have_the_equation_of_their_weight() {
    let ba = theory("ba --m 3", 1000, Method::Rate).result;
    let limit = |ways: Mechanisms| solve(&ways.model().unwrap(), 1000, Method::Rate);
    let triads = limit(Mechanisms::default().triad(1.0, 3.0, 0.5)).unwrap();
    (3..100).for_each(|degree| assert_close(triads.pk_at(degree), ba.pk_at(degree), 1e-5));

    let glued = Mechanisms::default().simplex(1.0, 3, 0).model().unwrap();
    let exact = netgrow::ensemble(&glued, &growth(20_000, 32), &Silent).unwrap().result;
    let rate = solve(&glued, 20_000, Method::Finite).unwrap();
    assert_eq!(check_means(&rate_equation_claims(&exact, &rate, 20_000, 32), 32), Ok(()));
    let mixed = Mechanisms::default().simplex(0.5, 2, 0).copy(0.5, 0.1);
    assert_matches!(limit(mixed), Err(Error::Undefined(_)));
}

#[test]
fn the_limit_has_its_known_forms() {
    let limit =
        |parameters: &str| theory(&format!("msp2 --beta {parameters}"), 1000, Method::Rate).result;
    let tree = limit("0 --alpha 0 --b 0");
    (1..40).for_each(|degree| assert_close(tree.pk_at(degree), 0.5f64.powi(degree as i32), 1e-9));
    // A heavy tail holds much of the mean degree 2A / (1 - 2 beta).
    assert_close(limit("0.45 --alpha 0 --b 0").mean_degree, 11.0, 1e-6);
    assert_eq!(limit("1 --alpha 0 --b 2").pk, [1.0]);
}

/// Degrees sum to twice the newcomers' links, or a result is refused. So each of these must be served.
#[test]
fn the_equations_serve_the_whole_range_of_msp2() {
    let mut rng = Pcg64::seed_from_u64(1);
    for case in 0..40 {
        let beta = [0.0, 1.0, rng.random(), rng.random()][case % 4];
        let [alpha, b] = [(); 2]
            .map(|()| if rng.random_bool(0.2) { 0.0 } else { log_uniform(&mut rng, 1e-3, 1e6) });
        let text = format!("msp2 --beta {beta} --alpha {alpha} --b {b}");
        let nodes = log_uniform(&mut rng, 2.0, 1000.0) as u64;
        let finite = solve(&model(&text), nodes, Method::Finite);
        assert!(
            finite.as_ref().is_ok_and(|one| one.mean_degree < nodes as f64),
            "{text}, {nodes}: {finite:?}"
        );
        if beta < 1.0 && alpha < 20.0 && b > 0.01 {
            let [far, limit] = [Method::Finite, Method::Rate]
                .map(|method| theory(&text, 10u64.pow(15), method).result);
            assert!(Distance::between(&far, &limit).ks < 1e-3, "{text}");
        }
    }
}

#[test]
fn what_is_neglected_is_noted_and_what_is_unknown_is_refused() {
    let notes = |text: &str| {
        let notes = Notes::default();
        netgrow::theory(&model(text), 500, Method::Finite, &notes).unwrap();
        notes.all().join(" ")
    };
    assert!(notes("msp2 --beta 0.2 --alpha 1 --b 0").contains("neighbours"));
    assert!(notes("msp2 --beta 0.7 --alpha 0 --b 0").contains("one mean degree"));
    assert_eq!(notes("msp2 --beta 0.7 --alpha 0 --b 1"), "");

    let condensing = Mechanisms::default().kernel(1.0, 2.0, "k^2").model().unwrap();
    assert_matches!(solve(&condensing, 500, Method::Finite), Err(Error::Undefined(_)));
    let result =
        netgrow::validate(&condensing, &growth(500, 2), Backend::Cpu, &Silent).unwrap().result;
    assert!(
        result.rate.is_none() && result.missing.iter().any(|why| why.contains("no rate equation"))
    );
}
