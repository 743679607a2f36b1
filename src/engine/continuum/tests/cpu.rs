use fearless_simd::Level;

use super::*;
use crate::engine::continuum::plan::{Piece, next_piece};

/// The widest instruction set, and the baseline, which on x86 has no fused multiply-add.
fn levels() -> [Level; 2] {
    [Level::new(), Level::baseline()]
}

#[test]
fn real_degrees_match_the_expected_values() {
    for (model, degrees) in expected("continuum degree at t = 1e6, by birth time") {
        let trajectory = trajectory(&model, 1_000_000);
        for (birth, degree) in degrees {
            let actual = trajectory.degree(birth as f64);
            assert!((actual / degree - 1.0).abs() < 1e-13, "{model}, born at {birth}: {actual}");
        }
    }
}

#[test]
fn counts_match_the_expected_values() {
    assert_expected_counts(Backend::Cpu);
}

#[test]
fn few_nodes_need_f64_even_against_a_ceiling_or_at_huge_degrees() {
    for (model, most) in [
        ("constrained --m 64 --capacity 129 --delta 0", 1e-3),
        ("constrained --m 3 --capacity 6.0001 --delta 0", 1e-2),
        ("entropic --m 5 --epsilon 1e-15", 1e-3),
        ("entropic --m 5 --epsilon 0.5", 2e-2),
    ] {
        let record =
            crate::continuum(&model.parse().unwrap(), 10_000_000, Backend::Cpu, &Silent).unwrap();
        let share = record.timing.nodes_in_f64.unwrap() as f64 / 1e7;
        assert!(share < most, "{model}: {share}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Half the margin is kept for a GPU that rounds as badly as WGSL allows.
    #[test]
    fn the_f32_form_stays_within_half_its_margin((model, nodes, mut window) in any_window(any_model(), u64::MAX / 2)) {
        let trajectory = accepted(&model, nodes)?;
        if let Some(Piece::Tile(tile)) = next_piece(&*trajectory, &mut window) {
            let kernel = tile.kernel;
            for (level, skip) in itertools::iproduct!(levels(), [0, kernel.nodes / 2, kernel.nodes - 16]) {
                let mut changes = [0.0; 64];
                trajectory.changes(level, &kernel.constants, skip, kernel.step, &mut changes);
                for (node, change) in (skip..kernel.nodes).zip(changes) {
                    let truth = trajectory.degree((tile.first + u64::from(node)) as f64) - tile.anchor as f64;
                    let error = (f64::from(kernel.start + change) - truth).abs();
                    prop_assert!(error <= f64::from(kernel.margin) / 2.0, "{error} in {kernel:?}");
                    prop_assert!(truth.floor().abs() <= f64::from(kernel.span));
                }
            }
        }
    }

    #[test]
    fn simd_gives_the_reference_histogram((model, nodes, window) in any_window(prop_oneof![4 => any_model(), 1 => any_random_model()], 20_000)) {
        let trajectory = accepted(&model, nodes)?;
        let truth = reference(&*trajectory, window.clone());
        for level in levels() {
            let tally = crate::engine::continuum::cpu::tally(&*trajectory, window.clone(), level, &Silent)?;
            prop_assert_eq!(&tally.counts.finish(), &truth);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_whole_job_counts_every_node_and_has_their_mean(model in any_model(), size in decades(0.5..5.3)) {
        let nodes = size as u64;
        let trajectory = accepted(&model, nodes)?;
        let result = crate::continuum(&model.parse()?, nodes, Backend::Cpu, &Silent)?.result;
        prop_assert_eq!(result.count.unwrap().iter().sum::<u64>(), nodes);
        let mean = (1..=nodes).map(|node| trajectory.degree(node as f64)).sum::<f64>() / nodes as f64;
        let reported = result.mean_real_degree.unwrap();
        prop_assert!((reported - mean).abs() <= 1e-9 * mean, "{reported} is not {mean}");
    }
}
