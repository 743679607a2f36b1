//! Library calls as a Rust program makes them, which `rivals/calls.py` holds Python's against.

use netgrow::{Backend, GrowthOptions, Method, Model, SamplerChoice, Silent};

use crate::scoreboard::Scoreboard;

pub fn from_rust(board: &mut Scoreboard) {
    let ba = |m| Model::new("ba", [("m", m)]).unwrap();
    let constrained = || Model::new("constrained", [("m", 3), ("capacity", 41)]).unwrap();
    let ensemble = |nodes, replicas| {
        netgrow::ensemble(
            &ba(2),
            &GrowthOptions { nodes, replicas, ..GrowthOptions::default() },
            &Silent,
        )
        .unwrap()
    };
    let grow = |nodes| netgrow::grow(&ba(5), nodes, None, SamplerChoice::Auto, &Silent).unwrap();
    board.time("calls", "ensemble-tiny", 1, || ensemble(10, 1));
    board.time("calls", "ensemble-small", 1, || ensemble(1000, 32));
    board.time("calls", "theory", 1, || {
        netgrow::theory(&constrained(), 100_000, Method::Rate, &Silent).unwrap()
    });
    board.time("calls", "continuum", 1, || {
        netgrow::continuum(&constrained(), 10_000_000, Backend::Auto, &Silent).unwrap()
    });
    board.time("calls", "grow", 1, || grow(1_000_000));
    board.time("calls", "grow-tiny", 1, || grow(100));
}
