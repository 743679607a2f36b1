//! Weighted sampling from a growing set whose weights change.

mod fenwick;
mod zeroed;

pub use fenwick::Fenwick;
use rand::Rng;

/// Draws items in proportion to whole-number weights.
///
/// Whole numbers make every sum exact, so no run of updates can bias a draw or revive an item of
/// weight 0. Real weights are served exactly by storing upper bounds and rejecting the excess.
/// The weights must sum to less than 2^63.
pub trait Sampler {
    /// The name that `--sampler` takes.
    const NAME: &'static str;

    /// An empty sampler with room for `items`.
    fn with_capacity(items: usize) -> Self;

    /// The memory that `items` take.
    fn bytes(items: u64) -> u64;

    /// Adds an item, numbered from 0 in order of arrival.
    fn push(&mut self, weight: u64);

    /// Changes an item's weight.
    fn set(&mut self, item: usize, weight: u64);

    /// The sum of the weights.
    fn total(&self) -> u64;

    /// Fills `items` with independent draws. Panics if it is not empty and the total is 0.
    fn draw_many<R: Rng>(&mut self, rng: &mut R, items: &mut [usize]);

    /// One draw. Panics if the total is 0.
    fn draw<R: Rng>(&mut self, rng: &mut R) -> usize {
        let mut item = [0];
        self.draw_many(rng, &mut item);
        item[0]
    }
}
