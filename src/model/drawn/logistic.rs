//! The continuum of nodes with their own fitness and ceiling B: dk/d(ln t) = fitness k (B - k) / mu.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};

use super::scatter::{self, Group, Nodes, ROUNDING};
use super::threefry;
use super::{Class, Draw, DrawnValues, below};
use crate::model::lanes::LANE_MULTIPLE;
use crate::model::trajectory::{F32Form, Stretch, log_age, with_rounding};
use crate::model::{Constants, Trajectory};
use crate::support::numeric::{quadrature, try_root_of_falling};
use crate::{Monitor, Result};

/// Stands for no ceiling. It changes no degree in f64, and f32 holds it.
const NO_CEILING: f64 = 1e33;

pub(crate) struct Logistics {
    m: f64,
    nodes: u64,
    fitness: Draw,
    ceiling: Draw,
    mu: f64,
    /// For means over the nodes, for the share of each degree, and for the nodes of one age.
    classes: Vec<Class>,
    fine_classes: Vec<Class>,
    coarse_classes: Vec<Class>,
    /// What the shader reads: the parameters in f32, and then the lists of values.
    table: Vec<u32>,
}

impl DrawnValues {
    /// Mu is such that the mean degree is 2m at large N. It is returned too, as C if there is no ceiling.
    pub fn trajectory(
        &self,
        m: f64,
        delta: f64,
        nodes: u64,
        monitor: &dyn Monitor,
    ) -> Result<(Logistics, f64)> {
        let with_ceilings = |mut classes: Vec<Class>| {
            for class in &mut classes {
                class.capacity = (class.capacity + delta).min(NO_CEILING);
            }
            classes
        };
        let classes = with_ceilings(self.classes());
        let (ceiling, mu, reported) = match &self.capacity {
            None => {
                let point = self.condensation_point();
                (Draw::fixed(NO_CEILING), point * NO_CEILING, point)
            }
            Some(capacity) => {
                let excess = |mu| {
                    let gains = classes.iter().map(|one| one.share * mean_gain(m, one, mu));
                    monitor.tick(0).map(|()| gains.sum::<f64>() - m)
                };
                let guess = self.fitness.most() * capacity.most();
                let mu = try_root_of_falling(excess, guess, f64::MAX)?;
                let mu = mu.expect(
                    "as mu rises, the mean falls from the mean ceiling, which is above 2m, to m",
                );
                // Only a fixed capacity has a delta.
                let raised = (delta > 0.0).then(|| Draw::fixed(capacity.most() + delta));
                (raised.unwrap_or_else(|| capacity.clone()), mu, mu)
            }
        };
        let (fitness, fine_classes) = (self.fitness.clone(), with_ceilings(self.fine_classes()));
        let (coarse_classes, table) = (with_ceilings(self.coarse_classes()), Vec::new());
        let mut logistics = Logistics {
            m,
            nodes,
            fitness,
            ceiling,
            mu,
            classes,
            fine_classes,
            coarse_classes,
            table,
        };
        logistics.table = logistics.law();
        Ok((logistics, reported))
    }
}

/// The mean of k - m over birth times, as an integral over the fall y in the logarithm of (B - k) / k.
fn mean_gain(m: f64, class: &Class, mu: f64) -> f64 {
    let (rate, odds) = (class.fitness * class.capacity / mu, (class.capacity - m) / m);
    let gain = |y: f64| {
        let odds = odds * libm::exp(-y);
        class.capacity * odds / (1.0 + odds).powi(2) * libm::exp(-y / rate)
    };
    let (least, most) = (1e-4 * rate.min(1.0), (libm::log1p(odds) + 36.0).min(80.0 * rate));
    least * gain(least / 2.0)
        + quadrature(least, most, 1.3).map(|(y, weight)| weight * gain(y)).sum::<f64>()
}

/// Places in the table.
const M: usize = 2;
const PER_WEIGHT: usize = 3;
const DRAWS: [usize; 2] = [4, 8];
const LAW_WORDS: usize = 13;

