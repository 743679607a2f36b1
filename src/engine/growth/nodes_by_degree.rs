//! A graph from degree classes.
//!
//! The classes say only what degrees the targets have. Nodes of one degree are alike, so each
//! target is then a uniform one of its degree. Which node it is changes no later draw, so their
//! memory can be fetched long before it is needed.

use itertools::Itertools;
use prefetch_index::prefetch_index;
use rand::RngExt;

use super::process::{Preferential, Simulation};
use super::stream::Stream;
use crate::Result;
use crate::data::graph::Graph;
use crate::data::histogram::Histogram;
use crate::engine::sampler::DegreeClasses;
use crate::model::{Start, Weight};
use crate::support::buffer::Buffer;

/// Swaps that are planned before any is made.
const BATCH: usize = 256;

pub(super) struct NodesByDegree<W> {
    counted: Preferential<DegreeClasses<W>>,
    /// A stream of its own, so that the degrees are those of an ensemble with no graph.
    rng: Stream,
    /// The nodes by degree, the highest first.
    order: Buffer<u32>,
    /// By degree, the places of its nodes in that order.
    places: Vec<[u32; 2]>,
    least: u32,
    /// A node moves up a degree by a swap with the first of its own.
    swaps: Vec<[u32; 2]>,
    /// The links of each planned step.
    steps: Vec<u32>,
    targets: Vec<u32>,
}

impl<W: Weight> NodesByDegree<W> {
    /// No node has a degree under `least`.
    pub fn new(
        counted: Preferential<DegreeClasses<W>>,
        start: &Start,
        least: u32,
        nodes: u64,
        rng: Stream,
    ) -> Self {
        let mut order = Buffer::with_capacity(nodes as usize);
        let mut places = vec![[0; 2]; start.degrees().max().unwrap_or(0).max(least) as usize + 1];
        for (degree, node) in
            start.degrees().zip(0..).sorted_by_key(|&(degree, _)| std::cmp::Reverse(degree))
        {
            order.push(node);
            places[degree as usize][1] += 1;
        }
        places.iter_mut().rev().fold(0, |first, range| {
            *range = [first, first + range[1]];
            range[1]
        });
        let (swaps, steps, targets) = Default::default();
        Self { counted, rng, order, places, least, swaps, steps, targets }
    }
}

/// Gives the places that a degree has left to the next one up.
#[inline(always)]
fn close(places: &mut Vec<[u32; 2]>, degree: u32) {
    if places.len() == degree as usize + 1 {
        places.push([0; 2]);
    }
    places[degree as usize + 1][1] = places[degree as usize][0];
}

impl<W: Weight> Simulation for NodesByDegree<W> {
    /// Makes a step on the degree classes, and queues its swaps for [`Self::flush`].
    #[inline(always)]
    fn step(&mut self, rng: &mut Stream) -> Result<usize> {
        let links = self.counted.step(rng)?;
        let order = &*self.order;
        for degree in self.counted.sampler.picked_degrees() {
            let [first, end] = &mut self.places[degree as usize];
            let place = self.rng.random_range(*first..*end);
            prefetch_index(order, place as usize);
            self.swaps.push([place, *first]);
            *first += 1;
        }
        // Only now do the targets count in their new degrees, so that none is picked twice.
        self.counted.sampler.picked_degrees().for_each(|degree| close(&mut self.places, degree));
        let mut place = order.len() as u32;
        self.order.push(place);
        self.places[self.least as usize][1] += 1;
        for degree in self.least..links as u32 {
            let first = &mut self.places[degree as usize][0];
            self.swaps.push([place, *first]);
            (place, *first) = (*first, *first + 1);
            close(&mut self.places, degree);
        }
        self.steps.push(links as u32);
        Ok(links)
    }

    #[inline(always)]
    fn write(&mut self, graph: &mut Graph) {
        if self.swaps.len() >= BATCH {
            self.flush(graph);
        }
    }

    /// Makes the planned swaps.
    fn flush(&mut self, graph: &mut Graph) {
        let (order, mut swaps) = (&mut *self.order, self.swaps.drain(..));
        for links in self.steps.drain(..) {
            self.targets.clear();
            self.targets.extend(swaps.by_ref().take((2 * links - self.least) as usize).map(
                |[place, first]| {
                    order.swap(place as usize, first as usize);
                    order[first as usize]
                },
            ));
            self.targets.truncate(links as usize);
            graph.add_node(&self.targets);
        }
    }

    fn histogram(&mut self) -> Histogram {
        self.counted.histogram()
    }

    fn follow(&mut self, nodes: &[u64]) {
        self.counted.follow(nodes);
    }

    fn degree(&mut self, node: u64) -> Option<u64> {
        self.counted.degree(node)
    }

    fn bytes(&self) -> usize {
        self.counted.bytes() + self.order.bytes() + size_of_val(&*self.places)
    }
}
