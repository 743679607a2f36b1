// A node with its own fitness and ceiling: the twin of `bins_of` in src/model/drawn/logistic.rs, whose
// `law` lays the table out.

fn draw(place: u32, word: u32) -> f32 {
    let count = table[place + 2u];
    let first = table[place + 3u];
    if count == 0u {
        return real(place) + real(place + 1u) * (f32(word) + 1.0);
    }
    let index = high_word(word, count);
    return select(real(first + select(index, 0u, first == 0u)), real(place) + f32(index), first == 0u);
}

fn bins_of(c: Constants, words: vec2u, age: f32) -> vec2f {
    let m = real(2u);
    let ceiling = draw(8u, words.y);
    let rate = draw(4u, words.x) * (ceiling * real(3u));
    let share = m / ceiling;
    let fading = exp(-min(rate * age, 80.0));
    let per_sum = 1.0 / (share + (1.0 - share) * fading);
    let error = ROUNDING * (1.0 + rate * c.age * fading * per_sum);
    let bins = floor(m * per_sum * vec2f(1.0 - error, 1.0 + error));
    return max(min(bins, vec2f(ceil(ceiling) - 1.0)), vec2f(real(12u)));
}
