//! Degree classes. When weight depends on degree alone, the histogram is a Markov chain of its own.

mod alias;
mod census;
mod independent;
mod leaders;
mod lottery;

use std::ops::Range;

use alias::AliasTable;
use census::{Census, Member, UNTAGGED};
use leaders::Leaders;
use rand::{Rng, RngExt};

use super::Sampler;
use super::trials::{INFLATION, LIKELY};
use crate::model::{DegreeSums, Term, Weight};
use crate::{Error, Result};

/// A sampler that keeps a count for each degree and no nodes, so that it fits in cache at any N.
///
/// An alias table proposes a degree, by an upper bound on its total weight, and a place within that
/// bound. The proposal stands if the place is within the weight that the degree has now. The table
/// is rebuilt when a bound is passed, which is rare because bounds leave room.
#[derive(Debug)]
pub struct DegreeClasses<W> {
    census: Census<W>,
    sums: DegreeSums,
    table: AliasTable,
    /// The table's bins: the classes, then the bands.
    masses: Vec<f64>,
    /// The table stands while the level is between these. Its bounds are taken at the upper one.
    least_level: f64,
    bound_level: f64,
    /// The level when it was built.
    built_at_level: f64,
    /// For a level that follows the size, the sums at which it reaches the upper one.
    horizon: DegreeSums,
    /// The factor by which bounds exceed weights at the bound level.
    inflation: f64,
    /// In independent trials, the bins that the table leaves out, since their nodes toss coins.
    likely: Vec<usize>,
    /// Failed proposals since the last rebuild.
    misses: usize,
    /// About how many have failed in all, as far as they led to rebuilds.
    wasted: u64,
    /// This step's targets, which are out of the census until it ends.
    picked: Vec<Member>,
    /// Hubs that are out of the census, and the size at which to choose them anew.
    leaders: Leaders,
    next_review: u64,
    /// The followed nodes, and the degrees of those that exist.
    followed: Vec<u64>,
    followed_degrees: Vec<u32>,
}

/// What a table is built for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Picks,
    /// A step that is stalling, because nearly all of the bounds' weight is out of its reach.
    OnePick,
    /// Independent trials, in which a node's chance is its weight times this.
    Trials(f64),
}

impl<W: Weight> DegreeClasses<W> {
    /// For nodes whose degree is at least `least_degree`.
    pub fn new(weight: W, least_degree: u32) -> Self {
        Self {
            census: Census::new(weight, least_degree),
            sums: DegreeSums::default(),
            table: AliasTable::default(),
            masses: Vec::new(),
            least_level: 0.0,
            bound_level: 0.0,
            built_at_level: 0.0,
            horizon: DegreeSums::default(),
            inflation: 1.0,
            likely: Vec::new(),
            misses: 0,
            wasted: 0,
            picked: Vec::new(),
            leaders: Leaders::default(),
            next_review: 256,
            followed: Vec::new(),
            followed_degrees: Vec::new(),
        }
    }

    /// The degrees that the last targets had.
    #[inline(always)]
    pub(crate) fn picked_degrees(&self) -> impl Iterator<Item = u32> {
        self.picked.iter().map(|member| member.degree)
    }

    #[inline(always)]
    fn level(&self) -> f64 {
        self.census.weight.level(&self.sums)
    }

    /// Whether the table's bounds still hold.
    #[inline(always)]
    fn table_stands(&self) -> bool {
        let level_holds = if self.census.weight.follows_size() {
            self.sums.nodes <= self.horizon.nodes && self.sums.degrees <= self.horizon.degrees
        } else {
            (self.least_level..=self.bound_level).contains(&self.level())
        };
        level_holds && !self.census.overfull
    }

