//! Goes on, on the host, with a replica that the device could take no further.
//!
//! The device stops by looking only at what has happened, and every draw up to there stands. So fresh
//! random numbers from then on leave the law as it is.

use itertools::Itertools;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::layout::{DEGREES, LINKS, NODES, PICKED, ZERO};
use super::point::Point;
use crate::data::histogram::{Counts, Histogram, Moments};
use crate::engine::growth::replica::{ProgressReporter, Replica};
use crate::engine::growth::stream::{CONTINUED, Stream};
use crate::model::{DegreeSums, Start, Weight};
use crate::{Error, Monitor, Result};

/// The rows that give a replica's counts, some of its header, and its picks.
pub(super) fn rows(point: &Point) -> Vec<[u32; 2]> {
    let picks = point.word_of(point.degrees().end)..point.block.words;
    let counts = super::moments::rows(point).into_iter().skip(2).take(point.degrees().len());
    counts
        .chain([NODES, DEGREES, LINKS, PICKED].into_iter().chain(picks).map(|word| [word, ZERO]))
        .collect()
}

pub(super) struct State {
    /// From before the step that is under way.
    counts: Histogram,
    /// That step's links, which are 0 if there is none, and the degrees of its targets so far.
    links: usize,
    picked: Vec<u64>,
}

impl State {
    /// From the sums of [`rows`] over the one replica. Fails, with the fault, if they disagree.
    pub fn new(point: &Point, sums: &[Moments]) -> std::result::Result<Self, &'static str> {
        let mut words = sums.iter().map(|word| word.sum as u64);
        let bins = point.degrees().map(u64::from).zip(&mut words).filter(|&(_, count)| count > 0);
        let counts = Histogram::of_bins(bins.collect());
        let [nodes, degrees, links, picked] = words.next_array().unwrap_or_default();
        let picked =
            words.take(picked as usize).map(|bin| bin + u64::from(point.block.least)).collect_vec();
        let holds = |(degree, times): (&u64, usize)| {
            counts.bins().iter().any(|bin| bin.0 == *degree && bin.1 >= times as u64)
        };
        let is_whole =
            nodes > 0 && counts.nodes() == nodes && counts.degree_sum() == degrees.into();
        let is_sound = is_whole && picked.iter().counts().into_iter().all(holds);
        is_sound
            .then_some(Self { counts, links: links as usize, picked })
            .ok_or("the counts of a replica do not sum to its nodes and edges")
    }

    /// The replica's histograms at the sizes that it has yet to reach.
    pub fn finish(
        self,
        point: &Point,
        replica: u32,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Histogram>> {
        let (ensemble, nodes) = (point.ensemble, self.counts.nodes());
        let mut rng = ensemble.key.stream(CONTINUED | u64::from(replica));
        ensemble.factory.vet(|| self.counts.clone(), monitor)?;
        let counts = self.finish_step(point, &mut rng)?;
        monitor.tick(counts.nodes() - nodes)?;
        let (mut replica, mut progress) = (
            Replica::resume(&ensemble.factory, &Start::Counts(counts), rng)?,
            ProgressReporter::new(monitor),
        );
        let sizes = ensemble.sizes.iter().filter(|&&size| size > nodes);
        let histograms: Vec<_> = sizes
            .map(|&size| replica.grow_to(size, &mut progress).map(|()| replica.process.histogram()))
            .try_collect()?;
        ensemble.factory.vet(|| histograms.last().cloned().unwrap_or_default(), monitor)?;
        progress.report().map(|()| histograms)
    }

    fn finish_step(self, point: &Point, rng: &mut Stream) -> Result<Histogram> {
        let Self { counts, links, mut picked } = self;
        let (nodes, level) = (counts.nodes(), point.weight.level(&DegreeSums::of(counts.bins())));
        let mut left = counts.into_bins();
        for turn in 0..links {
            if turn == picked.len() {
                let weights = left.iter().map(|&(degree, count)| {
                    count as f64 * point.weight.term(degree as f64).weight(level)
                });
                let too_few = |_| Error::TooFewTargets {
                    nodes,
                    available: turn as u64,
                    needed: links as u64,
                };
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
