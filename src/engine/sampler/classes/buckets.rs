//! Nodes by degree: a count where a degree is common, and a list of hubs where it is rare.

use std::ops::Range;

use crate::data::histogram::Counts;
use crate::model::{Term, Weight};

/// A log bucket is split into classes once it holds this many nodes for each of its degrees.
const CROWDED: usize = 8;

/// A node's degree. If the caller follows the node, the tag is its index among the followed nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub degree: u32,
    pub tag: u32,
}

impl Member {
    /// A placeholder for an entry that is about to be filled.
    pub const ANY: Self = Self { degree: 0, tag: UNTAGGED };
}

pub(super) const UNTAGGED: u32 = u32::MAX;

/// The nodes of one degree. Counts are whole numbers, kept as f64 for the arithmetic of a draw.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Class {
    pub term: Term,
    pub count: f64,
    /// How many of them are followed. These are taken to be the first nodes of the class.
    pub tagged: f64,
    /// The largest count for which the alias table is still an upper bound.
    pub room: f64,
    /// The least and the most that a node weighs while that table is valid.
    pub least_weight: f64,
    pub most_weight: f64,
}

/// The hubs whose degrees lie in one logarithmic bin, of which there are eight to a doubling.
#[derive(Debug)]
pub(super) struct LogBucket {
    /// A term whose weight is at least that of every degree in the bucket, at any level.
    pub bound: Term,
    pub members: Vec<Member>,
    pub room: usize,
}

#[derive(Debug)]
pub(super) struct DegreeBuckets<W> {
    pub weight: W,
    /// The degree of the first class.
    least: u32,
    pub classes: Vec<Class>,
    /// The tags in each class.
    tags: Vec<Vec<u32>>,
    /// They start at the degree after the last class.
    pub log_buckets: Vec<LogBucket>,
    first_bucket: usize,
    /// Whether some class or bucket holds more nodes than the alias table allows for.
    pub overfull: bool,
}

fn bucket_of(degree: u32) -> usize {
    let shift = (degree | 8).ilog2() - 3;
    (8 * shift + (degree >> shift)) as usize
}

fn degrees_of(bucket: usize) -> Range<u64> {
    let shift = (bucket / 8).saturating_sub(1);
    let leading = (bucket - 8 * shift) as u64;
    leading << shift..(leading + 1) << shift
}

impl<W: Weight> DegreeBuckets<W> {
    pub fn new(weight: W, least_degree: u32) -> Self {
        let first_bucket = bucket_of(least_degree);
        let least = degrees_of(first_bucket).start as u32;
        let (classes, tags, log_buckets) = Default::default();
        Self { weight, least, classes, tags, log_buckets, first_bucket, overfull: true }
    }

    #[inline(always)]
    pub fn insert(&mut self, member: Member) {
        let index = member.degree.wrapping_sub(self.least) as usize;
        let Some(class) = self.classes.get_mut(index) else {
            return self.insert_hub(member);
        };
        class.count += 1.0;
        self.overfull |= class.count > class.room;
        if member.tag != UNTAGGED {
            class.tagged += 1.0;
            self.tags[index].push(member.tag);
        }
    }

    fn insert_hub(&mut self, member: Member) {
        let index = bucket_of(member.degree)
            .checked_sub(self.first_bucket)
            .expect("a degree under the least");
        while self.log_buckets.len() <= index {
            let degrees = degrees_of(self.first_bucket + self.log_buckets.len());
            let widen = |a: Term, b: Term| Term {
                factor: a.factor.max(b.factor),
                threshold: a.threshold.min(b.threshold),
            };
            let bound = degrees.map(|degree| self.weight.term(degree as f64)).reduce(widen);
            let bound = bound.expect("no bucket is empty");
            self.log_buckets.push(LogBucket { bound, members: Vec::new(), room: 0 });
        }
        let bucket = &mut self.log_buckets[index];
        bucket.members.push(member);
        self.overfull |= bucket.members.len() > bucket.room;
    }

