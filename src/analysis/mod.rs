//! Comparisons of models with each other and with data.

pub(crate) mod fit;
mod permutation;
pub(crate) mod powerlaw;
mod samplers;
mod stats;
mod theory;
mod validate;

pub use samplers::{SamplerBenchmark, SamplerTiming, SkippedSampler, samplers};
pub use stats::{Measures, NodeValues, Stats, StatsOptions, stats};
pub use theory::theory;
pub use validate::{
    Cohort, DegreeRange, FittedExponent, FormulaCheck, Gap, Trace, ValidateOptions, Validation,
    validate,
};
pub(crate) use validate::{TOLERANCE, Theories, why_no_continuum};
