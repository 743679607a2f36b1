//! The weights of degree that the models use, as one type, so that each sampler is compiled once.

use super::{DegreeSums, Kernel, Term, Weight};

#[derive(Clone, Debug)]
pub(crate) enum DegreeWeight {
    /// k.
    Linear,
    /// k (ceiling - k). With `running_delta`, the degrees' variance over their mean raises the ceiling.
    Logistic { ceiling: f64, running_delta: bool },
    /// k (ln(2E / k) - 1/2). With `ends_per_node`, that many times the nodes stands for 2E.
    Entropic { ends_per_node: Option<f64> },
    /// Any function of k that does not change with time.
    Kernel(Kernel),
}

impl DegreeWeight {
    /// k (capacity + delta - k), where a delta of `None` follows the degrees as they grow.
    pub fn with_capacity(capacity: f64, delta: Option<f64>) -> Self {
        Self::Logistic { ceiling: capacity + delta.unwrap_or(0.0), running_delta: delta.is_none() }
    }

    pub fn is_linear(&self) -> bool {
        matches!(self, Self::Linear)
    }

    /// The degree at which the weight reaches 0, before any running delta is added.
    pub fn ceiling(&self) -> Option<f64> {
        if let Self::Logistic { ceiling, .. } = self { Some(*ceiling) } else { None }
    }

    pub fn has_ceiling(&self) -> bool {
        self.ceiling().is_some()
    }

    pub fn has_running_delta(&self) -> bool {
        matches!(self, Self::Logistic { running_delta: true, .. })
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        if let Self::Kernel(kernel) = self { Some(kernel) } else { None }
    }

    /// The weight at a real degree, for a weight that does not change with time.
    pub fn at(&self, degree: f64) -> f64 {
        match self {
            Self::Kernel(kernel) => kernel.at(degree),
            _ => self.term(degree).weight(self.level(&DegreeSums::default())),
        }
    }
}

impl Weight for DegreeWeight {
    #[inline(always)]
    fn term(&self, degree: f64) -> Term {
        let threshold = match self {
            Self::Linear => 0.0,
            Self::Logistic { .. } => degree,
            Self::Entropic { .. } => libm::log(degree.max(1.0)),
            Self::Kernel(kernel) => return kernel.term(degree),
        };
        Term { factor: degree, threshold }
    }

    #[inline(always)]
    fn level(&self, sums: &DegreeSums) -> f64 {
        match *self {
            Self::Linear | Self::Kernel(_) => 1.0,
            Self::Logistic { ceiling, running_delta: false } => ceiling,
            Self::Logistic { ceiling, running_delta: true } => ceiling + sums.dispersion(),
            Self::Entropic { ends_per_node } => {
                let ends =
                    ends_per_node.map_or(sums.degrees as f64, |ends| ends * sums.nodes as f64);
                libm::log(ends) - 0.5
            }
        }
    }

    #[inline(always)]
    fn follows_size(&self) -> bool {
        matches!(self, Self::Entropic { .. })
    }
}
