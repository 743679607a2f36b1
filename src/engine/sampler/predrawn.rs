//! Random bits that are drawn in blocks. A loop over them holds no generator, and can look ahead to
//! fetch memory in time.

use fearless_simd::Level;
use rand::{Rng, RngExt};

use super::xoshiro::{LANES, XoshiroLanes};

/// The bytes that the generator makes at once.
const ROW: usize = 8 * LANES;

/// A queue of random items of `N` bytes, from a generator of its own that is seeded on first use.
#[derive(Debug, Default)]
pub(crate) struct Predrawn<const N: usize> {
    generator: Option<XoshiroLanes>,
    items: Vec<[u8; N]>,
    /// The first item that is not yet taken.
    next: usize,
}

impl<const N: usize> Predrawn<N> {
    /// Takes `count` items. They are followed by a view of `ahead` more, which later calls will take.
    #[inline(always)]
    pub fn take(&mut self, count: usize, ahead: usize, rng: &mut impl Rng) -> &[[u8; N]] {
        if self.next + count + ahead > self.items.len() {
            self.refill(count + ahead, rng);
        }
        self.next += count;
        &self.items[self.next - count..self.next + ahead]
    }

    /// Blocks start small, for the sake of small networks.
    #[inline(never)]
    fn refill(&mut self, items: usize, rng: &mut impl Rng) {
        let (per_row, len) = (ROW / N, self.items.len());
        let first = self.next - self.next % per_row;
        self.items.copy_within(first.., 0);
        self.next -= first;
        let wanted = (self.next + items).max((3 * len).clamp(384 / N, 3072 / N));
        self.items.resize(wanted.next_multiple_of(per_row), [0; N]);
        let fresh = self.items[len - first..].as_flattened_mut().as_chunks_mut().0;
        let generator = self.generator.get_or_insert_with(|| XoshiroLanes::seeded_by(rng));
        generator.fill(Level::new(), fresh.as_chunks_mut().0);
    }
}

/// The first 16 bits of a uniform number U in [0, 1). They settle nearly every comparison, and more
/// are drawn for the rest, so a toss is as exact as one with a whole f64.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coin(u16);

/// The numerator of a chance, made ready for [`Coin::is_under_ratio`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numerator {
    real: f64,
    /// The greatest whole number under it, in a coin's last places.
    whole: i64,
}

impl Numerator {
    pub fn new(real: f64) -> Self {
        Self { real, whole: (real / Coin::WIDTH).ceil() as i64 - 1 }
    }
}

impl Coin {
    /// U is less than this far above what the coin shows.
    pub const WIDTH: f64 = 1.0 / 65536.0;

    #[inline(always)]
    pub fn new(bytes: [u8; 2]) -> Self {
        Self(u16::from_le_bytes(bytes))
    }

    /// The least that U can be and a bound above it, on a scale where they are `width` apart.
    #[inline(always)]
    pub fn span(self, width: f64) -> [f64; 2] {
        let least = f64::from(self.0) * width;
        [least, least + width]
    }

    /// U itself.
    #[cold]
    pub fn refined(self, rng: &mut impl Rng) -> f64 {
        (f64::from(self.0) + rng.random::<f64>()) * Self::WIDTH
    }

    /// Whether U * scale < limit.
    #[inline(always)]
    pub fn is_under(self, limit: f64, scale: f64, rng: &mut impl Rng) -> bool {
        self.is_under_bounded([limit; 2], || limit, scale, rng)
    }

    /// The same for a limit that is slow to compute, and lies between two bounds.
    #[inline(always)]
    pub fn is_under_bounded(
        self,
        [low, high]: [f64; 2],
        limit: impl FnOnce() -> f64,
        scale: f64,
        rng: &mut impl Rng,
    ) -> bool {
        let [least, most] = self.span(scale * Self::WIDTH);
        let (possibly, surely) = (least < high, most < low);
        if possibly == surely { surely } else { self.refined(rng) * scale < limit() }
    }

