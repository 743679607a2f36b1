// Eq 15: the twin of `change` in src/model/builtin/constrained.rs.

struct Constants {
    degree: f32,
    room: f32,
    @size(24) rate: f32,
}

fn change(c: Constants, lag: vec4f) -> vec4f {
    let growth = expm1(c.rate * log1p(lag));
    return -(c.degree * c.room) * growth / (1.0 + c.room * growth);
}
