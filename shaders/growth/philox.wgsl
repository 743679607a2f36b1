// Philox-4x32 with 10 rounds (Salmon, Moraes, Dror and Shaw, 2011).

fn philox_round(x: vec4u, key: vec2u, round: u32) -> vec4u {
    let first = product(x.x, 0xd2511f53u);
    let second = product(x.z, 0xcd9e8d57u);
    let round_key = key + round * vec2u(0x9e3779b9u, 0xbb67ae85u);
    return vec4u(second.y ^ x.y ^ round_key.x, second.x, first.y ^ x.w ^ round_key.y, first.x);
}

fn five_philox_rounds(x: vec4u, key: vec2u, first: u32) -> vec4u {
    let two = philox_round(philox_round(x, key, first), key, first + 1u);
    let four = philox_round(philox_round(two, key, first + 2u), key, first + 3u);
    return philox_round(four, key, first + 4u);
}

fn philox(key: vec2u, counter: vec4u) -> vec4u {
    return five_philox_rounds(five_philox_rounds(counter, key, 0u), key, 5u);
}
