//! The leap at the sizes that it is for, and on weights that strain it. The library's own tests hold
//! it to the exact law of tiny networks.

use std::assert_matches;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use netgrow::{
    Backend, Distribution, Error, GrowthOptions, Method, Monitor, SamplerChoice, Silent,
};

use crate::statistics::{Claim, check_means, rate_equation_claims};
use crate::support::{ensemble_by, growth, model, theory};

fn by_leap(nodes: u64, replicas: u64) -> GrowthOptions {
    GrowthOptions { sampler: SamplerChoice::Leap, ..growth(nodes, replicas) }
}

fn degree_sum(exact: &Distribution) -> u128 {
    let bins = exact.degree.iter().zip(exact.count.as_ref().unwrap());
    bins.map(|(&degree, &count)| u128::from(degree) * u128::from(count)).sum()
}

/// The limit is within about 1 / N of these, and the noise is a few parts in a million.
#[test]
fn huge_networks_and_their_snapshots_match_the_rate_equation() {
    const REPLICAS: u64 = 16;
    for (text, nodes) in [
        ("constrained --m 3 --capacity 12 --delta 0.5", 10_000_000_000),
        ("constrained --m 2 --capacity 9", 1_000_000_000),
        ("constrained --m 2.3 --capacity 9 --delta 0", 1_000_000_000),
        ("nonlinear --m 1.5 --power -1", 1_000_000_000),
        ("custom --m 4 --weight sqrt(k)", 1_000_000_000),
    ] {
        let growth = GrowthOptions { snapshots: vec![nodes / 3], ..by_leap(nodes, REPLICAS) };
        let exact = netgrow::ensemble(&model(text), &growth, &Silent).unwrap().result;
        let rate = theory(text, nodes, Method::Rate).result;
        for (exact, nodes) in [(&exact, nodes), (&exact.snapshots[0].distribution, nodes / 3)] {
            let claims = rate_equation_claims(exact, &rate, nodes, REPLICAS);
            assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text} at {nodes}");
        }
    }
}

/// The equation is exact for `ba` with m = 1, and otherwise off by about 1 / N.
#[test]
fn long_tails_match_the_finite_rate_equation() {
    const REPLICAS: u64 = 200;
    for (text, nodes) in [
        ("ba --m 1", 3_000_000),
        ("attractive --m 1 --offset -0.4", 300_000),
        ("entropic --m 2.5", 1_000_000),
    ] {
        let exact = ensemble_by(SamplerChoice::Leap, text, nodes, REPLICAS);
        let claims = rate_equation_claims(
            &exact,
            &theory(text, nodes, Method::Finite).result,
            nodes,
            REPLICAS,
        );
        assert_eq!(check_means(&claims, REPLICAS), Ok(()), "{text}");
    }
}

/// Each of the 12 tests is exact, and together they raise a false alarm 12 times in 10,000.
#[test]
fn it_agrees_with_the_reference_on_steep_and_sharp_weights() {
    for (text, nodes) in [
        ("custom --m 2 --weight exp(k)", 400),
        ("nonlinear --m 2.5 --power 20", 1000),
        ("nonlinear --m 3 --power -40", 1000),
        ("nonlinear --m 1 --power 2.5", 5000),
        ("custom --m 2 --weight k^4*max(0,100-k)", 2000),
        ("custom --m 5 --weight 1+7e5*max(0,k-16.8)", 1400),
        ("custom --m 3 --weight 1+2e5*exp(-((k-12)/2)^2)", 2000),
        ("custom --m 2 --weight 1e200*(1+1e40*max(0,k-5))", 1000),
        ("attractive --m 3 --offset -2.999", 2000),
        ("constrained --m 4 --capacity 8.000001", 2000),
        ("constrained --m 2.5 --capacity 1e15", 2000),
        ("ba --m 150.5", 400),
    ] {
        let timed = netgrow::samplers(&model(text), &[nodes], 48, Some(1), &Silent).unwrap().result;
        let leap = timed.samplers.last().unwrap();
        assert!(leap.name == "leap" && leap.p_value > Some(1e-4), "{text}: {leap:?}");
    }
}

