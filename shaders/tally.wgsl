// Bins the nodes of one tile per workgroup: the twin of src/engine/continuum/cpu.rs. The
// trajectory's file supplies `Constants` and `change`. Bins are offsets from the tile's anchor.

// Consecutive nodes of one bin, counted in a register. Values between low and high surely belong.
struct Run {
    bin: i32,
    count: u32,
    low: f32,
    high: f32,
}

const FAR: f32 = 1e30;

fn flush(tile: Tile, run: Run) {
    if run.count > 0u {
        atomicAdd(&counts[tile.window + u32(run.bin + tile.kernel.span)], run.count);
    }
}

fn bin_of(kernel: Kernel, value: f32) -> i32 {
    return clamp(i32(floor(value)), kernel.lowest, kernel.highest);
}

// Counts one node on its own, and returns the run to go on with.
fn place(tile: Tile, node: vec2u, value: f32, run: Run) -> Run {
    let kernel = tile.kernel;
    let bin = bin_of(kernel, value - kernel.margin);
    if bin != bin_of(kernel, value + kernel.margin) || abs(bin) > kernel.span {
        mark_ambiguous(node);
        return run;
    }
    var count = run.count;
    if bin != run.bin {
        flush(tile, run);
        count = 0u;
    }
    let low = select(f32(bin) + kernel.margin, -FAR, bin == kernel.lowest);
    let high = select(f32(bin + 1) - kernel.margin, FAR, bin == kernel.highest);
    return Run(bin, count + 1u, low, high);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = tiles[group.x];
    let kernel = tile.kernel;
    // Each invocation takes consecutive nodes, so that runs are long, in whole vectors of four.
    let share = 4u * ((kernel.nodes + 4u * WORKGROUP_SIZE - 1u) / (4u * WORKGROUP_SIZE));
    let end = min(kernel.nodes, (lane + 1u) * share);
    var offsets = f32(lane * share) + vec4f(0.0, 1.0, 2.0, 3.0);
    var run = Run(0, 0u, FAR, -FAR);
    for (var node = lane * share; node < end; node += 4u) {
        let values = kernel.start + change(kernel.constants, offsets * kernel.step);
        offsets += 4.0;
        let least = min(values.xy, values.zw);
        let most = max(values.xy, values.zw);
        let inside = (min(least.x, least.y) > run.low) & (max(most.x, most.y) < run.high);
        if inside & (node + 4u <= end) {
            run.count += 4u;
        } else {
            for (var i = 0u; i < min(4u, end - node); i++) {
                run = place(tile, vec2u(group.x, node + i), values[i], run);
            }
        }
    }
    flush(tile, run);
}
