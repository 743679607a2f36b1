//! The Kolmogorov-Smirnov distance: the largest difference of two CCDFs over whole degrees.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Distribution, Histogram, jackknife};

/// A KS distance, and where it is reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// The largest difference.
    pub ks: f64,
    /// The least degree with that difference.
    pub degree: u64,
}

impl Distance {
    /// The KS distance of two distributions.
    pub fn between(a: &Distribution, b: &Distribution) -> Self {
        let none = Self { ks: 0.0, degree: a.degree[0] };
        steps(a, b).fold(none, |widest, degrees| {
            let degree = *degrees.start();
            let ks = (a.ccdf_at(degree) - b.ccdf_at(degree)).abs();
            if ks > widest.ks { Self { ks, degree } } else { widest }
        })
    }
}

/// The ranges on which both CCDFs are constant, from the least degree of either to the largest.
pub(crate) fn steps<'a>(
    a: &'a Distribution,
    b: &'a Distribution,
) -> impl Iterator<Item = RangeInclusive<u64>> {
    let least = a.degree[0].min(b.degree[0]);
    let ends = a.degree.iter().merge(&b.degree).dedup();
    ends.scan(least, |start, &end| Some(std::mem::replace(start, end + 1)..=end))
}

/// The jackknife's standard error of the KS distance from `fixed` to `pooled`, which is the sum of
/// `groups`. Each group is left out in turn.
pub(crate) fn jackknife_ks(
    fixed: &Distribution,
    pooled: &Distribution,
    groups: &[Histogram],
) -> Option<f64> {
    // The pooled CCDF is constant between its degrees and the other falls, so the largest difference
    // is at a pooled degree or just past one.
    let around: Vec<_> =
        pooled.degree.iter().map(|&k| (fixed.ccdf_at(k), fixed.ccdf_at(k + 1))).collect();
    jackknife(pooled, groups, |ccdf| {
        let sides = ccdf.iter().chain(&[0.0]).tuple_windows().zip(&around);
        sides.fold(0.0, |ks: f64, ((own, next), (at, past))| {
            ks.max((own - at).abs()).max((next - past).abs())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(degrees: &[u32]) -> Distribution {
        Distribution::of_counts(&Histogram::of_degrees(degrees))
    }

    #[test]
    fn the_distance_is_taken_over_all_whole_degrees() {
        let (a, b) = (of(&[1, 1, 1, 9]), of(&[0, 5, 5, 5]));
        assert_eq!(steps(&a, &b).collect::<Vec<_>>(), [0..=0, 1..=1, 2..=5, 6..=9]);
        assert_eq!(Distance::between(&a, &b), Distance { ks: 0.5, degree: 2 });
        assert_eq!(Distance::between(&a, &a).ks, 0.0);
    }

    #[test]
    fn the_jackknife_matches_leaving_out_each_replica_by_hand() {
        let replicas = [[1, 1, 2, 9], [1, 2, 2, 8], [4, 7, 7, 7], [2, 9, 9, 9]];
        for fixed in [of(&[0, 3, 3, 5, 12]), of(&[6, 6, 6]), of(&[20])] {
            let distances = [0, 1, 2, 3].map(|out| {
                let kept = [&replicas[..out], &replicas[out + 1..]].concat();
                Distance::between(&fixed, &of(kept.as_flattened())).ks
            });
            let mean = distances.iter().sum::<f64>() / 4.0;
            let expected =
                (0.75 * distances.iter().map(|d| (d - mean).powi(2)).sum::<f64>()).sqrt();
            let groups = replicas.map(|degrees| Histogram::of_degrees(&degrees));
            let actual = jackknife_ks(&fixed, &of(replicas.as_flattened()), &groups).unwrap();
            assert!((actual - expected).abs() < 1e-15, "{actual} against {expected}");
        }
    }
}
