//! The continuum of any fixed weight: dk/d(ln t) = w(k) / mu, solved panel by panel.

use crate::model::piecewise::{POINTS, Panel, Piecewise, points, through};
use crate::model::{Degrees, Kernel, Shape};
use crate::{Error, Monitor, Result};

/// Panels reach back to this share of the present time, past the oldest of any network.
const EARLIEST: f64 = 1e-16;
/// A panel's last coefficient may be this share of its degree. What is left out is far smaller.
const TOLERANCE: f64 = 1e-12;
/// A panel this narrow is taken as it is, which carries the solution over a corner or a jump.
const NARROWEST: f64 = 1e-14;
const MOST_PANELS: usize = 50_000;
/// A solution that passes this has no finite mean.
const RUNAWAY: f64 = 1e60;

/// The trajectory, and the mu at which its mean degree is 2m at large N.
pub(crate) fn trajectory(
    kernel: &Kernel,
    nodes: u64,
    monitor: &dyn Monitor,
) -> Result<(Piecewise, f64)> {
    let shape = kernel.steady_shape(Degrees::Real)?;
    let flow = Flow { kernel, ceiling: kernel.real_ceiling() };
    let solved =
        kernel.solve_mu(|mu| flow.mean(mu), monitor)?.and_then(|mu| Some((flow.panels(mu)?, mu)));
    let (panels, mu) = solved.ok_or_else(|| {
        Error::Undefined("there is no continuum: no mu gives this weight the mean degree 2m".into())
    })?;

    let oldest = panels
        .iter()
        .find(|panel| panel.start * nodes as f64 <= 1.0)
        .map_or(0.0, |panel| panel.degree(-1.0));
    if oldest >= flow.ceiling * (1.0 - 1e-9) {
        kernel.vet(flow.ceiling.ceil())?;
    }
    let exponent = if let Shape::Linear(slope) = shape { Some(1.0 + mu / slope) } else { None };
    let bins = kernel.m as u64..=kernel.highest_bin(flow.ceiling);
    Ok((Piecewise { nodes, panels, bins, exponent, oldest: None, earlier: None }, mu))
}

struct Flow<'a> {
    kernel: &'a Kernel,
    ceiling: f64,
}

impl Flow<'_> {
    /// The mean degree over all birth times. Before the last panel, the trajectory is continued as a power law.
    fn mean(&self, mu: f64) -> f64 {
        let Some(panels) = self.panels(mu) else { return f64::INFINITY };
        let last = panels[panels.len() - 1];
        let (degree, summed) =
            (last.degree(-1.0), panels.iter().rev().map(Panel::integral).sum::<f64>());
        summed + last.start * degree / (1.0 - self.kernel.at(degree) / (mu * degree)).max(0.0)
    }

    /// Gives `None` if the solution diverges, or is too rough to follow.
    fn panels(&self, mu: f64) -> Option<Vec<Panel>> {
        let (mut panels, mut end, mut degree, mut width) =
            (Vec::new(), 1.0, self.kernel.m, Panel::RATIO - 1.0);
        while end > EARLIEST {
            if degree >= self.ceiling * (1.0 - 1e-14) || self.kernel.at(degree) == 0.0 {
                let powers = std::array::from_fn(|power| if power == 0 { degree } else { 0.0 });
                panels.push(Panel { start: 0.0, end, powers });
                break;
            }
            let (panel, error) = self.collocate(mu, end / (1.0 + width), end, degree);
            if error > TOLERANCE * degree && width > NARROWEST {
                width /= 2.0;
                continue;
            }
            (end, degree) = (panel.start, panel.degree(-1.0).min(self.ceiling));
            let widening = if error < TOLERANCE * degree / 64.0 { 2.0 } else { 1.0 };
            width = (Panel::RATIO - 1.0).min(widening * width);
            panels.push(panel);
            if !(degree < RUNAWAY && panels.len() < MOST_PANELS) {
                return None;
            }
        }
        Some(panels)
    }

    /// The polynomial that has `degree` at the panel's end and the right slope at each point, by
    /// Picard's iteration, and an estimate of its error.
    fn collocate(&self, mu: f64, start: f64, end: f64, degree: f64) -> (Panel, f64) {
        let mut panel = Panel { start, end, powers: [0.0; _] };
        let (mut degrees, mut change) = ([degree; POINTS], 0.0);
        for _ in 0..16 {
            let slope = |point: usize| {
                -self.kernel.at(degrees[point]) / mu * panel.half()
                    / panel.share_at(points()[point])
            };
            let slopes = through(std::array::from_fn(slope));
            (1..=POINTS).for_each(|power| panel.powers[power] = slopes[power - 1] / power as f64);
            panel.powers[0] = degree - panel.powers[1..].iter().rev().sum::<f64>();
            let next = points().map(|place| panel.degree(place));
            change = std::iter::zip(next, degrees).map(|(next, last)| (next - last).abs()).sum();
            degrees = next;
            if change <= 4.0 * f64::EPSILON * degree {
                break;
            }
        }
        let error = (100.0 * change)
            .max(panel.powers[POINTS].abs())
            .max(panel.powers[POINTS - 1].abs() / 32.0);
        (panel, if change.is_finite() { error } else { f64::INFINITY })
    }
}
