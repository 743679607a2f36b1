//! One ensemble as the shader needs it: its bins, and its weights as whole numbers.

use std::ops::Range;

use super::layout::{DeviceBlock, HEADER_WORDS};
use crate::data::histogram::Histogram;
use crate::engine::growth::Ensemble;
use crate::engine::growth::gpu_rule::{MOST_EDGES, Rule, refusal};
use crate::engine::growth::stream::PILOT;
use crate::model::{DegreeSums, DegreeWeight, Links, Weight};
use crate::support::monitor::Quiet;
use crate::{Monitor, Result};

/// The most bins that a replica may have, which keeps a step within one dispatch.
const MOST_DEGREE: u32 = 16_384;
/// No logarithm of a size or a degree comes near this.
const MOST_LOGARITHM: f64 = 32.0;
const WORD: f64 = (1u64 << 32) as f64;

fn wide(value: f64) -> [u32; 2] {
    let bits = value.round() as i64 as u64;
    [bits as u32, (bits >> 32) as u32]
}

pub(super) struct Plan<'a> {
    pub ensemble: &'a Ensemble,
    pub rule: Rule,
    pub weight: &'a DegreeWeight,
    /// The shader's parameters, except for those that depend on the position in a batch.
    pub block: DeviceBlock,
    /// Each bin's unit, and then the start graph's nodes of at least each degree.
    pub table: Vec<u32>,
}

impl<'a> Plan<'a> {
    /// Sizes the bins from a pilot network, which is grown on the CPU.
    pub fn new(ensemble: &'a Ensemble, monitor: &dyn Monitor) -> Result<Self> {
        let pilot = ensemble.grow_one(PILOT, &Quiet::new(monitor))?.0;
        if pilot.max_degree() >= MOST_DEGREE.into() {
            return Err(refusal(format!(
                "a trial network reached degree {}, so most would outgrow its {MOST_DEGREE} bins",
                pilot.max_degree()
            )));
        }
        let plan = Self::with_top_degree(ensemble, likely_top_degree(ensemble, &pilot)?)?;
        if pilot.degree_sum() > plan.block.most_degrees.into() {
            return Err(refusal("the weights of most networks would outgrow its sums"));
        }
        Ok(plan)
    }

    /// With bins up to `top`, which is above the start graph's degrees and a newcomer's. A replica is
    /// handed over once a node gets there.
    pub fn with_top_degree(ensemble: &'a Ensemble, top: u32) -> Result<Self> {
        let Ensemble { model, .. } = ensemble;
        let (rule, weight) = Rule::with_weight(model)?;
        let links = Links::new(model.process.m().unwrap_or_default());
        let least = model.start.least_degree(links);
        let terms = || (least..=top).map(|degree| (f64::from(degree), weight.term(degree.into())));
        let base = weight.level(&DegreeSums { nodes: 1, degrees: 1, squares: 1 });

        let most_degrees = match model.process.epsilon() {
            Some(epsilon) => (WORD / 4.0 / MOST_LOGARITHM / epsilon).min(2.0 * MOST_EDGES),
            None => model.start.grown(links.most().into(), ensemble.nodes()).degrees as f64,
        };
        let heaviest = |per: fn(f64) -> f64| {
            terms().map(|(k, term)| term.weight(base) / per(k)).fold(0.0, f64::max)
        };
        let most_total = match rule {
            Rule::Fixed => {
                (ensemble.nodes() as f64 * heaviest(|_| 1.0)).min(most_degrees * heaviest(|k| k))
            }
            Rule::Dispersion => most_degrees.max(top.into()) * (base + f64::from(top)),
            Rule::Logarithm | Rule::Trials => most_degrees.max(top.into()) * MOST_LOGARITHM,
        };
        let scale = libm::scalbn(1.0, libm::ilogb(WORD * WORD / 4.0 / most_total));
        let scale = match model.process.epsilon() {
            Some(epsilon) => epsilon * WORD,
            None if rule == Rule::Fixed => scale,
            // A level is known to a few parts in 2^32, and a finer scale would hide that error.
            None => scale.min(WORD),
        };
        let units = terms().map(|(_, term)| {
            if rule == Rule::Fixed { term.weight(base) } else { term.factor * term.threshold }
        });

        let mut start = vec![0; (model.start.degrees().fold(least, u32::max) - least) as usize + 2];
        model.start.degrees().for_each(|degree| start[(degree - least) as usize] += 1);
        (1..start.len()).rev().for_each(|bin| start[bin - 1] += start[bin]);
        let block = DeviceBlock {
            key: ensemble.key.device_key(),
            base_level: wide(base * scale),
            per_level: wide(scale * 65_536.0),
            rule: rule as u32,
            least,
            bins: top + 1 - least,
            links: links.least,
            extra_link: (links.extra * WORD).round() as u32,
            most_degrees: most_degrees as u32,
            start_bins: start.len() as u32 - 1,
            ..DeviceBlock::default()
        };
        let table = units.flat_map(|unit| wide(unit * scale)).chain(start).collect();
        let mut plan = Self { ensemble, rule, weight, block, table };
        plan.block.words = plan.word_of(top + 1) + links.most();
        Ok(plan)
    }

    pub fn degrees(&self) -> Range<u32> {
        self.block.least..self.block.least + self.block.bins
    }

    /// The word that counts the nodes of this degree or more. The picks begin after the last.
    pub fn word_of(&self, degree: u32) -> u32 {
        HEADER_WORDS + (degree - self.block.least) * if self.rule == Rule::Fixed { 3 } else { 4 }
    }

    pub fn replicas(&self) -> Range<u32> {
        self.ensemble.numbers.start as u32..self.ensemble.numbers.end as u32
    }
}

/// A degree that few networks will reach, estimated from the histogram of a pilot network.
fn likely_top_degree(
    ensemble @ Ensemble { model, .. }: &Ensemble,
    pilot: &Histogram,
) -> Result<u32> {
    let (rule, weight) = Rule::with_weight(model)?;
    let (m, sums) = (model.process.m().unwrap_or_default(), DegreeSums::of(pilot.bins()));
    let born = model.start.degrees().fold(m.ceil() as u32, u32::max);
    let seen = born.max(pilot.max_degree() as u32);
    // A hub's degree has a relative spread of about 1 / sqrt(m).
    let likely = (f64::from(seen) * (1.5 + 2.0 / m.sqrt())) as u32 + 8;
    let possible = born + (ensemble.nodes() - model.start.nodes()) as u32;
    let last = likely.min(possible).min(MOST_DEGREE - 1);
    let level = match rule {
        Rule::Fixed => weight.level(&sums),
        Rule::Dispersion => weight.level(&sums) + sums.dispersion() / 2.0 + 2.0,
        Rule::Logarithm | Rule::Trials => MOST_LOGARITHM,
    };
    let ceiling = (seen..last).find(|&degree| weight.term(degree.into()).weight(level) == 0.0);
    Ok(ceiling.unwrap_or(last) + 1)
}
