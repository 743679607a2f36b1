//! The continuum of MSP-2: the mean field, started from each node's birth degree.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, prelude::*};

use super::births::Cubic;
use super::{BirthTable, MeanField, Msp2};
use crate::model::Trajectory;
use crate::model::lanes::{Change, SMALL, log_deficit, log1p};
use crate::model::trajectory::{Stretch, log_age};

/// The degree that nodes are born with.
pub(crate) enum Births {
    Fixed(f64),
    /// Nodes 1 and 2 have degree 1 at time 2, and later nodes read the table.
    Tabulated(BirthTable),
}

impl Births {
    fn cubic(&self, birth: f64) -> Cubic {
        match self {
            Self::Fixed(degree) => Cubic { powers: [*degree, 0.0, 0.0, 0.0], reach: f64::INFINITY },
            Self::Tabulated(_) if birth <= 2.0 => {
                Cubic { powers: [1.0, 0.0, 0.0, 0.0], reach: 0.0 }
            }
            Self::Tabulated(table) => table.cubic(birth),
        }
    }
}

impl Msp2 {
    pub fn trajectory(self, births: Births, nodes: u64) -> impl Trajectory {
        Implicit { model: self, field: MeanField::new(&self), births, nodes }
    }
}

struct Implicit {
    model: Msp2,
    field: MeanField,
    births: Births,
    nodes: u64,
}

impl Implicit {
    /// With beta = 1 and b = 0 a newcomer is born with the mean degree, so all nodes have t / 2.
    fn all_alike(&self) -> bool {
        matches!(self.births, Births::Tabulated(_)) && self.model.beta == 1.0 && self.model.b == 0.0
    }
}

impl Trajectory for Implicit {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn degree_at(&self, birth: f64, now: f64) -> f64 {
        if self.all_alike() {
            return now / 2.0;
        }
        let age = log_age(birth.max(self.oldest_nodes() as f64), now);
        self.field.degree(self.births.cubic(birth).powers[0], age)
    }

    fn bins(&self) -> RangeInclusive<u64> {
        match self.births {
            _ if self.all_alike() => self.nodes / 2..=self.nodes / 2,
            Births::Fixed(degree) => degree as u64..=u64::MAX,
            Births::Tabulated(_) => 0..=u64::MAX,
        }
    }

    fn log_share_at_least(&self, degree: f64) -> Option<f64> {
        match self.births {
            Births::Fixed(start) if degree <= start => Some(0.0),
            Births::Fixed(start) => Some(-self.field.log_age_at(start, degree)),
            Births::Tabulated(_) => None,
        }
    }

    /// Self-aging makes the tail exponential, so only b = 0 has an exponent.
    fn exponent(&self) -> Option<f64> {
        let Msp2 { beta, b, .. } = self.model;
        let decay = match self.births {
            Births::Fixed(start) if self.field.around(start).speed == 0.0 => 0.0,
            Births::Fixed(_) => beta,
            // Above beta = 1/2 the birth degree itself grows, as t^(2 beta - 1).
            Births::Tabulated(_) => beta.min(1.0 - beta),
        };
        (b == 0.0 && decay > 0.0).then(|| 1.0 + 1.0 / decay)
    }

    fn oldest_nodes(&self) -> u64 {
        match self.births {
            Births::Fixed(_) => 1,
            Births::Tabulated(_) => 2,
        }
    }

    fn stretch(&self, birth: f64) -> Stretch {
        if self.all_alike() {
            return Stretch::new(&[], SMALL, 0.0);
        }
        let Cubic { powers: [start, rise @ ..], reach } = self.births.cubic(birth);
        let (born, now) = (self.field.around(start), self.field.around(self.degree(birth)));
        let [a1, a2, a3] = rise.map(|x| if x == 0.0 { 0.0 } else { x / born.speed });
        let head_start = 1.05 * (a1.abs() + SMALL * (a2.abs() + SMALL * a3.abs()));
        let steepest = (born.bend * head_start).max(now.bend * (1.0 + head_start));
        Stretch::new(
            &[now.speed, now.bend, now.mix, born.bend, born.mix, a1, a2, a3],
            reach.min(SMALL / steepest.max(1.0)),
            1.05 * now.speed * (1.0 + head_start),
        )
    }
}

impl Change for Implicit {
    const SHADER: &str = include_str!("../../../../shaders/msp2.wgsl");

    /// A later birth costs time, and a higher birth degree saves some. The implicit equation turns
    /// the balance into a change in degree, by a second-order guess and one Newton step.
    #[inline(always)]
    fn change<S: Simd>(constants: [S::f32s; 8], lag: S::f32s) -> S::f32s {
        let [speed, bend, mix, born_bend, born_mix, a1, a2, a3] = constants;
        let delay = log1p::<S>(lag);
        let rise = delay * delay.mul_add(delay.mul_add(a3, a2), a1);
        let time = (born_mix * log_deficit::<S>(born_bend * rise)).mul_add(-rise, rise - delay);
        let guess = (mix * bend * 0.5 * time).mul_add(time, time);
        let z = bend * guess;
        let residual = (mix * log_deficit::<S>(z)).mul_add(guess, time - guess);
        speed * residual.mul_add(mix.mul_add(z, 1.0), guess)
    }
}
