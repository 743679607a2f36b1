//! Visits an epoch's tracked ticks in order, and accepts or rejects each.

use rand::RngExt;

use super::Epoch;
use crate::engine::growth::leap::clocks::Schedule;
use crate::engine::growth::leap::fault::Fault;
use crate::engine::growth::leap::network::Network;
use crate::engine::growth::leap::ranks::Event;
use crate::engine::growth::stream::Stream;
use crate::model::{DegreeSums, Weight};

impl Epoch {
    /// Decides which tracked ticks are picks. Returns the pick before which the epoch must stop, which
    /// is `stop` or an earlier one, and the pick before which it does end.
    pub(super) fn thin(
        &mut self,
        network: &mut Network,
        schedule: Schedule,
        mut stop: u64,
        rng: &mut Stream,
    ) -> (u64, u64) {
        let Network { weights, tracked, nodes, degrees, open_picks, .. } = network;
        let (Schedule { levels: [low, high], slope, .. }, steps) = (schedule, &mut self.steps);
        let (most_links, mut listed) = (u64::from(network.links.most()), self.picks.len());
        let ticks = self.ranks.draw(tracked.len(), self.singles.total, rng);
        self.picks.resize(listed + ticks.len(), Event::NONE);
        let mut rejected = 0;
        for tick in ticks {
            let pick = *open_picks + tick.place() - rejected;
            if pick >= stop {
                break;
            }
            let node = &mut tracked[tick.node()];
            let gap = pick as i64 - node.last_pick;
            let mut is_free = gap > 0;
            if ((gap - 1) as u64) < most_links - 1 && !Fault::PickedTwice.is_planted() {
                is_free = steps.step_of(pick, rng) > steps.step_of(node.last_pick as u64, rng);
            }

            let (term, next_weight) =
                (weights.term(node.degree), weights.at(node.degree + 1, high));
            let mark = node.least_mark + rng.random::<f64>() * (node.rate - node.least_mark);
            let mut is_under = mark < term.weight(low);
            if is_under != (mark < term.weight(high)) {
                let step = steps.step_of(pick, rng);
                let degrees = *degrees + 2 * steps.first_pick(step, rng);
                let sums = DegreeSums { nodes: *nodes + step, degrees, squares: 0 };
                is_under = mark < term.weight(weights.weight.level(&sums))
                    || Fault::DriftIgnored.is_planted();
            }

            // No branch depends on this, since it cannot be predicted.
            let is_pick = is_free & is_under;
            node.rate += slope;
            node.degree += u64::from(is_pick);
            node.last_pick = std::hint::select_unpredictable(is_pick, pick as i64, node.last_pick);
            self.picks[listed] = Event::new(pick, tick.node());
            (listed, rejected) = (listed + usize::from(is_pick), rejected + u64::from(!is_pick));

            // The node cannot be picked again in this step, but after that its clock would be too slow.
            if next_weight > node.rate && is_pick {
                let step = steps.step_of(pick, rng);
                stop = stop.min(steps.first_pick(step + 1, rng));
            }
        }
        self.picks.truncate(listed);
        (stop, stop.min(*open_picks + self.singles.total + ticks.len() as u64 - rejected))
    }
}
