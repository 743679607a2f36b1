//! Binomial draws, many at a time, for up to 2^53 trials and any small chance.
//!
//! Small means are drawn by inversion. The others use the transformed rejection of Hörmann (1993), with
//! the bounds of Kachitvichyanukul and Schmeiser (1988) to spare nearly all of its logarithms.

use std::f64::consts::TAU;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::lanes::{LANES, MOST_INVERTED_MEAN, Panjer, exp, lanes_of, ln_1p, uniforms};
use crate::engine::growth::stream::Stream;

pub(super) struct Binomials {
    pub simd: Level,
    /// The places that wait for a draw by rejection.
    waiting: Vec<usize>,
    /// Room for the trials, odds and successes of [`Self::draw_alike`].
    alike: [Vec<f64>; 3],
}

impl Binomials {
    pub fn new(simd: Level) -> Self {
        Self { simd, waiting: Vec::new(), alike: Default::default() }
    }

    /// Draws the successes at each place. The odds, p / (1 - p), are at most 1, and the slices hold a
    /// multiple of [`LANES`].
    pub fn draw(&mut self, trials: &[f64], odds: &[f64], successes: &mut [f64], rng: &mut Stream) {
        dispatch!(self.simd, simd => {
            self.draw_by_inversion(simd, trials, odds, successes, rng);
            self.draw_by_rejection(simd, trials, odds, successes, rng);
        });
    }

    /// The successes among each of these numbers of trials, which share any one chance.
    pub fn draw_alike(
        &mut self,
        counts: impl IntoIterator<Item = f64>,
        chance: f64,
        rng: &mut Stream,
    ) -> &[f64] {
        let [mut trials, mut odds, mut successes] = std::mem::take(&mut self.alike);
        trials.clear();
        trials.extend(counts);
        let (len, padded) = (trials.len(), trials.len().next_multiple_of(LANES));
        trials.resize(padded, 0.0);
        successes.resize(padded, 0.0);
        odds.clear();
        odds.resize(padded, chance.min(1.0 - chance) / chance.max(1.0 - chance));
        self.draw(&trials, &odds, &mut successes, rng);
        if chance > 0.5 {
            successes
                .iter_mut()
                .zip(&trials)
                .for_each(|(failures, all)| *failures = all - *failures);
        }
        self.alike = [trials, odds, successes];
        &self.alike[2][..len]
    }

    #[inline(always)]
    fn draw_by_inversion<S: Simd>(
        &mut self,
        simd: S,
        trials: &[f64],
        odds: &[f64],
        successes: &mut [f64],
        rng: &mut Stream,
    ) {
        self.waiting.clear();
        let (zero, successes) = (f64x8::splat(simd, 0.0), successes.as_chunks_mut().0);
        let blocks = trials.as_chunks().0.iter().zip(odds.as_chunks().0);
        for (block, ((&trials, &odds), out)) in blocks.zip(successes).enumerate() {
            let (trials, odds) = (f64x8::load_array(simd, trials), f64x8::load_array(simd, odds));
            let is_large = (trials * odds).simd_gt(MOST_INVERTED_MEAN);
            self.waiting.extend(lanes_of(is_large.to_bitmask()).map(|lane| LANES * block + lane));
            let law = Panjer { base: is_large.select(zero, trials * odds), slope: -odds };
            *out = [0.0; LANES];
            if law.base.simd_gt(0.0).any_true() {
                let none = exp(is_large.select(zero, -trials * ln_1p(simd, odds)));
                *out = law.invert(simd, 0.0, none, rng).to_array();
            }
        }
    }

