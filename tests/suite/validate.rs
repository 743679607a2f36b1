//! The comparison of a model's descriptions. `check_means` states its false-alarm rate.

use netgrow::{
    Backend, Cohort, DegreeRange, GrowthOptions, Method, SamplerChoice, Silent, Validation,
};

use crate::statistics::{Claim, check_means, mean_and_sd};
use crate::support::{
    AsTyped, assert_close, continuum, ensemble, ensemble_by, growth, model, samplers_of, theory,
    validate,
};

#[test]
fn the_known_gap_of_ba_is_reported() {
    let record = validate("ba --m 2", 100_000, 32);
    let result = record.result;
    let gap = result.gap.unwrap();
    let claim = Claim { mean: gap.ks, stderr: gap.ks_stderr.unwrap(), truth: 5.0 / 9.0 - 0.5 };
    assert_eq!(check_means(&[claim], 32), Ok(()));
    // The continuum's CCDF is short by a factor 2(k + 1) / 3k, which is 8/9 already at k = 3.
    assert_eq!((gap.ks_degree, gap.within_10_percent), (3, DegreeRange { from: 2, to: 2 }));
    assert_eq!((gap.exponent, record.run.method), (Some(3.0), Some(netgrow::Method::Finite)));
    assert!(
        result.summary.ends_with("which sampling noise can account for."),
        "{}",
        result.summary
    );
}

#[test]
fn the_parts_are_those_of_the_single_jobs() {
    let text = "constrained --m 3 --capacity 41";
    let result = validate(text, 5000, 4).result;
    assert_eq!(result.exact, ensemble(text, 5000, 4));
    assert_eq!(result.gap.unwrap().continuum, continuum(text, 5000).result);
    assert_eq!(result.rate, Some(theory(text, 5000, Method::Finite).result));
}

/// Both with a group for each replica, and with several replicas to a group.
#[test]
fn the_jackknife_gives_the_spread_of_ks_between_seeds() {
    const SEEDS: u64 = 200;
    for (nodes, replicas) in [(1000, 16), (30, 2500)] {
        let run = |seed| {
            let growth = GrowthOptions { seed: Some(seed), ..growth(nodes, replicas) };
            let result =
                netgrow::validate(&model("ba --m 1"), &growth, netgrow::Backend::Auto, &Silent);
            let gap = result.unwrap().result.gap.unwrap();
            (gap.ks, gap.ks_stderr.unwrap().powi(2))
        };
        let (distances, variances): (Vec<_>, Vec<_>) = (0..SEEDS).map(run).unzip();
        let claimed = mean_and_sd(&variances).0.sqrt();
        let stderr = claimed / (2.0 * SEEDS as f64).sqrt();
        let claim = Claim { mean: mean_and_sd(&distances).1, stderr, truth: claimed };
        assert_eq!(check_means(&[claim], SEEDS), Ok(()));
    }
}

/// In a tree of s nodes, a node of degree k gains with chance k / (2s - 2). That scales the
/// expectations of k and of k (k + 1) by known factors.
#[test]
fn cohorts_have_their_expected_mean_and_spread() {
    samplers_of("ba --m 1").into_iter().for_each(assert_cohorts_of_trees);
}

fn validate_by(sampler: SamplerChoice, text: &str, nodes: u64, replicas: u64) -> Validation {
    let growth = GrowthOptions { sampler, ..growth(nodes, replicas) };
    netgrow::validate(&model(text), &growth, Backend::Cpu, &Silent).unwrap().result
}

fn assert_cohorts_of_trees(sampler: SamplerChoice) {
    const REPLICAS: u64 = 4000;
    let cohorts = validate_by(sampler, "ba --m 1", 3000, REPLICAS).gap.unwrap().trajectories;
    let born: Vec<_> = cohorts.iter().map(|cohort| (cohort.birth, cohort.size)).collect();
    assert_eq!(born, [(10, 1), (100, 10), (1000, 100)]);
    let mut claims = Vec::new();
    for Cohort { birth, size, exact, continuum, .. } in &cohorts {
        assert_eq!((exact.time[0], exact.time.last()), (*birth, Some(&3000)));
        let mean_of = |of: &dyn Fn(u64) -> f64| {
            (birth + 1 - size..=*birth).map(of).sum::<f64>() / *size as f64
        };
        for (index, &time) in exact.time.iter().enumerate() {
            assert_close(
                continuum[index],
                mean_of(&|node| (time as f64 / node as f64).sqrt()),
                1e-14,
            );
            let scaled = |order: f64| {
                mean_of(&|node| (node..time).map(|s| 1.0 + order / (2 * s - 2) as f64).product())
            };
            let (truth, stderr) = (scaled(1.0), exact.stderr.as_ref().unwrap()[index]);
            claims.push(Claim { mean: exact.mean[index], stderr, truth });
            if time == 3000 {
                // The degree is close to geometric, whose kurtosis is under 10 here.
                let truth = (2.0 * scaled(2.0) - truth - truth * truth).sqrt();
                let stderr = truth * (9.0 / (4 * size * REPLICAS) as f64).sqrt();
                claims.push(Claim { mean: exact.sd.as_ref().unwrap()[index], stderr, truth });
            }
        }
    }
    assert_eq!(check_means(&claims, REPLICAS), Ok(()));
}

