//! What a rate equation and a typed formula are said to agree with. A test against exact growth fails
//! a right answer for at most one seed in a hundred.

use netgrow::Match::{Continuum, Exact, Rate};
use netgrow::{Backend, Match, Silent, ValidateOptions, Validation};

use crate::desk::Desk;
use crate::support::{AsTyped, assert_close, continuum, growth, model, validate};

fn with(text: &str, nodes: u64, options: ValidateOptions) -> netgrow::Result<Validation> {
    netgrow::validate(&model(text), &growth(nodes, 16), options, &Silent)
        .map(|record| record.result)
}

fn ccdf(formula: &str) -> ValidateOptions {
    ValidateOptions { ccdf: Some(formula.into()), ..Backend::Cpu.into() }
}

fn trajectory(formula: &str) -> ValidateOptions {
    ValidateOptions { trajectory: Some(formula.into()), ..Backend::Cpu.into() }
}

fn matches(text: &str, nodes: u64, options: ValidateOptions) -> Vec<Match> {
    with(text, nodes, options).unwrap().formula_check.unwrap().matches
}

#[test]
fn the_slow_tail_of_fitness_is_not_called_noise() {
    let result = validate("fitness --m 2", 100_000, 32).result;
    assert_eq!(result.rate_agrees, Some(false));
    assert!(result.rate_gap.unwrap() < 0.9 && result.rate_gap_degree.unwrap() > 50);
    assert!(result.summary.contains("more than sampling noise"), "{}", result.summary);
}

#[test]
fn a_verdict_takes_four_replicas() {
    let [three, four] = [3, 4].map(|replicas| validate("ba --m 1", 1000, replicas).result);
    assert_eq!((three.rate_agrees, four.rate_agrees, four.rate_gap), (None, Some(true), None));
}

#[test]
fn a_formula_matches_a_theory_only_with_its_tail() {
    for (text, formula, expected) in [
        ("ba --m 2", "(m/k)^2", &[Continuum][..]),
        ("ba --m 2", "(m/k)^2*exp(-(k/600)^8)", &[]),
        ("ba --m 2", "(m/k)^2*(1-0.05*min(1,max(0,k-300)))", &[]),
        ("ba --m 2", "m*(m+1)/(k*(k+1))*(1-0.05*min(1,max(0,k-30)))", &[]),
        ("attractive --m 2 --offset 1", "((m+offset)/(k+offset))^2.5", &[Continuum]),
        ("constrained --m 3 --capacity 41 --delta 4", "(3/42*(45-k)/k)^1.5556", &[Continuum]),
        (
            "constrained --m 3 --capacity 41 --delta 4",
            "max((3/42*max(0,45-k)/k)^1.5556,1e-4*min(1,99-k))",
            &[],
        ),
        ("fitness --m 2 --fitness 7", "(m/k)^2", &[Continuum]),
    ] {
        assert_eq!(matches(text, 10_000, ccdf(formula)), expected, "{formula}");
    }
    assert!(matches("ba --m 2", 10_000, ccdf("m*(m+1)/(k*(k+1))")).starts_with(&[Rate]));
}

/// With one weight for the degrees 1 to 3, the CCDF is geometric with r + r^2 + r^3 = 1, and ends at 4.
#[test]
fn a_formula_matches_exact_growth_only_with_its_end() {
    let check = |formula: &str| matches("custom --m 1 --weight min(1,4-k)", 50_000, ccdf(formula));
    assert_eq!(check("0.543689^(k-1)*min(1,5-k)"), [Rate, Exact]);
    for wrong in ["0.543689^(k-1)", "0.543689^(k-1)*min(1,4-k)", "0.543689^(k-1)*min(1,0.95*(5-k))"]
    {
        assert_eq!(check(wrong), [], "{wrong}");
    }
}

#[test]
fn a_trajectory_that_is_the_continuum_has_its_counts_and_its_gap() {
    for (text, formula) in [
        ("ba --m 2", "m*sqrt(t/t_i)"),
        (
            "constrained --m 3 --capacity 41",
            "(capacity+delta)/(1+(capacity+delta-m)/m*(t_i/t)^((capacity+delta)/70))",
        ),
        ("entropic --m 5", "m*exp(ln(t/t_i)+(0.5+1/epsilon-ln(2*t_i))*((t_i/t)^epsilon-1))"),
        ("custom --m 2 --weight k^a --set a=0.5", "(m^(1-a)+(1-a)*ln(N/t_i)/mu)^(1/(1-a))"),
        ("msp2 --beta 0 --alpha 1 --b 0", "2+2*ln(t/t_i)-min(1,max(0,3-t_i))*(1+2*ln(2/t_i))"),
    ] {
        let result = with(text, 20_000, trajectory(formula)).unwrap();
        let (gap, check) = (result.gap.unwrap(), result.formula_check.unwrap());
        assert_eq!(check.matches, [Continuum], "{text}");
        assert_eq!(check.distribution.count, continuum(text, 20_000).result.count, "{text}");
        assert_close(check.wasserstein.unwrap(), gap.wasserstein.unwrap(), 1e-6);
        assert_close(
            check.causes.unwrap().trajectory_error,
            gap.causes.unwrap().trajectory_error,
            1e-6,
        );
    }
}

#[test]
fn another_trajectory_is_told_from_the_continuum() {
    // The last has the right degrees at the wrong birth times.
    for formula in ["m*(t/t_i)^0.49", "min(m*sqrt(t/t_i),150)", "m*sqrt(t/(t+1-t_i))"] {
        assert_eq!(matches("ba --m 2", 10_000, trajectory(formula)), [], "{formula}");
    }
    let hump =
        with("ba --m 2", 10_000, trajectory("t_i*(t-t_i)/1e6")).unwrap().formula_check.unwrap();
    let at_least =
        |degree| (1..=10_000u64).filter(|i| i * (10_000 - i) >= degree * 1_000_000).count();
    (0..=26).for_each(|degree| {
        assert_eq!(hump.distribution.ccdf_at(degree), at_least(degree) as f64 / 1e4)
    });
}

#[test]
fn a_trajectory_that_is_no_degree_is_refused() {
    for (options, cause) in [
        (trajectory("m*k"), "the birth time is t_i, and this job has m, N, t"),
        (trajectory("ln(t_i/t)"), "at t = 100, t_i = 1 it is -4.6"),
        (trajectory("1/(t-t_i)"), "t_i = 100 it is undefined"),
        (
            ValidateOptions { ccdf: Some("1".into()), ..trajectory("m") },
            "--ccdf or --trajectory, not both",
        ),
    ] {
        let error = with("ba --m 2", 100, options).unwrap_err().as_typed();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_command_takes_a_trajectory_and_a_study_does_not() {
    let desk = Desk::new("command = 'validate'\nmodel = 'ba'\nm = 2\ntrajectory = 'm'");
    let json = desk.json("validate ba --m 2 --nodes 2000 --seed 1 --trajectory m*sqrt(t/t_i)");
    assert_eq!(json["claim"]["matches"], serde_json::json!(["continuum"]));
    assert_eq!(json["run"]["options"]["trajectory"], "m*sqrt(t/t_i)");
    assert!(desk.ends(2, "sweep s.toml -o out").1.contains("no key of a study"));
}
