//! A study must cost little more than the library calls of its points.

use netgrow::{Backend, GrowthOptions, Model, Silent, Study, Sweep};
use rayon::prelude::*;
use serde_json::json;

use crate::scoreboard::{Goal, Scoreboard};

const POINTS: u64 = 10_000;

pub fn against_its_computation(board: &mut Scoreboard) {
    let capacities: Vec<_> = (0..POINTS).map(|point| 7.0 + point as f64 / 256.0).collect();
    for (command, nodes) in [("ensemble", 100), ("continuum", 100_000)] {
        let growth = GrowthOptions { nodes, seed: Some(1), ..GrowthOptions::default() };
        let call = |&capacity: &f64| {
            let model = Model::new("constrained", [("m", 3.0), ("capacity", capacity)])?;
            match command {
                "ensemble" => netgrow::ensemble(&model, &growth, &Silent).map(drop),
                _ => netgrow::continuum(&model, nodes, Backend::Auto, &Silent).map(drop),
            }
        };
        let study = json!({"command": command, "model": "constrained", "m": 3, "nodes": nodes, "seed": 1, "grid": {"capacity": capacities}});
        let sweep = || {
            let folder = tempfile::tempdir().unwrap();
            Sweep::open(Study::of_json(&study.to_string())?, &folder, None, &Silent)?.run(&Silent)
        };
        let group = format!("study/{command}");
        let alone = board
            .time(&group, "calls", POINTS, || capacities.par_iter().try_for_each(call).unwrap());
        let whole = board.time(&group, "sweep", POINTS, || sweep().unwrap());
        board.compare(
            &format!("sweep / its calls: 1e4 points of {command}, N = {nodes}"),
            whole,
            alone,
            Goal::AtMost(1.2),
        );
    }
}
