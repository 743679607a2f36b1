//! Each weighted index against rand_distr's tree: one draw, then an update of the item drawn.

use netgrow::sampler::{Fenwick, Rejection, WeightedIndex, WideTree};
use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedTreeIndex;
use rand_pcg::Pcg64Dxsm;

use crate::scoreboard::{Goal, Scoreboard};

const ROUNDS: u64 = 200_000;

/// A drawn item's next weight, from its present one.
type Update = fn(u64) -> u64;

/// A falling weight starts again at the top when it has run out, so that the total never does.
const UPDATES: [(&str, Update); 2] = [
    ("rising", |weight| weight + 10),
    ("falling", |weight| if weight > 10 { weight - 10 } else { 100 }),
];

struct Trial {
    group: String,
    weights: Vec<u64>,
    update: Update,
}

impl Trial {
    fn time(
        &self,
        board: &mut Scoreboard,
        name: &str,
        mut round: impl FnMut(&mut Pcg64Dxsm),
    ) -> Option<f64> {
        let rng = &mut Pcg64Dxsm::seed_from_u64(2);
        board.time(&self.group, name, ROUNDS, || (0..ROUNDS).for_each(|_| round(rng)))
    }

    fn theirs(&self, board: &mut Scoreboard) -> Option<f64> {
        let mut tree = WeightedTreeIndex::new(&self.weights).unwrap();
        self.time(board, "WeightedTreeIndex", |rng| {
            let item = rng.sample(&tree);
            tree.update(item, (self.update)(tree.get(item))).unwrap();
        })
    }

    fn ours<I: WeightedIndex>(&self, board: &mut Scoreboard, name: &str) -> Option<f64> {
        let mut index = I::with_capacity(self.weights.len());
        self.weights.iter().for_each(|&weight| index.push(weight));
        self.time(board, name, |rng| {
            let item = index.draw(rng);
            index.set(item, (self.update)(index.weight(item)));
        })
    }
}

pub fn against_rand_distr(board: &mut Scoreboard) {
    for (items, (trend, update)) in itertools::iproduct!([10_000, 1_000_000, 10_000_000], UPDATES) {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        let weights = (0..items).map(|_| rng.random_range(1..=100)).collect();
        let trial = Trial { group: format!("sampler/{items:e}/{trend}"), weights, update };
        let theirs = trial.theirs(board);
        let twice = if items > 10_000 { Goal::AtLeast(2.0) } else { Goal::None };
        let times = [
            ("Fenwick", trial.ours::<Fenwick>(board, "Fenwick"), Goal::AtLeast(1.0)),
            ("WideTree", trial.ours::<WideTree>(board, "WideTree"), Goal::None),
            ("Rejection", trial.ours::<Rejection>(board, "Rejection"), twice),
        ];
        for (name, ours, goal) in times {
            board.compare(
                &format!("WeightedTreeIndex / {name}: {items:e} items, {trend}"),
                theirs,
                ours,
                goal,
            );
        }
    }
}
