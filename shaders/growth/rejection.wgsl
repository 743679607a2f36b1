// Each newcomer picks distinct targets in turn, by rejection from an envelope.
//
// The bins form eight buckets, and each bucket has a bound on the weight of its nodes. A proposal picks
// a bucket by its nodes times its bound, and then one of those nodes. It is accepted with the chance
// weight / bound. Nodes are ranked by falling degree, so a link changes one count and nothing else.
// src/engine/growth/gpu/envelope.rs lays out the tables.

// A number for each bucket.
alias Buckets = array<vec4u, 2>;

// An envelope's bounds hold up to a level. Where weights drift, a replica moves on to the next envelope once
// its level passes that.
const ENVELOPE_WORDS = 14u;
// Over twice the relative error that WGSL allows the f32 forms below.
const ROUNDING: f32 = 1.0 / 262144.0;

var<private> first_bins: Buckets;
// The nodes in each bucket and all later ones.
var<private> at_least: Buckets;
var<private> bounds: Buckets;
// The envelope's number, the level up to which it surely holds, and the weight that a bound counts in.
var<private> envelope: u32;
var<private> safe_level: f32;
var<private> bound_unit: f32;
var<private> base_level: f32;
// Of this step: its links, the targets so far, and what they add to the sum of squares.
var<private> links: u32;
var<private> picked: u32;
var<private> gained: u32;

fn four_at(place: u32) -> vec4u {
    return vec4u(tables[place], tables[place + 1u], tables[place + 2u], tables[place + 3u]);
}

// The word for a bin: its chance of acceptance, or its threshold where weights drift.
fn word_for(bin: u32) -> u32 {
    return tables[block.envelope + 9u + bin];
}

fn envelope_place() -> u32 {
    return block.envelope + 9u + block.bins + envelope * ENVELOPE_WORDS;
}

fn load_envelope() {
    let place = envelope_place();
    bounds = Buckets(four_at(place), four_at(place + 4u));
    safe_level = bitcast<f32>(tables[place + 8u]);
    bound_unit = bitcast<f32>(tables[place + 9u]);
}

fn nodes_from(bin: u32) -> u32 {
    return select(0u, load(words_of(min(bin, block.bins - 1u))), bin < block.bins);
}

fn nodes_from_each(bins: vec4u) -> vec4u {
    return vec4u(nodes_from(bins.x), nodes_from(bins.y), nodes_from(bins.z), nodes_from(bins.w));
}

fn add_to_index(bin: u32, count: u32) {}

fn begin_dispatch() {
    first_bins = Buckets(four_at(block.envelope), four_at(block.envelope + 4u));
    base_level = bitcast<f32>(tables[block.envelope + 8u]);
    at_least = Buckets(nodes_from_each(first_bins[0]), nodes_from_each(first_bins[1]));
    links = load(LINKS);
    picked = load(PICKED);
    gained = load(GAINED);
    envelope = load(ENVELOPE);
    load_envelope();
}

fn end_dispatch() {
    // Until the start graph is whole, this word holds all of its nodes.
    store(words_of(0u), max(nodes, load(words_of(0u))));
    store(LINKS, links);
    store(PICKED, picked);
    store(GAINED, gained);
    store(ENVELOPE, envelope);
}

fn most_iterations(depth: u32) -> u32 {
    return depth + block.links + 5u;
}

// A bucket's value and the next one's, which after the last bucket is `last`.
fn pair_at(values: Buckets, last: u32, bucket: u32) -> vec2u {
    let four = select(values[0], values[1], bucket >= 4u);
    let fifth = select(values[1].x, last, bucket >= 4u);
    let three = select(four.xyz, vec3u(four.zw, fifth), (bucket & 2u) != 0u);
    return select(three.xy, three.yz, (bucket & 1u) != 0u);
}

fn running_sums(before: u32, x: vec4u) -> vec4u {
    let first = before + x.x;
    return vec4u(first, first + x.y, first + x.y + x.z, first + x.y + x.z + x.w);
}

fn choose_bucket(word: u32) -> u32 {
    let low = running_sums(0u, bounds[0] * (at_least[0] - vec4u(at_least[0].yzw, at_least[1].x)));
    let high = running_sums(low.w, bounds[1] * (at_least[1] - vec4u(at_least[1].yzw, 0u)));
    let place = vec4u(high_word(word, high.w));
    let passed = vec4u(low <= place) + vec4u(vec3u(high.xyz <= place.xyz), 0u);
    return passed.x + passed.y + passed.z + passed.w;
}

