// An invocation takes one replica towards its block's goal, as far as the budget goes. All of the
// replica is in `state` between dispatches, and a state of zeros is one that has not begun. The kernel's
// files supply `advance`, the most loop iterations that it can take, and the hooks around it.

fn copy_state(inwards: bool) {
    for (var word = 0u; word < min(block.words, LOCAL_WORDS); word++) {
        if inwards {
            store(word, state[home(word)]);
        } else {
            state[home(word)] = load(word);
        }
    }
}

// Returns whether the replica has come to its goal, or as far as it will on this device.
fn grow(block_index: u32) -> bool {
    let depth = firstLeadingBit(block.bins) + 2u;
    var spent = 0u;
    var placed = load(PLACED);
    for (; placed < block.start_bins && spent < control.budget; placed++) {
        add_start(placed);
        spent += depth + 1u;
    }
    store(PLACED, placed);
    begin_dispatch();
    var goes_on = true;
    for (; goes_on && nodes < block.goal && spent < control.budget; spent += most_iterations(depth)) {
        goes_on = advance();
    }
    if !goes_on {
        before_handover();
        store(HANDED_OVER, 1u);
        control.list[atomicAdd(&control.handed_over, 1u)] = vec2u(block_index, replica);
    }
    end_dispatch();
    return !goes_on || (nodes == block.goal && placed == block.start_bins);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let workgroup = control.workgroups + 2u * group.x;
    block = blocks[tables[workgroup]];
    lane = index;
    replica = tables[workgroup + 1u] + index;
    if block.kernel != KERNEL || replica >= block.replicas || state[home(REACHED)] == block.goal {
        return;
    }
    copy_state(true);
    nodes = load(NODES);
    degrees = load(DEGREES);
    squares = load_wide(SQUARES);
    highest = load(HIGHEST);
    draws = load(DRAWS);

    if load(HANDED_OVER) != 0u || grow(tables[workgroup]) {
        store(REACHED, block.goal);
        atomicAdd(&control.arrived, 1u);
    }
    atomicAdd(&control.steps, nodes - load(NODES));
    atomicStore(&control.ran, 1u);

    store(NODES, nodes);
    store(DEGREES, degrees);
    store_wide(SQUARES, squares);
    store(HIGHEST, highest);
    store(DRAWS, draws);
    copy_state(false);
}
