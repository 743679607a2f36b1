//! Tests that need private access: unusual batch sizes, too few bins, and injected faults. The
//! distribution under default settings is tested in `tests/suite/gpu.rs`.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};

use super::envelope::Envelopes;
use super::layout::{self, Control, DeviceBlock, Kernel};
use super::moments::{self, Task};
use super::pilot::Pilot;
use super::*;
use crate::data::histogram::Histogram;
use crate::engine::gpu::tests::{Saboteur, layout_of, offsets, own_gpu};
use crate::engine::growth::gpu_rule::Rule;
use crate::{Backend, Distribution, Error, GrowthOptions, Silent};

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

/// A plan with the kernel that is asked for, if the model has it. If `top` is given, the bins end at
/// that degree.
fn plan(ensemble: &Ensemble, top: Option<u32>, rejects: bool) -> Result<Plan<'_>> {
    let pilot = Pilot::grow(ensemble, &Silent)?;
    let plan =
        Plan::with_tree(ensemble, top.map_or_else(|| pilot.likely_top_degree(ensemble), Ok)?)?;
    if !rejects || plan.kernel.rule == Rule::Trials {
        return Ok(plan);
    }
    let envelopes = Envelopes::new(&plan, &pilot).unwrap();
    Ok(plan.with_rejection(envelopes))
}

fn grown(
    gpu: &Gpu,
    ensembles: &[Ensemble],
    (top, rejects): (Option<u32>, bool),
    tuning: Tuning,
) -> Result<Vec<EnsembleAccumulator>> {
    let plans = ensembles.iter().map(|ensemble| plan(ensemble, top, rejects));
    grow(gpu, plans.collect(), tuning, &Silent)?.into_iter().collect()
}

/// Runs a test's own shader over some rows, with the tables that `logarithm` needs.
fn computed<T: bytemuck::Pod>(gpu: &Gpu, int64: bool, parts: &[&str], rows: &[T]) -> Vec<T> {
    let pipeline = gpu.pipeline(layout::source(1, int64, parts)).unwrap();
    let (buffer, mut commands) = (gpu.storage_of(rows), gpu.commands());
    let shader = gpu.bind(pipeline, &[&gpu.storage_of(&layout::logarithms()), &buffer]);
    Gpu::dispatch(&mut commands, &[shader], [rows.len() as u32, 1], 1);
    gpu.read(commands, &buffer, &gpu.readback(buffer.size()), 0..buffer.size()).unwrap()
}

/// Makes the shader of this plan run with some of its text replaced.
fn alter(gpu: &Gpu, plan: &Plan, from: &str, to: &str) {
    let source = layout::growth_source(plan.kernel, Tuning::BASELINE, plan.block.words);
    assert!(source.contains(from), "{from}");
    gpu.substitute(source.clone(), source.replace(from, to));
}

