//! Barabási-Albert growth: weight k, and the continuum k = m sqrt(t / t_i) of Eq 3.

use std::ops::RangeInclusive;

use fearless_simd::{Level, Simd, prelude::*};

use super::lanes::{self, Change, SMALL};
use super::parameter::{M, Spec};
use super::trajectory::{Stretch, with_rounding};
use super::{Constants, Kind, Term, Trajectory, Weight};

pub(super) static SPEC: Spec = Spec {
    name: "ba",
    summary: "Barabási-Albert: weight k",
    parameters: &[M],
    build: |values| Ok(Kind::Ba(Ba { m: values[0].number() })),
    for_gamma: None,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ba {
    pub m: f64,
}

impl Weight for Ba {
    #[inline]
    fn term(&self, degree: f64) -> Term {
        Term { factor: degree, threshold: 0.0 }
    }
}

impl Ba {
    pub fn trajectory(self, nodes: u64) -> impl Trajectory {
        SquareRoot { m: self.m, nodes }
    }
}

struct SquareRoot {
    m: f64,
    nodes: u64,
}

impl Trajectory for SquareRoot {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn degree_at(&self, birth: f64, now: f64) -> f64 {
        self.m * (now / birth).sqrt()
    }

    fn bins(&self) -> RangeInclusive<u64> {
        self.m as u64..=u64::MAX
    }

    /// For a whole m, whole-number arithmetic settles the many exact ties.
    fn bin(&self, node: u64) -> u64 {
        if self.m.fract() > 0.0 {
            return self.clamp(with_rounding(self.degree(node as f64)));
        }
        ((self.m as u128).pow(2) * u128::from(self.nodes) / u128::from(node)).isqrt() as u64
    }

    fn log_share_at_least(&self, degree: f64) -> Option<f64> {
        Some(-2.0 * libm::log(degree / self.m))
    }

    fn exponent(&self) -> Option<f64> {
        Some(3.0)
    }

    fn stretch(&self, birth: f64) -> Stretch {
        let degree = self.degree(birth);
        Stretch::new(&[degree], SMALL, degree / 2.0)
    }

    fn changes(&self, level: Level, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
        lanes::fill::<Self>(level, constants, skip, step, out);
    }

    fn shader(&self) -> &'static str {
        include_str!("../../shaders/ba.wgsl")
    }
}

impl Change for SquareRoot {
    /// k ((1 + lag)^(-1/2) - 1), by the binomial series.
    #[inline(always)]
    fn change<S: Simd>([degree, ..]: [S::f32s; 8], lag: S::f32s) -> S::f32s {
        let high = lag.mul_add(lag.mul_add(-63.0 / 256.0, 35.0 / 128.0), -5.0 / 16.0);
        degree * lag * lag.mul_add(lag.mul_add(high, 3.0 / 8.0), -1.0 / 2.0)
    }
}
