// One replica's state, and the steps that every rule shares. The host supplies WORKGROUP_SIZE, RULE
// with the names of the rules, LOCAL_WORDS, and the places of the words that
// src/engine/growth/gpu/layout.rs lists.
//
// A bin is a degree. It has the count of nodes of that degree or more, and an entry of a Fenwick tree
// over the bins' weights. A weight is a whole number: `unit`, or `degree * level - unit` where it
// drifts, so the tree holds the sums of both the units and the degrees.

// Mirrors `DeviceBlock` in src/engine/growth/gpu/layout.rs, which explains the fields.
struct Block {
    key: vec2u,
    base_level: Wide,
    per_level: Wide,
    rule: u32,
    least: u32,
    bins: u32,
    words: u32,
    links: u32,
    extra_link: u32,
    most_degrees: u32,
    start_bins: u32,
    table: u32,
    first_replica: u32,
    replicas: u32,
    state: u32,
    word_stride: u32,
    replica_stride: u32,
    goal: u32,
    unused: u32,
}

// Mirrors `Control` there.
struct Control {
    // The loop iterations after which an invocation starts no more steps.
    budget: u32,
    // Where in `tables` each workgroup has its block, and its first replica within that.
    workgroups: u32,
    steps: atomic<u32>,
    ran: atomic<u32>,
    arrived: atomic<u32>,
    handed_over: atomic<u32>,
    list: array<vec2u>,
}

@group(0) @binding(0) var<storage, read> tables: array<u32>;
@group(0) @binding(1) var<storage, read_write> state: array<u32>;
@group(0) @binding(2) var<storage, read> blocks: array<Block>;
@group(0) @binding(3) var<storage, read_write> control: Control;

// Neighbouring invocations have neighbouring words, so there are no bank conflicts.
var<workgroup> nearby: array<u32, max(1u, LOCAL_WORDS * WORKGROUP_SIZE)>;

const DRIFTS = RULE != FIXED;
const BIN_WORDS = 3u + u32(DRIFTS);

var<private> block: Block;
var<private> lane: u32;
var<private> replica: u32;
// The header words that every step uses.
var<private> nodes: u32;
var<private> degrees: u32;
var<private> squares: Wide;
var<private> highest: u32;
var<private> draws: u32;
// Of this step: the level, the bins that have weight at it, and their total.
var<private> level: Wide;
var<private> open_bins: u32;
var<private> total: Wide;

fn home(word: u32) -> u32 {
    return block.state + word * block.word_stride + replica * block.replica_stride;
}

fn load(word: u32) -> u32 {
    if LOCAL_WORDS > 0u {
        return nearby[word * WORKGROUP_SIZE + lane];
    }
    return state[home(word)];
}

fn store(word: u32, value: u32) {
    if LOCAL_WORDS > 0u {
        nearby[word * WORKGROUP_SIZE + lane] = value;
    } else {
        state[home(word)] = value;
    }
}

fn load_wide(word: u32) -> Wide {
    return Wide(load(word), load(word + 1u));
}

fn store_wide(word: u32, value: Wide) {
    store(word, value.x);
    store(word + 1u, value.y);
}

fn draw() -> vec2u {
    draws += 1u;
    return threefry(block.key, vec2u(draws, block.first_replica + replica));
}

// A bin's words: the count, the two of its entry's units, and its entry's degrees.
fn words_of(bin: u32) -> u32 {
    return HEADER_WORDS + bin * BIN_WORDS;
}

fn unit_of(bin: u32) -> Wide {
    return Wide(tables[block.table + 2u * bin], tables[block.table + 2u * bin + 1u]);
}

// The weight of one node, if its bin is open.
fn weight_of(bin: u32) -> Wide {
    if DRIFTS {
        return subtract(times(level, block.least + bin), unit_of(bin));
    }
    return unit_of(bin);
}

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

fn count_one_more(bin: u32) {
    store(words_of(bin), load(words_of(bin)) + 1u);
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

// Adds the start graph's nodes of one degree. Their counts follow the units in the table.
fn add_start(bin: u32) {
    let counts = block.table + 2u * block.bins + bin;
    let count = tables[counts] - tables[counts + 1u];
    let degree = block.least + bin;
    store(words_of(bin), tables[counts]);
    add_to_tree(bin, times(unit_of(bin), count), count * degree);
    nodes += count;
    degrees += count * degree;
    squares = add(squares, product(count * degree, degree));
    highest = degree;
}

fn widest_stride() -> u32 {
    return 1u << firstLeadingBit(block.bins);
}

// Sets the level and what follows from it. Where weights drift, the bins with none are the last.
fn begin_step() {
    if DRIFTS {
        var moving = logarithm(select(degrees, nodes, RULE == TRIALS));
        if RULE == DISPERSION {
            moving = subtract(quotient(squares, 0u, degrees), quotient(Wide(degrees, 0u), 0u, nodes));
        }
        level = add(block.base_level, share_of(shift_up(moving, 16u), block.per_level));
    }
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

// Whether the next step might pass the bins, the range of the sums, or that of the counter.
fn is_outgrown() -> bool {
    return highest + 1u >= block.least + block.bins || degrees > block.most_degrees || draws >= 1u << 31u;
}