    #[cold]
    fn rebuild(&mut self, purpose: Purpose) {
        let level = self.level();
        self.census.settle();
        let Census { weight, classes, bands, overfull, .. } = &mut self.census;
        // More room means fewer rebuilds and more misses. This share balances their costs.
        let bins = (classes.len() + bands.len()) as f64;
        let growth = (3.0 * bins / (self.sums.degrees + 1) as f64).sqrt().min(0.5);
        let terms = classes.iter().map(|class| (class.term, class.count));
        let terms = terms.chain(bands.iter().map(|band| (band.bound, band.members.len() as f64)));
        let total: f64 = terms.map(|(term, count)| count * term.weight(level)).sum();
        // A bin gets room for a few more nodes, unless they would be much of the whole weight.
        let room = |count: f64, term: Term| match purpose {
            Purpose::OnePick => count,
            _ => {
                count * (1.0 + growth) + (count.sqrt() + 2.0).min(0.1 * total / term.weight(level))
            }
        };
        let grown = |sum: u64| {
            sum + if purpose == Purpose::OnePick { 0 } else { (sum as f64 * growth) as u64 }
        };
        self.horizon = DegreeSums {
            nodes: grown(self.sums.nodes),
            degrees: grown(self.sums.degrees),
            squares: 0,
        };
        (self.least_level, self.bound_level) = if weight.follows_size() {
            (level, weight.level(&self.horizon))
        } else if purpose == Purpose::OnePick || level == self.built_at_level {
            (level, level)
        } else {
            // A level that wanders gets room too, as a share of what an average link has of it.
            let drift = growth / 4.0 * total / (self.sums.degrees + 1) as f64;
            (level - drift, level + drift)
        };
        self.inflation = if let Purpose::Trials(_) = purpose { INFLATION } else { 1.0 };

        self.masses.clear();
        self.likely.clear();
        let mut add_bin = |term: Term, room: f64| {
            let weight = term.weight(self.bound_level);
            let likely =
                matches!(purpose, Purpose::Trials(per_weight) if weight * per_weight > LIKELY);
            self.likely.extend(likely.then_some(self.masses.len()));
            self.masses.push(if likely { 0.0 } else { room * weight * self.inflation });
        };
        for class in classes {
            class.room = room(class.count, class.term);
            class.least_weight = class.term.weight(self.least_level);
            class.most_weight = class.term.weight(self.bound_level) * self.inflation;
            add_bin(class.term, class.room);
        }
        for band in bands {
            band.room = room(band.members.len() as f64, band.bound) as usize;
            add_bin(band.bound, band.room as f64);
        }
        self.table.rebuild(&self.masses);
        (*overfull, self.misses, self.built_at_level) = (false, 0, level);
    }

    /// Fills a front part of these places in `picked` from proposals that surely stand, and returns
    /// its length. Nearly all do, and need no level computed.
    #[inline(always)]
    fn take_sure(&mut self, places: Range<usize>, rng: &mut impl Rng) -> usize {
        let sure = self.census.remove_sure(self.table.upcoming(rng), &mut self.picked[places]);
        self.table.pass(sure);
        sure
    }

    /// Takes the next proposal's node out, if it stands when a node counts for `weight` of its term.
    #[must_use]
    #[inline(always)]
    fn take_next(&mut self, rng: &mut impl Rng, weight: impl Fn(Term) -> f64) -> Option<Member> {
        let (bin, place) = self.table.upcoming(rng)[0];
        self.table.pass(1);
        if let Some(class) = self.census.classes.get(bin) {
            let weight = weight(class.term);
            let followed = place < class.tagged * weight;
            let member = if followed {
                (place / weight).min(class.tagged - 1.0) as usize
            } else {
                usize::MAX
            };
            return (place < class.count * weight).then(|| self.census.remove(bin, member));
        }
        let band = self.census.bands.get_mut(bin - self.census.classes.len())?;
        let bound = band.bound.weight(self.bound_level) * self.inflation;
        let index = (place / bound) as u32 as usize;
        let hub = self.census.weight.term(band.members.get(index)?.degree.into());
        (rng.random::<f64>() * bound < weight(hub)).then(|| band.members.swap_remove(index))
    }

