//! Follows chosen nodes through the epochs, which move counts and name no node.
//!
//! The nodes of a class are alike, so which of them an epoch moved is a uniform choice. It is drawn
//! afterwards, from a second stream, and so following changes no draw of the network.

use rand::RngExt;

use super::epoch::Epoch;
use super::lanes::exponential;
use super::network::{NO_CLASS, Network};
use super::urn::Urn;
use crate::engine::growth::stream::Stream;

/// A tag is a place among the followed nodes. Other nodes have this one.
pub(super) const UNTAGGED: u32 = u32::MAX;

pub(super) struct Followed {
    /// The followed nodes' numbers, ascending, and how many of them are born.
    pub nodes: Vec<u64>,
    born: usize,
    /// The tags in each class. A tracked node holds its own.
    pub by_class: Vec<Vec<u32>>,
    /// The last epoch's followed singles, each with the class that it left.
    pub singles: Vec<(u32, usize)>,
    /// The stream for all that only observes the network.
    pub rng: Stream,
}

impl Followed {
    pub fn new(rng: Stream) -> Self {
        Self { nodes: Vec::new(), born: 0, by_class: Vec::new(), singles: Vec::new(), rng }
    }

    #[inline(always)]
    pub fn join_class(&mut self, tag: u32, class: usize) {
        if tag != UNTAGGED {
            self.by_class.resize_with(self.by_class.len().max(class + 1), Vec::new);
            self.by_class[class].push(tag);
        }
    }

    /// Follows an epoch of this many steps. Its singles and newcomers must not be in the counts yet.
    pub fn follow_epoch(&mut self, network: &mut Network, epoch: &mut Epoch, steps: u64) {
        if self.born > 0 {
            self.tag_tracked(network);
            self.move_singles(&network.counts, &epoch.singles);
        }
        while let Some(&node) = self.nodes.get(self.born).filter(|&&it| it < network.nodes + steps)
        {
            let (tag, step) = (self.born as u32, node - network.nodes);
            match epoch.births.binary_search(&step) {
                Ok(index) => network.tracked[epoch.first_newcomer + index].tag = tag,
                Err(_) => {
                    let links = epoch.steps.links_of(step, &mut self.rng);
                    self.join_class(tag, network.class_of(links));
                }
            }
            self.born += 1;
        }
    }

    fn tag_tracked(&mut self, network: &mut Network) {
        let mut members = network.counts.clone();
        let taken = network.tracked.iter().filter(|node| node.class != NO_CLASS);
        taken.for_each(|node| members[node.class as usize] += 1.0);
        for node in &mut network.tracked {
            let class = node.class as usize;
            let Some(tags) = self.by_class.get_mut(class).filter(|tags| !tags.is_empty()) else {
                continue;
            };
            let member = self.rng.random_range(0..members[class] as u64);
            members[class] -= 1.0;
            if member < tags.len() as u64 {
                node.tag = tags.swap_remove(member as usize);
            }
        }
    }

    /// Each tag in turn is a single with the chance singles / members, of those that are left. That is
    /// nearly always tiny, so the tags that might be are found by waiting times at a bound on it.
    fn move_singles(&mut self, counts: &[f64], singles: &Urn) {
        self.singles.clear();
        let mut wait = exponential(&mut self.rng);
        for (class, tags) in self.by_class.iter_mut().enumerate() {
            let (mut members, mut singles, mut left) =
                (counts[class], singles.counts[class], tags.len());
            while left > 0 && singles > 0.0 {
                // The odds of an event are at least its hazard. They are infinite if it may be sure.
                let hazard = singles / (members - left as f64 + 1.0 - singles).max(0.0);
                if wait >= hazard * left as f64 {
                    wait -= hazard * left as f64;
                    break;
                }
                let passed = ((wait / hazard) as usize).min(left - 1);
                (left, members) = (left - passed - 1, members - passed as f64);
                if self.rng.random::<f64>() * -libm::expm1(-hazard) < singles / members {
                    self.singles.push((tags.swap_remove(left), class));
                    singles -= 1.0;
                }
                (members, wait) = (members - 1.0, exponential(&mut self.rng));
            }
        }
        for index in 0..self.singles.len() {
            let (tag, class) = self.singles[index];
            self.join_class(tag, class + 1);
        }
    }
}
