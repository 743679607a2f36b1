//! The mean and spread of a whole number over replicas.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Sums of a value and of its square. They are integers, so the order of adding cannot matter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "[u128; 2]", into = "[u128; 2]")]
pub(crate) struct Moments {
    pub sum: u128,
    pub squares: u128,
}

/// A quantity's mean over replicas. Its spread needs two or more of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The standard deviation between replicas.
    pub sd: Option<f64>,
    /// The standard error of the mean.
    pub stderr: Option<f64>,
}

impl Moments {
    pub fn of(value: u64) -> Self {
        Self { sum: value.into(), squares: u128::from(value).pow(2) }
    }

    /// The spread of value / `divisor`. A replica that added nothing counts as 0.
    pub fn spread(self, replicas: u64, divisor: f64) -> Spread {
        let n = u128::from(replicas);
        // Centring on the whole part of the mean avoids both cancellation and overflow.
        let (whole, rest) = (self.sum / n, self.sum % n);
        let centred = self.squares - whole * (self.sum + rest);
        let deviations = centred as f64 - (rest * rest) as f64 / n as f64;
        let sd = (n > 1).then(|| (deviations / (n - 1) as f64).sqrt() / divisor);
        Spread {
            mean: self.sum as f64 / n as f64 / divisor,
            sd,
            stderr: sd.map(|sd| sd / (n as f64).sqrt()),
        }
    }
}

impl From<[u128; 2]> for Moments {
    fn from([sum, squares]: [u128; 2]) -> Self {
        Self { sum, squares }
    }
}

impl From<Moments> for [u128; 2] {
    fn from(Moments { sum, squares }: Moments) -> Self {
        [sum, squares]
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_spread_survives_a_huge_mean() {
        let mut moments = Moments::default();
        [1, 2, 4, 7].into_iter().for_each(|x| moments += Moments::of((1 << 60) + x));
        let spread = moments.spread(4, 1.0);
        assert!((spread.sd.unwrap() - 7f64.sqrt()).abs() < 1e-15);
        assert!((spread.stderr.unwrap() - 7f64.sqrt() / 2.0).abs() < 1e-15);
    }

    #[test]
    fn one_replica_has_no_spread() {
        assert_eq!(Moments::of(6).spread(1, 2.0), Spread { mean: 3.0, sd: None, stderr: None });
    }
}
