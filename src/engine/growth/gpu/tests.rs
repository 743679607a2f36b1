//! Tests that need private access: unusual batch sizes, too few bins, and injected faults. The
//! distribution under default settings is tested in `tests/suite/gpu.rs`.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};

use super::layout::{self, Control, DeviceBlock, Layout};
use super::moments::{self, Task};
use super::*;
use crate::data::histogram::Histogram;
use crate::engine::gpu::tests::{Saboteur, layout_of, offsets, own_gpu};
use crate::engine::growth::gpu_rule::Rule;
use crate::{Backend, Distribution, GrowthOptions, Silent};

const ONE_OF_EACH: [&str; 5] = [
    "ba --m 2.5",
    "constrained --m 3 --capacity 12",
    "entropic --m 2",
    "entropic --m 2 --epsilon 0.3",
    "nonlinear --m 3 --power 1.4",
];

fn growth(nodes: u64, replicas: u64, backend: Backend) -> GrowthOptions {
    let snapshots = vec![nodes / 4];
    GrowthOptions { nodes, replicas, seed: Some(1), snapshots, backend, ..GrowthOptions::default() }
}

fn ensemble(text: &str, nodes: u64, replicas: u64) -> Ensemble {
    Ensemble::new(&text.parse().unwrap(), &growth(nodes, replicas, Backend::Gpu)).unwrap().grouped()
}

/// Grows the ensembles. If `top` is given, the bins end at that degree.
fn grown(
    gpu: &Gpu,
    ensembles: &[Ensemble],
    top: Option<u32>,
    tuning: Tuning,
) -> Result<Vec<EnsembleAccumulator>> {
    let plan =
        |one| top.map_or_else(|| Plan::new(one, &Silent), |top| Plan::with_top_degree(one, top));
    grow(gpu, ensembles.iter().map(plan).collect(), tuning, &Silent)?.into_iter().collect()
}

#[test]
fn shader_structs_have_the_host_s_layout() {
    let module = layout::growth_source(Rule::Fixed, Tuning::BASELINE, 0);
    let block = offsets!(DeviceBlock: key base_level per_level rule least bins words links extra_link most_degrees
        start_bins table first_replica replicas state word_stride replica_stride goal unused);
    assert_eq!(layout_of(&module, "Block"), (block, size_of::<DeviceBlock>()));
    let control = [
        offsets!(Control: budget workgroups steps ran arrived handed_over),
        vec![("list".into(), size_of::<Control>())],
    ];
    assert_eq!(layout_of(&module, "Control").0, control.concat());
    let task =
        offsets!(Task: state word_stride replica_stride replicas handed_over table rows first_sum);
    assert_eq!(layout_of(&moments::source(), "Task"), (task, size_of::<Task>()));
}

#[test]
fn wide_arithmetic_is_exact_and_logarithms_are_within_their_bound() {
    let Some(gpu) = own_gpu() else { return };
    const MAIN: &str = "
        @group(0) @binding(0) var<storage, read> tables: array<u32>;
        @group(0) @binding(1) var<storage, read_write> rows: array<array<Wide, 4>>;
        @compute @workgroup_size(WORKGROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
            let x = rows[id.x];
            rows[id.x] = array(share_of(x[0], x[1]), remainder(x[0], shift_down(x[1], 1u) | Wide(1u, 0u)),
                quotient(x[2], x[3].x, x[3].y), logarithm(x[0].x | 1u));
        }";
    let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
    let mut any = |bits: u32| {
        [rng.random::<u64>(), u64::MAX, 1 << 63][rng.random_range(0..3)]
            >> rng.random_range(64 - bits..64)
    };
    let row = |_| {
        let divisor = any(30).max(1);
        [any(64), any(64), any(16) * divisor + any(30) % divisor, divisor << 32 | any(32)]
    };
    let inputs = (0..1 << 16).map(row).collect_vec();
    let (pipeline, rows) =
        (gpu.pipeline(layout::source(64, false, &[MAIN])).unwrap(), gpu.storage_of(&inputs));
    let mut commands = gpu.commands();
    let shader = gpu.bind(pipeline, &[&gpu.storage_of(&layout::logarithms()), &rows]);
    Gpu::dispatch(&mut commands, &[shader], [1 << 10, 1], 1);
    let outputs: Vec<[u64; 4]> =
        gpu.read(commands, &rows, &gpu.readback(rows.size()), 0..rows.size()).unwrap();
    for (input, output) in inputs.into_iter().zip(outputs) {
        let [a, b, high, packed] = input.map(u128::from);
        let exact =
            [(a * b) >> 64, a % (b >> 1 | 1), (high << 32 | packed & 0xffff_ffff) / (packed >> 32)];
        assert_eq!(output[..3], exact.map(|x| x as u64), "{input:?}");
        let logarithm = f64::from(a as u32 | 1).ln() * 2f64.powi(32);
        assert!((output[3] as f64 - logarithm).abs() <= 4.0, "{input:?}");
    }
}

fn outcome(mut accumulator: EnsembleAccumulator) -> (Distribution, Vec<Histogram>, u64) {
    (accumulator.distribution(&[]), accumulator.take_groups(), accumulator.continued)
}

