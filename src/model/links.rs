//! How many links a newcomer brings.

use rand::{Rng, RngExt};

/// The whole numbers on either side of m, with the chances that make m their mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    pub least: u32,
    /// The chance of one more.
    pub extra: f64,
}

impl Links {
    pub fn new(m: f64) -> Self {
        Self { least: m as u32, extra: m.fract() }
    }

    pub fn mean(self) -> f64 {
        f64::from(self.least) + self.extra
    }

    pub fn most(self) -> u32 {
        self.least + u32::from(self.extra > 0.0)
    }

    /// A whole m takes no random number.
    #[inline(always)]
    pub fn draw(self, rng: &mut impl Rng) -> u32 {
        self.least + u32::from(self.extra > 0.0 && rng.random::<f64>() < self.extra)
    }

    /// The share of newcomers that bring this many.
    #[inline]
    pub fn share(self, links: u64) -> f64 {
        match links.wrapping_sub(self.least.into()) {
            0 => 1.0 - self.extra,
            1 => self.extra,
            _ => 0.0,
        }
    }
}
