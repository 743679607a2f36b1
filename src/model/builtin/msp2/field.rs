//! The mean field dk/ds = beta k / (1 + b k) + A, with s = ln(t / t_i).

use super::Msp2;

/// The implicit solution, divided through by c1 = beta + b A so that beta = 0 and b = 0 are
/// ordinary values:
///
/// s = linear (k - k0) + logarithmic ln(drive(k) / drive(k0)) / c1, with drive(k) = c1 k + A.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeanField {
    local_links: f64,
    c1: f64,
    linear: f64,
    logarithmic: f64,
}

/// The field around one degree. A change of `speed * q` takes the time q (1 - mix deficit(bend q)),
/// where deficit(z) = 1 - ln(1 + z) / z.
pub(super) struct Local {
    /// dk/ds.
    pub speed: f64,
    pub bend: f64,
    pub mix: f64,
}

impl MeanField {
    pub fn new(model: &Msp2) -> Self {
        let local_links = model.local_links();
        let c1 = model.beta + model.b * local_links;
        // Below this, c1 changes no degree in f64, and its quotients lose their digits.
        let (linear, logarithmic) =
            if c1 < 1e-100 { (1.0 / local_links, 0.0) } else { (model.b / c1, model.beta / c1) };
        Self { local_links, c1, linear, logarithmic }
    }

    fn drive(&self, degree: f64) -> f64 {
        self.c1 * degree + self.local_links
    }

    pub(super) fn around(&self, degree: f64) -> Local {
        let drive = self.drive(degree);
        let drag = self.linear * drive + self.logarithmic;
        Local { speed: drive / drag, bend: self.c1 / drag, mix: self.logarithmic / drag }
    }

    /// The s at which a node born with `start` has `degree`.
    pub fn log_age_at(&self, start: f64, degree: f64) -> f64 {
        let (gain, drive) = (degree - start, self.drive(start));
        if drive == 0.0 {
            return f64::INFINITY;
        }
        self.linear * gain + self.logarithmic * scaled(libm::log1p, self.c1, gain / drive)
    }

    /// The degree at s = `log_age` of a node born with `start`.
    pub fn degree(&self, start: f64, log_age: f64) -> f64 {
        let drive = self.drive(start);
        let drag = self.linear * drive;
        // Newton's method on y = ln(drive(k) / drive(k0)) / c1. The equation is convex in y, so
        // the steps fall steadily from either of these two upper bounds.
        let mut y = log_age / (drag + self.logarithmic);
        if self.c1 * y > 1.0 && drag > 0.0 {
            y = y.min(scaled(libm::log1p, self.c1, log_age / drag));
        }
        loop {
            let gain = scaled(libm::expm1, self.c1, y);
            let growth = 1.0 + self.c1 * gain;
            let step =
                (drag * gain + self.logarithmic * y - log_age) / (drag * growth + self.logarithmic);
            // The last step goes on the gain itself; what it leaves is of order (c1 step)^2.
            if self.c1 * step < 1e-9 {
                return start + drive * (gain - growth * step);
            }
            y -= step;
        }
    }
}

/// f(scale x) / scale, for an f that is the identity near zero.
fn scaled(f: fn(f64) -> f64, scale: f64, x: f64) -> f64 {
    if (scale * x).abs() < 1e-17 { x } else { f(scale * x) / scale }
}
