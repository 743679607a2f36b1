//! Attachment weights that depend on a node's degree, and may drift as the network grows.

/// A weight of the form `max(0, factor(k) * (level - threshold(k)))`.
///
/// Only the level changes with time, so the terms are tabulated once per degree.
pub trait Weight: Sync {
    /// The parts that depend on degree alone. Neither may be negative, and the factor must be finite.
    fn term(&self, degree: f64) -> Term;

    /// The level in a network with these sums. A weight that does not drift keeps the default of 1.
    fn level(&self, _sums: &DegreeSums) -> f64 {
        1.0
    }

    /// Whether the level depends only on the nodes and the sum of degrees, and never falls with them.
    /// A sampler can then bound it in advance, and need not compute it at every step.
    fn follows_size(&self) -> bool {
        false
    }
}

/// The parts of a [`Weight`] at one degree.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// What the weight is proportional to.
    pub factor: f64,
    /// The level at which the weight is 0.
    pub threshold: f64,
}

impl Term {
    #[inline(always)]
    pub(crate) fn weight(self, level: f64) -> f64 {
        let weight = self.factor * (level - self.threshold);
        // Unlike `max`, this is one instruction.
        if weight > 0.0 { weight } else { 0.0 }
    }
}

/// The sums of k^0, k and k^2 over a network's nodes.
#[derive(Clone, Copy, Debug, Default)]
pub struct DegreeSums {
    /// The nodes.
    pub nodes: u64,
    /// The sum of their degrees.
    pub degrees: u64,
    /// The sum of the squares.
    pub squares: u128,
}

impl DegreeSums {
    pub(crate) fn of(counts: &[(u64, u64)]) -> Self {
        counts.iter().fold(Self::default(), |sums, &(degree, count)| Self {
            nodes: sums.nodes + count,
            degrees: sums.degrees + count * degree,
            squares: sums.squares + u128::from(count * degree) * u128::from(degree),
        })
    }

    #[inline]
    pub(crate) fn add_node(&mut self, degree: u32) {
        self.nodes += 1;
        self.degrees += u64::from(degree);
        self.squares += u128::from(u64::from(degree).pow(2));
    }

    /// Distinct nodes gain a link each. `degree_sum` is the sum of their degrees before that.
    #[inline]
    pub(crate) fn raise(&mut self, nodes: u64, degree_sum: u64) {
        self.degrees += nodes;
        self.squares += u128::from(2 * degree_sum + nodes);
    }

    /// The variance of the degrees over their mean: the delta of Eq 9.
    #[inline]
    pub fn dispersion(&self) -> f64 {
        let excess = u128::from(self.nodes) * self.squares - u128::from(self.degrees).pow(2);
        // In two parts, since converting a u128 is a slow library call.
        let excess =
            (excess >> 63) as i64 as f64 * (1u64 << 63) as f64 + (excess as i64 & i64::MAX) as f64;
        excess / (self.nodes as i64 as f64 * self.degrees as i64 as f64)
    }
}
