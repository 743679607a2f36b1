// One replica's state, and what all kernels share. The host supplies the constants and the places of
// the words, from src/engine/growth/gpu/layout.rs.
//
// A bin is a degree, and has the count of nodes of that degree or more. A weight is a whole number:
// `unit`, or `degree * level - unit` where it drifts.

// Mirrors `DeviceBlock` in src/engine/growth/gpu/layout.rs, which explains the fields.
struct Block {
    key: vec2u,
    base_level: Wide,
    per_level: Wide,
    kernel: u32,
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
    goal: u32,
    envelope: u32,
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

// The first words of each replica, which are the busiest. Neighbouring invocations have neighbouring
// words, so there are no bank conflicts.
var<workgroup> nearby: array<u32, max(1u, LOCAL_WORDS * WORKGROUP_SIZE)>;

const DRIFTS = RULE != FIXED;

var<private> block: Block;
var<private> lane: u32;
var<private> replica: u32;
// The header words that every step uses.
var<private> nodes: u32;
var<private> degrees: u32;
var<private> squares: Wide;
var<private> highest: u32;
var<private> draws: u32;
var<private> level: Wide;

fn home(word: u32) -> u32 {
    return block.state + word * block.word_stride + replica;
}

fn is_nearby(word: u32) -> bool {
    return LOCAL_WORDS > 0u && (ALL_LOCAL || word < LOCAL_WORDS);
}

fn load(word: u32) -> u32 {
    if is_nearby(word) {
        return nearby[word * WORKGROUP_SIZE + lane];
    }
    return state[home(word)];
}

fn store(word: u32, value: u32) {
    if is_nearby(word) {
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

// The first of a bin's words, which is its count.
fn words_of(bin: u32) -> u32 {
    return PICKS + block.links + 1u + bin * BIN_WORDS;
}

fn table_wide(place: u32) -> Wide {
    return Wide(tables[place], tables[place + 1u]);
}

fn unit_of(bin: u32) -> Wide {
    return table_wide(block.table + 2u * bin);
}

// The weight of one node, if its bin is open.
fn weight_of(bin: u32) -> Wide {
    if DRIFTS {
        return subtract(times(level, block.least + bin), unit_of(bin));
    }
    return unit_of(bin);
}

fn count_one_more(bin: u32) {
    store(words_of(bin), load(words_of(bin)) + 1u);
}

// Adds the start graph's nodes of one degree. Their counts follow the units in the table.
fn add_start(bin: u32) {
    let counts = block.table + 2u * block.bins + bin;
    let count = tables[counts] - tables[counts + 1u];
    let degree = block.least + bin;
    store(words_of(bin), tables[counts]);
    add_to_index(bin, count);
    nodes += count;
    degrees += count * degree;
    squares = add(squares, product(count * degree, degree));
    highest = degree;
}

fn set_level() {
    if DRIFTS {
        var moving = logarithm(select(degrees, nodes, RULE == TRIALS));
        if RULE == DISPERSION {
            moving = subtract(quotient(squares, 0u, degrees), quotient(Wide(degrees, 0u), 0u, nodes));
        }
        level = add(block.base_level, share_of(shift_up(moving, 16u), block.per_level));
    }
}

// Whether the next step might pass the bins, the range of the sums, or that of the counter.
fn is_outgrown() -> bool {
    return highest + 1u >= block.least + block.bins || degrees > block.most_degrees || draws >= 1u << 31u;
}
