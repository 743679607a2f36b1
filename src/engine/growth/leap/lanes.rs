//! Functions of eight numbers at once.
//!
//! The lanes are eight on every machine, and nothing here fuses a multiplication with an addition,
//! so a seed gives the same draws at any SIMD width. Everything is `inline(always)`, so that it is
//! compiled for the caller's instruction set.

use std::f64::consts::LOG2_E;

use fearless_simd::{Simd, f64x8, prelude::*, u64x8};
use rand::distr::Open01;
use rand::{Rng, RngExt};

pub(super) const LANES: usize = 8;

/// A term of a series is dropped once it is under this share of the sum.
pub(super) const NEGLIGIBLE: f64 = 1e-17;

/// The greatest mean for [`Panjer::invert`], whose cost grows with it.
pub(super) const MOST_INVERTED_MEAN: f64 = 32.0;

/// Uniform on (0, 1).
#[inline(always)]
pub(super) fn uniforms<S: Simd>(simd: S, rng: &mut impl Rng) -> f64x8<S> {
    let words = u64x8::from_fn(simd, |_| rng.next_u64());
    f64x8::from_bits(words >> 12 | 1f64.to_bits()) - (1.0 - f64::EPSILON / 2.0)
}

/// One exponential variate. That of `rand_distr` may call the system's logarithm, which varies.
#[inline]
pub(super) fn exponential(rng: &mut impl Rng) -> f64 {
    -libm::log(rng.sample(Open01))
}

/// e^x, for x from -700 to 0.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    /// Adding this rounds to a whole number, and leaves that number's exponent field in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    /// ln 2 in two parts. The first times a whole number is exact.
    const LN_2: [f64; 2] = [0.693_145_751_953_125, 1.428_606_820_309_417_3e-6];
    const INVERSE_FACTORIALS: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let rounded = x * LOG2_E + ROUNDER;
    let doublings = rounded - ROUNDER;
    let rest = x - doublings * LN_2[0] - doublings * LN_2[1];
    // Estrin's scheme sums the Taylor series in a shorter chain of operations than Horner's.
    let [c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13] = INVERSE_FACTORIALS;
    let square = rest * rest;
    let fourth = square * square;
    let low = (rest * c1 + c0) + (rest * c3 + c2) * square;
    let middle = (rest * c5 + c4) + (rest * c7 + c6) * square;
    let high = (rest * c9 + c8) + (rest * c11 + c10) * square + (rest * c13 + c12) * fourth;
    (low + middle * fourth + high * (fourth * fourth)) * f64x8::from_bits(rounded.to_bits() << 52)
}

/// ln(1 + x), for x from 0 to about 1. It is twice the inverse tanh of x / (2 + x).
#[inline(always)]
pub(super) fn ln_1p<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
    let tanh = x / (x + 2.0);
    let (square, one) = (tanh * tanh, f64x8::splat(simd, 1.0));
    let (mut power, mut sum, mut odd) = (square, one, 3.0);
    while power.simd_gt(NEGLIGIBLE).any_true() {
        sum += power * (1.0 / odd);
        (power, odd) = (power * square, odd + 2.0);
    }
    tanh * sum * 2.0
}

/// A law on the whole numbers with P(j + 1) / P(j) = (base + slope j) / (j + 1). That is the binomial
/// for a negative slope, Poisson's law for none, and the negative binomial for a positive one.
#[derive(Clone, Copy)]
pub(super) struct Panjer<S: Simd> {
    pub base: f64x8<S>,
    pub slope: f64x8<S>,
}

impl<S: Simd> Panjer<S> {
    /// P(j + 1), from P(j).
    #[inline(always)]
    pub fn next(self, j: f64, chance: f64x8<S>) -> f64x8<S> {
        chance * ((self.base + self.slope * j) * (1.0 / (j + 1.0)))
    }

    /// Draws by inversion from the outcomes from `least` on, the first of which has this chance.
    #[inline(always)]
    pub fn invert(self, simd: S, least: f64, mut chance: f64x8<S>, rng: &mut impl Rng) -> f64x8<S> {
        let (mut j, mut rest) = (least, uniforms(simd, rng));
        let (mut outcome, zero) = (f64x8::splat(simd, j), f64x8::splat(simd, 0.0));
        let mut searching = rest.simd_ge(chance);
        while searching.any_true() {
            rest -= chance;
            chance = searching.select(self.next(j, chance), zero);
            j += 1.0;
            // Rounding can leave the chances' sum a little under 1, so the search must end by itself.
            searching = chance.simd_gt(1e-30);
            outcome = searching.select(f64x8::splat(simd, j), outcome);
            searching &= rest.simd_ge(chance);
        }
        outcome
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}
