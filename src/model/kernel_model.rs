//! The model of any fixed weight of degree. Its theory is solved numerically.

use super::stationary::{rows, sum_of_ccdf};
use super::{
    Attachment, Continuum, Definition, DegreeWeight, Degrees, Kernel, Process, SteadyState, flow,
};
use crate::{Error, Monitor, Result};

/// So many terms of the mean degree are summed, and the rest are integrated.
const SUMMED_TERMS: usize = 20_000;

impl Definition for Kernel {
    fn process(&self) -> Process {
        Attachment::by_degree(self.m, DegreeWeight::Kernel(self.clone())).into()
    }

    fn continuum(&self, nodes: u64, monitor: &dyn Monitor) -> Result<Continuum> {
        let (trajectory, mu) = flow::trajectory(self, nodes, monitor)?;
        Ok(Continuum::new(trajectory)?.with_normaliser(mu))
    }

    fn has_closed_form(&self) -> bool {
        false
    }

    fn steady_state(&self, _: Option<f64>, monitor: &dyn Monitor) -> Result<SteadyState> {
        self.vet(self.m.floor())?;
        self.steady_shape(Degrees::Whole)?;
        let mu = self.solve_mu(|mu| mean_degree(self, mu), monitor)?.ok_or_else(|| {
            let why = "no mu gives this weight the mean degree 2m";
            Error::Undefined(format!("there is no large-N rate equation: {why}"))
        })?;
        Ok(SteadyState::of_weight(DegreeWeight::Kernel(self.clone()), mu))
    }
}

/// The least degree, plus P(K >= k) for each k above it.
fn mean_degree(kernel: &Kernel, mu: f64) -> f64 {
    let (least, weight) = (kernel.m.floor(), DegreeWeight::Kernel(kernel.clone()));
    let shares = rows(weight, kernel.m, mu).skip(1).map(|(_, at_least)| at_least);
    let terms = SUMMED_TERMS + 50 * least as usize;
    least + sum_of_ccdf(shares, least + 1.0, terms, |degree| mu / kernel.at(degree))
}