    /// Moves the proposed nodes to `picked`, and returns how many. It stops at the first proposal
    /// whose acceptance depends on the level, or that may be a followed node.
    #[inline(always)]
    pub fn remove_accepted(&mut self, proposals: &[(usize, f64)], picked: &mut [Member]) -> usize {
        let (classes, least) = (self.classes.as_mut_slice(), self.least);
        let mut taken = 0;
        for (&(bin, place), member) in proposals.iter().zip(picked) {
            let Some(class) = classes.get_mut(bin) else { break };
            if place >= class.count * class.least_weight || place < class.tagged * class.most_weight
            {
                break;
            }
            class.count -= 1.0;
            *member = Member { degree: least + bin as u32, tag: UNTAGGED };
            taken += 1;
        }
        taken
    }

    /// Puts nodes back with one more link each, for as long as they are not followed and land in a
    /// class. Returns how many, and the sum of their old degrees.
    #[inline(always)]
    pub fn raise_untagged(&mut self, picked: &[Member]) -> (usize, u64) {
        let (classes, least) = (self.classes.as_mut_slice(), self.least);
        let (mut raised, mut degree_sum, mut overfull) = (0, 0, false);
        for member in picked {
            let class = classes.get_mut((member.degree + 1 - least) as usize);
            let Some(class) = class.filter(|_| member.tag == UNTAGGED) else { break };
            class.count += 1.0;
            overfull |= class.count > class.room;
            raised += 1;
            degree_sum += u64::from(member.degree);
        }
        self.overfull |= overfull;
        (raised, degree_sum)
    }

    /// Takes the node at this place out of a class.
    pub fn remove(&mut self, class: usize, place: usize) -> Member {
        self.classes[class].count -= 1.0;
        let mut member = Member { degree: self.least + class as u32, tag: UNTAGGED };
        if place < self.tags[class].len() {
            self.classes[class].tagged -= 1.0;
            member.tag = self.tags[class].swap_remove(place);
        }
        member
    }

    /// Splits crowded buckets into classes, along with those below if together they are crowded.
    pub fn promote_crowded(&mut self) {
        let (mut nodes, mut degrees, mut crowded) = (0, 0, 0);
        for (index, bucket) in self.log_buckets.iter().enumerate() {
            let width = degrees_of(self.first_bucket + index).count();
            (nodes, degrees) = (nodes + bucket.members.len(), degrees + width);
            if bucket.members.len() >= CROWDED * width && nodes >= CROWDED * degrees {
                crowded = index + 1;
            }
        }
        for _ in 0..crowded {
            for degree in degrees_of(self.first_bucket) {
                let term = self.weight.term(degree as f64);
                self.classes.push(Class {
                    term,
                    count: 0.0,
                    tagged: 0.0,
                    room: 0.0,
                    least_weight: 0.0,
                    most_weight: 0.0,
                });
                self.tags.push(Vec::new());
            }
            self.first_bucket += 1;
            self.log_buckets.remove(0).members.into_iter().for_each(|member| self.insert(member));
        }
    }

    pub fn hubs(&self) -> impl DoubleEndedIterator<Item = &Member> {
        self.log_buckets.iter().flat_map(|bucket| &bucket.members)
    }

    /// The histogram of these nodes and of `others`, which are stored elsewhere.
    pub fn degree_counts<'a>(
        &'a self,
        others: impl Iterator<Item = &'a Member>,
    ) -> Vec<(u64, u64)> {
        let mut counts = Counts::default();
        std::iter::zip(u64::from(self.least).., &self.classes)
            .for_each(|(k, class)| counts.add(k, class.count as u64));
        self.hubs().chain(others).for_each(|hub| counts.add(hub.degree.into(), 1));
        counts.finish().into_bins()
    }

    pub fn bytes(&self) -> usize {
        let hubs: usize = self.log_buckets.iter().map(|bucket| bucket.members.capacity()).sum();
        let lists = size_of_val(&*self.tags) + size_of_val(&*self.log_buckets);
        size_of_val(&*self.classes) + lists + hubs * size_of::<Member>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_buckets_tile_the_degrees() {
        for degree in (0..5000).chain([u32::MAX]) {
            assert!(degrees_of(bucket_of(degree)).contains(&degree.into()));
        }
        assert!((0..200).all(|bucket| degrees_of(bucket).end == degrees_of(bucket + 1).start));
    }
}
