//! Turns a model into a trajectory, by working out its `auto`.

use super::births::birth_table;
use super::mean::mean_real_degree;
use super::{field, flow};
use crate::model::msp2::Births;
use crate::model::{Entropic, Kind, Msp2, Trajectory, delta_of};
use crate::numeric::root_of_falling;
use crate::{Error, Model, Monitor, Result};

/// Past this degree, f64 cannot tell one bin from the next.
const MOST_DEGREE: f64 = 1e15;

/// A model's continuum at one size.
pub(crate) struct Continuum {
    pub trajectory: Box<dyn Trajectory>,
    /// The delta, the epsilon, or the youngest node's birth degree.
    pub resolved: Option<f64>,
    /// The mu, or the C, at which the mean degree is 2m, where that is solved for.
    pub normaliser: Option<f64>,
    /// Close to the largest degree of any node.
    pub max_degree: f64,
    /// Close to the number of bins that hold a node.
    pub occupied_bins: f64,
}

impl Continuum {
    pub fn new(model: &Model, nodes: u64, monitor: &dyn Monitor) -> Result<Self> {
        let with_normaliser = |continuum, mu| Self { normaliser: Some(mu), ..continuum };
        match model.kind {
            Kind::Ba(ba) => Self::survey(ba.trajectory(nodes), None),
            Kind::Constrained(constrained) => {
                let delta = delta_of(constrained, monitor)?;
                Self::survey(constrained.trajectory(delta, nodes), Some(delta))
            }
            Kind::Entropic(entropic) => {
                let epsilon = entropic.epsilon.map_or_else(|| conserving(entropic, nodes), Ok)?;
                Self::survey(entropic.trajectory(epsilon, nodes), Some(epsilon))
            }
            Kind::Kernel(ref kernel) => {
                let (trajectory, mu) = flow::trajectory(kernel, nodes, monitor)?;
                Ok(with_normaliser(Self::survey(trajectory, None)?, mu))
            }
            Kind::Varied(ref varied) => {
                let delta = varied.constant_delta(monitor)?;
                let (trajectory, mu) = varied.trajectory(delta, nodes, monitor)?;
                Ok(with_normaliser(Self::survey(trajectory, Some(delta))?, mu))
            }
            Kind::Aging { .. } => Err(Error::Undefined(
                "there is no continuum: the weight of aging depends on every node's age, and only exact growth is defined".into(),
            )),
            Kind::Mixed { ref mixture, closed_form: None, .. } => {
                let start = Model::default_start(&model.kind).nodes();
                if mixture.birth_degree.is_none() {
                    crate::Count { least: start, ..crate::Count::NODES }.check(nodes)?;
                }
                let (trajectory, youngest) = field::trajectory(mixture, start, nodes, monitor)?;
                Self::survey(trajectory, Some(youngest))
            }
            Kind::Msp2(Msp2 { drawn_births: true, .. }) => {
                Err(Error::Parameter("--birth-degree exact needs exact growth, so it is for continuum and validate".into()))
            }
            Kind::Msp2(msp2) | Kind::Mixed { closed_form: Some(msp2), .. } => {
                let (births, youngest) = if let Some(degree) = msp2.birth_degree {
                    (Births::Fixed(degree), degree)
                } else {
                    model.check_holds_start(nodes)?;
                    let table = birth_table(msp2, nodes);
                    let youngest = table.degree(nodes as f64);
                    (Births::Tabulated(table), youngest)
                };
                Self::survey(msp2.trajectory(births, nodes), Some(youngest))
            }
        }
    }

    /// Samples the trajectory at nodes about 6% apart, for the size of the result.
    pub fn survey(trajectory: impl Trajectory + 'static, resolved: Option<f64>) -> Result<Self> {
        let nodes = trajectory.nodes();
        let next = |&node: &u64| (node < nodes).then(|| nodes.min(node + 1 + node / 16));
        let samples: Vec<_> = std::iter::successors(Some(1), next)
            .map(|node| (node as f64, trajectory.top_degree(node as f64)))
            .collect();
        let max_degree = samples.iter().map(|&(_, degree)| degree).fold(0.0, f64::max);
        if max_degree > MOST_DEGREE {
            return Err(Error::Parameter(format!(
                "degrees would reach {max_degree:.1e}, and the limit is {MOST_DEGREE:e}; \
                 use fewer --nodes"
            )));
        }
        let bins = samples.array_windows().map(|[a, b]| (b.0 - a.0).min((b.1 - a.1).abs()));
        let occupied_bins = 1.0 + bins.sum::<f64>();
        Ok(Self {
            trajectory: Box::new(trajectory),
            resolved,
            normaliser: None,
            max_degree,
            occupied_bins,
        })
    }

    pub fn mean_real_degree(&self) -> f64 {
        mean_real_degree(&*self.trajectory)
    }
}

/// The epsilon at which the N nodes have mean degree 2m.
fn conserving(model: Entropic, nodes: u64) -> Result<f64> {
    let target = 2.0 * model.m;
    let shortfall = |epsilon| target - mean_real_degree(&model.trajectory(epsilon, nodes));
    root_of_falling(shortfall, 1.0 / 16.0, Entropic::MAX_EPSILON).ok_or_else(|| {
        Error::Parameter(format!(
            "no epsilon gives {nodes} nodes the mean degree 2m = {target}; use more --nodes, or \
             give --epsilon a number"
        ))
    })
}