// The level in f32, and a bound on its error.
fn rough_level() -> vec2f {
    var rising = log(f32(degrees));
    var falling = 0.0;
    if RULE == DISPERSION {
        rising = (f32(squares.y) * 4294967296.0 + f32(squares.x)) / f32(degrees);
        falling = f32(degrees) / f32(nodes);
    }
    return vec2f(base_level + rising - falling, ROUNDING * (abs(base_level) + rising + falling));
}

// Whether a node of this bin is accepted. Whole numbers decide wherever f32 leaves any doubt, so every
// adapter decides alike.
fn accepts(word: u32, bin: u32, bound: u32, rough: vec2f) -> bool {
    if !DRIFTS {
        return word < word_for(bin);
    }
    let degree = f32(block.least + bin);
    let ceiling = f32(bound) * bound_unit;
    let excess = degree * (rough.x - bitcast<f32>(word_for(bin))) - f32(word) * (ceiling / 4294967296.0);
    if abs(excess) > degree * rough.y + ROUNDING * ceiling {
        return excess > 0.0;
    }
    set_level();
    let weight = weight_of(bin);
    let exact_ceiling = times(table_wide(envelope_place() + 12u), bound);
    return i32(weight.y) >= 0 && less(share_of(Wide(0u, word), exact_ceiling), weight);
}

// This step's targets are the last of their new bins. Whether the node of this rank is one of them.
fn is_picked(rank: u32, bin: u32, end: u32) -> bool {
    var raised = 0u;
    for (var pick = select(0u, picked, rank + picked < end); pick < picked; pick++) {
        raised += u32(load(PICKS + pick) + 1u == bin);
    }
    return rank + raised >= end;
}

fn add_to_buckets(low: vec4<bool>, high: vec4<bool>) {
    at_least = Buckets(at_least[0] + vec4u(low), at_least[1] + vec4u(high));
}

fn end_step() {
    let bin = links - block.least;
    // The first bin's count is `nodes`.
    for (var above = 1u; above <= bin; above++) {
        count_one_more(above);
    }
    add_to_buckets(first_bins[0] <= vec4u(bin), first_bins[1] <= vec4u(bin));
    highest = max(highest, links);
    nodes += 1u;
    degrees += 2u * links;
    squares = add(squares, Wide(gained + links * links, 0u));
    links = 0u;
    picked = 0u;
    gained = 0u;
}

// The host wants the counts from before the unfinished step.
fn before_handover() {
    for (var pick = 0u; pick < picked; pick++) {
        let word = words_of(load(PICKS + pick) + 1u);
        store(word, load(word) - 1u);
    }
}

// Makes one proposal, or else returns false to leave the rest to the host.
fn advance() -> bool {
    // A replica that takes over 32 proposals for each edge is faster on the host.
    if is_outgrown() || draws / 16u > degrees + 1024u {
        return false;
    }
    let number = block.first_replica + replica;
    if links == 0u {
        links = block.links;
        if FRACTIONAL {
            links += u32(philox(block.key, vec4u(nodes, number, 1u, 0u)).x < block.extra_link);
        }
    }
    var rough = vec2f();
    if DRIFTS {
        rough = rough_level();
        if rough.x + rough.y > safe_level {
            set_level();
            if less(table_wide(envelope_place() + 10u), level) {
                envelope += 1u;
                load_envelope();
                return true;
            }
        }
    }

    draws += 1u;
    let words = philox(block.key, vec4u(draws, number, 0u, 0u));
    let bucket = choose_bucket(words.x);
    // The bins from `bins.x` up to `bins.y` hold the ranks from `ranks.y` up to `ranks.x`.
    var bins = pair_at(first_bins, block.bins, bucket);
    var ranks = pair_at(at_least, 0u, bucket);
    let size = ranks.x - ranks.y;
    let rank = ranks.y + add(product(words.y, size), Wide(high_word(words.z, size), 0u)).y;
    while bins.y - bins.x > 1u {
        let middle = (bins.x + bins.y) / 2u;
        let count = load(words_of(middle));
        bins = select(vec2u(bins.x, middle), vec2u(middle, bins.y), rank < count);
        ranks = select(vec2u(ranks.x, count), vec2u(count, ranks.y), rank < count);
    }

    let bin = bins.x;
    let is_accepted = accepts(words.w, bin, pair_at(bounds, 0u, bucket).x, rough);
    if is_accepted & !is_picked(rank, bin, ranks.x) {
        store(words_of(bin + 1u), ranks.y + 1u);
        add_to_buckets(first_bins[0] == vec4u(bin + 1u), first_bins[1] == vec4u(bin + 1u));
        store(PICKS + picked, bin);
        picked += 1u;
        gained += 2u * (block.least + bin) + 1u;
        highest = max(highest, block.least + bin + 1u);
        if picked == links {
            end_step();
        }
    }
    return true;
}
