use super::*;
use crate::engine::continuum::backend::Job;
use crate::engine::continuum::gpu::{Batcher, shader_source};
use crate::engine::continuum::plan::Kernel;
use crate::engine::gpu::tests::{Saboteur, gpu_test_may_run, layout_of, offsets, own_gpu};
use crate::engine::gpu::{Gpu, adapters};

const ONE_OF_EACH: [&str; 5] = [
    "ba --m 3",
    "constrained --m 3 --capacity 41",
    "entropic --m 5 --epsilon 0.1",
    "msp2 --beta 0.15 --alpha 3.8 --b 0.05",
    "custom --m 2 --weight k^0.8/(1+k/200)",
];

const RANDOM: [&str; 3] = [
    "fitness --m 3",
    "constrained --m 3 --capacity 4..5000 --fitness 0.5..2",
    "msp2 --beta 0.15 --alpha 3.8 --b 0.05 --birth-degree exact",
];

fn on_gpu(gpu: &Gpu, trajectory: &dyn Trajectory, nodes: Range<u64>) -> Histogram {
    let mut job = Job::new(trajectory, nodes);
    job.on_gpu(gpu, false, &Silent).unwrap();
    job.tally.counts.finish()
}

fn on_cpu(trajectory: &dyn Trajectory, nodes: Range<u64>) -> Histogram {
    let mut job = Job::new(trajectory, nodes);
    job.on_cpu(u64::MAX, &Silent).unwrap();
    job.tally.counts.finish()
}

/// One batch of the shader with a fault put into its source.
fn with_fault(
    gpu: &Gpu,
    nodes: Range<u64>,
    correct: &str,
    faulty: &str,
) -> crate::Result<Histogram> {
    let trajectory = trajectory("ba --m 3", 100_000_000);
    let source = shader_source(&*trajectory)?;
    assert!(source.contains(correct));
    let mut jobs = [Job::new(&*trajectory, nodes)];
    Batcher::with_source(gpu, &[], source.replace(correct, faulty))?.run(&mut jobs, 1, &Silent)?;
    let [job] = jobs;
    assert_eq!(job.pending_nodes(), 0);
    Ok(job.tally.counts.finish())
}

#[test]
fn shader_structs_have_the_host_s_layout() {
    for model in ONE_OF_EACH.into_iter().chain(RANDOM) {
        let source = shader_source(&*trajectory(model, 10)).unwrap();
        let layout = |name| layout_of(&source, name);
        let kernel = offsets!(Kernel: constants start step margin nodes lowest highest span);
        assert_eq!(layout("Kernel"), (kernel, size_of::<Kernel>()));
        let tile = vec![("kernel".into(), 0), ("window".into(), size_of::<Kernel>())];
        assert_eq!(layout("Tile"), (tile, size_of::<Kernel>() + 4));
        assert_eq!(layout("AmbiguousNodes").0, [("count".into(), 0), ("list".into(), 8)]);
    }
}

#[test]
fn counts_match_the_expected_values() {
    if gpu_test_may_run(!adapters().is_empty()) {
        assert_expected_counts(Backend::Gpu);
    }
}

#[test]
fn the_shader_gives_the_cpu_s_histogram() {
    let Some(gpu) = own_gpu() else { return };
    proptest!(seeded(300), |((model, nodes, window) in any_window(prop_oneof![3 => any_model(), 1 => any_random_model()], 300_000))| {
        let trajectory = accepted(&model, nodes)?;
        prop_assert_eq!(on_gpu(&gpu, &*trajectory, window.clone()), on_cpu(&*trajectory, window));
    });
}

/// Here f32 could not tell millions of neighbours apart by their degree alone.
#[test]
fn a_bin_s_edge_is_placed_to_the_node_in_the_largest_networks() {
    let Some(gpu) = own_gpu() else { return };
    for (model, nodes) in itertools::iproduct!(ONE_OF_EACH, [10u64.pow(12), 10u64.pow(15)]) {
        let trajectory = trajectory(model, nodes);
        let bin = trajectory.bin(nodes / 2) + 1;
        let excess = |birth| trajectory.degree(birth) - bin as f64;
        let edge = crate::support::numeric::root_between(excess, 1e6, nodes as f64).unwrap() as u64;
        let window = edge - 700_000..edge + 700_000;
        let truth = reference(&*trajectory, window.clone());
        assert_eq!(truth.bins().len(), 2);
        assert_eq!(on_gpu(&gpu, &*trajectory, window.clone()), truth, "{model}");
        assert_eq!(on_cpu(&*trajectory, window), truth, "{model}");
    }
}

