//! The Fenwick sampler against rand_distr's tree: one draw, then an update of the item drawn.

use netgrow::sampler::{Fenwick, Sampler};
use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedTreeIndex;
use rand_pcg::Pcg64Dxsm;

use crate::scoreboard::{Goal, Scoreboard};

const ROUNDS: u64 = 200_000;

fn weight(rng: &mut Pcg64Dxsm) -> u64 {
    rng.random_range(1..=100)
}

pub fn against_rand_distr(board: &mut Scoreboard) {
    for items in [10_000, 1_000_000, 10_000_000] {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let weights: Vec<_> = (0..items).map(|_| weight(rng)).collect();
        let group = format!("sampler/{items:e}");

        let mut theirs = WeightedTreeIndex::new(&weights).unwrap();
        let theirs = board.time(&group, "WeightedTreeIndex", ROUNDS, || {
            for _ in 0..ROUNDS {
                let item = rng.sample(&theirs);
                theirs.update(item, weight(rng)).unwrap();
            }
        });
        let mut ours = Fenwick::with_capacity(items);
        weights.iter().for_each(|&weight| ours.push(weight));
        let ours = board.time(&group, "Fenwick", ROUNDS, || {
            for _ in 0..ROUNDS {
                let item = ours.draw(rng);
                ours.set(item, weight(rng));
            }
        });
        let name = format!("WeightedTreeIndex / Fenwick: draw and update, {items:e} items");
        board.compare(&name, theirs, ours, Goal::AtLeast(1.0));
    }
}