    /// The same for a whole scale, in fewer instructions.
    #[inline(always)]
    pub fn is_under_ratio(self, limit: Numerator, scale: u32, rng: &mut impl Rng) -> bool {
        let margin = limit.whole - i64::from(self.0) * i64::from(scale);
        if (margin as u64) < u64::from(scale) {
            return self.refined(rng) * f64::from(scale) < limit.real;
        }
        margin >= 0
    }
}

/// A random word that gives a uniform place and an independent coin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal(u64);

impl Proposal {
    #[inline(always)]
    pub fn new(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn coin(self) -> Coin {
        Coin(self.0 as u16)
    }

    /// The 48 bits that are not the coin's.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0 >> 16
    }

    #[inline(always)]
    fn product(self, places: usize) -> u128 {
        u128::from(self.0 & !0xffff) * places as u128
    }

    /// A uniform place among fewer than 2^48, by Lemire's reduction of the upper 48 bits.
    #[inline(always)]
    pub fn place(self, places: usize, rng: &mut impl Rng) -> usize {
        let (fraction, count) = (self.product(places) as u64 >> 16, places as u64);
        if fraction < count && fraction < (1 << 48) % count {
            std::hint::cold_path();
            return rng.random_range(0..count) as usize;
        }
        self.likely_place(places)
    }

    /// Nearly always the [`place`](Self::place), which is enough to fetch its memory.
    #[inline(always)]
    pub fn likely_place(self, places: usize) -> usize {
        (self.product(places) >> 64) as usize
    }
}

/// Rounds up by a few percent, to a number of places that then serves many steps. Proposals that were
/// looked at early keep their places while it does.
#[inline(always)]
pub(crate) fn with_room(places: usize) -> usize {
    places + places / 32 + 2
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Dxsm;

    use super::*;

    #[test]
    fn items_are_the_bytes_of_the_stream_each_taken_once() {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let mut rows = vec![[[0; 8]; LANES]; 50_000];
        XoshiroLanes::seeded_by(&mut rng.clone()).fill(Level::new(), &mut rows);
        let mut stream = rows.as_flattened().as_flattened().iter().copied();
        let mut coins = Predrawn::<2>::default();
        for count in (0..500).map(|call| call * call % 2237) {
            let taken = coins.take(count, count % 7, rng);
            assert_eq!(taken.len(), count + count % 7);
            assert!(taken[..count].as_flattened().iter().all(|&byte| Some(byte) == stream.next()));
        }
    }

    /// Each coin is tossed equally often, so only the one that ties is random. Three cases have a tie, and
    /// their 6 checks at 5 standard deviations fail by chance under once in 100,000.
    #[test]
    fn a_toss_is_exact_far_below_the_last_place_of_a_coin() {
        const ROUNDS: usize = 400;
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        for (limit, scale) in [(3.8, 7), (0.3, 1), (0.26, 100_000), (2.0, 4), (5.0, 3), (0.0, 9)] {
            let (mut real, mut whole) = (0.0, 0.0);
            for coin in (0..=u16::MAX).map(Coin).cycle().take(ROUNDS << 16) {
                real += f64::from(coin.is_under(limit, scale.into(), rng));
                whole += f64::from(coin.is_under_ratio(Numerator::new(limit), scale, rng));
            }
            let places = (limit / f64::from(scale)).min(1.0) / Coin::WIDTH;
            let sd = (ROUNDS as f64 * places.fract() * (1.0 - places.fract())).sqrt();
            for wins in [real, whole] {
                assert!((wins - ROUNDS as f64 * places).abs() <= 5.0 * sd, "{limit} / {scale}");
            }
        }
    }

    /// Without the redraws, a third of the places would have half of the draws. The check at 5 standard
    /// deviations fails by chance under once in a million.
    #[test]
    fn places_are_uniform_even_when_there_are_nearly_too_many() {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let places = (0..90_000).map(|_| Proposal(rng.next_u64()).place(3 << 46, rng));
        assert!(places.filter(|place| place % 3 == 0).count().abs_diff(30_000) < 707);
    }
}