/// The classes have no nodes, and follow a few by their places within a class.
#[test]
fn classes_follow_nodes_as_the_reference_does_and_at_no_change_to_the_draws() {
    const REPLICAS: u64 = 400;
    for (text, nodes) in [
        ("constrained --m 3 --capacity 12", 12_000),
        ("entropic --m 2", 12_000),
        ("attractive --m 2 --offset -1.9", 3000),
        ("entropic --m 2 --epsilon 0.1", 3000),
        ("entropic --m 1 --epsilon 1", 300),
    ] {
        let [ours, theirs] = [SamplerChoice::Classes, SamplerChoice::Fenwick]
            .map(|s| validate_by(s, text, nodes, REPLICAS));
        assert_eq!(ours.exact, ensemble_by(SamplerChoice::Classes, text, nodes, REPLICAS));
        let claim = |(ours, theirs): (&Cohort, &Cohort)| {
            let (ours, theirs) = (ours.exact.last(), theirs.exact.last());
            Claim {
                mean: ours.mean,
                stderr: ours.stderr.unwrap().hypot(theirs.stderr.unwrap()),
                truth: theirs.mean,
            }
        };
        let claims: Vec<_> = ours
            .gap
            .unwrap()
            .trajectories
            .iter()
            .zip(&theirs.gap.unwrap().trajectories)
            .map(claim)
            .collect();
        assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text}");
    }
}

#[test]
fn delta_rises_from_zero_to_its_stationary_value() {
    let record = validate("constrained --m 3 --capacity 41", 200_000, 16);
    let trace = record.result.delta_trace.unwrap();
    assert_eq!((trace.time[0], trace.mean[0]), (4, 0.0));
    let last = trace.last();
    let claim = Claim { mean: last.mean, stderr: last.stderr.unwrap(), truth: 4.024_880 };
    assert_eq!(check_means(&[claim], 16), Ok(()));
    assert_close(record.result.gap.unwrap().exponent.unwrap(), 1.0 + 2.0 * 35.0 / 45.024_880, 1e-7);
}

#[test]
fn the_predicted_exponent_is_the_slope_of_the_continuum_s_tail() {
    // The sizes put these degrees far from both the youngest nodes and the oldest.
    for (text, nodes, from) in [
        ("msp2 --beta 0.4 --alpha 0 --b 0 --birth-degree 50", 1_000_000_000, 2000),
        ("msp2 --beta 0.3 --alpha 0 --b 0", 100_000_000_000_000, 300),
        ("msp2 --beta 0.8 --alpha 0 --b 0", 100_000_000, 0),
    ] {
        let tail = theory(text, nodes, Method::Continuum).result;
        let from = from.max(3 * tail.degree[0]);
        let slope = (tail.ccdf_at(from) / tail.ccdf_at(2 * from)).log2();
        assert_close(
            validate(text, 50, 1).result.gap.unwrap().exponent.unwrap(),
            1.0 + slope,
            0.02,
        );
    }
}

#[test]
fn what_does_not_exist_is_left_out() {
    let result = validate("msp2 --beta 0.5 --alpha 0.26 --b 0.1", 1000, 1).result;
    let gap = result.gap.unwrap();
    assert!(result.rate_agrees.is_none() && gap.exponent.is_none() && result.delta_trace.is_none());
    assert!(gap.ks_stderr.is_none() && result.noise.is_none());
    assert_eq!(result.exact.degree[0], 0);
}

#[test]
fn an_unaffordable_finite_equation_gives_way_to_the_limit() {
    let record = validate("attractive --m 1 --offset -0.9", 1_000_000, 1);
    assert_eq!(record.run.method, Some(netgrow::Method::Rate));
    assert_close(record.result.rate.unwrap().pk_at(1), 1.1 / 1.2, 1e-6);
}

#[test]
fn a_formula_is_told_from_the_description_that_it_is_not() {
    let check = |text: &str, ccdf: &str| {
        let how = netgrow::ValidateOptions { ccdf: Some(ccdf.into()), ..Default::default() };
        let growth = crate::support::growth(10_000, 8);
        netgrow::validate(&text.parse().unwrap(), &growth, how, &netgrow::Silent)
            .map(|record| record.result)
    };
    let mean_field =
        check("custom --m 2 --weight k/(1+k/c) --set c=50", "(m/k * exp((m-k)/c))^mu").unwrap();
    assert!(mean_field.summary.ends_with("it matches the continuum."));
    let master = check("ba --m 2", "m*(m+1) / (k*(k+1))").unwrap().formula_check.unwrap();
    assert_close(master.continuum_ks.unwrap(), 1.0 / 2.0 - 4.0 / 9.0, 2e-3);
    assert!(master.rate_ks < Some(1e-3) && master.distribution.pk_at(2) == 0.5);
    for (ccdf, cause) in
        [("1/k", "must be 1"), ("1 - (k-2)*(6-k)/8", "after degree 4"), ("mu", "this job has m, N")]
    {
        assert!(check("ba --m 2", ccdf).unwrap_err().as_typed().contains(cause), "{ccdf}");
    }
}
