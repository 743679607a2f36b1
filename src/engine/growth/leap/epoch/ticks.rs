//! Draws which nodes tick in an epoch, and how often.

use super::Epoch;
use crate::engine::growth::leap::clocks::Clocks;
use crate::engine::growth::leap::fault::Fault;
use crate::engine::growth::leap::lanes::exponential;
use crate::engine::growth::leap::network::{Network, Node};
use crate::engine::growth::leap::ranks::Ranks;
use crate::engine::growth::stream::Stream;

impl Epoch {
    /// Draws the singles, and the ticks of the tracked nodes that are older than the epoch.
    pub(super) fn draw_old_nodes(
        &mut self,
        network: &mut Network,
        clocks: &Clocks,
        rng: &mut Stream,
    ) {
        let [low, high] = clocks.schedule.levels;
        self.ranks.clear();
        for &class in &clocks.tracked_classes {
            while network.counts[class] > 0.0 {
                network.track(class, network.weights.terms[class].weight(high));
            }
        }
        clocks.draw_ticks(&network.tracked, 0, 0, &mut self.ranks, rng);

        let (first, drawn) = (network.tracked.len(), &mut self.drawn.counts);
        drawn.resize(network.counts.len(), 0.0);
        self.binomials.draw(&network.counts, &clocks.several_odds, drawn, rng);
        network.track_all(drawn, high);
        clocks.draw_ticks(&network.tracked, first, 2, &mut self.ranks, rng);

        let (first, singles) = (network.tracked.len(), &mut self.singles.counts);
        singles.resize(network.counts.len(), 0.0);
        self.binomials.draw(&network.counts, &clocks.single_odds, singles, rng);
        if low < high {
            self.binomials.draw(singles, &clocks.doubtful_odds, drawn, rng);
            singles.iter_mut().zip(&*drawn).for_each(|(sure, doubtful)| *sure -= doubtful);
            network.track_all(drawn, high);
            for (index, node) in network.tracked.iter_mut().enumerate().skip(first) {
                node.least_mark = network.weights.at(node.degree, low);
                self.ranks.add(index, 1);
            }
        }
        self.singles.recount();
    }

    /// Tracks the newcomers that tick. Their clocks run from the epoch's start, all at one rate.
    pub(super) fn draw_newcomers(
        &mut self,
        network: &mut Network,
        clocks: &Clocks,
        most_steps: u64,
        rng: &mut Stream,
    ) {
        self.first_newcomer = network.tracked.len();
        let rate = network.newcomer_weight(clocks.schedule.levels[1]);
        if rate == 0.0 || Fault::NewcomersNeverTick.is_planted() {
            return;
        }
        let (mean_gap, least) =
            (1.0 / (rate * clocks.schedule.time), u64::from(network.links.least));
        let (mut next_step, mut drawn) = (0u64, self.first_newcomer);
        loop {
            let step = next_step.saturating_add((exponential(rng) * mean_gap) as u64);
            // A newcomer matters only if a step follows its own, and the older nodes tick often enough.
            let can_be_picked = |ranks: &Ranks| {
                let ticks = network.open_picks + self.singles.total + ranks.len() as u64;
                step < most_steps - 1 && (step + 1) * least <= ticks
            };
            if !can_be_picked(&self.ranks) {
                clocks.draw_ticks(&network.tracked, drawn, 1, &mut self.ranks, rng);
                drawn = network.tracked.len();
                if !can_be_picked(&self.ranks) {
                    break;
                }
            }
            network.tracked.push(Node::new(least, rate));
            self.births.push(step);
            next_step = step + 1;
        }
        let newcomers = &mut network.tracked[self.first_newcomer..];
        self.steps.for_each(&self.births, rng, |index, links, picks| {
            (newcomers[index].degree, newcomers[index].last_pick) = (links, picks as i64 - 1);
        });
    }
}