impl Logistics {
    fn degree_of(&self, fitness: f64, ceiling: f64, age: f64) -> f64 {
        let share = self.m / ceiling;
        self.m / (share + (1.0 - share) * libm::exp(-fitness * ceiling / self.mu * age))
    }

    /// The key, m, 1 / mu, each draw's low, step, count and first listed value, and the least bin.
    fn law(&self) -> Vec<u32> {
        let top = self.fitness.most();
        let mut table = vec![0, 0, (self.m as f32).to_bits(), ((top / self.mu) as f32).to_bits()];
        let mut lists = Vec::new();
        for (draw, unit) in [(&self.fitness, top), (&self.ceiling, 1.0)] {
            let (low, step, count, first) = match draw {
                Draw::Real(low, high) => {
                    (low / unit, (high - low) / unit / (1u64 << 32) as f64, 0, 0)
                }
                Draw::Whole(low, high) => (f64::from(*low), 1.0, high - low + 1, 0),
                Draw::Listed(values) => (0.0, 0.0, values.len() as u32, LAW_WORDS + lists.len()),
            };
            table.extend([(low as f32).to_bits(), (step as f32).to_bits(), count, first as u32]);
            if let Draw::Listed(values) = draw {
                // Rounding up keeps a ceiling's last bin.
                let up = |value: f64| match value as f32 {
                    nearest if f64::from(nearest) < value => nearest.next_up(),
                    nearest => nearest,
                };
                lists.extend(values.iter().map(|value| up(value / unit).to_bits()));
            }
        }
        [table, vec![(self.m.floor() as f32).to_bits()], lists].concat()
    }

    #[inline(always)]
    fn draw(&self, which: usize, words: &Group<u32>) -> Group<f32> {
        let &[low, step, count, first] =
            self.table[DRAWS[which]..].first_chunk().expect("the law is whole");
        let (low, step, mut values) = (f32::from_bits(low), f32::from_bits(step), [0.0; _]);
        let pairs = values.iter_mut().zip(words);
        match (count, first as usize) {
            (0, _) => pairs.for_each(|(value, &word)| *value = low + step * (word as f32 + 1.0)),
            (_, 0) => {
                pairs.for_each(|(value, &word)| *value = low + below(word, count) as i32 as f32)
            }
            (1, first) => values.fill(f32::from_bits(self.table[first])),
            (_, first) => pairs.for_each(|(value, &word)| {
                *value = f32::from_bits(self.table[first + below(word, count) as usize])
            }),
        }
        values
    }

    #[inline(always)]
    fn bins_of(&self, nodes: &Nodes) -> [Group<f32>; 2] {
        let [m, per_weight] = [M, PER_WEIGHT].map(|place| f32::from_bits(self.table[place]));
        let (fitness, ceiling) = (self.draw(0, &nodes.words[0]), self.draw(1, &nodes.words[1]));
        let (lowest, mut bins) = (self.m.floor() as f32, [[0.0; _]; 2]);
        for lane in 0..LANE_MULTIPLE {
            let (rate, share) = (fitness[lane] * (ceiling[lane] * per_weight), m / ceiling[lane]);
            let fading = decay(rate * nodes.ages[lane]);
            let per_sum = 1.0 / (share + (1.0 - share) * fading);
            // The exponent's error counts only as far as the degree is still rising.
            let error = ROUNDING * (1.0 + rate * nodes.most_age * fading * per_sum);
            let highest = ceiling[lane].ceil() - 1.0;
            let bin = |degree: f32| {
                let bin = if degree.floor() < highest { degree.floor() } else { highest };
                if bin > lowest { bin } else { lowest }
            };
            (bins[0][lane], bins[1][lane]) =
                (bin(m * per_sum * (1.0 - error)), bin(m * per_sum * (1.0 + error)));
        }
        bins
    }
}

