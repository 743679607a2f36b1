//! The jackknife: a statistic's standard error, from leaving out each group of replicas in turn.

use rayon::prelude::*;

use super::{Counts, Distribution, Histogram};

/// `pooled` is the sum of the `groups`. The statistic is given a CCDF at the pooled degrees.
pub(crate) fn jackknife(
    pooled: &Distribution,
    groups: &[Histogram],
    statistic: impl Fn(&[f64]) -> f64 + Sync,
) -> Option<f64> {
    let counts = pooled.count.as_ref().filter(|_| groups.len() > 1)?;
    let total: u64 = counts.iter().sum();
    let without = |ccdf: &mut Vec<f64>, group: &Histogram| {
        let nodes = total - group.nodes();
        let (mut left_out, mut left) = (group.bins().iter().peekable(), nodes);
        ccdf.clear();
        for (&degree, &count) in pooled.degree.iter().zip(counts) {
            ccdf.push(left as f64 / nodes as f64);
            left -= count - left_out.next_if(|bin| bin.0 == degree).map_or(0, |bin| bin.1);
        }
        statistic(ccdf)
    };
    let values: Vec<f64> = groups.par_iter().map_init(Vec::new, without).collect();
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    Some((squares * (n - 1.0) / n).sqrt())
}

/// Joins groups into at most this many, for a statistic that is slow to compute.
pub(crate) fn fewer_groups(groups: Vec<Histogram>, most: usize) -> Vec<Histogram> {
    if groups.len() <= most {
        return groups;
    }
    let joined = |first: usize| {
        let mut counts = Counts::default();
        let bins = groups[first..].iter().step_by(most).flat_map(Histogram::bins);
        bins.for_each(|&(degree, count)| counts.add(degree, count));
        counts.finish()
    };
    (0..most).into_par_iter().map(joined).collect()
}
