// The MSP-2 mean field: the twin of `change` in src/model/builtin/msp2/trajectory.rs.

struct Constants {
    speed: f32,
    bend: f32,
    mix: f32,
    born_bend: f32,
    born_mix: f32,
    a1: f32,
    a2: f32,
    a3: f32,
}

fn change(c: Constants, lag: vec4f) -> vec4f {
    let delay = log1p(lag);
    let rise = delay * (c.a1 + delay * (c.a2 + delay * c.a3));
    let time = rise - delay - rise * c.born_mix * log_deficit(c.born_bend * rise);
    let guess = time + 0.5 * c.mix * c.bend * time * time;
    let z = c.bend * guess;
    let residual = time - guess + guess * c.mix * log_deficit(z);
    return c.speed * (guess + residual * (1.0 + c.mix * z));
}
