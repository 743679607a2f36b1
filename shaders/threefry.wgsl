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
