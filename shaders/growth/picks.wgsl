// Each newcomer picks distinct targets in turn, by weight, from the tree.

// The rounding in the weights of the nodes that are left is at most 8 for each of `rounded`. Draws are
// made only while that is under 2^-26 of their total.
fn is_coarse(rounded: u32) -> bool {
    return !less(shift_up(Wide(rounded, 0u), 29u), total);
}

fn most_iterations(depth: u32) -> u32 {
    return (block.links + 2u) * (3u * depth + 3u);
}

// Makes a step, or else leaves its links and the picks so far to the host and returns false.
fn advance() -> bool {
    let links = draw_links();
    begin_step();
    var rounded = select(nodes, degrees, DRIFTS);
    var picked = 0u;
    for (let fits = !is_outgrown(); fits && picked < links && !is_coarse(rounded); picked++) {
        let bin = locate(share_of(draw(), total)).bin;
        take_out(bin);
        store(PICKS + picked, bin);
        total = subtract(total, weight_of(bin));
        rounded -= select(1u, block.least + bin, DRIFTS);
    }
    if picked < links {
        store(LINKS, links);
        store(PICKED, picked);
        return false;
    }
    for (var pick = 0u; pick < links; pick++) {
        raise(load(PICKS + pick));
    }
    degrees += links;
    add_newcomer(links);
    return true;
}
