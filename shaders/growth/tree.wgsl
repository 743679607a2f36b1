// A Fenwick tree over the bins' weights. A bin's count is followed by its entry: two words of units and,
// where weights drift, one of degrees. So no entry changes with the level.

// Of this step: the bins that have weight at its level, and their total.
var<private> open_bins: u32;
var<private> total: Wide;

fn draw() -> vec2u {
    draws += 1u;
    return threefry(block.key, vec2u(draws, block.first_replica + replica));
}

fn add_to_index(bin: u32, count: u32) {
    add_to_tree(bin, times(unit_of(bin), count), count * (block.least + bin));
}

fn begin_dispatch() {}

fn end_dispatch() {}

fn before_handover() {}

// The weight in the tree's entry, which covers bins up to `bin`.
fn weight_in(bin: u32) -> Wide {
    let units = load_wide(words_of(bin) + 1u);
    if DRIFTS {
        return subtract(times(level, load(words_of(bin) + 3u)), units);
    }
    return units;
}

fn add_to_tree(bin: u32, units: Wide, degree_sum: u32) {
    for (var entry = bin; entry < block.bins; entry |= entry + 1u) {
        let word = words_of(entry);
        store_wide(word + 1u, add(load_wide(word + 1u), units));
        if DRIFTS {
            store(word + 3u, load(word + 3u) + degree_sum);
        }
    }
}

fn take_out(bin: u32) {
    add_to_tree(bin, subtract(Wide(), unit_of(bin)), 0u - (block.least + bin));
}

fn put_in(bin: u32) {
    add_to_tree(bin, unit_of(bin), block.least + bin);
    highest = max(highest, block.least + bin);
}

// Gives a link to a node that has been taken out.
fn raise(bin: u32) {
    put_in(bin + 1u);
    count_one_more(bin + 1u);
    squares = add(squares, Wide(2u * (block.least + bin) + 1u, 0u));
}

fn draw_links() -> u32 {
    if block.extra_link == 0u {
        return block.links;
    }
    return block.links + u32(draw().x < block.extra_link);
}

fn add_newcomer(links: u32) {
    put_in(links - block.least);
    for (var degree = block.least; degree <= links; degree++) {
        count_one_more(degree - block.least);
    }
    nodes += 1u;
    degrees += links;
    squares = add(squares, Wide(links * links, 0u));
}

fn widest_stride() -> u32 {
    return 1u << firstLeadingBit(block.bins);
}

// Sets the level and what follows from it. Where weights drift, the bins with none are the last.
fn begin_step() {
    set_level();
    open_bins = 0u;
    total = Wide();
    for (var stride = widest_stride(); stride > 0u; stride /= 2u) {
        let bin = open_bins + stride - 1u;
        if bin < block.bins && (!DRIFTS || i32(weight_of(bin).y) >= 0) {
            open_bins += stride;
            total = add(total, weight_in(bin));
        }
    }
}

struct Place {
    bin: u32,
    within: Wide,
}

// Where a number under the total falls.
fn locate(number: Wide) -> Place {
    var place = Place(0u, number);
    for (var stride = widest_stride(); stride > 0u; stride /= 2u) {
        if place.bin + stride < open_bins {
            let weight = weight_in(place.bin + stride - 1u);
            let passes = !less(place.within, weight);
            place.bin += select(0u, stride, passes);
            place.within = select(place.within, subtract(place.within, weight), passes);
        }
    }
    return place;
}
