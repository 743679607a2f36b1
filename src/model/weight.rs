//! Attachment weights that depend on a node's degree, and may drift as the network grows.

/// A weight of the form `max(0, factor(k) * (level - threshold(k)))`.
///
/// Only the level changes with time, so the terms are tabulated once per degree.
pub(crate) trait Weight: Sync {
    /// The parts that depend on degree alone. The factor is at most `degree`, and neither part is
    /// negative, which lets growth bound the total weight in advance.
    fn term(&self, degree: f64) -> Term;

    /// The level in a network with these sums.
    fn level(&self, sums: &DegreeSums) -> f64;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub factor: f64,
    pub threshold: f64,
}

impl Term {
    #[inline(always)]
    pub fn weight(self, level: f64) -> f64 {
        (self.factor * (level - self.threshold)).max(0.0)
    }
}

/// The sums of k^0, k and k^2 over a network's nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DegreeSums {
    pub nodes: u64,
    pub degrees: u64,
    pub squares: u128,
}

impl DegreeSums {
    pub fn of(degrees: &[u32]) -> Self {
        let mut sums = Self::default();
        degrees.iter().for_each(|&degree| sums.add_node(degree));
        sums
    }

    /// The sums that are certain in a network grown from the complete graph on m + 1 nodes.
    pub fn grown(m: u32, nodes: u64) -> Self {
        let m = u64::from(m);
        Self { nodes, degrees: m * (2 * nodes - m - 1), squares: 0 }
    }

    pub fn add_node(&mut self, degree: u32) {
        self.nodes += 1;
        self.degrees += u64::from(degree);
        self.squares += u128::from(u64::from(degree).pow(2));
    }

    /// A node of this degree gains a link.
    pub fn raise(&mut self, degree: u32) {
        self.degrees += 1;
        self.squares += u128::from(2 * u64::from(degree) + 1);
    }

    /// The variance of the degrees over their mean: the delta of Eq 9.
    pub fn dispersion(&self) -> f64 {
        let excess = u128::from(self.nodes) * self.squares - u128::from(self.degrees).pow(2);
        excess as f64 / (self.nodes as f64 * self.degrees as f64)
    }
}
