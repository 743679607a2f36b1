// Series for arguments up to 1/32, the twins of those in src/model/lanes.rs. They use only
// addition and multiplication, which WGSL bounds far more tightly than its exp and log.

// 1 - ln(1 + x) / x
fn log_deficit(x: vec4f) -> vec4f {
    return x * (1.0 / 2.0 + x * (-1.0 / 3.0 + x * (1.0 / 4.0 + x * (-1.0 / 5.0))));
}

fn log1p(x: vec4f) -> vec4f {
    return x - x * log_deficit(x);
}

// (e^x - 1) / x - 1
fn exp_excess(x: vec4f) -> vec4f {
    return x * (1.0 / 2.0 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0))));
}

fn expm1(x: vec4f) -> vec4f {
    return x + x * exp_excess(x);
}
