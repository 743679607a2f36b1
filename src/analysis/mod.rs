//! Results that measure a network, or set a model's descriptions or samplers against each other.

mod agreement;
mod claim;
mod exponent;
mod gap;
mod permutation;
mod samplers;
mod stats;
mod summary;
mod theory;
mod traces;
mod validate;

pub use agreement::DegreeRange;
pub(crate) use agreement::TOLERANCE;
pub use claim::Claim;
pub use exponent::FittedExponent;
pub use gap::Gap;
pub use samplers::{Race, RaceEntry, Unserved, samplers};
pub use stats::{Measures, Measuring, NodeValues, Stats, stats};
pub use theory::theory;
pub use traces::{Cohort, Trace};
pub(crate) use validate::{Theories, why_no_continuum};
pub use validate::{Validating, Validation, validate};
