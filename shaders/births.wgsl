// A node of MSP-2 with a drawn birth degree: the twin of `bins_of` in
// src/model/builtin/msp2/drawn_births.rs.

const AGES = 2048u;

// The ln(t / t_i) at which a node from the origin reaches a degree. A degree past the table is
// never reached.
fn age_at(degree: u32) -> f32 {
    return select(real(2u + min(degree, AGES - 1u)), 3e38, degree >= AGES);
}

fn bins_of(c: Constants, words: vec2u, own_age: f32) -> vec2f {
    let start = table[u32(c.own[0]) + high_word(words.x, u32(c.own[1]))];
    let born = age_at(min(start, AGES - 1u));
    let age = born + own_age;
    let error = ROUNDING * (max(born, 0.0) + c.age);
    var bin = start;
    for (var stride = AGES / 2u; stride > 0u; stride /= 2u) {
        bin += select(0u, stride, age_at(bin + stride) <= age - error);
    }
    let sure = bin + 1u < AGES && age_at(bin + 1u) > age + error;
    return vec2f(f32(bin), select(-1.0, f32(bin), sure));
}