#[test]
fn links_are_conserved_past_32_bits_and_with_thousands_to_a_step() {
    for (text, m, nodes) in [
        ("constrained --m 1 --capacity 3 --delta 0", 1, 1_000_000_000_000),
        ("constrained --m 3000 --capacity 6001 --delta 0", 3000, 20_000),
        ("entropic --m 2000", 2000, 4000),
    ] {
        let exact = ensemble_by(SamplerChoice::Leap, text, nodes, 1);
        assert_eq!(exact.count.iter().flatten().sum::<u64>(), nodes);
        assert_eq!(degree_sum(&exact), m * (m + 1) + 2 * m * (u128::from(nodes) - m - 1), "{text}");
    }
}

#[test]
fn validate_follows_the_ensemble_s_own_networks() {
    const REPLICAS: u64 = 100;
    let model = model("constrained --m 2.5 --capacity 30");
    let [ours, theirs] = [SamplerChoice::Leap, SamplerChoice::Classes].map(|sampler| {
        let growth = GrowthOptions { sampler, ..growth(200_000, REPLICAS) };
        netgrow::validate(&model, &growth, Backend::Cpu, &Silent).unwrap().result
    });
    assert_eq!(
        ours.exact,
        netgrow::ensemble(&model, &by_leap(200_000, REPLICAS), &Silent).unwrap().result
    );

    let [ours, theirs] = [ours, theirs].map(|validation| {
        let cohorts = validation.gap.unwrap().trajectories.into_iter().map(|cohort| cohort.exact);
        let traces = cohorts.chain(validation.delta_trace);
        traces.flat_map(|it| it.mean.into_iter().zip(it.stderr.unwrap())).collect::<Vec<_>>()
    });
    assert!(ours.len() > 100 && ours.len() == theirs.len());
    let claim = |(ours, theirs): (&(f64, f64), &(f64, f64))| Claim {
        mean: ours.0,
        stderr: ours.1.hypot(theirs.1),
        truth: theirs.0,
    };
    assert_eq!(
        check_means(&ours.iter().zip(&theirs).map(claim).collect::<Vec<_>>(), REPLICAS),
        Ok(())
    );
}

#[test]
fn auto_takes_it_for_large_networks_that_need_no_graph() {
    for (text, nodes, leaps) in [
        ("ba --m 3", 1_000_000, true),
        ("ba --m 3", 100_000, false),
        ("constrained --m 2.5 --capacity 41", 1_000_000, true),
        ("entropic --m 2", 1_000_000, true),
        ("entropic --m 1 --epsilon 0.01", 1_000_000, false),
        ("custom --m 2 --weight k^0.8/(1+k/200)", 1_000_000, true),
        ("nonlinear --m 1 --power 1.5", 1_000_000, false),
        ("attractive --m 1 --offset -0.999", 1_000_000, false),
        ("custom --m 1 --weight 1+800*exp(-(k-35)^2)", 1_000_000, true),
        ("nonlinear --m 1 --power -30", 1_000_000, false),
    ] {
        let run = netgrow::ensemble(&model(text), &growth(nodes, 1), &Silent).unwrap().run;
        assert_eq!(run.sampler.unwrap() == "leap", leaps, "{text} at {nodes}");
    }
    let grown = netgrow::grow(&model("ba --m 1"), 1_000_000, Some(1), SamplerChoice::Auto, &Silent);
    assert_eq!(grown.unwrap().run.sampler.unwrap(), "edge-array");
}

#[test]
fn a_replica_reports_its_progress_and_can_be_stopped() {
    struct Counter {
        nodes: AtomicU64,
        reports: AtomicU64,
    }
    impl Monitor for Counter {
        fn advance(&self, units: u64) {
            self.nodes.fetch_add(units, Relaxed);
            self.reports.fetch_add(1, Relaxed);
        }
        fn interrupted(&self) -> bool {
            self.reports.load(Relaxed) > 200
        }
    }
    let run = |nodes| {
        let counter = Counter { nodes: 0.into(), reports: 0.into() };
        let ended = netgrow::ensemble(
            &model("constrained --m 3 --capacity 41"),
            &growth(nodes, 1),
            &counter,
        );
        (ended.map(drop), counter.nodes.into_inner(), counter.reports.into_inner())
    };
    assert_matches!(run(100_000_000), (Ok(()), 100_000_000, 10..));
    assert_matches!(run(1_000_000_000_000_000), (Err(Error::Interrupted), 1.., _));
}
