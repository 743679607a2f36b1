//! Whole numbers in bands of nearly equal size, numbered as a floating-point format would.

/// Each number under 2^(`BITS` + 1) has a band, and from there each doubling has 2^`BITS`.
pub(super) struct Bands<const BITS: u32>;

impl<const BITS: u32> Bands<BITS> {
    #[inline(always)]
    pub fn of(number: usize) -> usize {
        let shift = (number | 1 << BITS).ilog2() - BITS;
        ((shift as usize) << BITS) + (number >> shift)
    }

    /// A band's first number, and how many it has, which is a power of two.
    #[inline(always)]
    pub fn span(band: usize) -> (usize, usize) {
        let shift = (band >> BITS).saturating_sub(1);
        ((band - (shift << BITS)) << shift, 1 << shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_tile_the_numbers() {
        let mut next = 0;
        for band in 0..300 {
            let (first, width) = Bands::<3>::span(band);
            assert!(first == next && width <= (first / 8).max(1));
            next += width;
            assert_eq!([first, next - 1].map(Bands::<3>::of), [band; 2]);
        }
    }
}
