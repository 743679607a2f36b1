// What both ways of counting share: the tiles, their counts, and the ambiguous nodes. The host
// supplies WORKGROUP_SIZE.

// Mirrors `Kernel` in src/engine/continuum/plan.rs, which explains the fields.
struct Kernel {
    constants: Constants,
    start: f32,
    step: f32,
    margin: f32,
    nodes: u32,
    lowest: i32,
    highest: i32,
    span: i32,
}

struct Tile {
    kernel: Kernel,
    // Where the tile's 2 span + 1 counts begin.
    window: u32,
}

// The ambiguous nodes, which the host bins in f64, as (tile, node within it). `count` may pass the
// list's length.
struct AmbiguousNodes {
    count: atomic<u32>,
    list: array<vec2u>,
}

@group(0) @binding(0) var<storage, read> tiles: array<Tile>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> ambiguous: AmbiguousNodes;

fn mark_ambiguous(node: vec2u) {
    let slot = atomicAdd(&ambiguous.count, 1u);
    if slot < arrayLength(&ambiguous.list) {
        ambiguous.list[slot] = node;
    }
}
