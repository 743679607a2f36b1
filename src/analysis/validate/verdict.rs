//! Whether two distributions agree over their whole range, the tail included.

use super::agreement::resolved_to;
use crate::Distribution;
use crate::data::histogram::steps;
use crate::support::numeric::student_tails;

/// The most often that a right distribution is said to differ from exact growth, if counts are normal.
const FALSE_ALARM: f64 = 0.01;
/// The spread of fewer replicas says so little that hardly any distribution would differ.
pub(super) const LEAST_REPLICAS: u64 = 4;
/// Between two degrees that are tested, the degree or the share on one side changes by this factor.
const LADDER: f64 = std::f64::consts::SQRT_2;

/// Two theories may differ by this share for each e-fold that the CCDF falls, and once more. That
/// allows for constants that are typed to four digits.
const TOLERANCE: f64 = 1e-3;
/// They are compared as far as one node reaches, and at least down to this share.
const LEAST_SHARE: f64 = 1e-12;

/// The test of a distribution against an ensemble.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// A bound on the chance that noise alone leaves the two this far apart.
    pub p_value: f64,
    /// Of the degrees at which they differ beyond noise, that where their CCDFs' ratio is furthest from 1.
    pub degree: u64,
    /// The distribution's CCDF over the ensemble's there, unless that is 0.
    pub ratio: Option<f64>,
}

impl Verdict {
    /// Takes Student's t of the CCDF at a ladder of degrees, with Bonferroni's correction.
    pub fn new(theory: &Distribution, ensemble: &Distribution, replicas: u64) -> Option<Self> {
        let counted: u64 =
            ensemble.count.as_ref().filter(|_| replicas >= LEAST_REPLICAS)?.iter().sum();
        let (nodes, resolved_to) = (counted / replicas, resolved_to(ensemble));
        let is_listed = |&degree: &u64| theory.unlisted.is_none() || degree <= theory.last_degree();
        let degrees = Vec::from_iter(ladder(ensemble, resolved_to).into_iter().filter(is_listed));
        let test = |&degree: &u64| {
            let (expected, found) = (theory.ccdf_at(degree), ensemble.ccdf_at(degree));
            let gap = (expected - found).abs();
            // Whole counts may all agree by chance, so their spread is taken as at least that of rounding.
            // Past the resolved degrees the spread itself is unknown, and Poisson's is added.
            let unseen = if degree > resolved_to { expected } else { gap.min(1.0 / nodes as f64) };
            let spread = ensemble.ccdf_stderr_at(degree).unwrap_or(0.0);
            let stderr = spread.hypot((unseen / counted as f64).sqrt());
            let p_value = if gap > 0.0 { student_tails(gap / stderr, replicas - 1) } else { 1.0 };
            let p_value = (p_value * degrees.len() as f64).min(1.0);
            Self { p_value, degree, ratio: (found > 0.0).then(|| expected / found) }
        };
        let tests = Vec::from_iter(degrees.iter().map(test));
        let strongest = *tests.iter().min_by(|a, b| a.p_value.total_cmp(&b.p_value))?;
        let width = |test: &Self| test.ratio.map_or(0.0, |ratio| (ratio - 1.0).abs());
        let failed = tests.into_iter().rev().filter(|test| !test.agrees());
        let widest = failed.max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(strongest);
        Some(Self { p_value: strongest.p_value, ..widest })
    }

    pub fn agrees(self) -> bool {
        self.p_value >= FALSE_ALARM
    }
}

/// Degrees from the least to the last resolved one, and the next, where a tail may end.
fn ladder(ensemble: &Distribution, resolved_to: u64) -> Vec<u64> {
    let (mut degrees, mut last_share) = (vec![ensemble.degree[0]], 1.0);
    for (&degree, &share) in std::iter::zip(&ensemble.degree, &ensemble.ccdf).skip(1) {
        let has_moved = degree as f64 >= LADDER * degrees[degrees.len() - 1] as f64
            || LADDER * share <= last_share
            || 1.0 - share >= LADDER * (1.0 - last_share);
        if degree == resolved_to || degree < resolved_to && has_moved {
            degrees.push(degree);
            last_share = share;
        }
    }
    degrees.push(resolved_to + 1);
    degrees
}

/// Whether a formula gives a theory's CCDF at every degree. A formula that was counted over a network's
/// nodes may be off by one of them.
pub(super) fn is_same(formula: &Distribution, theory: &Distribution, nodes: u64) -> bool {
    let node = 1.0 / nodes as f64;
    let slack = if formula.count.is_some() { node } else { 0.0 };
    let is_listed = |degree: u64| {
        [formula, theory].iter().all(|one| one.unlisted.is_none() || degree <= one.last_degree())
    };
    let steps = steps(formula, theory).map(|step| *step.end());
    steps.take_while(|&degree| is_listed(degree)).all(|degree| {
        let (ours, theirs) = (formula.ccdf_at(degree), theory.ccdf_at(degree));
        if theirs < LEAST_SHARE.min(node) {
            // A theory may end at its oldest node, where a formula goes on.
            return ours <= 1.05 * node;
        }
        (ours - theirs).abs() <= TOLERANCE * (1.0 - libm::log(theirs)) * theirs + slack
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Method, Silent};

    /// The finite-N equation is exact for these trees. If the test failed in 1% of runs, it would fail
    /// in over 7 of 100 once in 1e5 times.
    #[test]
    fn a_right_tail_passes_and_one_that_is_five_per_cent_off_fails() {
        let (model, nodes, replicas) = ("ba --m 1".parse().unwrap(), 20_000, 32);
        let right = crate::theory(&model, nodes, Method::Finite, &Silent).unwrap().result;
        let wrong = [0.95, 1.05].map(|factor| {
            let ccdf =
                right.ccdf.iter().map(|&share| if share < 0.02 { factor * share } else { share });
            Distribution { ccdf: ccdf.collect(), ..right.clone() }
        });
        let mut failures = [0; 3];
        for seed in 0..100 {
            let growth = crate::analysis::seeded_growth(nodes, replicas, seed);
            let exact = crate::ensemble(&model, &growth, &Silent).unwrap().result;
            for (failures, theory) in failures.iter_mut().zip([&right, &wrong[0], &wrong[1]]) {
                *failures += u32::from(!Verdict::new(theory, &exact, replicas).unwrap().agrees());
            }
        }
        assert!(failures[0] <= 7 && failures[1] >= 95 && failures[2] >= 95, "{failures:?}");
    }
}
