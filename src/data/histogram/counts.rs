//! A sparse histogram: memory follows the occupied bins, however high the degrees.

/// Counts as they arrive, in any order. Neighbouring counts of one degree take one entry.
#[derive(Debug, Default)]
pub(crate) struct Counts {
    entries: Vec<(u64, u64)>,
}

impl Counts {
    pub fn add(&mut self, degree: u64, count: u64) {
        match self.entries.last_mut() {
            Some(last) if last.0 == degree => last.1 += count,
            _ if count > 0 => self.entries.push((degree, count)),
            _ => {}
        }
    }

    pub fn append(&mut self, other: Self) {
        if self.entries.is_empty() {
            *self = other;
        } else {
            other.entries.into_iter().for_each(|(degree, count)| self.add(degree, count));
        }
    }

    pub fn finish(mut self) -> Histogram {
        self.entries.sort_unstable_by_key(|&(degree, _)| degree);
        self.entries.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
        Histogram { bins: self.entries }
    }
}

/// `(degree, count)` for the degrees that occur, ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Histogram {
    bins: Vec<(u64, u64)>,
}

impl Histogram {
    pub fn of_degrees(degrees: &[u32]) -> Self {
        Self::of_each(degrees.iter().copied())
    }

    pub fn of_each(degrees: impl Iterator<Item = u32>) -> Self {
        let mut dense = vec![0u64; 64];
        for degree in degrees.map(|degree| degree as usize) {
            if degree >= dense.len() {
                dense.resize(degree + 1, 0);
            }
            dense[degree] += 1;
        }
        Self { bins: (0..).zip(dense).filter(|&(_, count)| count > 0).collect() }
    }

    pub fn bins(&self) -> &[(u64, u64)] {
        &self.bins
    }

    pub fn into_bins(self) -> Vec<(u64, u64)> {
        self.bins
    }

    /// From bins that ascend and are not empty.
    pub fn of_bins(bins: Vec<(u64, u64)>) -> Self {
        Self { bins }
    }

    pub fn nodes(&self) -> u64 {
        self.bins.iter().map(|&(_, count)| count).sum()
    }

    pub fn degree_sum(&self) -> u128 {
        self.bins.iter().map(|&(degree, count)| u128::from(degree) * u128::from(count)).sum()
    }

    pub fn max_degree(&self) -> u64 {
        self.bins.last().map_or(0, |&(degree, _)| degree)
    }

    pub fn merge(&mut self, other: &Self) {
        let mut entries = std::mem::take(&mut self.bins);
        entries.extend(&other.bins);
        *self = Counts { entries }.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_in_any_order_make_one_sorted_histogram() {
        let mut counts = Counts::default();
        for (degree, count) in [(1 << 40, 1), (3, 2), (3, 5), (9, 0), (4, 1), (3, 1)] {
            counts.add(degree, count);
        }
        let mut histogram = counts.finish();
        assert_eq!(histogram.bins(), [(3, 8), (4, 1), (1 << 40, 1)]);
        histogram.merge(&Histogram::of_degrees(&[4, 0, 4]));
        assert_eq!(histogram.bins(), [(0, 1), (3, 8), (4, 3), (1 << 40, 1)]);
    }
}
