// Each node gains a link independently, with the chance p = min(1, weight / (2^32 t)).
//
// Poisson points fall along the weights, at 2 or 32 times that rate. Those that are kept hit a node at
// the rate -ln(1 - p). They are taken from the top down, so a node that gains is out of their way.

fn most_iterations(depth: u32) -> u32 {
    return block.links + 5u * depth + 100u;
}

// 2^32 times -ln(x / 2^32).
fn rate_of(x: u32) -> Wide {
    const WHOLE = Wide(0x2e42fefau, 22u);
    let part = logarithm(max(x, 1u));
    return select(Wide(), subtract(WHOLE, part), less(part, WHOLE));
}

// Whether word / 2^32 < -ln(1 - p) / (2^excess p).
fn keeps(word: u32, weight: Wide, excess: u32) -> bool {
    let p = quotient(Wide(weight.y, 0u), weight.x, nodes);
    if less(p, Wide(1u << 30u, 0u)) {
        var series = 0u;
        var power = p.x;
        for (var order = 2u; power > 0u; order++) {
            series += power / order;
            power = high_word(power, p.x);
        }
        return less(shift_up(Wide(word, 0u), excess), Wide(series, 1u));
    }
    return less(share_of(shift_up(p, excess), Wide(0u, word)), rate_of(select(0u - p.x, 0u, p.y > 0u)));
}

// Takes one point, or ends the step. Returns false, between two steps, to leave the rest to the host.
fn advance() -> bool {
    if load(EXCESS) == 0u {
        if is_outgrown() {
            return false;
        }
        begin_step();
        // No weight is above the highest degree's, or else that degree times epsilon.
        let peak = times(shift_down(block.per_level, 16u), highest);
        let limit = product(nodes, 0xc0000000u);
        let top = weight_of(highest - block.least);
        store(EXCESS, select(5u, 1u, less(peak, limit) && (i32(top.y) < 0 || less(top, limit))));
        store_wide(LEVEL, level);
        store(OPEN_BINS, open_bins);
        store_wide(POSITION, total);
    }
    let excess = load(EXCESS);
    level = load_wide(LEVEL);
    open_bins = load(OPEN_BINS);
    let words = draw();
    let gap = add(share_of(shift_up(rate_of(words.x), 26u), shift_up(Wide(0u, nodes), 6u - excess)), Wide(1u, 0u));
    var position = load_wide(POSITION);
    if less(position, gap) {
        add_newcomer(draw_links());
        store(EXCESS, 0u);
        return true;
    }
    position = subtract(position, gap);
    let place = locate(position);
    let weight = weight_of(place.bin);
    if keeps(words.y, weight, excess) {
        take_out(place.bin);
        raise(place.bin);
        degrees += 1u;
        position = subtract(position, remainder(place.within, weight));
    }
    store_wide(POSITION, position);
    return true;
}
