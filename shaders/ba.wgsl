// Eq 3: the twin of `change` in src/model/builtin/ba.rs.

struct Constants {
    @size(32) degree: f32,
}

fn change(c: Constants, lag: vec4f) -> vec4f {
    let high = -5.0 / 16.0 + lag * (35.0 / 128.0 + lag * (-63.0 / 256.0));
    return c.degree * lag * (-1.0 / 2.0 + lag * (3.0 / 8.0 + lag * high));
}
