// Reduces replicas to sums. A row is the difference of two of a replica's words, such as the nodes of
// a range of degrees. An invocation sums one row, and its square, over the replicas of one task.

// Mirrors `Task` in src/engine/growth/gpu/moments.rs.
struct Task {
    state: u32,
    word_stride: u32,
    replica_stride: u32,
    replicas: u32,
    handed_over: u32,
    table: u32,
    rows: u32,
    first_sum: u32,
}

@group(0) @binding(0) var<storage, read> tables: array<u32>;
@group(0) @binding(1) var<storage, read> state: array<u32>;
@group(0) @binding(2) var<storage, read> tasks: array<Task>;
// A sum in two words, and the sum of squares in three.
@group(0) @binding(3) var<storage, read_write> sums: array<array<u32, 5>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let task = tasks[id.y];
    if id.x >= task.rows {
        return;
    }
    let words = vec2u(tables[task.table + 2u * id.x], tables[task.table + 2u * id.x + 1u]) * task.word_stride;
    var sum = Wide();
    var squares = Wide();
    var carries = 0u;
    for (var replica = 0u; replica < task.replicas; replica++) {
        let first = task.state + replica * task.replica_stride;
        if state[first + HANDED_OVER * task.word_stride] == task.handed_over {
            let value = state[first + words.x] - state[first + words.y];
            let square = product(value, value);
            sum = add(sum, Wide(value, 0u));
            squares = add(squares, square);
            carries += u32(less(squares, square));
        }
    }
    sums[task.first_sum + id.x] = array(sum.x, sum.y, squares.x, squares.y, carries);
}
