//! Growth with a capacity c on each node: weight k (B - k) with the ceiling B = c + delta (Eq 13),
//! and the logistic continuum of Eq 15.

use std::ops::RangeInclusive;

use fearless_simd::{Level, Simd, prelude::*};

use super::drawn::{Draw, FITNESS, Varied};
use super::lanes::{self, Change, SMALL, expm1, log1p};
use super::parameter::{M, Parameter, Spec, Value};
use super::trajectory::{Stretch, log_age};
use super::{Constants, DegreeSums, Kind, Term, Trajectory, Weight};
use crate::number::{out_of_range, short_real};
use crate::numeric::try_root_of_falling;
use crate::{Error, Result, Silent};

pub(super) static SPEC: Spec = Spec {
    name: "constrained",
    summary: "a capacity on each node: weight k (capacity + delta - k)",
    parameters: &[
        M,
        Parameter {
            name: "capacity",
            help: "links that a node can sustain",
            domain: "a number above 2m, up to 1e15; or to draw one for each node, a range such as 10..50 or a file",
            allows: |capacity| capacity > 0.0 && capacity <= 1e15,
            // Its effect follows 2m / c. Ten times the largest degree to expect, it has none to speak of.
            search: Some(|place, m, data| {
                let least = 0.2 * m / data.max_degree.max(m * data.nodes.sqrt());
                2.0 * m / (least + place * (0.98 - least))
            }),
            ..Parameter::TEXT
        },
        Parameter {
            name: "delta",
            help: "added to the capacity; auto is the degrees' variance over their mean",
            domain: "auto or a number from 0 to 1e15",
            default: Some(Value::Auto),
            allows: |delta| (0.0..=1e15).contains(&delta),
            ..Parameter::NUMBER
        },
        Parameter { default: Some(Value::Unset), ..FITNESS },
    ],
    build,
    for_gamma: Some(("capacity", capacity_for)),
};

fn build(values: &[Value]) -> Result<Kind> {
    let (m, delta) = (values[0].number(), values[2].fixed());
    let capacity = values[1]
        .fixed()
        .map_or_else(|| Draw::of_capacity(&values[1], m), |one| Ok(Draw::fixed(one)))?;
    if capacity.mean() <= 2.0 * m {
        let domain = format!("above 2m = {}, the mean degree", 2.0 * m);
        let on_average = if values[1].fixed().is_some() { "" } else { ", on average" };
        return Err(out_of_range("capacity", &(domain + on_average), &values[1].to_string()));
    }
    let delta = match (values[1].fixed(), &values[3]) {
        (Some(capacity), Value::Unset) => {
            return Ok(Kind::Constrained(Constrained { m, capacity, delta }));
        }
        (Some(_), _) => delta,
        (None, _) if delta.unwrap_or(0.0) == 0.0 => Some(0.0),
        (None, _) => {
            return Err(Error::Parameter(
                "a capacity drawn for each node is a hard cap, so --delta must be 0".into(),
            ));
        }
    };
    let fitness =
        if values[3] == Value::Unset { Draw::fixed(1.0) } else { Draw::of_fitness(&values[3])? };
    Ok(Kind::Varied(Varied { m, fitness, capacity: Some(capacity), delta }))
}

/// Solves gamma = 1 + 2 (c - 2m) / (c + delta).
fn capacity_for(gamma: f64, values: &[Value]) -> Result<f64> {
    let (m, delta) = (values[0].number(), values[2].fixed());
    if values[3] != Value::Unset {
        return Err(Error::Parameter(
            "with --fitness, constrained predicts no exponent for --gamma to set".into(),
        ));
    }
    let shortfall = |room: f64| {
        let capacity = 2.0 * m + room;
        super::delta_of(Constrained { m, capacity, delta }, &Silent)
            .map(|delta| gamma - 1.0 - 2.0 * room / (capacity + delta))
    };
    let is_possible = gamma > 1.0 + 1e-9 && gamma < 3.0;
    let room = if is_possible { try_root_of_falling(shortfall, 4.0 * m, 1e15)? } else { None };
    let domain = "between 1 and 3 for constrained, which are its limits at the least and the greatest capacity";
    room.map(|room| 2.0 * m + room).ok_or_else(|| out_of_range("gamma", domain, &short_real(gamma)))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constrained {
    pub m: f64,
    pub capacity: f64,
    /// `None` follows the degrees as they grow.
    pub delta: Option<f64>,
}

impl Weight for Constrained {
    #[inline]
    fn term(&self, degree: f64) -> Term {
        Term { factor: degree, threshold: degree }
    }

    #[inline]
    fn level(&self, sums: &DegreeSums) -> f64 {
        self.capacity + self.delta.unwrap_or_else(|| sums.dispersion())
    }
}

impl Constrained {
    pub fn trajectory(self, delta: f64, nodes: u64) -> impl Trajectory {
        let (m, ceiling) = (self.m, self.capacity + delta);
        Logistic { m, ceiling, rate: ceiling / (2.0 * (self.capacity - 2.0 * m)), nodes }
    }
}

struct Logistic {
    m: f64,
    ceiling: f64,
    /// The paper's alpha / 2.
    rate: f64,
    nodes: u64,
}

impl Logistic {
    /// (B - k) / k, which falls as a power of the node's age.
    fn odds(&self, log_age: f64) -> f64 {
        (self.ceiling - self.m) / self.m * libm::exp(-self.rate * log_age)
    }
}

impl Trajectory for Logistic {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn degree_at(&self, birth: f64, now: f64) -> f64 {
        self.ceiling / (1.0 + self.odds(log_age(birth, now)))
    }

    fn bins(&self) -> RangeInclusive<u64> {
        self.m as u64..=self.ceiling.ceil() as u64 - 1
    }

    /// Eq 16.
    fn log_share_at_least(&self, degree: f64) -> Option<f64> {
        let ratio = self.m * (self.ceiling - degree) / (degree * (self.ceiling - self.m));
        Some(libm::log(ratio.max(0.0)) / self.rate)
    }

    fn exponent(&self) -> Option<f64> {
        Some(1.0 + 1.0 / self.rate)
    }

    fn stretch(&self, birth: f64) -> Stretch {
        let age = log_age(birth, self.nodes as f64);
        let reach = SMALL / self.rate.max(1.0);
        // Until the odds rise to 1e-18 the degree is the ceiling in f64, however steep the rate.
        let saturated = age - libm::log(1e18 * self.odds(0.0)) / self.rate;
        if saturated > reach {
            return Stretch::new(&[], saturated.min(SMALL), 0.0);
        }
        let odds = self.odds(age);
        let (degree, room) = (self.ceiling / (1.0 + odds), odds / (1.0 + odds));
        Stretch::new(&[degree, room, self.rate], reach, 1.05 * degree * room * self.rate)
    }

    fn changes(&self, level: Level, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
        lanes::fill::<Self>(level, constants, skip, step, out);
    }

    fn shader(&self) -> &'static str {
        include_str!("../../shaders/constrained.wgsl")
    }
}

impl Change for Logistic {
    /// The odds grow by (1 + lag)^rate; `room` is 1 - k / B.
    #[inline(always)]
    fn change<S: Simd>([degree, room, rate, ..]: [S::f32s; 8], lag: S::f32s) -> S::f32s {
        let growth = expm1::<S>(rate * log1p::<S>(lag));
        -(degree * room) * growth / growth.mul_add(room, 1.0)
    }
}
