//! Exact growth: the cost of a link must barely grow with N, and threads must scale.

use netgrow::{Distribution, GrowthOptions, Silent};

use crate::scoreboard::{Goal, Scoreboard, pool};

fn ensemble(model: &str, nodes: u64, replicas: u64) -> Distribution {
    let growth = GrowthOptions { nodes, replicas, seed: Some(1), ..GrowthOptions::default() };
    netgrow::ensemble(&model.parse().unwrap(), &growth, &Silent).unwrap().result
}

/// A step of O(t) would make a link ten times dearer at ten times the size. Caches explain less.
pub fn cost_against_size(board: &mut Scoreboard) {
    let thread = pool(1);
    for model in [
        "ba --m 5",
        "constrained --m 5 --capacity 100",
        "entropic --m 5",
        "entropic --m 5 --epsilon 0.05",
        "nonlinear --m 3 --power 3",
        "aging --m 5 --decay 1",
        "msp2 --beta 0.15 --alpha 3.8 --b 0.05",
        "msp2 --beta 0.5 --alpha 0.26 --b 0.1",
    ] {
        let [small, large] = [100_000, 1_000_000].map(|nodes| {
            let edges = ensemble(model, nodes, 1).edges.unwrap().mean as u64;
            let (group, name) = (format!("growth/{model}"), format!("{nodes:e}"));
            board.time(&group, &name, edges, || thread.install(|| ensemble(model, nodes, 1)))
        });
        board.compare(
            &format!("edge at N = 1e6 / at 1e5: {model}"),
            large,
            small,
            Goal::AtMost(3.0),
        );
    }
}

pub fn thread_scaling(board: &mut Scoreboard) {
    let (model, nodes, replicas) = ("constrained --m 3 --capacity 41", 10_000_000, 8);
    let [one, two] = [1, 2].map(|threads| {
        let (pool, name) = (pool(threads), threads.to_string());
        let work = || pool.install(|| ensemble(model, nodes, replicas));
        board.time("threads/ensemble", &name, 3 * nodes * replicas, work)
    });
    board.compare("1 thread / 2 threads: ensemble, 8 of N = 1e7", one, two, Goal::AtLeast(1.8));
}
