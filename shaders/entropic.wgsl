// Eq 26: the twin of `change` in src/model/builtin/entropic.rs.

struct Constants {
    degree: f32,
    memory: f32,
    epsilon: f32,
    @size(20) headroom: f32,
}

fn change(c: Constants, lag: vec4f) -> vec4f {
    let delay = log1p(lag);
    let exposure = c.epsilon * delay;
    let excess = exp_excess(exposure);
    let lost = (c.headroom + delay) * (exposure + exposure * excess);
    return c.degree * expm1(c.memory * (delay * excess - lost));
}
