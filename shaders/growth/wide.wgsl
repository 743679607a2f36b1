// Whole numbers of 64 bits, as (low word, high word). Sums and products wrap.

alias Wide = vec2u;

fn add(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

fn subtract(a: Wide, b: Wide) -> Wide {
    return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn less(a: Wide, b: Wide) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

// By 1 to 31 bits.
fn shift_up(a: Wide, bits: u32) -> Wide {
    return Wide(a.x << bits, (a.y << bits) | (a.x >> (32u - bits)));
}

fn shift_down(a: Wide, bits: u32) -> Wide {
    return Wide((a.x >> bits) | (a.y << (32u - bits)), a.y >> bits);
}

fn product(a: u32, b: u32) -> Wide {
    return Wide(a * b, high_word(a, b));
}

fn times(a: Wide, b: u32) -> Wide {
    return Wide(a.x * b, high_word(a.x, b) + a.y * b);
}

// a b / 2^64, rounded down.
fn share_of(a: Wide, b: Wide) -> Wide {
    let first = add(product(a.y, b.x), Wide(high_word(a.x, b.x), 0u));
    let second = add(product(a.x, b.y), Wide(first.x, 0u));
    return add(add(product(a.y, b.y), Wide(first.y, 0u)), Wide(second.y, 0u));
}

// A quotient under 2^16 and its remainder, from the dividend's low word and its rough size. The
// estimate is within 1, however a device rounds, and is then corrected.
fn digit(low: u32, size: f32, divisor: u32) -> vec2u {
    let estimate = u32(size / f32(divisor));
    let rest = low - estimate * divisor;
    if i32(rest) < 0 {
        return vec2u(estimate - 1u, rest + divisor);
    }
    return select(vec2u(estimate, rest), vec2u(estimate + 1u, rest - divisor), rest >= divisor);
}

fn next_digit(rest: u32, bits: u32, divisor: u32) -> vec2u {
    return digit((rest << 16u) | bits, f32(rest) * 65536.0 + f32(bits), divisor);
}

// (2^32 high + low) / divisor, rounded down, if that is under 2^48 and the divisor under 2^30.
fn quotient(high: Wide, low: u32, divisor: u32) -> Wide {
    let whole = digit(high.x, f32(high.y) * 4294967296.0 + f32(high.x), divisor);
    let upper = next_digit(whole.y, low >> 16u, divisor);
    return Wide((upper.x << 16u) | next_digit(upper.y, low & 0xffffu, divisor).x, whole.x);
}

// a mod b, for b under 2^63.
fn remainder(a: Wide, b: Wide) -> Wide {
    var rest = a;
    var multiple = b;
    while !less(shift_down(rest, 1u), multiple) {
        multiple = shift_up(multiple, 1u);
    }
    for (; !less(multiple, b); multiple = shift_down(multiple, 1u)) {
        rest = select(subtract(rest, multiple), rest, less(rest, multiple));
    }
    return rest;
}

// 2^32 ln(x), to within 4. `tables` begins with 256 pairs: an r just above 2^16 / y for the y from
// 1 to 2 that begin with those bits, and 2^32 ln(2^16 / r).
fn logarithm(x: u32) -> Wide {
    const LN_2 = Wide(0xf7d1cf7au, 0x00b17217u);
    let zeros = countLeadingZeros(x);
    let pair = ((x << zeros) >> 22u) & 0x1feu;
    let z = shift_down(product(x << zeros, tables[pair]), 15u).x;
    let square = high_word(z, z);
    let series = z - square / 2u + high_word(square, z) / 3u;
    return add(shift_down(times(LN_2, 31u - zeros), 24u), Wide(tables[pair + 1u] + series, 0u));
}