#[test]
fn dense_bins_and_hard_ends_give_the_cpu_s_histogram() {
    let Some(gpu) = own_gpu() else { return };
    for (model, nodes) in [
        ("entropic --m 5 --epsilon 0.5", 20_000_000),
        ("constrained --m 64 --capacity 129 --delta 0", 20_000_000),
        ("ba --m 2", 16_777_300),
        ("ba --m 2", 1),
    ] {
        let trajectory = trajectory(model, nodes);
        assert_eq!(on_gpu(&gpu, &*trajectory, 1..nodes + 1), on_cpu(&*trajectory, 1..nodes + 1));
    }
}

/// With many threads each has little room, so most leave some of their nodes to a later batch.
#[test]
fn no_number_of_threads_changes_the_histogram() {
    let Some(gpu) = own_gpu() else { return };
    for (model, nodes) in [("entropic --m 5 --epsilon 0.6", 20_000_000), (RANDOM[1], 3_000_000)] {
        let trajectory = trajectory(model, nodes);
        let truth = on_cpu(&*trajectory, 1..nodes + 1);
        for threads in [1, 40] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| on_gpu(&gpu, &*trajectory, 1..nodes + 1)) == truth, "{model}");
        }
    }
}

#[test]
fn random_nodes_get_the_reference_bins_on_both_backends() {
    let Some(gpu) = own_gpu() else { return };
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, b"9\n12\n12\n40\n700\n").unwrap();
    let listed =
        format!("constrained --m 2 --capacity '{0}' --fitness '{0}'", file.path().display());
    for model in RANDOM.into_iter().chain([listed.as_str()]) {
        // The second window lies across the first node whose number passes 32 bits.
        for (nodes, window) in
            [(500_000, 1..500_001), (1 << 34, (1 << 32) - 99_999..(1 << 32) + 99_999)]
        {
            let trajectory = trajectory(model, nodes);
            let truth = reference(&*trajectory, window.clone());
            assert_eq!(on_gpu(&gpu, &*trajectory, window.clone()), truth, "{model}");
            assert_eq!(on_cpu(&*trajectory, window), truth, "{model}");
        }
    }
}

#[test]
fn a_batch_that_loses_nodes_is_an_error() {
    let Some(gpu) = own_gpu() else { return };
    let error = with_fault(&gpu, 1..1_000_000, "node < end;", "node + 8u < end;").unwrap_err();
    assert!(error.to_string().contains("nodes came back with"), "{error}");
}

#[test]
fn counts_in_another_tile_s_window_are_an_error() {
    let Some(gpu) = own_gpu() else { return };
    let error = with_fault(&gpu, 1..1_000_000, "tile.window + ", "").unwrap_err();
    assert!(error.to_string().contains("do not sum to its nodes"), "{error}");
}

#[test]
fn a_shader_that_does_not_compile_is_an_error_of_one_line() {
    let Some(gpu) = own_gpu() else { return };
    let error = with_fault(&gpu, 1..1_000_000, "fn flush", "fn").unwrap_err().to_string();
    assert!(error.contains("failed") && !error.contains('\n'), "{error}");
}

#[test]
fn more_ambiguous_nodes_than_the_list_holds_are_still_binned() {
    let Some(gpu) = own_gpu() else { return };
    let all_ambiguous = with_fault(&gpu, 1..2_000_000, "abs(bin) > kernel.span", "true").unwrap();
    assert_eq!(all_ambiguous, reference(&*trajectory("ba --m 3", 100_000_000), 1..2_000_000));
}

#[test]
fn after_a_lost_device_auto_finishes_on_the_cpu() {
    let Some(gpu) = own_gpu() else { return };
    let (trajectory, nodes) = (trajectory(ONE_OF_EACH[1], 200_000_000), 1..200_000_001);
    let saboteur = Saboteur::new(&gpu);
    let mut job = Job::new(&*trajectory, nodes.clone());
    assert!(job.try_gpu(Ok(gpu), &saboteur).unwrap().is_none());
    assert!((1..200_000_000).contains(&job.pending_nodes()));
    job.on_cpu(u64::MAX, &Silent).unwrap();
    assert_eq!(job.tally.counts.finish(), on_cpu(&*trajectory, nodes));
    let notes = saboteur.notes.into_inner().unwrap();
    assert!(
        notes.len() == 1 && notes[0].contains("failed") && notes[0].ends_with("the CPU takes over")
    );
}

/// Which side wins depends on the machine. The counts must not.
#[test]
fn the_race_with_the_cpu_keeps_every_node() {
    let Some(gpu) = own_gpu() else { return };
    let (trajectory, nodes) = (trajectory(ONE_OF_EACH[0], 1_500_000_000), 1..1_500_000_001);
    let mut job = Job::new(&*trajectory, nodes.clone());
    let finished_on_gpu = job.try_gpu(Ok(gpu), &Silent).unwrap().is_some();
    assert_eq!(job.pending_nodes() == 0, finished_on_gpu);
    job.on_cpu(u64::MAX, &Silent).unwrap();
    assert_eq!(job.tally.counts.finish(), on_cpu(&*trajectory, nodes));
}