/// e^-x to a few units in the last place, plus x of them. An x above 80 counts as 80.
#[inline(always)]
fn decay(x: f32) -> f32 {
    /// Adding this rounds to a whole number, and leaves that in the lowest bits.
    const SHIFT: f32 = 1.5 * (1 << 23) as f32;
    let power = if x < 80.0 { x } else { 80.0 } * -std::f32::consts::LOG2_E;
    let shifted = power + SHIFT;
    let rest = (power - (shifted - SHIFT)) * std::f32::consts::LN_2;
    let high = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0 + rest * (1.0 / 5040.0)));
    let series = 1.0 + rest * (1.0 + rest * (1.0 / 2.0 + rest * (1.0 / 6.0 + rest * high)));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

impl Trajectory for Logistics {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn degree_at(&self, birth: f64, now: f64) -> f64 {
        let age = log_age(birth, now);
        let part = |one: &Class| one.share * self.degree_of(one.fitness, one.capacity, age);
        self.classes.iter().map(part).sum()
    }

    fn kinds(&self) -> usize {
        self.coarse_classes.len()
    }

    fn each_degree(&self, birth: f64, each: &mut dyn FnMut(f64, f64)) {
        let age = log_age(birth, self.nodes as f64);
        for class in &self.coarse_classes {
            each(self.degree_of(class.fitness, class.capacity, age), class.share);
        }
    }

    fn top_degree(&self, birth: f64) -> f64 {
        self.degree_of(self.fitness.most(), self.ceiling.most(), log_age(birth, self.nodes as f64))
    }

    fn bins(&self) -> RangeInclusive<u64> {
        self.m as u64..=(self.ceiling.most().ceil() as u64).saturating_sub(1)
    }

    fn bin(&self, node: u64) -> u64 {
        let [first, second] = threefry::words(scatter::key(&self.table), node);
        let ceiling = self.ceiling.at(second);
        let age = log_age(node as f64, self.nodes as f64);
        let degree = self.degree_of(self.fitness.at(first), ceiling, age);
        self.clamp(with_rounding(degree).min(ceiling.ceil() - 1.0))
    }

    fn log_share_at_least(&self, degree: f64) -> Option<f64> {
        // Neighbouring classes mostly share a capacity, and the less fit soon add nothing.
        let (mut capacity, mut log_ratio, mut greatest, mut sum) = (0.0, 0.0, f64::MIN, 0.0);
        for class in self.fine_classes.iter().rev() {
            if class.capacity != capacity {
                capacity = class.capacity;
                let ratio = self.m * (capacity - degree) / (degree * (capacity - self.m));
                log_ratio = libm::log(ratio.clamp(0.0, 1.0)) * self.mu / capacity;
            }
            let log = log_ratio / class.fitness;
            greatest = greatest.max(log);
            sum += if log > greatest - 60.0 { class.share * libm::exp(log) } else { 0.0 };
        }
        Some(libm::log(sum))
    }

    /// The exponent is that of the fittest nodes. For a range of fitness, the tail also has a factor 1 / ln k.
    fn exponent(&self) -> Option<f64> {
        (self.ceiling.most() == NO_CEILING)
            .then(|| 1.0 + self.mu / NO_CEILING / self.fitness.most())
    }

    fn stretch(&self, birth: f64) -> Stretch {
        scatter::stretch(birth, self.nodes, 1.0, [self.m, self.top_degree(birth)], [0; 2])
    }
}

impl F32Form for Logistics {
    fn changes(&self, level: Level, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
        dispatch!(level, _simd => scatter::fill(&self.table, constants, (skip, step), out,
            #[inline(always)] |nodes| self.bins_of(nodes)));
    }

    fn shader(&self) -> &'static str {
        include_str!("../../../shaders/logistics.wgsl")
    }

    fn set_key(&mut self, key: [u32; 2]) {
        self.table[..2].copy_from_slice(&key);
    }

    fn table(&self) -> &[u32] {
        &self.table
    }
}
