//! Which picks belong to which step. Both are counted from 0, at the start of an epoch's first step.
//!
//! With a fractional m, each step's links are random, and an epoch has too many steps to draw them all.
//! So only the sums that are asked for are drawn, each given those that are already known.

use super::binomial::Binomials;
use super::lanes::LANES;
use super::urn::Urn;
use crate::engine::growth::stream::Stream;
use crate::model::Links;

pub(super) struct Steps {
    links: Links,
    /// Some steps, ascending, each with its first pick.
    known: Vec<(u64, u64)>,
    binomials: Binomials,
    urns: [Urn; 2],
}

impl Steps {
    pub fn new(links: Links, binomials: Binomials) -> Self {
        Self { links, known: vec![(0, 0)], binomials, urns: Default::default() }
    }

    /// Begins again at step 0, whose links may be known.
    pub fn restart(&mut self, links: Option<u64>) {
        self.known.truncate(1);
        self.known.extend(links.map(|links| (1, links)));
    }

    /// The number of picks before this step.
    #[inline]
    pub fn first_pick(&mut self, step: u64, rng: &mut Stream) -> u64 {
        if self.links.extra == 0.0 {
            step * u64::from(self.links.least)
        } else {
            self.reveal(step, rng)
        }
    }

    /// The links of each of these steps, and the picks up to its end. They ascend, and only step 0 may
    /// be known so far. This is quicker than asking for each, as the draws share SIMD lanes.
    pub fn for_each(
        &mut self,
        steps: &[u64],
        rng: &mut Stream,
        mut visit: impl FnMut(usize, u64, u64),
    ) {
        let Links { least, extra } = self.links;
        let least = u64::from(least);
        if extra == 0.0 {
            return steps
                .iter()
                .enumerate()
                .for_each(|(index, step)| visit(index, least, (step + 1) * least));
        }
        let (mut next, mut picks) = self.known[self.known.len() - 1];
        let starts = std::iter::once(next).chain(steps.iter().map(|step| step + 1));
        let gaps = steps.iter().zip(starts).map(|(step, start)| step.saturating_sub(start) as f64);
        let extras = self.binomials.draw_alike(gaps, extra, rng);
        for (index, (&step, &extra)) in steps.iter().zip(extras).enumerate() {
            // This is right for a step 0 that was known.
            let mut links = picks;
            if step >= next {
                let first = picks + (step - next) * least + extra as u64;
                self.known.extend((step > next).then_some((step, first)));
                links = self.links.draw(rng).into();
                (next, picks) = (step + 1, first + links);
                self.known.push((next, picks));
            }
            visit(index, links, picks);
        }
    }

    pub fn links_of(&mut self, step: u64, rng: &mut Stream) -> u64 {
        let first = self.first_pick(step, rng);
        self.first_pick(step + 1, rng) - first
    }

    /// The step that makes this pick.
    pub fn step_of(&mut self, pick: u64, rng: &mut Stream) -> u64 {
        if self.links.extra == 0.0 {
            return pick / u64::from(self.links.least);
        }
        loop {
            let after = self.known.partition_point(|&(_, first)| first <= pick);
            let (step, first) = self.known[after - 1];
            let (links, most) = match self.known.get(after) {
                Some(&(next, _)) if next == step + 1 => return step,
                Some(&(next, last)) => ((last - first) as f64 / (next - step) as f64, next - 1),
                None => (self.links.mean(), u64::MAX),
            };
            let guess = step + ((pick - first) as f64 / links).round() as u64;
            self.reveal(guess.clamp(step + 1, most), rng);
        }
    }

    fn reveal(&mut self, step: u64, rng: &mut Stream) -> u64 {
        let after = self.known.partition_point(|&(known, _)| known <= step);
        let (before, first) = self.known[after - 1];
        let (between, least) = (step - before, u64::from(self.links.least));
        let extra = match self.known.get(after) {
            _ if between == 0 => return first,
            None => self.binomials.draw_alike([between as f64], self.links.extra, rng)[0] as u64,
            // Any order of the steps between two known ones is equally likely.
            Some(&(next, last)) => {
                let ([all, earlier], steps) = (&mut self.urns, next - before);
                let extra = last - first - least * steps;
                all.clear(LANES);
                (all.counts[0], all.counts[1]) = (extra as f64, (steps - extra) as f64);
                all.total = steps;
                all.draw(between, earlier, &mut self.binomials, rng);
                earlier.counts[0] as u64
            }
        };
        let first = first + least * between + extra;
        self.known.insert(after, (step, first));
        first
    }
}
