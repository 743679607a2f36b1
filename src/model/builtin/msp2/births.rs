//! The birth degree k0 as a table over ln(t / 2), read by cubic interpolation.

pub(crate) struct BirthTable {
    degrees: Vec<f64>,
}

/// The interpolating cubic around one birth time.
pub(super) struct Cubic {
    /// Its coefficients, in powers of the change in ln t.
    pub powers: [f64; 4],
    /// The change in ln t at which the next cubic takes over.
    pub reach: f64,
}

impl BirthTable {
    /// The spacing of the entries in ln t.
    pub const SPACING: f64 = 1.0 / 32.0;

    /// How many entries, the first at t = 2, cover a network of `nodes`.
    pub fn entries(nodes: u64) -> usize {
        Self::position(nodes as f64) as usize + 4
    }

    pub fn new(degrees: Vec<f64>) -> Self {
        Self { degrees }
    }

    pub fn degree(&self, birth: f64) -> f64 {
        self.cubic(birth).powers[0]
    }

    fn position(birth: f64) -> f64 {
        libm::log(birth.max(2.0) / 2.0) / Self::SPACING
    }

    pub(super) fn cubic(&self, birth: f64) -> Cubic {
        let position = Self::position(birth);
        let first = (position as usize).saturating_sub(1);
        let [a, b, c, d] = std::array::from_fn(|i| self.degrees[first + i]);
        // Differences keep a constant table exactly constant.
        let (second, third) = ((c - b) - (b - a), (d - a) - 3.0 * (c - b));
        let (p1, p2, p3) = ((c - a) / 2.0 - third / 6.0, second / 2.0, third / 6.0);
        let x = position - (first + 1) as f64;
        let h = Self::SPACING;
        let powers = [
            b + x * (p1 + x * (p2 + x * p3)),
            (p1 + x * (2.0 * p2 + 3.0 * x * p3)) / h,
            (p2 + 3.0 * x * p3) / (h * h),
            p3 / (h * h * h),
        ];
        Cubic { powers, reach: (1.0 - position.fract()) * h }
    }
}
