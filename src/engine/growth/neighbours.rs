//! Each node's neighbours, in one arena, so that adding one is a single store.

use prefetch_index::prefetch_index;

use crate::support::buffer::Buffer;
use crate::{Error, Result};

/// The smallest list, and the unit in which lists are placed.
const UNIT: usize = 8;

/// A list's capacity is its length rounded up to a power of two, and a full list moves to the
/// arena's end. The caller knows the lengths, which are the degrees.
pub(super) struct Neighbours {
    /// Where each list starts, in units.
    starts: Buffer<u32>,
    arena: Buffer<u32>,
}

impl Neighbours {
    /// About the most memory, counting the space that a list leaves behind when it moves.
    pub fn bytes_bound(nodes: f64, mean_degree: f64) -> f64 {
        4.0 * nodes * (1.0 + UNIT as f64 + 3.0 * mean_degree)
    }

    pub fn with_room(nodes: usize, bytes: usize) -> Self {
        Self { starts: Buffer::with_capacity(nodes), arena: Buffer::with_capacity(bytes / 4) }
    }

    #[inline(always)]
    fn start(&self, node: u32) -> usize {
        UNIT * self.starts[node as usize] as usize
    }

    #[inline(always)]
    pub fn of(&self, node: u32, degree: u32) -> &[u32] {
        &self.arena[self.start(node)..][..degree as usize]
    }

    /// Makes room at the arena's end for a list of this length, and returns its start in units.
    #[inline(always)]
    fn allocate(&mut self, len: usize) -> Result<u32> {
        const FULL: &str = "the neighbour lists passed their limit of 128 GiB; use fewer ‹nodes›";
        let start =
            u32::try_from(self.arena.len() / UNIT).map_err(|_| Error::Parameter(FULL.into()))?;
        self.arena.grow(len.next_power_of_two().max(UNIT));
        Ok(start)
    }

    /// Returns the first of the places to [`set`](Self::set).
    #[inline(always)]
    pub fn add_node(&mut self, degree: usize) -> Result<usize> {
        let start = self.allocate(degree)?;
        self.starts.push(start);
        Ok(UNIT * start as usize)
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, neighbour: u32) {
        self.arena[place] = neighbour;
    }

    /// Appends to the list of a node that has `degree` neighbours.
    #[inline(always)]
    pub fn append(&mut self, node: u32, degree: u32, neighbour: u32) -> Result<()> {
        let (mut start, len) = (self.start(node), degree as usize);
        if (len >= UNIT) & (len & len.wrapping_sub(1) == 0) {
            self.starts[node as usize] = self.allocate(len + 1)?;
            let old = std::mem::replace(&mut start, self.start(node));
            self.arena.copy_within(old..old + len, start);
        }
        self.arena[start + len] = neighbour;
        Ok(())
    }

    /// Fetches the place of a node's list, which need not exist yet.
    #[inline(always)]
    pub fn prefetch_start(&self, node: u32) {
        prefetch_index(&*self.starts, node as usize);
    }

    #[inline(always)]
    pub fn prefetch_list(&self, node: u32) {
        prefetch_index(&*self.arena, self.start(node));
        prefetch_index(&*self.arena, self.start(node) + UNIT);
    }

    pub fn bytes(&self) -> usize {
        self.starts.bytes() + self.arena.bytes()
    }
}
