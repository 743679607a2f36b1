//! Results that set a model's descriptions against each other.

mod agreement;
mod summary;
mod traces;
mod validate;

pub use agreement::DegreeRange;
pub(crate) use agreement::TOLERANCE;
pub use traces::{Cohort, Trace};
pub use validate::{Validation, validate};
