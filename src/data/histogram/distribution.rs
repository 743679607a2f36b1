//! A degree distribution, as every job returns it.

use serde::{Deserialize, Serialize};

use super::log_bins::{LogBin, PER_OCTAVE, sum_by_bin};
use super::{Histogram, Spread};

/// Parallel arrays over the degrees that occur, ascending, and a few summaries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Distribution {
    /// The degrees.
    pub degree: Vec<u64>,
    /// Nodes of each degree, summed over replicas. Theory has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Vec<u64>>,
    /// P(K = k).
    pub pk: Vec<f64>,
    /// The standard error of `pk`, from two or more replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pk_stderr: Option<Vec<f64>>,
    /// P(K >= k).
    pub ccdf: Vec<f64>,
    /// The standard error of `ccdf`, from two or more replicas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ccdf_stderr: Option<Vec<f64>>,
    /// The mean, over nodes of each degree, of their neighbours' mean degree. It is undefined at degree 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knn: Option<Vec<Option<f64>>>,
    /// The standard error of `knn`, at degrees that two or more replicas have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knn_stderr: Option<Vec<Option<f64>>>,
    /// The mean clustering of the nodes of each degree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clustering_by_degree: Option<Vec<Option<f64>>>,
    /// Its standard error, at degrees that two or more replicas have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clustering_by_degree_stderr: Option<Vec<Option<f64>>>,
    /// The mean of the whole degrees listed.
    pub mean_degree: f64,
    /// A continuum's mean degree before binning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_real_degree: Option<f64>,
    /// The share of nodes above the last degree listed, where theory has an endless tail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<f64>,
    /// The largest degree of a replica.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_degree: Option<Spread>,
    /// Half the sum of a replica's degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<Spread>,
    /// An ensemble's graph measures, if any were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty", with = "by_key")]
    pub measures: Vec<MeasureSpread>,
    /// P(k) in logarithmic bins, without degree 0.
    pub log_bins: Vec<LogBin>,
    /// An ensemble's distribution at smaller sizes of the same networks, ascending.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub snapshots: Vec<Snapshot>,
}

/// A graph measure over an ensemble's replicas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeasureSpread {
    /// The measure's key.
    #[serde(skip)]
    pub key: &'static str,
    /// Its mean and spread, unless no replica defines it.
    #[serde(flatten)]
    pub spread: Option<Spread>,
    /// The replicas in which it is defined.
    pub replicas: u64,
}

impl MeasureSpread {
    /// The names that a table gives the [`values`](Self::values) of the measure with this key.
    pub(crate) fn columns(key: &str) -> [String; 3] {
        ["mean", "sd", "stderr"].map(|part| format!("{key}_{part}"))
    }

    pub(crate) fn values(&self) -> [Option<f64>; 3] {
        self.spread.map_or([None; 3], |spread| [Some(spread.mean), spread.sd, spread.stderr])
    }
}

/// Stores measures as a map by their keys. A measure that no replica defines is `null`.
mod by_key {
    use serde::de::{Deserializer, Error};

    use super::MeasureSpread;
    use crate::Measure;

