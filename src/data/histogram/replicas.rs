//! Histograms of many replicas, reduced to the moments that give standard errors.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::log_bins::{LogBin, PER_OCTAVE, bin_of, sum_by_bin};
use super::{Counts, Distribution, Histogram, Moments};

/// Integer sums over replicas, whose size depends on the distinct degrees and not on the replicas.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct ReplicaHistograms {
    pub replicas: u64,
    by_degree: BTreeMap<u64, AtDegree>,
    /// Sums by each log bin's first degree. Counts of neighbouring degrees are correlated, so a
    /// bin's error does not follow from theirs.
    by_log_bin: BTreeMap<u64, Moments>,
    max_degree: Moments,
    degree_sum: Moments,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct AtDegree {
    #[serde(rename = "n")]
    count: Moments,
    /// With C(k) a replica's nodes of degree k or more, the sum of C(k)^2 - C(k + 1)^2. Only degrees
    /// that a replica has add to it, and summing it from the top gives the squares of C at any k.
    #[serde(rename = "tail")]
    tail_squares_step: u128,
}

impl ReplicaHistograms {
    pub fn add(&mut self, histogram: &Histogram) {
        self.replicas += 1;
        let mut above = 0u128;
        for &(degree, count) in histogram.bins().iter().rev() {
            let at_least = above + u128::from(count);
            let entry = self.by_degree.entry(degree).or_default();
            entry.count += Moments::of(count);
            entry.tail_squares_step += at_least * at_least - above * above;
            above = at_least;
        }
        for (degrees, count) in sum_by_bin(histogram.bins().iter().copied(), PER_OCTAVE) {
            *self.by_log_bin.entry(degrees.start).or_default() += Moments::of(count);
        }
        self.max_degree += Moments::of(histogram.max_degree());
        self.degree_sum += Moments::of(histogram.degree_sum() as u64);
    }

    /// The ranges within these degrees whose nodes [`Self::add_sums`] needs: each degree, each tail, and
    /// each log bin.
    pub fn ranges(Range { start, end }: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let bin_from = move |first: u32| {
            (first < end).then(|| first..end.min(bin_of(first.into(), PER_OCTAVE).end as u32))
        };
        let log_bins = std::iter::successors(bin_from(start.max(1)), move |bin| bin_from(bin.end));
        (start..end)
            .map(|degree| degree..degree + 1)
            .chain((start..end).map(move |degree| degree..end))
            .chain(log_bins)
    }

    /// Adds replicas by their moments, which for `nodes` are in the order of [`Self::ranges`].
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a GPU needs it"))]
    pub fn add_sums(
        &mut self,
        replicas: u64,
        degrees: Range<u32>,
        nodes: &[Moments],
        max_degree: Moments,
        degree_sum: Moments,
    ) {
        let (bins, tails) = (degrees.len(), &nodes[degrees.len()..2 * degrees.len()]);
        let occupied =
            Self::ranges(degrees).zip(nodes).enumerate().filter(|(_, (_, count))| count.sum > 0);
        for (row, (range, &count)) in occupied {
            if row < bins {
                let entry = self.by_degree.entry(range.start.into()).or_default();
                entry.count += count;
                entry.tail_squares_step +=
                    tails[row].squares - tails.get(row + 1).map_or(0, |above| above.squares);
            } else if row >= 2 * bins {
                let first = bin_of(range.start.into(), PER_OCTAVE).start;
                *self.by_log_bin.entry(first).or_default() += count;
            }
        }
        self.replicas += replicas;
        self.max_degree += max_degree;
        self.degree_sum += degree_sum;
    }

    pub fn merge(&mut self, other: Self) {
        self.replicas += other.replicas;
        for (degree, theirs) in other.by_degree {
            let ours = self.by_degree.entry(degree).or_default();
            ours.count += theirs.count;
            ours.tail_squares_step += theirs.tail_squares_step;
        }
        for (start, theirs) in other.by_log_bin {
            *self.by_log_bin.entry(start).or_default() += theirs;
        }
        self.max_degree += other.max_degree;
        self.degree_sum += other.degree_sum;
    }

    pub fn distribution(&self) -> Distribution {
        let mut pooled = Counts::default();
        self.by_degree.iter().for_each(|(&degree, at)| pooled.add(degree, at.count.sum as u64));
        let pooled = pooled.finish();
        let nodes = (pooled.nodes() / self.replicas) as f64;
        let share = |moments: Moments| moments.spread(self.replicas, nodes);

        let whole = Distribution::of_counts(&pooled);
        let tails = self.by_degree.values().rev().scan(Moments::default(), |tail, at| {
            *tail += Moments { sum: at.count.sum, squares: at.tail_squares_step };
            Some(*tail)
        });
        let tails: Vec<_> = tails.collect();
        let log_bins = self.by_log_bin.iter().map(|(&start, &count)| {
            let (share, possible) = (share(count), whole.possible_degrees());
            LogBin::new(bin_of(start, PER_OCTAVE), &possible, share.mean, share.stderr)
        });
        Distribution {
            pk_stderr: self.by_degree.values().map(|at| share(at.count).stderr).collect(),
            ccdf_stderr: tails.into_iter().rev().map(|tail| share(tail).stderr).collect(),
            max_degree: Some(self.max_degree.spread(self.replicas, 1.0)),
            edges: Some(self.degree_sum.spread(self.replicas, 2.0)),
            log_bins: log_bins.collect(),
            ..whole
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_match_the_spread_of_each_replica_taken_in_full() {
        let replicas = [[1, 1, 2, 9], [1, 2, 2, 8], [1, 1, 1, 3]];
        let (mut first, mut rest) = (ReplicaHistograms::default(), ReplicaHistograms::default());
        first.add(&Histogram::of_degrees(&replicas[0]));
        replicas[1..].iter().for_each(|degrees| rest.add(&Histogram::of_degrees(degrees)));
        first.merge(rest);
        let result = first.distribution();

        let assert_stderr = |actual: f64, counted: &dyn Fn(u64) -> bool| {
            let shares =
                replicas.map(|r| r.iter().filter(|&&k| counted(k.into())).count() as f64 / 4.0);
            let mean = shares.iter().sum::<f64>() / 3.0;
            let variance = shares.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 2.0;
            assert!((actual - (variance / 3.0).sqrt()).abs() < 1e-15);
        };
        assert_eq!(result.degree, [1, 2, 3, 8, 9]);
        for (index, &degree) in result.degree.iter().enumerate() {
            assert_stderr(result.pk_stderr.as_ref().unwrap()[index], &|k| k == degree);
            assert_stderr(result.ccdf_stderr.as_ref().unwrap()[index], &|k| k >= degree);
        }
        let last = result.log_bins.last().unwrap();
        assert_eq!((last.from, last.to), (8, 9));
        assert_stderr(2.0 * last.stderr.unwrap(), &|k| k >= 8);
    }
}
