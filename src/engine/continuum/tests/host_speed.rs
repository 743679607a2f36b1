//! A benchmark of the host's own work for a GPU, at a size that a software adapter cannot evaluate:
//!
//!     cargo test --lib host_speed -- --ignored --nocapture

use super::trajectory;
use crate::Silent;
use crate::engine::continuum::backend::Job;
use crate::engine::continuum::gpu::{Batcher, shader_source};
use crate::engine::gpu::tests::own_gpu;

const NODES: u64 = 1_000_000_000_000;
const PLACE: &str = "    // Each invocation takes";
/// Degree falls with birth time, so a tile whose ends share a bin lies in it. The host gets the same
/// counts and ambiguous nodes as from the real shader.
const SHORT_CUT: &str = "
    let ends = kernel.start + change(kernel.constants, vec4f(0.0, f32(kernel.nodes - 1u), 0.0, 0.0) * kernel.step);
    let only = bin_of(kernel, ends.x + 2.0 * kernel.margin);
    if only == bin_of(kernel, ends.y - 2.0 * kernel.margin) {
        flush(tile, Run(only, select(0u, kernel.nodes, lane == 0u), 0.0, 0.0));
        return;
    }
";

#[test]
#[ignore = "a benchmark"]
fn on_one_thread() {
    let Some(gpu) = own_gpu() else { return };
    let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (model, goal) in [
        ("constrained --m 3 --capacity 41 --delta 4", 1e12),
        ("ba --m 3", 1e11),
        ("entropic --m 5", 1e11),
        ("entropic --m 5 --epsilon 0.05", 1e11),
        ("msp2 --beta 0.15 --alpha 3.8 --b 0.05", 1e11),
    ] {
        let trajectory = trajectory(model, NODES);
        let source = shader_source(&*trajectory).unwrap();
        assert!(source.contains(PLACE));
        let source =
            source.replace(PLACE, &[SHORT_CUT, PLACE].concat()).replace("= 256u;", "= 32u;");
        let mut batcher = Batcher::with_source(&gpu, &[], source).unwrap();
        let mut jobs = [Job::new(&*trajectory, 1..NODES + 1)];
        thread.install(|| batcher.run(&mut jobs, usize::MAX, &Silent)).unwrap();
        let [job] = jobs;
        assert_eq!(job.tally.counts.finish().nodes(), NODES);
        println!("{model}: {:.1e} nodes/s (goal {goal:e})", NODES as f64 / batcher.host_seconds);
    }
}
