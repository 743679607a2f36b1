//! An independent trial for every node, on the degree classes.

use rand::{Rng, RngExt};

use super::census::Member;
use super::{DegreeClasses, Purpose};
use crate::engine::sampler::trials::Poisson;
use crate::model::{Term, Weight};

impl<W: Weight> DegreeClasses<W> {
    /// With t nodes present, gives each a link with probability min(1, `strength` * weight / t),
    /// independently, and returns how many. `strength` must not rise from call to call. The method is
    /// that of [`Indexed`](crate::engine::sampler::trials::Indexed), and this must not be mixed with `link`.
    pub(crate) fn link_each(&mut self, strength: f64, rng: &mut impl Rng) -> usize {
        let per_weight = strength / self.sums.nodes as f64;
        let level = self.level();
        if !self.table_stands() {
            self.rebuild(Purpose::Trials(per_weight));
        }
        self.picked.clear();
        self.toss_coins(|term| term.weight(level) * per_weight, rng);
        let mut points = Poisson::default().draw(self.table.total() * per_weight, rng);
        let mut found = self.picked.len();
        self.picked.resize(found + points, Member::ANY);
        while points > 0 {
            let sure = self.take_sure(found..found + points, rng);
            (found, points) = (found + sure, points - sure);
            if points > 0 {
                let rate = |term: Term| -libm::log1p(-term.weight(level) * per_weight) / per_weight;
                if let Some(member) = self.take_next(rng, rate) {
                    self.picked[found] = member;
                    found += 1;
                }
                points -= 1;
            }
        }
        self.picked.truncate(found);
        self.raise_picked();
        found
    }

    /// Picks the nodes of the likely bins that win their toss.
    fn toss_coins(&mut self, chance: impl Fn(Term) -> f64, rng: &mut impl Rng) {
        for &bin in &self.likely {
            // From the back, so that taking a node out moves none that has yet to toss.
            if let Some(&class) = self.census.classes.get(bin) {
                let chance = chance(class.term);
                let winners =
                    (0..class.count as usize).rev().filter(|_| rng.random::<f64>() < chance);
                self.picked.extend(winners.map(|place| self.census.remove(bin, place)));
                continue;
            }
            let band = &mut self.census.bands[bin - self.census.classes.len()];
            let most = chance(band.bound);
            for index in (0..band.members.len()).rev() {
                let (toss, degree) = (rng.random::<f64>(), band.members[index].degree);
                if toss < most && toss < chance(self.census.weight.term(degree.into())) {
                    self.picked.push(band.members.swap_remove(index));
                }
            }
        }
    }
}