    #[inline(always)]
    fn draw_by_rejection<S: Simd>(
        &mut self,
        simd: S,
        trials: &[f64],
        odds: &[f64],
        successes: &mut [f64],
        rng: &mut Stream,
    ) {
        let mut done = 0;
        while done < self.waiting.len() {
            let taken = LANES.min(self.waiting.len() - done);
            let places: [_; LANES] =
                std::array::from_fn(|lane| self.waiting[done + lane.min(taken - 1)]);
            done += taken;
            let n = f64x8::from_fn(simd, |lane| trials[places[lane]]);
            let odds = f64x8::from_fn(simd, |lane| odds[places[lane]]);
            let (outcomes, rejected) = propose(simd, n, odds, (1 << taken) - 1, rng);
            places.iter().zip(*outcomes).rev().for_each(|(&place, k)| successes[place] = k);
            self.waiting.extend(lanes_of(rejected).map(|lane| places[lane]));
        }
    }
}

/// One proposal in each lane, and a bit for each of the `wanted` lanes that rejects it. The constants
/// and the short names are Hörmann's.
#[inline(always)]
fn propose<S: Simd>(
    simd: S,
    n: f64x8<S>,
    odds: f64x8<S>,
    wanted: u64,
    rng: &mut Stream,
) -> (f64x8<S>, u64) {
    let one = f64x8::splat(simd, 1.0);
    let q = one / (odds + 1.0);
    let p = odds * q;
    let (mean, variance) = (n * p, n * p * q);
    let (sd, mode) = (variance.sqrt(), (mean + p).floor());
    let b = sd * 2.53 + 1.15;
    let a = b * 0.0248 + p * 0.01 - 0.0873;

    let (u, v) = (uniforms(simd, rng) - 0.5, uniforms(simd, rng));
    let stretch = one / (-u.abs() + 0.5);
    // Working from the mode keeps the fraction, which a sum near 1e15 would lose.
    let offset = ((a * stretch * 2.0 + b) * u + (mean - mode + 0.5)).floor();
    let k = mode + offset;
    // The proposal is accepted if this is at most P(k) / P(mode).
    let height = v * sd * (b * 2.83 + 5.1) / (b * (a * stretch * stretch + b));

    // Near the mode, the logarithm of that ratio is within `slack` of the normal law's.
    let (distance, precision) = (offset.abs(), one / variance);
    let normal = exp((offset * offset * precision * -0.5).max(-700.0));
    let cubic = (distance * (1.0 / 3.0) + 0.625) * distance + 1.0 / 6.0;
    let slack = distance * precision * (cubic * precision + 0.5);
    let is_near = distance.simd_lt(variance * 0.5 - 1.0);
    let accepted = is_near & height.simd_le(normal * (one - slack));
    let is_outside = k.simd_lt(0.0) | k.simd_gt(n);
    let refused = is_outside | is_near & (height * (one - slack)).simd_gt(normal);

    let mut rejected = refused.to_bitmask() & wanted;
    for lane in lanes_of(!(accepted | refused).to_bitmask() & wanted) {
        let ratio = ln_chance_ratio(n[lane], odds[lane], mode[lane], offset[lane]);
        rejected |= u64::from(libm::log(height[lane]) > ratio) << lane;
    }
    (k, rejected)
}

/// The logarithm of P(mode + offset) / P(mode), by Stirling's formula for the four factorials. No term
/// is much greater than the offset, so nothing cancels even where n is huge.
fn ln_chance_ratio(n: f64, odds: f64, mode: f64, offset: f64) -> f64 {
    let (successes, failures) = (mode + 1.0, n - mode + 1.0);
    let of_factorials = |from: f64, more: f64| {
        (from - 0.5) * libm::log1p(more / from)
            + (stirling_error(from + more) - stirling_error(from))
    };
    offset * libm::log(odds * (failures - offset) / (successes + offset))
        - of_factorials(successes, offset)
        - of_factorials(failures, -offset)
}

/// ln Gamma(x), less Stirling's formula for it.
fn stirling_error(x: f64) -> f64 {
    if x < 16.0 {
        return libm::lgamma(x) - (x - 0.5) * libm::log(x) + x - 0.5 * libm::log(TAU);
    }
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let inverse = 1.0 / x;
    inverse * series.iter().fold(0.0, |sum, term| sum * (inverse * inverse) + term)
}
