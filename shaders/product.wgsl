// The high word of a product, which WGSL has no operation for. For a random x it is a number under y.
fn high_word(x: u32, y: u32) -> u32 {
    let a = vec2u(x & 0xffffu, x >> 16u);
    let b = vec2u(y & 0xffffu, y >> 16u);
    let first = a.y * b.x + ((a.x * b.x) >> 16u);
    let second = a.x * b.y + (first & 0xffffu);
    return a.y * b.y + (first >> 16u) + (second >> 16u);
}
