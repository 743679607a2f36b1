// A polynomial whose coefficients the host has worked out: the twin of `change` in
// src/model/piecewise.rs.

struct Constants {
    scale: f32,
    a: array<f32, 7>,
}

fn change(c: Constants, lag: vec4f) -> vec4f {
    let x = c.scale * lag;
    let high = c.a[3] + x * (c.a[4] + x * (c.a[5] + x * c.a[6]));
    return x * (c.a[0] + x * (c.a[1] + x * (c.a[2] + x * high)));
}
