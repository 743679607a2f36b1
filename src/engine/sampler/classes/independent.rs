//! An independent trial for every node, on the degree classes.

use rand::{Rng, RngExt};

use super::buckets::Member;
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
        if !self.table_is_valid() {
            self.rebuild(Purpose::Trials(per_weight));
        }
        self.picked.clear();
        self.run_bernoulli_trials(|term| term.weight(level) * per_weight, rng);
        let mut points = Poisson::default().draw(self.table.total() * per_weight, rng);
        let mut found = self.picked.len();
        self.picked.resize(found + points, Member::ANY);
        while points > 0 {
            let accepted = self.take_accepted(found..found + points, rng);
            (found, points) = (found + accepted, points - accepted);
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

    /// Runs a Bernoulli trial for each node of the likely bins, and picks those that succeed.
    fn run_bernoulli_trials(&mut self, chance: impl Fn(Term) -> f64, rng: &mut impl Rng) {
        for &bin in &self.likely {
            // From the back, so that taking a node out moves none that still awaits its trial.
            if let Some(&class) = self.buckets.classes.get(bin) {
                let chance = chance(class.term);
                let successes =
                    (0..class.count as usize).rev().filter(|_| rng.random::<f64>() < chance);
                self.picked.extend(successes.map(|place| self.buckets.remove(bin, place)));
                continue;
            }
            let bucket = &mut self.buckets.log_buckets[bin - self.buckets.classes.len()];
            let most = chance(bucket.bound);
            for index in (0..bucket.members.len()).rev() {
                let (uniform, degree) = (rng.random::<f64>(), bucket.members[index].degree);
                if uniform < most && uniform < chance(self.buckets.weight.term(degree.into())) {
                    self.picked.push(bucket.members.swap_remove(index));
                }
            }
        }
    }
}
