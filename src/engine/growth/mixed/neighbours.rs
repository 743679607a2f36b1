//! Each node's neighbours, in one arena, so that adding one is a single store.

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;

use super::pending::{PADDING, Pending, RUN};
use crate::support::buffer::Buffer;
use crate::{Error, Result};

/// The unit in which lists are placed: half a cache line.
const UNIT: usize = 8;
/// A link's head is fetched twice this many links early, and then the end of its list this many.
const AHEAD: usize = PADDING / 2;
/// The lists of fewer nodes need no fetching.
const IN_CACHE: usize = 1 << 14;

/// A window on these keeps the first numbers of a run, and clears the rest.
const MASKS: &[u32] = [[u32::MAX; RUN], [0; RUN]].as_flattened();

/// Where a node's list is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    unit: u32,
    len: u32,
}

impl Head {
    #[inline(always)]
    fn start(self) -> usize {
        UNIT * self.unit as usize
    }

    /// The place to fetch before an append, which also serves if the list then has to move.
    #[inline(always)]
    fn last(self) -> usize {
        (self.start() + self.len as usize).wrapping_sub(1)
    }
}

/// A list's capacity is its length rounded up to a power of two, and a full list moves to the
/// arena's end.
pub(super) struct Neighbours {
    /// By node. One that is yet to be stored has an empty list.
    heads: Buffer<Head>,
    /// It always has a [`RUN`] of zeros past the last list.
    arena: Buffer<u32>,
    used: usize,
    nodes: usize,
    least_capacity: usize,
}

/// The lists, while no link is stored.
#[derive(Clone, Copy, Default)]
pub(super) struct Lists<'a> {
    heads: &'a [Head],
    arena: &'a [u32],
}

impl Neighbours {
    /// Room for a typical node's neighbours saves most lists from ever moving.
    fn least_capacity(mean_degree: f64) -> usize {
        if mean_degree < 6.0 { UNIT } else { 2 * UNIT }
    }

    /// About the most memory, counting the space that a list leaves behind when it moves.
    pub fn bytes_bound(nodes: f64, mean_degree: f64) -> f64 {
        4.0 * nodes * (2.0 + Self::least_capacity(mean_degree) as f64 + 3.0 * mean_degree)
    }

    pub fn new(nodes: usize, mean_degree: f64) -> Self {
        let least_capacity = Self::least_capacity(mean_degree);
        // A small arena is cleared in full, and costs little to enlarge.
        let room = match nodes <= IN_CACHE {
            true => nodes * (least_capacity + mean_degree as usize),
            false => Self::bytes_bound(nodes as f64, mean_degree) as usize / 4,
        };
        let (heads, arena) = (Buffer::zeros(nodes), Buffer::zeros(room + RUN));
        Self { heads, arena, used: 0, nodes: 0, least_capacity }
    }

