//! Results that set a model's descriptions, or its samplers, against each other.

mod agreement;
mod permutation;
mod samplers;
mod summary;
mod traces;
mod validate;

pub use agreement::DegreeRange;
pub(crate) use agreement::TOLERANCE;
pub use samplers::{Race, RaceEntry, Unserved, samplers};
pub use traces::{Cohort, Trace};
pub use validate::{Validation, validate};
