//! SIMD pieces shared by the f32 forms of the trajectories. `shaders/series.wgsl` has the same in WGSL.
//!
//! Everything is `inline(always)`, so that it is compiled for the caller's instruction set.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::Constants;
use super::trajectory::F32Form;

/// Up to this argument, each series is cut off below a tenth of an f32 unit in the last place.
pub(crate) const SMALL: f64 = 1.0 / 32.0;

/// Output buffers hold a multiple of this many values, which every vector width divides.
pub(crate) const LANE_MULTIPLE: usize = 64;

/// A trajectory's change in degree over a vector of lags.
pub(crate) trait Change {
    /// The same in WGSL.
    const SHADER: &str;

    fn change<S: Simd>(constants: [S::f32s; 8], lag: S::f32s) -> S::f32s;
}

impl<T: Change> F32Form for T {
    fn changes(&self, level: Level, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
        dispatch!(level, simd => fill::<T, _>(simd, constants, skip, step, out));
    }

    fn shader(&self) -> &'static str {
        T::SHADER
    }
}

#[inline(always)]
fn fill<T: Change, S: Simd>(simd: S, constants: &Constants, skip: u32, step: f32, out: &mut [f32]) {
    let mut vectors = [S::f32s::splat(simd, 0.0); 8];
    for (vector, &constant) in vectors.iter_mut().zip(constants) {
        *vector = S::f32s::splat(simd, constant);
    }
    let mut offsets = S::f32s::from_fn(simd, |lane| lane as f32) + skip as f32;
    for chunk in out.chunks_exact_mut(S::f32s::LEN) {
        T::change::<S>(vectors, offsets * step).store_slice(chunk);
        offsets += S::f32s::LEN as f32;
    }
}

/// 1 - ln(1 + x) / x.
#[inline(always)]
pub(crate) fn log_deficit<S: Simd>(x: S::f32s) -> S::f32s {
    x * x.mul_add(x.mul_add(x.mul_add(-1.0 / 5.0, 1.0 / 4.0), -1.0 / 3.0), 1.0 / 2.0)
}

/// ln(1 + x).
#[inline(always)]
pub(crate) fn log1p<S: Simd>(x: S::f32s) -> S::f32s {
    log_deficit::<S>(x).mul_add(-x, x)
}

/// (e^x - 1) / x - 1.
#[inline(always)]
pub(crate) fn exp_excess<S: Simd>(x: S::f32s) -> S::f32s {
    x * x.mul_add(x.mul_add(x.mul_add(1.0 / 120.0, 1.0 / 24.0), 1.0 / 6.0), 1.0 / 2.0)
}

/// e^x - 1.
#[inline(always)]
pub(crate) fn expm1<S: Simd>(x: S::f32s) -> S::f32s {
    exp_excess::<S>(x).mul_add(x, x)
}