    /// Rebuilds once misses have cost more than that does. If they all fell in this step, it is
    /// stalling: the new table then leaves no room, and there may be no target at all.
    #[cold]
    fn recover(&mut self, stalling: bool, found: usize, needed: usize) -> Result<()> {
        self.wasted += self.patience() as u64;
        self.rebuild(if stalling { Purpose::OnePick } else { Purpose::Picks });
        let (census, level) = (&self.census, self.level());
        let classes =
            census.classes.iter().filter(|class| class.count > 0.0).map(|class| class.term);
        let mut terms =
            classes.chain(census.hubs().map(|hub| census.weight.term(hub.degree.into())));
        if terms.any(|term| term.weight(level) > 0.0) {
            return Ok(());
        }
        let (available, needed) = (found as u64, needed as u64);
        Err(Error::TooFewTargets { nodes: self.sums.nodes, available, needed })
    }

    /// The misses that cost about as much as a rebuild.
    #[inline(always)]
    fn patience(&self) -> usize {
        32 * self.masses.len()
    }

    /// Fails once misses have taken a second or so, and a hundred times as long as a tree would have.
    fn check_progress(&self) -> Result<()> {
        (self.wasted < 100_000_000 + 500 * self.sums.degrees).ok_or(Error::SamplerStalls)
    }

    #[inline(always)]
    fn raise_picked(&mut self) {
        let (mut rest, mut degree_sum) = (self.picked.as_slice(), 0);
        loop {
            let (raised, degrees) = self.census.raise_plain(rest);
            degree_sum += degrees;
            let Some((&Member { degree, tag }, others)) = rest[raised..].split_first() else {
                break;
            };
            degree_sum += u64::from(degree);
            self.census.insert(Member { degree: degree + 1, tag });
            if tag != UNTAGGED {
                self.followed_degrees[tag as usize] += 1;
            }
            rest = others;
        }
        self.sums.raise(self.picked.len() as u64, degree_sum);
    }
}

impl<W: Weight> Sampler for DegreeClasses<W> {
    /// Panics if the degree is far under the least.
    #[inline(always)]
    fn add_node(&mut self, degree: u32) {
        let mut tag = UNTAGGED;
        if self.followed.get(self.followed_degrees.len()) == Some(&self.sums.nodes) {
            tag = self.followed_degrees.len() as u32;
            self.followed_degrees.push(degree);
        }
        self.sums.add_node(degree);
        self.census.insert(Member { degree, tag });
    }

    #[inline]
    fn link<R: Rng>(&mut self, count: usize, rng: &mut R) -> Result<()> {
        if self.sums.nodes >= self.next_review {
            self.review_leaders(count);
        }
        if !self.leaders.members.is_empty() {
            if !self.table_stands() {
                self.rebuild(Purpose::Picks);
            }
            return self.link_with_leaders(count, rng);
        }
        self.picked.resize(count, Member::ANY);
        if count > 0 && !self.table_stands() {
            self.recover(false, 0, count)?;
        }
        let (mut found, mut step_misses) = (0, 0);
        while found < count {
            found += self.take_sure(found..count, rng);
            if found == count {
                break;
            }
            let level = self.level();
            if let Some(member) = self.take_next(rng, |term| term.weight(level)) {
                self.picked[found] = member;
                found += 1;
                continue;
            }
            (self.misses, step_misses) = (self.misses + 1, step_misses + 1);
            let patience = self.patience();
            if self.misses > patience {
                self.recover(step_misses > patience + 4 * count, found, count)?;
                self.check_progress()?;
            }
        }
        self.raise_picked();
        Ok(())
    }

    fn targets(&self) -> &[u32] {
        &[]
    }

    fn degree_counts(&mut self) -> Vec<(u64, u64)> {
        self.census.degree_counts(self.leaders.members.iter())
    }

    fn follow(&mut self, nodes: &[u64]) {
        self.followed.extend(nodes);
    }

    fn degree(&mut self, node: u64) -> Option<u32> {
        self.followed_degrees.get(self.followed.binary_search(&node).ok()?).copied()
    }

    fn bytes(&self) -> usize {
        self.census.bytes() + self.table.bytes() + size_of_val(&*self.masses)
    }
}
