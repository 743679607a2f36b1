//! One network of an ensemble's kind, grown on the CPU to see what the GPU must be ready for.

use std::iter::successors;

use itertools::Itertools;

use super::plan::MOST_LOGARITHM;
use crate::data::histogram::Histogram;
use crate::engine::growth::Ensemble;
use crate::engine::growth::gpu_rule::{Rule, refusal};
use crate::engine::growth::replica::{ProgressReporter, Replica};
use crate::engine::growth::stream::PILOT;
use crate::model::{DegreeSums, Weight};
use crate::support::monitor::Quiet;
use crate::{Monitor, Result};

/// The most bins that a replica may have, which keeps a step within one dispatch.
const MOST_DEGREE: u32 = 16_384;
const STAGES: usize = 5;

pub(super) struct Pilot {
    pub start: Histogram,
    /// Its counts as it doubles, up to the full size.
    pub stages: Vec<Histogram>,
}

impl Pilot {
    pub fn grow(ensemble: &Ensemble, monitor: &dyn Monitor) -> Result<Self> {
        let quiet = Quiet::new(monitor);
        let mut progress = ProgressReporter::new(&quiet);
        let mut replica = Replica::new(&ensemble.factory, ensemble.key, PILOT, &mut progress)?;
        let start = replica.process.histogram();
        let half = |&size: &u64| Some(size / 2).filter(|&half| half > start.nodes());
        let sizes = successors(Some(ensemble.nodes()), half).take(STAGES).collect_vec();
        let stages = sizes
            .into_iter()
            .rev()
            .map(|size| replica.grow_to(size, &mut progress).map(|()| replica.process.histogram()));
        Ok(Self { start, stages: stages.try_collect()? })
    }

    pub fn full(&self) -> &Histogram {
        &self.stages[self.stages.len() - 1]
    }

    /// A degree that few networks will reach.
    pub fn likely_top_degree(&self, ensemble @ Ensemble { model, .. }: &Ensemble) -> Result<u32> {
        let largest = self.full().max_degree();
        if largest >= MOST_DEGREE.into() {
            return Err(refusal(format!(
                "a trial network reached degree {largest}, so most would outgrow its {MOST_DEGREE} bins"
            )));
        }
        let (rule, weight) = Rule::with_weight(model)?;
        let (m, sums) = (model.process.m().unwrap_or_default(), DegreeSums::of(self.full().bins()));
        let born = model.start.degrees().fold(m.ceil() as u32, u32::max);
        let seen = born.max(largest as u32);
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
}
