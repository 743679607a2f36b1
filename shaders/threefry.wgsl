// Threefry-2x32 with 20 rounds: the twin of src/model/drawn/threefry.rs.

fn turn(x: vec2u, bits: u32) -> vec2u {
    let a = x.x + x.y;
    return vec2u(a, ((x.y << bits) | (x.y >> (32u - bits))) ^ a);
}

fn odd_rounds(x: vec2u) -> vec2u {
    return turn(turn(turn(turn(x, 13u), 15u), 26u), 6u);
}

fn even_rounds(x: vec2u) -> vec2u {
    return turn(turn(turn(turn(x, 17u), 29u), 16u), 24u);
}

// `number` is the low word and the high word.
fn threefry(key: vec2u, number: vec2u) -> vec2u {
    let third = key.x ^ key.y ^ 0x1bd11bdau;
    var x = odd_rounds(number + key) + vec2u(key.y, third + 1u);
    x = even_rounds(x) + vec2u(third, key.x + 2u);
    x = odd_rounds(x) + vec2u(key.x, key.y + 3u);
    x = even_rounds(x) + vec2u(key.y, third + 4u);
    return odd_rounds(x) + vec2u(third, key.x + 5u);
}

// A number under `count`: the high word of the product, which WGSL has no operation for.
fn below(word: u32, count: u32) -> u32 {
    let a = vec2u(word & 0xffffu, word >> 16u);
    let b = vec2u(count & 0xffffu, count >> 16u);
    let first = a.y * b.x + ((a.x * b.x) >> 16u);
    let second = a.x * b.y + (first & 0xffffu);
    return a.y * b.y + (first >> 16u) + (second >> 16u);
}