#[test]
fn no_cut_or_layout_changes_a_result() {
    let Some(gpu) = own_gpu() else { return };
    let ensembles = ONE_OF_EACH.map(|text| ensemble(text, 120, 150));
    let usual = Tuning::BASELINE;
    for top in [None, Some(14)] {
        let alone =
            |one| outcome(grown(&gpu, std::slice::from_ref(one), top, usual).unwrap().remove(0));
        let truth = ensembles.iter().map(alone).collect_vec();
        for tuning in [
            Tuning::of(&gpu).unwrap(),
            Tuning { most_replicas: 37, layout: Layout::Contiguous, ..usual },
            Tuning { most_budget: 1, layout: Layout::Interleaved, ..usual },
            Tuning { most_budget: 300, most_replicas: 200, workgroup: 64, ..usual },
        ] {
            let together = grown(&gpu, &ensembles, top, tuning).unwrap();
            assert!(together.into_iter().map(outcome).collect_vec() == truth, "{tuning:?}");
        }
    }
}

/// Against the CPU, by z tests within 5 errors. The 100 or so raise a false alarm 6 times in 100,000.
#[test]
fn replicas_that_outgrow_their_bins_keep_their_law() {
    const REPLICAS: u64 = 6000;
    let Some(gpu) = own_gpu() else { return };
    // Some get to the first of each pair, and nearly all to the second before the snapshot.
    let tops = [[36, 8], [14, 6], [21, 6], [32, 7], [60, 8]];
    for (text, tops) in ONE_OF_EACH.into_iter().zip(tops) {
        let options = growth(120, 4 * REPLICAS, Backend::Cpu);
        let cpu = crate::ensemble(&text.parse().unwrap(), &options, &Silent).unwrap().result;
        for top in tops {
            let ensembles = [ensemble(text, 120, REPLICAS)];
            let mut sums = grown(&gpu, &ensembles, Some(top), Tuning::BASELINE).unwrap();
            let (ours, groups, continued) = outcome(sums.remove(0));
            assert!(continued > REPLICAS / 20, "{text}, {top}: {continued}");
            assert_eq!(groups.iter().map(|group| group.nodes()).sum::<u64>(), 120 * REPLICAS);
            for (ours, cpu) in
                [(&ours, &cpu), (&ours.snapshots[0].distribution, &cpu.snapshots[0].distribution)]
            {
                let largest = [ours, cpu]
                    .map(|one| one.max_degree.map(|x| (x.mean, x.stderr.unwrap())).unwrap());
                let tail = |k| {
                    [ours, cpu].map(|one| (one.ccdf_at(k), one.ccdf_stderr_at(k).unwrap_or(0.0)))
                };
                for [a, b] in [4, 6, 9, 11].map(tail).into_iter().chain([largest]) {
                    assert!(
                        (a.0 - b.0).abs() <= 5.0 * a.1.hypot(b.1),
                        "{text}, {top}: {a:?} against {b:?}"
                    );
                }
            }
        }
    }
}

/// Under k^40 a picked hub leaves too few bits for the others, in the middle of a step.
#[test]
fn a_step_that_loses_precision_is_finished_on_the_host() {
    let Some(gpu) = own_gpu() else { return };
    let ensembles = [ensemble("nonlinear --m 2 --power 40", 40, 500)];
    let (ours, _, continued) =
        outcome(grown(&gpu, &ensembles, None, Tuning::BASELINE).unwrap().remove(0));
    // The first two winners take every later link, but for a chance of about 1e-7.
    assert_eq!((ours.degree, ours.count, continued), (vec![2, 39], Some(vec![19_000, 1000]), 500));
}

#[test]
fn a_faulty_shader_is_caught() {
    for ((text, top), (valid, faulty)) in iproduct!(
        [("ba --m 2", None), ("entropic --m 2.5", Some(9))],
        [
            ("count_one_more(bin + 1u);", ""),
            ("degree <= links; degree++", "degree <= links && nodes != 5u; degree++"),
            ("atomicStore(&control.ran, 1u);", ""),
        ]
    ) {
        let Some(gpu) = own_gpu() else { return };
        let (ensembles, tuning) =
            ([ensemble(text, 100, 40)], Tuning { layout: Layout::Interleaved, ..Tuning::BASELINE });
        let source =
            layout::growth_source(Plan::new(&ensembles[0], &Silent).unwrap().rule, tuning, 0);
        assert!(source.contains(valid));
        gpu.substitute(source.clone(), source.replace(valid, faulty));
        assert!(
            matches!(grown(&gpu, &ensembles, top, tuning), Err(Error::Gpu(_))),
            "{text}: {valid}"
        );
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(gpu) = own_gpu() else { return };
    let ensemble = ensemble(ONE_OF_EACH[1], 10_000, 32);
    let plans = vec![Plan::new(&ensemble, &Silent)];
    let error =
        grow(&gpu, plans, Tuning::BASELINE, &Saboteur::new(&gpu)).err().unwrap().to_string();
    assert!(error.contains("failed: ") && !error.contains('\n'), "{error}");
}
