//! Sums of k^-alpha over a range of whole numbers.
//!
//! A library's Hurwitz zeta needs alpha > 1 and underflows for a steep tail far from 1. A range with
//! an end allows any alpha, so the terms here are scaled by the first.

/// B(2j) / (2j)!, the coefficients of the Euler-Maclaurin formula.
const BERNOULLI: [f64; 5] =
    [1.0 / 12.0, -1.0 / 720.0, 1.0 / 30_240.0, -1.0 / 1_209_600.0, 1.0 / 47_900_160.0];

/// With u = ln(k / from), the sums of e^(-alpha u) and of u e^(-alpha u) for k = `from` to `to`.
/// `to` may be infinite if alpha > 1.
#[inline]
pub(super) fn power_sums(alpha: f64, from: f64, to: f64) -> [f64; 2] {
    let (mut k, mut log, mut term, mut sums) = (from, 0.0, 1.0, [0.0; 2]);
    // From here on, the formula's first neglected term is under 1e-15 of the sum.
    while k < 4.0 * alpha.abs() + 12.0 {
        if k > to || term < 1e-18 * sums[1] || term == 0.0 {
            return sums;
        }
        sums = [sums[0] + term, sums[1] + log * term];
        k += 1.0;
        log = libm::log1p((k - from) / from);
        term = libm::exp(-alpha * log);
    }
    if k > to {
        return sums;
    }
    let [rest, log_rest] = smooth_sums(alpha, k, to + 1.0);
    [sums[0] + term * rest, sums[1] + term * (log_rest + log * rest)]
}

/// The same sums from `from` up to but without `end`, by Euler-Maclaurin.
#[inline]
fn smooth_sums(alpha: f64, from: f64, end: f64) -> [f64; 2] {
    let [start, start_slope] = correction(alpha, from);
    if end.is_infinite() {
        let integral = from / (alpha - 1.0);
        return [integral + start, integral / (alpha - 1.0) - start_slope];
    }
    let span = libm::log1p((end - from) / from);
    let z = (1.0 - alpha) * span;
    // The integrals of e^(z s) and s e^(z s) over s from 0 to 1.
    let (plain, weighted) = match z.abs() < 1e-3 {
        true => (
            1.0 + z * (0.5 + z * (1.0 / 6.0 + z / 24.0)),
            0.5 + z * (1.0 / 3.0 + z * (0.125 + z / 30.0)),
        ),
        false => (libm::expm1(z) / z, (libm::expm1(z) * (z - 1.0) + z) / (z * z)),
    };
    let ([finish, finish_slope], last) = (correction(alpha, end), libm::exp(-alpha * span));
    [
        from * span * plain + start - last * finish,
        from * span * span * weighted - start_slope - last * (span * finish - finish_slope),
    ]
}

/// What the sum from x has beyond its integral, relative to its first term, and that amount's
/// derivative in alpha.
#[inline]
fn correction(alpha: f64, x: f64) -> [f64; 2] {
    let inverse = 1.0 / x;
    let (mut rising, mut slope, mut total) = (alpha * inverse, inverse, [0.5, 0.0]);
    for (coefficient, order) in std::iter::zip(BERNOULLI, [1.0, 3.0, 5.0, 7.0, 9.0]) {
        total = [total[0] + coefficient * rising, total[1] + coefficient * slope];
        let factor = (alpha + order) * (alpha + order + 1.0) * inverse * inverse;
        slope = slope * factor + rising * (2.0 * (alpha + order) + 1.0) * inverse * inverse;
        rising *= factor;
    }
    total
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn the_sums_are_those_of_the_terms() {
        let alphas = [-7.0, 0.0, 0.9999, 1.0, 1.0002, 2.5, 40.0, 3000.0];
        for (alpha, (from, to)) in
            itertools::iproduct!(alphas, [(1, 3), (1, 5000), (17, 17), (900, 20_000)])
        {
            let logs = (from..=to).rev().map(|k| (f64::from(k) / f64::from(from)).ln());
            let terms = logs.fold([0.0; 2], |sums, u| {
                [sums[0] + (-alpha * u).exp(), sums[1] + u * (-alpha * u).exp()]
            });
            let sums = power_sums(alpha, from.into(), to.into());
            let close = |part: usize| (sums[part] - terms[part]).abs() < 1e-11 * terms[0];
            assert!(close(0) && close(1), "{alpha} {from} {to}: {sums:?} {terms:?}");
        }
    }

    #[test]
    fn an_endless_sum_is_the_zeta_function() {
        let [zeta, minus_derivative] = power_sums(2.0, 1.0, f64::INFINITY);
        assert!((zeta - PI * PI / 6.0).abs() < 1e-15);
        assert!((minus_derivative - 0.937_548_254_315_843_8).abs() < 1e-14);
    }
}
