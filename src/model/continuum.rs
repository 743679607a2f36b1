//! A model's continuum at one size: its trajectory, and the constants that were solved for it.

use super::Trajectory;
use crate::support::numeric::integrate;
use crate::{Error, Result};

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
    /// Past this degree, f64 cannot tell one bin from the next.
    pub const MOST_DEGREE: f64 = 1e15;

    /// Samples the trajectory at nodes about 6% apart, for the size of the result.
    pub fn new(trajectory: impl Trajectory + 'static) -> Result<Self> {
        let nodes = trajectory.nodes();
        let next = |&node: &u64| (node < nodes).then(|| nodes.min(node + 1 + node / 16));
        let samples: Vec<_> = std::iter::successors(Some(1), next)
            .map(|node| (node as f64, trajectory.top_degree(node as f64)))
            .collect();
        let max_degree = samples.iter().map(|&(_, degree)| degree).fold(0.0, f64::max);
        if max_degree > Self::MOST_DEGREE {
            return Err(Error::Parameter(format!(
                "degrees would reach {max_degree:.1e}, and the limit is {:e}; use fewer ‹nodes›",
                Self::MOST_DEGREE
            )));
        }
        let bins = samples.array_windows().map(|[a, b]| (b.0 - a.0).min((b.1 - a.1).abs()));
        let occupied_bins = 1.0 + bins.sum::<f64>();
        let trajectory = Box::new(trajectory);
        Ok(Self { trajectory, resolved: None, normaliser: None, max_degree, occupied_bins })
    }

    pub fn with_resolved(self, value: f64) -> Self {
        Self { resolved: Some(value), ..self }
    }

    pub fn with_normaliser(self, mu: f64) -> Self {
        Self { normaliser: Some(mu), ..self }
    }

    pub fn mean_real_degree(&self) -> f64 {
        mean_real_degree(&*self.trajectory)
    }
}

/// A trajectory can turn sharply at either end, so this many nodes there are summed one by one.
const END_NODES: u64 = 2048;

/// The mean real degree of the N nodes, at a cost that grows as ln N.
pub(crate) fn mean_real_degree(trajectory: &dyn Trajectory) -> f64 {
    let nodes = trajectory.nodes();
    let degree = |node: u64| trajectory.degree(node as f64);
    if nodes <= 4 * END_NODES {
        return (1..=nodes).map(degree).sum::<f64>() / nodes as f64;
    }
    let from_oldest = |position: f64| trajectory.degree(position);
    let from_youngest = |position: f64| trajectory.degree((nodes + 1) as f64 - position);
    // By Euler-Maclaurin, from each end to the middle, where the two corrections cancel.
    let half = |degree: &dyn Fn(f64) -> f64| {
        let edge = END_NODES as f64;
        let summed: f64 = (1..=END_NODES).map(|position| degree(position as f64)).sum();
        let slope = degree(edge + 1.0) - degree(edge);
        // A trajectory that reaches a ceiling has a corner there.
        let middle = (nodes + 1) as f64 / 2.0;
        let tolerance = 1e-12 * middle * degree(middle);
        summed + integrate(degree, [edge + 0.5, middle], tolerance) + slope / 24.0
    };
    (half(&from_oldest) + half(&from_youngest)) / nodes as f64
}
