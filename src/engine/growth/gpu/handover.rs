//! Finishes on the CPU a replica that has outgrown the GPU's bins or precision.
//!
//! The device decides to stop from past draws alone, and keeps all of them. So going on with fresh
//! random numbers does not change the distribution.

use itertools::Itertools;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::layout::{DEGREES, LINKS, NODES, PICKED, PICKS, ZERO};
use super::plan::Plan;
use crate::data::histogram::{Counts, Histogram, Moments};
use crate::engine::growth::replica::{ProgressReporter, Replica};
use crate::engine::growth::stream::{CONTINUED, Stream};
use crate::model::{DegreeSums, Start, Weight};
use crate::{Error, Monitor, Result};

/// The rows that give a replica's counts, some of its header, and its picks.
pub(super) fn rows(plan: &Plan) -> Vec<[u32; 2]> {
    let picks = PICKS..plan.word_of(plan.block.least);
    let counts = super::moments::rows(plan).into_iter().skip(2).take(plan.degrees().len());
    counts
        .chain([NODES, DEGREES, LINKS, PICKED].into_iter().chain(picks).map(|word| [word, ZERO]))
        .collect()
}

pub(super) struct State {
    /// The degree counts from before the unfinished step.
    counts: Histogram,
    /// That step's links, which are 0 if there is none, and the degrees of its targets so far.
    links: usize,
    picked: Vec<u64>,
}

impl State {
    /// Reads the state from the sums of [`rows`] over one replica. Fails if they are inconsistent.
    pub fn new(plan: &Plan, sums: &[Moments]) -> std::result::Result<Self, &'static str> {
        let mut words = sums.iter().map(|word| word.sum as u64);
        let bins = plan.degrees().map(u64::from).zip(&mut words).filter(|&(_, count)| count > 0);
        let counts = Histogram::of_bins(bins.collect());
        let [nodes, degrees, links, picked] = words.next_array().unwrap_or_default();
        let picked =
            words.take(picked as usize).map(|bin| bin + u64::from(plan.block.least)).collect_vec();
        let holds = |(degree, times): (&u64, usize)| {
            counts.bins().iter().any(|bin| bin.0 == *degree && bin.1 >= times as u64)
        };
        let is_whole =
            nodes > 0 && counts.nodes() == nodes && counts.degree_sum() == degrees.into();
        let is_valid = is_whole && picked.iter().counts().into_iter().all(holds);
        is_valid
            .then_some(Self { counts, links: links as usize, picked })
            .ok_or("the counts of a replica do not sum to its nodes and edges")
    }

    /// The replica's histograms at the sizes that it has yet to reach.
    pub fn finish(
        self,
        plan: &Plan,
        replica: u32,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Histogram>> {
        let (ensemble, nodes) = (plan.ensemble, self.counts.nodes());
        let mut rng = ensemble.key.stream(CONTINUED | u64::from(replica));
        ensemble.factory.check_weights(|| self.counts.clone(), monitor)?;
        let counts = self.finish_step(plan, &mut rng)?;
        monitor.tick(counts.nodes() - nodes)?;
        let mut replica = Replica::resume(&ensemble.factory, &Start::Counts(counts), rng)?;
        let mut progress = ProgressReporter::new(monitor);
        let sizes = ensemble.sizes.iter().filter(|&&size| size > nodes);
        let histograms: Vec<_> = sizes
            .map(|&size| replica.grow_to(size, &mut progress).map(|()| replica.process.histogram()))
            .try_collect()?;
        let last = || histograms.last().cloned().unwrap_or_default();
        ensemble.factory.check_weights(last, monitor)?;
        progress.report().map(|()| histograms)
    }

    fn finish_step(self, plan: &Plan, rng: &mut Stream) -> Result<Histogram> {
        let Self { counts, links, mut picked } = self;
        let (nodes, level) = (counts.nodes(), plan.weight.level(&DegreeSums::of(counts.bins())));
        let mut left = counts.into_bins();
        for turn in 0..links {
            if turn == picked.len() {
                let weights = left.iter().map(|&(degree, count)| {
                    count as f64 * plan.weight.term(degree as f64).weight(level)
                });
                let (available, needed) = (turn as u64, links as u64);
                let too_few = |_| Error::TooFewTargets { nodes, available, needed };
                picked.push(left[rng.sample(WeightedIndex::new(weights).map_err(too_few)?)].0);
            }
            let bin = left.partition_point(|bin| bin.0 < picked[turn]);
            left[bin].1 -= 1;
        }
        let mut after = Counts::default();
        left.into_iter().for_each(|(degree, count)| after.add(degree, count));
        picked.into_iter().for_each(|degree| after.add(degree + 1, 1));
        after.add(links as u64, (links > 0).into());
        Ok(after.finish())
    }
}
