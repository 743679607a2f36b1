//! The latest steps' links, which wait to be stored together.

use std::ops::Range;

/// So many numbers are written at once, whether or not they are all needed, since the end of a loop
/// over a step's links cannot be predicted.
pub(super) const RUN: usize = 16;
/// So many nodes, of no meaning, follow the last link.
pub(super) const PADDING: usize = 2 * RUN;
/// So many links and steps stay in the nearest cache.
const FULL: usize = 1024;

/// The links of the nodes that have joined since the network last settled.
#[derive(Default)]
pub(super) struct Pending {
    /// Each link's older and newer node.
    targets: Vec<u32>,
    newcomers: Vec<u32>,
    links: usize,
    /// By step, where its links end.
    step_ends: Vec<usize>,
}

impl Pending {
    /// Room for the next step's targets.
    #[inline(always)]
    pub fn room(&mut self, targets: usize) -> &mut [u32] {
        if self.links + targets + PADDING > self.targets.len() {
            self.enlarge(self.links + targets + PADDING);
        }
        &mut self.targets[self.links..][..targets]
    }

    #[cold]
    fn enlarge(&mut self, needed: usize) {
        let len = needed.next_power_of_two().max(128);
        self.targets.resize(len, 0);
        self.newcomers.resize(len, 0);
    }

    /// The links so far, each as its older and its newer node, and the [`room`](Self::room) after them.
    #[inline(always)]
    pub fn ends_and_room(&mut self, targets: usize) -> ([&[u32]; 2], &mut [u32]) {
        self.room(targets);
        let (older, room) = self.targets.split_at_mut(self.links);
        ([older, &self.newcomers[..self.links]], &mut room[..targets])
    }

    /// Ends a step, whose targets are the first `links` in its room.
    #[inline(always)]
    pub fn close_step(&mut self, newcomer: u32, links: usize) {
        let (first, rest) = self.newcomers[self.links..][..links.max(RUN)].split_at_mut(RUN);
        first.fill(newcomer);
        rest.fill(newcomer);
        self.links += links;
        self.step_ends.push(self.links);
    }

    #[inline(always)]
    pub fn links(&self) -> usize {
        self.links
    }

    #[inline(always)]
    pub fn step_count(&self) -> usize {
        self.step_ends.len()
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.links + self.step_count() >= FULL
    }

    /// Where each step's links are.
    #[inline(always)]
    pub fn steps(&self) -> impl Iterator<Item = Range<usize>> {
        self.step_ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    #[inline(always)]
    pub fn targets(&self) -> &[u32] {
        &self.targets[..self.links]
    }

    #[inline(always)]
    pub fn padded_targets(&self) -> &[u32] {
        &self.targets
    }

    /// The [`RUN`] numbers from this link's target on.
    #[inline(always)]
    pub fn run_from(&self, link: usize) -> &[u32; RUN] {
        self.targets[link..].first_chunk().expect("there is room past the last link")
    }

    #[inline(always)]
    pub fn newcomers(&self) -> &[u32] {
        &self.newcomers[..self.links]
    }

    pub fn clear(&mut self) {
        self.links = 0;
        self.step_ends.clear();
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&*self.targets) + size_of::<usize>() * self.step_ends.capacity()
    }
}
