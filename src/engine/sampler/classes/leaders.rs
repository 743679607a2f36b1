//! Hubs that hold much of the weight, as under a weight that grows faster than k.
//!
//! Once they were picked, most of the table's proposals would fail. So they are kept out of it, and a
//! pick is first between them and one proposal from the table.

use itertools::Itertools;
use rand::Rng;

use super::census::{Member, UNTAGGED};
use super::lottery::Lottery;
use super::{DegreeClasses, Purpose};
use crate::Result;
use crate::model::Weight;

/// A bit for each, and one for the table, fit a word.
const MOST_LEADERS: usize = 63;
/// The lightest leader weighs at least this share of all other nodes together.
const LEAST_SHARE: f64 = 0.125;

#[derive(Debug, Default)]
pub(super) struct Leaders {
    pub members: Vec<Member>,
    /// Among them, and last the table.
    lottery: Lottery,
}

impl<W: Weight> DegreeClasses<W> {
    /// Chooses the leaders anew, for steps of about this many picks.
    #[cold]
    pub(super) fn review_leaders(&mut self, picks: usize) {
        self.next_review = self.sums.nodes + self.sums.nodes / 8 + 64;
        let (level, census) = (self.level(), &mut self.census);
        let weight = |member: &Member| census.weight.term(member.degree.into()).weight(level);
        let mut rest: f64 =
            census.classes.iter().map(|class| class.count * class.term.weight(level)).sum();
        // A weight that drifts is never far above linear.
        let is_fixed = !census.weight.follows_size() && level == self.built_at_level;
        let top = census.hubs().next_back().map_or(0.0, weight);
        if self.leaders.members.is_empty() && !(is_fixed && top > LEAST_SHARE * rest) {
            return;
        }
        let weights = census
            .hubs()
            .chain(&self.leaders.members)
            .map(weight)
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let most = (2 * picks + 6).min(MOST_LEADERS);
        let first = weights.iter().enumerate().position(|(lighter, &own)| {
            rest += own;
            is_fixed && weights.len() - lighter <= most && own > LEAST_SHARE * (rest - own)
        });
        let (count, least) =
            first.map_or((0, 0.0), |first| (weights.len() - first, weights[first]));

        let (mut former, mut next) = (std::mem::take(&mut self.leaders.members), Vec::new());
        for members in [&mut former]
            .into_iter()
            .chain(census.bands.iter_mut().rev().map(|band| &mut band.members))
        {
            members.retain(|member| {
                let weight = census.weight.term(member.degree.into()).weight(level);
                let leads = weight >= least && next.len() < count;
                next.extend(leads.then_some((*member, weight)));
                !leads
            });
        }
        former.into_iter().for_each(|member| census.insert(member));
        while census.bands.pop_if(|band| band.members.is_empty()).is_some() {}
        let (members, mut weights): (_, Vec<_>) = next.into_iter().unzip();
        weights.push(0.0);
        self.leaders = Leaders { members, lottery: Lottery::new(weights) };
        self.rebuild(Purpose::Picks);
    }

    /// Fills `picked` with the other targets, and after them the leaders that are targets too.
    #[inline]
    pub(super) fn link_with_leaders(&mut self, count: usize, rng: &mut impl Rng) -> Result<()> {
        let (level, table) = (self.level(), self.leaders.members.len());
        self.picked.clear();
        self.leaders.lottery.set(table, self.table.total());
        self.leaders.lottery.prepare(|| (4.0 / self.sums.nodes as f64).sqrt());
        let (mut taken, mut found, mut draws) = (0u64, 0, 0);
        while found < count {
            draws += 1;
            // A leader that comes up again changes nothing, until that starts to stall the step.
            let drawn = if draws <= 6 * count {
                self.leaders.lottery.draw(rng)
            } else {
                self.draw_when_stalling(taken, (found, count), draws, rng)?
            };
            match drawn {
                Some(leader) if leader < table => {
                    found += usize::from(taken >> leader & 1 == 0);
                    taken |= 1 << leader;
                }
                Some(_) => {
                    if let Some(member) = self.take_next(rng, |term| term.weight(level)) {
                        self.picked.push(member);
                        found += 1;
                    }
                }
                None => {}
            }
        }
        if !self.picked.is_empty() {
            self.raise_picked();
        }
        let (others, mut degree_sum) = (self.picked.len(), 0);
        while taken != 0 {
            let place = taken.trailing_zeros() as usize;
            let member = &mut self.leaders.members[place];
            self.picked.push(*member);
            (degree_sum, member.degree) =
                (degree_sum + u64::from(member.degree), member.degree + 1);
            self.leaders
                .lottery
                .set(place, self.census.weight.term(member.degree.into()).weight(level));
            if member.tag != UNTAGGED {
                self.followed_degrees[member.tag as usize] += 1;
            }
            taken &= taken - 1;
        }
        self.sums.raise((count - others) as u64, degree_sum);
        Ok(())
    }

    #[cold]
    fn draw_when_stalling(
        &mut self,
        taken: u64,
        (found, count): (usize, usize),
        draws: usize,
        rng: &mut impl Rng,
    ) -> Result<Option<usize>> {
        let table = self.leaders.members.len();
        if draws.is_multiple_of(self.patience() + 32) {
            let recovered = self.recover(true, found, count);
            if !self.leaders.lottery.has_weight_without(taken | 1 << table) {
                recovered?;
            }
            self.check_progress()?;
            self.leaders.lottery.set(table, self.table.total());
        }
        Ok(self.leaders.lottery.draw_without(taken, rng))
    }
}
