//! Attachment by the gain in vertex entropy: weight k (ln(2E / k) - 1/2) (Eq 18, 20, 24), and the
//! continuum of Eq 26.

use std::ops::RangeInclusive;

use fearless_simd::{Level, Simd, prelude::*};

use super::lanes::{self, Change, SMALL, exp_excess, expm1, log1p};
use super::parameter::{M, Parameter, Scope, Spec, Value};
use super::trajectory::{Stretch, log_age};
use super::{Constants, DegreeSums, Kind, Term, Trajectory, Weight};

pub(super) static SPEC: Spec = Spec {
    name: "entropic",
    summary: "attachment by the gain in vertex entropy: weight k (ln(2E/k) - 1/2)",
    parameters: &[
        M,
        Parameter {
            name: "epsilon",
            help: "strength of attachment; auto conserves edges",
            domain: "auto or a number above 0, up to 1000",
            default: Some(Value::Auto),
            allows: |epsilon| epsilon > 0.0 && epsilon <= Entropic::MAX_EPSILON,
            ..Parameter::NUMBER
        },
        Parameter {
            name: "birth-interval",
            help: "time between two births in the continuum",
            domain: "a number from 1e-9 to 1e9",
            default: Some(Value::Number(1.0)),
            scope: Scope::ContinuumAlone,
            allows: |interval| (1e-9..=1e9).contains(&interval),
            ..Parameter::NUMBER
        },
    ],
    build: |values| {
        Ok(Kind::Entropic(Entropic {
            m: values[0].number(),
            epsilon: values[1].fixed(),
            birth_interval: values[2].number(),
        }))
    },
    for_gamma: None,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entropic {
    pub m: f64,
    /// `None` grows a real graph. With a number, each node gains a link independently, with
    /// probability epsilon * weight / t.
    pub epsilon: Option<f64>,
    pub birth_interval: f64,
}

impl Weight for Entropic {
    #[inline]
    fn term(&self, degree: f64) -> Term {
        Term { factor: degree, threshold: libm::log(degree.max(1.0)) }
    }

    #[inline]
    fn level(&self, sums: &DegreeSums) -> f64 {
        let link_ends = match self.epsilon {
            None => sums.degrees as f64,
            Some(_) => 2.0 * self.m * sums.nodes as f64,
        };
        libm::log(link_ends) - 0.5
    }

    #[inline]
    fn follows_size(&self) -> bool {
        true
    }
}

impl Entropic {
    pub const MAX_EPSILON: f64 = 1000.0;

    pub fn trajectory(self, epsilon: f64, nodes: u64) -> impl Trajectory {
        Gompertz { m: self.m, epsilon, birth_interval: self.birth_interval, nodes }
    }
}

struct Gompertz {
    m: f64,
    epsilon: f64,
    birth_interval: f64,
    nodes: u64,
}

impl Gompertz {
    /// ln(2 t_i) - 1/2: a newborn node's weight per link.
    fn headroom(&self, birth: f64) -> f64 {
        libm::log(2.0 * birth * self.birth_interval) - 0.5
    }
}

impl Trajectory for Gompertz {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Eq 26, as two terms that cannot round below zero while the headroom is positive.
    fn degree_at(&self, birth: f64, now: f64) -> f64 {
        let exposure = self.epsilon * log_age(birth, now);
        let relaxed = -libm::expm1(-exposure);
        let growth = (exposure - relaxed) / self.epsilon + self.headroom(birth) * relaxed;
        self.m * libm::exp(growth)
    }

    fn bins(&self) -> RangeInclusive<u64> {
        let lowest = if self.headroom(1.0) >= 0.0 { self.m as u64 } else { 0 };
        lowest..=u64::MAX
    }

    /// Only the youngest node can have a whole degree, and f64 gives it exactly.
    fn bin(&self, node: u64) -> u64 {
        self.clamp(self.degree(node as f64))
    }

    fn stretch(&self, birth: f64) -> Stretch {
        let (degree, headroom) = (self.degree(birth), self.headroom(birth));
        let memory = libm::exp(-self.epsilon * log_age(birth, self.nodes as f64));
        let log_slope = 1.05 * memory * self.epsilon * (headroom.abs() + 2.0 * SMALL);
        let reach = SMALL / self.epsilon.max(log_slope).max(1.0);
        Stretch::new(&[degree, memory, self.epsilon, headroom], reach, 1.05 * degree * log_slope)
    }

    fn changes(&self, level: Level, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
        lanes::fill::<Self>(level, constants, skip, step, out);
    }

    fn shader(&self) -> &'static str {
        include_str!("../../shaders/entropic.wgsl")
    }
}

impl Change for Gompertz {
    /// With d = ln(1 + lag) and x = epsilon d, ln k changes by
    /// memory ((e^x - 1) / epsilon - d - (headroom + d) (e^x - 1)), where memory = e^(-epsilon s).
    #[inline(always)]
    fn change<S: Simd>(constants: [S::f32s; 8], lag: S::f32s) -> S::f32s {
        let [degree, memory, epsilon, headroom, ..] = constants;
        let delay = log1p::<S>(lag);
        let exposure = epsilon * delay;
        let excess = exp_excess::<S>(exposure);
        let lost = (headroom + delay) * excess.mul_add(exposure, exposure);
        degree * expm1::<S>(memory * delay.mul_sub(excess, lost))
    }
}