#[test]
fn shader_structs_have_the_host_s_layout() {
    let module = layout::growth_source(
        Kernel { rule: Rule::Fixed, rejects: true, is_fractional: false },
        Tuning::BASELINE,
        0,
    );
    let block = offsets!(DeviceBlock: key base_level per_level kernel least bins words links extra_link most_degrees
        start_bins table first_replica replicas state word_stride goal envelope unused);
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
    let inputs = (0..u16::MAX).map(row).collect_vec();
    let outputs: Vec<[u64; 4]> = computed(&gpu, false, &[MAIN], &inputs);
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

/// The known answers that were published with the generator.
#[test]
fn philox_gives_its_published_words() {
    let Some(gpu) = own_gpu() else { return };
    const MAIN: &str = "
        @group(0) @binding(0) var<storage, read> tables: array<u32>;
        @group(0) @binding(1) var<storage, read_write> rows: array<array<vec4u, 2>>;
        @compute @workgroup_size(WORKGROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
            rows[id.x] = array(philox(rows[id.x][1].xy, rows[id.x][0]), vec4u(tables[0]));
        }";
    let pi = [[0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0, 0, 0]];
    let published = [
        [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8],
        [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
    ];
    for int64 in [false, Tuning::of(&gpu).unwrap().int64] {
        let rows =
            computed(&gpu, int64, &[layout::PHILOX, MAIN], &[[[0; 4]; 2], [[u32::MAX; 4]; 2], pi]);
        assert_eq!(rows.iter().map(|row| row[0]).collect_vec(), published);
    }
}

#[test]
fn rejection_is_chosen_where_it_wastes_few_proposals() {
    let rejects =
        |text, nodes| Plan::new(&ensemble(text, nodes, 1), &Silent).unwrap().kernel.rejects;
    for text in &ONE_OF_EACH[..3] {
        assert!(rejects(text, 40) && rejects(text, 100_000), "{text}");
    }
    for text in ["nonlinear --m 2 --power 2", "ba --m 30", "entropic --m 2 --epsilon 0.3"] {
        assert!(!rejects(text, 1000), "{text}");
    }
}

#[test]
fn no_cut_or_layout_changes_a_result() {
    let Some(gpu) = own_gpu() else { return };
    let ensembles = ONE_OF_EACH.map(|text| ensemble(text, 120, 150));
    let usual = Tuning::BASELINE;
    for how in iproduct!([None, Some(14)], [false, true]) {
        let alone =
            |one| outcome(grown(&gpu, std::slice::from_ref(one), how, usual).unwrap().remove(0));
        let truth = ensembles.iter().map(alone).collect_vec();
        for tuning in [
            Tuning::of(&gpu).unwrap(),
            Tuning { most_replicas: 37, local_words: 24, ..usual },
            Tuning { most_budget: 1, local_words: 0, ..usual },
            Tuning { most_budget: 300, most_replicas: 200, workgroup: 32, ..usual },
        ] {
            let together = grown(&gpu, &ensembles, how, tuning).unwrap();
            assert!(together.into_iter().map(outcome).collect_vec() == truth, "{tuning:?}");
        }
    }
}

/// With a margin of 1, whole numbers make every decision.
#[test]
fn f32_decides_as_whole_numbers_do() {
    for text in
        ["constrained --m 3 --capacity 41", "constrained --m 2 --capacity 4.5", "entropic --m 2.5"]
    {
        let Some(gpu) = own_gpu() else { return };
        let ensembles = [ensemble(text, 2000, 256)];
        let run =
            || outcome(grown(&gpu, &ensembles, (None, true), Tuning::BASELINE).unwrap().remove(0));
        let filtered = run();
        alter(&gpu, &plan(&ensembles[0], None, true).unwrap(), "1.0 / 262144.0", "1.0");
        assert!(run() == filtered, "{text}");
    }
}

/// The greatest z among some of the CCDF and the largest degree, at both sizes.
fn greatest_z(ours: &Distribution, cpu: &Distribution) -> f64 {
    let early = [ours, cpu].map(|one| &one.snapshots[0].distribution);
    let pairs = [[ours, cpu], early].into_iter().flat_map(|both| {
        let largest = both.map(|one| one.max_degree.map(|x| (x.mean, x.stderr.unwrap())).unwrap());
        let tail = |k| both.map(|one| (one.ccdf_at(k), one.ccdf_stderr_at(k).unwrap_or(0.0)));
        [4, 6, 9, 11].map(tail).into_iter().chain([largest])
    });
    pairs.map(|[a, b]| (a.0 - b.0).abs() / a.1.hypot(b.1).max(1e-12)).fold(0.0, f64::max)
}

fn on_cpu(text: &str, nodes: u64, replicas: u64) -> Distribution {
    let options = growth(nodes, replicas, Backend::Cpu);
    crate::ensemble(&text.parse().unwrap(), &options, &Silent).unwrap().result
}

/// Against the CPU, by z tests within 5 errors. The 200 raise a false alarm 12 times in 100,000.
#[test]
fn replicas_that_outgrow_their_bins_keep_their_law() {
    const REPLICAS: u64 = 6000;
    let Some(gpu) = own_gpu() else { return };
    // Some get to the first of each pair, and nearly all to the second before the snapshot.
    let tops = [[36, 8], [14, 6], [21, 6], [32, 7], [60, 8]];
    for (text, tops) in ONE_OF_EACH.into_iter().zip(tops) {
        let (cpu, ensembles) = (on_cpu(text, 120, 4 * REPLICAS), [ensemble(text, 120, REPLICAS)]);
        for how in iproduct!(tops.map(Some), [false, true]) {
            let mut sums = grown(&gpu, &ensembles, how, Tuning::BASELINE).unwrap();
            let (ours, groups, continued) = outcome(sums.remove(0));
            assert!(continued > REPLICAS / 20, "{text}, {how:?}: {continued}");
            assert_eq!(groups.iter().map(|group| group.nodes()).sum::<u64>(), 120 * REPLICAS);
            assert!(greatest_z(&ours, &cpu) <= 5.0, "{text}, {how:?}");
        }
    }
}

/// A step's targets matter most in tiny networks. The 100 tests without a fault raise a false alarm 6
/// times in 100,000.
#[test]
fn both_kernels_have_the_cpu_s_law_and_planted_faults_do_not() {
    const REPLICAS: u64 = 60_000;
    for (text, valid, faulty) in [
        ("ba --m 2.5", "vec4u(nodes, number, 1u, 0u)", "vec4u(0u, number, 1u, 0u)"),
        ("nonlinear --m 3 --power 2", "return word < word_for(bin);", "return true;"),
        ("nonlinear --m 3 --power -1", "rank + raised >= end", "rank >= end"),
        ("constrained --m 2 --capacity 5", "rising - falling,", "rising - falling - 0.1,"),
        ("entropic --m 3", "log(f32(degrees))", "log(f32(degrees)) - 0.5"),
    ] {
        let Some(gpu) = own_gpu() else { return };
        let (cpu, ensembles) = (on_cpu(text, 24, 4 * REPLICAS), [ensemble(text, 24, REPLICAS)]);
        let z = |rejects| {
            let mut sums = grown(&gpu, &ensembles, (Some(25), rejects), Tuning::BASELINE).unwrap();
            greatest_z(&outcome(sums.remove(0)).0, &cpu)
        };
        assert!(z(false) <= 5.0 && z(true) <= 5.0, "{text}");
        alter(&gpu, &plan(&ensembles[0], Some(25), true).unwrap(), valid, faulty);
        assert!(z(true) > 5.0, "{text}");
    }
}

/// Under k^40 a picked hub leaves too few bits for the others, and takes nearly all proposals.
#[test]
fn a_step_that_loses_precision_or_stalls_is_finished_on_the_host() {
    let Some(gpu) = own_gpu() else { return };
    let ensembles = [ensemble("nonlinear --m 2 --power 40", 40, 500)];
    for rejects in [false, true] {
        let (ours, _, continued) =
            outcome(grown(&gpu, &ensembles, (None, rejects), Tuning::BASELINE).unwrap().remove(0));
        // The first two winners take every later link, but for a chance of about 1e-7.
        assert_eq!(
            (ours.degree, ours.count, continued),
            (vec![2, 39], Some(vec![19_000, 1000]), 500)
        );
    }
}

#[test]
fn a_faulty_shader_is_caught() {
    for ((text, top), (rejects, valid, faulty)) in iproduct!(
        [("ba --m 2", None), ("entropic --m 2.5", Some(9))],
        [
            (false, "count_one_more(bin + 1u);", ""),
            (false, "degree <= links; degree++", "degree <= links && nodes != 5u; degree++"),
            (true, "degrees += 2u * links;", "degrees += 2u * links + u32(nodes == 5u);"),
            (true, "atomicStore(&control.ran, 1u);", ""),
        ]
    ) {
        let Some(gpu) = own_gpu() else { return };
        let ensembles = [ensemble(text, 100, 40)];
        alter(&gpu, &plan(&ensembles[0], top, rejects).unwrap(), valid, faulty);
        let outcome = grown(&gpu, &ensembles, (top, rejects), Tuning::BASELINE);
        assert!(matches!(outcome, Err(Error::Gpu(_))), "{text}: {valid}");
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