    pub fn serialize<S: serde::Serializer>(
        all: &[MeasureSpread],
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_map(all.iter().map(|one| (one.key, one.spread.map(|_| one))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Vec<MeasureSpread>, D::Error> {
        let keyed = |(key, one): (String, Option<MeasureSpread>)| {
            let key = key.parse::<Measure>().map_err(D::Error::custom)?.key();
            Ok(MeasureSpread { key, ..one.unwrap_or_default() })
        };
        crate::support::pairs::deserialize(input)?.into_iter().map(keyed).collect()
    }
}

/// An ensemble's distribution at a size below its final one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The size of each network at that time.
    pub nodes: u64,
    /// The degree distribution at that size.
    #[serde(flatten)]
    pub distribution: Distribution,
}

impl Distribution {
    /// Peak bytes per bin, from gathering the counts to holding these arrays.
    pub(crate) const BYTES_PER_BIN: f64 = 64.0;

    pub(crate) fn of_counts(histogram: &Histogram) -> Self {
        let (degree, count): (Vec<u64>, Vec<u64>) = histogram.bins().iter().copied().unzip();
        let nodes = histogram.nodes();
        let at_least = count.iter().scan(nodes, |left, &count| {
            *left -= count;
            Some(*left + count)
        });
        let mut ccdf = Vec::with_capacity(count.len());
        ccdf.extend(at_least.map(|count| count as f64 / nodes as f64));
        Self {
            pk: count.iter().map(|&count| count as f64 / nodes as f64).collect(),
            ccdf,
            mean_degree: histogram.degree_sum() as f64 / nodes as f64,
            count: Some(count),
            degree,
            ..Self::default()
        }
        .with_log_bins()
    }

    /// From amounts proportional to P(k) for the degrees from `first` on, and that beyond them.
    pub(crate) fn of_masses(
        first: u64,
        masses: impl IntoIterator<Item = f64>,
        beyond: f64,
    ) -> Self {
        let (degree, mut pk): (Vec<u64>, Vec<f64>) =
            (first..).zip(masses).filter(|&(_, mass)| mass > 0.0).unzip();
        // Summing from the tail keeps small probabilities accurate.
        let mut total = beyond;
        let mut ccdf = pk.clone();
        for mass in ccdf.iter_mut().rev() {
            total += *mass;
            *mass = total;
        }
        pk.iter_mut().chain(&mut ccdf).for_each(|mass| *mass /= total);
        Self {
            mean_degree: std::iter::zip(&degree, &pk).rev().map(|(&k, p)| k as f64 * p).sum(),
            unlisted: (beyond > 0.0).then_some(beyond / total),
            degree,
            pk,
            ccdf,
            ..Self::default()
        }
        .with_log_bins()
    }

    /// Drops the arrays that follow from the counts alone, to save space in storage.
    pub(crate) fn without_derived(self) -> Self {
        match (&self.count, self.max_degree) {
            (Some(_), None) => {
                Self { pk: Vec::new(), ccdf: Vec::new(), log_bins: Vec::new(), ..self }
            }
            _ => self,
        }
    }

    /// Undoes [`Self::without_derived`].
    pub(crate) fn with_derived(self) -> Self {
        let Some(count) = self.count.as_ref().filter(|_| self.pk.is_empty()) else { return self };
        let bins = std::iter::zip(&self.degree, count).map(|(&degree, &count)| (degree, count));
        let Self { pk, ccdf, log_bins, .. } = Self::of_counts(&Histogram::of_bins(bins.collect()));
        Self { pk, ccdf, log_bins, ..self }
    }

    pub(crate) fn with_log_bins(mut self) -> Self {
        let shares = std::iter::zip(&self.degree, &self.pk).map(|(&k, &p)| (k, p));
        // A bin that reaches into the unlisted tail would show a drop that is not there.
        let end = if self.unlisted.is_some() { self.last_degree() + 1 } else { u64::MAX };
        self.log_bins = sum_by_bin(shares, PER_OCTAVE)
            .into_iter()
            .filter(|(degrees, _)| degrees.end <= end)
            .map(|(degrees, share)| LogBin::new(degrees, &self.possible_degrees(), share, None))
            .collect();
        self
    }

    /// The degrees that could occur. A high count at the last degree marks it as a hard limit.
    pub(super) fn possible_degrees(&self) -> std::ops::Range<u64> {
        const CEILING_COUNT: u64 = 12;
        let is_open = self.count.as_ref().is_some_and(|count| count.last() < Some(&CEILING_COUNT));
        self.degree[0]..if is_open { u64::MAX } else { self.last_degree() + 1 }
    }

    /// The last degree listed.
    pub fn last_degree(&self) -> u64 {
        self.degree.last().copied().unwrap_or(0)
    }

    /// The index of the first degree that is at least `degree`.
    pub(crate) fn index_from(&self, degree: u64) -> usize {
        self.degree.partition_point(|&k| k < degree)
    }

    /// The index of `degree`, if it occurs.
    pub(crate) fn index_of(&self, degree: u64) -> Option<usize> {
        self.degree.binary_search(&degree).ok()
    }

    /// P(K = degree), for any degree.
    pub fn pk_at(&self, degree: u64) -> f64 {
        self.index_of(degree).map_or(0.0, |index| self.pk[index])
    }

    /// P(K >= degree), for any degree. Past the last one listed it is taken as 0.
    pub fn ccdf_at(&self, degree: u64) -> f64 {
        self.ccdf.get(self.index_from(degree)).copied().unwrap_or(0.0)
    }

    /// The standard error of [`ccdf_at`](Self::ccdf_at), from two or more replicas.
    pub fn ccdf_stderr_at(&self, degree: u64) -> Option<f64> {
        Some(self.ccdf_stderr.as_ref()?.get(self.index_from(degree)).copied().unwrap_or(0.0))
    }
}
