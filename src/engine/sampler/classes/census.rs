//! Nodes by degree: a count where a degree is common, and a list of hubs where it is rare.

use std::ops::Range;

use crate::data::histogram::Counts;
use crate::model::{Term, Weight};

/// A band of degrees turns into counts once it holds this many nodes for each of its degrees.
const CROWDED: usize = 8;

/// A node, with its place among the followed ones if it is one of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub degree: u32,
    pub tag: u32,
}

impl Member {
    /// Holds a place that is about to be filled.
    pub const ANY: Self = Self { degree: 0, tag: UNTAGGED };
}

pub(super) const UNTAGGED: u32 = u32::MAX;

/// The nodes of one degree. Counts are whole numbers, kept as f64 for the arithmetic of a draw.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Class {
    pub term: Term,
    pub count: f64,
    /// How many of them are followed. They count as the first.
    pub tagged: f64,
    /// The count that the table of proposals allows for.
    pub room: f64,
    /// The least and the most that a node weighs while that table stands.
    pub least_weight: f64,
    pub most_weight: f64,
}

/// The hubs whose degrees lie in one eighth of an octave.
#[derive(Debug)]
pub(super) struct Band {
    /// A term whose weight is at least that of every degree in the band, at any level.
    pub bound: Term,
    pub members: Vec<Member>,
    pub room: usize,
}

#[derive(Debug)]
pub(super) struct Census<W> {
    pub weight: W,
    /// The degree of the first class.
    least: u32,
    pub classes: Vec<Class>,
    /// The tags in each class.
    tags: Vec<Vec<u32>>,
    /// From the degree after the last class on.
    pub bands: Vec<Band>,
    first_band: usize,
    /// Some class or band has outgrown its room.
    pub overfull: bool,
}

fn band_of(degree: u32) -> usize {
    let shift = (degree | 8).ilog2() - 3;
    (8 * shift + (degree >> shift)) as usize
}

fn degrees_of(band: usize) -> Range<u64> {
    let shift = (band / 8).saturating_sub(1);
    let leading = (band - 8 * shift) as u64;
    leading << shift..(leading + 1) << shift
}

impl<W: Weight> Census<W> {
    pub fn new(weight: W, least_degree: u32) -> Self {
        let first_band = band_of(least_degree);
        let least = degrees_of(first_band).start as u32;
        Self {
            weight,
            least,
            classes: Vec::new(),
            tags: Vec::new(),
            bands: Vec::new(),
            first_band,
            overfull: true,
        }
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
        let index =
            band_of(member.degree).checked_sub(self.first_band).expect("a degree under the least");
        while self.bands.len() <= index {
            let degrees = degrees_of(self.first_band + self.bands.len());
            let widen = |a: Term, b: Term| Term {
                factor: a.factor.max(b.factor),
                threshold: a.threshold.min(b.threshold),
            };
            let bound = degrees.map(|degree| self.weight.term(degree as f64)).reduce(widen);
            self.bands.push(Band {
                bound: bound.expect("no band is empty"),
                members: Vec::new(),
                room: 0,
            });
        }
        let band = &mut self.bands[index];
        band.members.push(member);
        self.overfull |= band.members.len() > band.room;
    }

    /// Takes nodes out for as long as the proposals stand at any level that the table allows, and
    /// are no followed node. Returns how many, and puts them in `picked`.
    #[inline(always)]
    pub fn remove_sure(&mut self, proposals: &[(usize, f64)], picked: &mut [Member]) -> usize {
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
    pub fn raise_plain(&mut self, picked: &[Member]) -> (usize, u64) {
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

    /// Turns crowded bands into classes, and with them any below, if together they are crowded.
    pub fn settle(&mut self) {
        let (mut nodes, mut degrees, mut crowded) = (0, 0, 0);
        for (index, band) in self.bands.iter().enumerate() {
            let width = degrees_of(self.first_band + index).count();
            (nodes, degrees) = (nodes + band.members.len(), degrees + width);
            if band.members.len() >= CROWDED * width && nodes >= CROWDED * degrees {
                crowded = index + 1;
            }
        }
        for _ in 0..crowded {
            for degree in degrees_of(self.first_band) {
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
            self.first_band += 1;
            self.bands.remove(0).members.into_iter().for_each(|member| self.insert(member));
        }
    }

    pub fn hubs(&self) -> impl DoubleEndedIterator<Item = &Member> {
        self.bands.iter().flat_map(|band| &band.members)
    }

    /// With some more nodes that are kept elsewhere.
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
        let hubs: usize = self.bands.iter().map(|band| band.members.capacity()).sum();
        let lists = size_of_val(&*self.tags) + size_of_val(&*self.bands);
        size_of_val(&*self.classes) + lists + hubs * size_of::<Member>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_tile_the_degrees() {
        for degree in (0..5000).chain([u32::MAX]) {
            assert!(degrees_of(band_of(degree)).contains(&degree.into()));
        }
        assert!((0..200).all(|band| degrees_of(band).end == degrees_of(band + 1).start));
    }
}