    #[inline(always)]
    pub fn lists(&self) -> Lists<'_> {
        Lists { heads: &self.heads, arena: &self.arena }
    }

    /// Makes sure that this much more of the arena can be used.
    #[inline(always)]
    fn reserve(&mut self, room: usize) -> Result<()> {
        const FULL: &str = "the neighbour lists passed their limit of 128 GiB; use fewer ‹nodes›";
        u32::try_from((self.used + room) / UNIT).map_err(|_| Error::Parameter(FULL.into()))?;
        let missing = (self.used + room + RUN).saturating_sub(self.arena.len());
        if missing > 0 {
            self.arena.grow(missing);
        }
        Ok(())
    }

    /// Adds the pending nodes and links. Doing many at once hides the wait for each list's memory.
    pub fn store(&mut self, pending: &Pending) -> Result<()> {
        self.add_newcomers(pending)?;
        let (targets, newcomers) = (pending.targets(), pending.newcomers());
        let is_large = self.nodes > IN_CACHE;
        if is_large {
            let (heads, arena) = (&*self.heads, &*self.arena);
            for &target in targets.iter().take(AHEAD) {
                prefetch_index(arena, heads[target as usize].last());
            }
        }
        let mut next = 0;
        while let Some(full) = match is_large {
            true => self.append_until_full::<true>(pending, next),
            false => self.append_until_full::<false>(pending, next),
        } {
            self.move_and_append(targets[full] as usize, newcomers[full])?;
            next = full + 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn add_newcomers(&mut self, pending: &Pending) -> Result<()> {
        self.reserve(self.least_capacity * pending.step_count() + 2 * pending.links())?;
        let (heads, arena) = (&mut *self.heads, &mut *self.arena);
        let targets = pending.targets();
        targets.iter().take(2 * AHEAD).for_each(|&target| prefetch_index(&*heads, target as usize));
        let mut used = self.used;
        for (head, links) in heads[self.nodes..].iter_mut().zip(pending.steps()) {
            *head = Head { unit: (used / UNIT) as u32, len: links.len() as u32 };
            if links.len() <= self.least_capacity {
                let mask = &MASKS[RUN - links.len()..][..RUN];
                let mut run = *pending.run_from(links.start);
                run.iter_mut().zip(mask).for_each(|(target, mask)| *target &= mask);
                arena[used..][..RUN].copy_from_slice(&run);
                used += self.least_capacity;
            } else {
                arena[used..][..links.len()].copy_from_slice(&targets[links.clone()]);
                used += links.len().next_power_of_two();
            }
        }
        (self.used, self.nodes) = (used, self.nodes + pending.step_count());
        Ok(())
    }

    /// Stores the links from `first` on, and returns the first whose list has no room, if one has none.
    #[inline(always)]
    fn append_until_full<const FETCH: bool>(
        &mut self,
        pending: &Pending,
        first: usize,
    ) -> Option<usize> {
        let (heads, arena) = (&mut *self.heads, &mut *self.arena);
        let under_least = self.least_capacity as u32 - 1;
        let windows = pending.padded_targets()[first..].array_windows::<{ 2 * AHEAD + 1 }>();
        for (link, (window, &newcomer)) in (first..).zip(windows.zip(&pending.newcomers()[first..]))
        {
            if FETCH {
                prefetch_index(&*heads, window[2 * AHEAD] as usize);
                prefetch_index(&*arena, heads[window[AHEAD] as usize].last());
            }
            let head = &mut heads[window[0] as usize];
            if head.len & (head.len.wrapping_sub(1) | under_least) == 0 && head.len > 0 {
                return Some(link);
            }
            arena[head.start() + head.len as usize] = newcomer;
            head.len += 1;
        }
        None
    }

    #[inline(always)]
    fn move_and_append(&mut self, node: usize, neighbour: u32) -> Result<()> {
        let old = self.heads[node];
        let (len, start) = (old.len as usize, self.used);
        self.reserve(2 * len)?;
        self.used += 2 * len;
        self.heads[node] = Head { unit: (start / UNIT) as u32, len: old.len + 1 };
        let arena = &mut *self.arena;
        for offset in (0..len).step_by(UNIT) {
            arena.copy_within(old.start() + offset..old.start() + offset + UNIT, start + offset);
        }
        arena[start + len] = neighbour;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Head>() * self.nodes + size_of::<u32>() * self.used
    }
}

impl<'a> Lists<'a> {
    #[inline(always)]
    pub fn are_kept(self) -> bool {
        !self.heads.is_empty()
    }

    /// The neighbours that have been stored.
    #[inline(always)]
    pub fn of(self, node: u32) -> &'a [u32] {
        let head = self.heads[node as usize];
        &self.arena[head.start()..][..head.len as usize]
    }

    #[inline(always)]
    pub fn prefetch_head(self, node: u32) {
        prefetch_index(self.heads, node as usize);
    }

    #[inline(always)]
    pub fn prefetch_list(self, node: u32) {
        if let Some(head) = self.heads.get(node as usize) {
            prefetch_index(self.arena, head.start());
            prefetch_index(self.arena, head.last());
        }
    }

    /// Fetches the degrees of a node's first neighbours. Zeros fill the rest of a short list.
    #[inline(always)]
    pub fn prefetch_degrees(self, node: u32, degrees: &[u32], is_wide: bool) {
        if let Some(head) = self.heads.get(node as usize) {
            let (first, second) = self.arena[head.start()..][..RUN].split_at(UNIT);
            first.iter().for_each(|&other| prefetch_index(degrees, other as usize));
            if is_wide {
                second.iter().for_each(|&other| prefetch_index(degrees, other as usize));
            }
        }
    }
}
