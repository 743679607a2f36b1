//! One ensemble as the shader needs it: its bins, and its weights as whole numbers.

use std::ops::Range;

use super::layout::{DeviceBlock, HEADER_WORDS};
use crate::data::histogram::Histogram;
use crate::engine::growth::stream::PILOT;
use crate::engine::growth::{Ensemble, GrowthOptions, SamplerChoice};
use crate::model::{DegreeSums, DegreeWeight, Links, Weight};
use crate::support::monitor::Quiet;
use crate::support::number::short_whole;
use crate::{Error, Model, Monitor, Result};

/// These keep a step within one dispatch, and every sum within its words.
const MOST_DEGREE: u32 = 16_384;
const MOST_LINKS: f64 = 1000.0;
const MOST_NODES: u64 = 100_000_000;
const MOST_EDGES: f64 = 5e8;
const MOST_EPSILON_TIMES_M: f64 = 1e4;
/// The noise of this many nodes is 20 times the most that rounding can change a draw by.
const MOST_NODES_IN_ALL: f64 = 1e13;
/// No logarithm of a size or a degree comes near this.
const MOST_LOGARITHM: f64 = 32.0;
const WORD: f64 = (1u64 << 32) as f64;

/// How a step goes, and what the weights drift with. Those that drift have the factor k.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::growth) enum Rule {
    Fixed,
    /// Picks, at a level that moves with the degrees' variance over their mean.
    Dispersion,
    /// Picks, at a level that moves with the logarithm of the degrees' sum.
    Logarithm,
    /// A trial for each node, at a level that moves with the logarithm of the size.
    Trials,
}

fn refusal(why: impl std::fmt::Display) -> Error {
    Error::Parameter(format!("a GPU cannot grow this ensemble: {why}; use the CPU"))
}

impl Rule {
    fn with_weight(model: &Model) -> Result<(Self, &DegreeWeight)> {
        let only_counts =
            |why| refusal(format!("it keeps only a count for each degree, and {why}"));
        let attachment = model.process.attachment();
        let attachment =
            attachment.ok_or_else(|| only_counts(format!("{} needs the graph", model.name())))?;
        if !attachment.depends_on_degree_alone() {
            return Err(only_counts("here nodes of one degree differ".into()));
        }
        let rule = match &attachment.weight {
            _ if attachment.epsilon.is_some() => Self::Trials,
            weight if weight.follows_size() => Self::Logarithm,
            weight if weight.has_running_delta() => Self::Dispersion,
            _ => Self::Fixed,
        };
        Ok((rule, &attachment.weight))
    }

    /// Fails for a job that no rule serves, or that is past a limit.
    pub fn check(model: &Model, growth: &GrowthOptions) -> Result<()> {
        Self::with_weight(model)?;
        let (m, nodes) = (model.process.m().unwrap_or_default(), growth.nodes);
        let edges =
            model.start.grown(m.ceil(), nodes.max(model.start.nodes())).degrees as f64 / 2.0;
        let limits = [
            ("--m", m, MOST_LINKS),
            ("--nodes", nodes as f64, MOST_NODES as f64),
            ("a network's edges", edges, MOST_EDGES),
            ("--nodes times --replicas", nodes as f64 * growth.replicas as f64, MOST_NODES_IN_ALL),
            (
                "--epsilon times --m",
                model.process.epsilon().unwrap_or_default() * m,
                MOST_EPSILON_TIMES_M,
            ),
        ];
        match limits.into_iter().find(|(_, value, most)| value > most) {
            Some((what, _, most)) => {
                Err(refusal(format!("its limit on {what} is {}", short_whole(most as u64))))
            }
            None if !growth.measures.is_empty() => {
                Err(refusal("it keeps no graph to take --measures of"))
            }
            None if matches!(growth.sampler, SamplerChoice::Auto | SamplerChoice::Classes) => {
                Ok(())
            }
            None => Err(refusal(format!("it has no --sampler {}", growth.sampler.name()))),
        }
    }
}

fn wide(value: f64) -> [u32; 2] {
    let bits = value.round() as i64 as u64;
    [bits as u32, (bits >> 32) as u32]
}

pub(super) struct Point<'a> {
    pub ensemble: &'a Ensemble,
    pub rule: Rule,
    pub weight: &'a DegreeWeight,
    /// All but its place in a batch.
    pub block: DeviceBlock,
    /// Each bin's unit, and then the start graph's nodes of at least each degree.
    pub table: Vec<u32>,
}

impl<'a> Point<'a> {
    /// A network grown on the host shows how far the degrees reach.
    pub fn new(ensemble: &'a Ensemble, monitor: &dyn Monitor) -> Result<Self> {
        let pilot = ensemble.grow_one(PILOT, &Quiet::new(monitor))?.0;
        if pilot.max_degree() >= MOST_DEGREE.into() {
            return Err(refusal(format!(
                "a trial network reached degree {}, so most would outgrow its {MOST_DEGREE} bins",
                pilot.max_degree()
            )));
        }
        let point = Self::reaching(ensemble, reach(ensemble, &pilot)?)?;
        if pilot.degree_sum() > point.block.most_degrees.into() {
            return Err(refusal("the weights of most networks would outgrow its sums"));
        }
        Ok(point)
    }

    /// With bins up to `top`, which is above the start graph's degrees and a newcomer's. A replica is
    /// handed over once a node gets there.
    pub fn reaching(ensemble: &'a Ensemble, top: u32) -> Result<Self> {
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
        let mut point = Self { ensemble, rule, weight, block, table };
        point.block.words = point.word_of(top + 1) + links.most();
        Ok(point)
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

/// A degree that few networks get to, if one of them came out as `pilot`.
fn reach(ensemble @ Ensemble { model, .. }: &Ensemble, pilot: &Histogram) -> Result<u32> {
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
