// Bins nodes with random parameters, one tile per workgroup: the twin of
// src/model/drawn/scatter.rs. Their bins come in no order, so the workgroup counts them in its own
// memory. The trajectory's file supplies `bins_of`, which gives the least and the most that a
// node's bin can be.

const ROUNDING: f32 = 32.0 / 8388608.0;

struct Constants {
    // The first node's number, in three parts.
    first: array<f32, 3>,
    anchor: f32,
    own: array<f32, 2>,
    @size(8) age: f32,
}

// The key, and then whatever the trajectory needs.
@group(0) @binding(3) var<storage, read> table: array<u32>;

var<workgroup> window: array<atomic<u32>, 2047>;

fn real(place: u32) -> f32 {
    return bitcast<f32>(table[place]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = tiles[group.x];
    let kernel = tile.kernel;
    let c = kernel.constants;
    let first = u32(c.first[0]) | (u32(c.first[1]) << 16u);
    for (var bin = lane; bin <= u32(2 * kernel.span); bin += WORKGROUP_SIZE) {
        atomicStore(&window[bin], 0u);
    }
    workgroupBarrier();
    for (var node = lane; node < kernel.nodes; node += WORKGROUP_SIZE) {
        let number = vec2u(first + node, u32(c.first[2]) + u32(first + node < first));
        let age = c.age - log1p(vec4f(f32(node) * kernel.step)).x;
        let bins = bins_of(c, threefry(vec2u(table[0], table[1]), number), age) - c.anchor;
        if bins.x == bins.y && abs(bins.x) <= f32(kernel.span) {
            atomicAdd(&window[i32(bins.x) + kernel.span], 1u);
        } else {
            mark_ambiguous(vec2u(group.x, node));
        }
    }
    workgroupBarrier();
    for (var bin = lane; bin <= u32(2 * kernel.span); bin += WORKGROUP_SIZE) {
        atomicStore(&counts[tile.window + bin], atomicLoad(&window[bin]));
    }
}
