//! The whole `continuum` call, against the plain f64 loop that a user would write.

use std::hint::black_box;

use netgrow::{Backend, Distribution, Silent};

use crate::scoreboard::{Goal, Scoreboard, pool};

const NODES: u64 = 10_000_000;

fn continuum(model: &str, nodes: u64) -> Distribution {
    netgrow::continuum(&model.parse().unwrap(), nodes, Backend::Cpu, &Silent).unwrap().result
}

/// `degree` takes a node's birth time and the time at which it is read.
fn plain_loop(degree: impl Fn(f64, f64) -> f64) -> Vec<u64> {
    let nodes = black_box(NODES);
    let mut counts = vec![0; degree(1.0, nodes as f64) as usize + 2];
    for node in 1..=nodes as i64 {
        // The saturating cast to usize would cost more than the cheapest formula does.
        counts[degree(node as f64, nodes as f64) as u32 as usize] += 1;
    }
    counts
}

fn race(board: &mut Scoreboard, model: &str, goal: f64, degree: impl Fn(f64, f64) -> f64) {
    let (group, thread) = (format!("continuum/{model}"), pool(1));
    let plain = board.time(&group, "plain loop", NODES, || plain_loop(&degree));
    let ours = board.time(&group, "netgrow", NODES, || thread.install(|| continuum(model, NODES)));
    if ours.is_some() {
        // Both did the same work. The plain loop may misplace the few nodes that tie.
        let (theirs, ours) = (plain_loop(&degree), continuum(model, NODES));
        let bins = std::iter::zip(ours.degree, ours.count.unwrap());
        assert!(bins.map(|(k, count)| count.abs_diff(theirs[k as usize])).sum::<u64>() < 100);
    }
    board.compare(&format!("plain / netgrow: {model}"), plain, ours, Goal::AtLeast(goal));
}

pub fn against_scalar_loops(board: &mut Scoreboard) {
    let (ceiling, rho, half_alpha) = black_box((45.0, 3.0 / 42.0, 45.0 / 70.0));
    race(board, "constrained --m 3 --capacity 41 --delta 4", 15.0, |born, now| {
        ceiling * rho / (rho + (born / now).powf(half_alpha))
    });
    race(board, "ba --m 3", 8.0, |born, now| 3.0 * (now / born).sqrt());
    race(board, "entropic --m 5 --epsilon 0.1", 8.0, |born, now| {
        let s = (now / born).ln();
        5.0 * (s + (10.5 - (2.0 * born).ln()) * (-0.1 * s).exp_m1()).exp()
    });

    let (beta, a, b, k0) = black_box((0.15, 0.85 * 4.8, 0.05, 5.0));
    let (c1, c2) = (beta + b * a, a / (beta + b * a));
    race(board, "msp2 --beta 0.15 --alpha 3.8 --b 0.05 --birth-degree 5", 8.0, |born, now| {
        let (target, mut k) = (c1 * (now / born).ln(), k0);
        loop {
            let excess = b * (k - k0) + (1.0 - b * c2) * ((k + c2) / (k0 + c2)).ln() - target;
            let step = excess / (b + (1.0 - b * c2) / (k + c2));
            k -= step;
            if step.abs() < 1e-6 {
                return k;
            }
        }
    });
    let (beta, shift) = black_box((0.3, 1.4 / 0.3));
    race(board, "msp2 --beta 0.3 --alpha 1 --b 0 --birth-degree 3.5", 8.0, |born, now| {
        (3.5 + shift) * (now / born).powf(beta) - shift
    });
}

pub fn thread_scaling(board: &mut Scoreboard) {
    let (model, nodes) = ("constrained --m 3 --capacity 41", 500_000_000);
    let [one, two] = [1, 2].map(|threads| {
        let (pool, name) = (pool(threads), threads.to_string());
        board.time("threads/continuum", &name, nodes, || pool.install(|| continuum(model, nodes)))
    });
    board.compare("1 thread / 2 threads: continuum, N = 5e8", one, two, Goal::AtLeast(1.8));
}
