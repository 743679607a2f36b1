//! From a model to a degree distribution: by exact growth, by its continuum or by theory.

pub(crate) mod continuum;
pub(crate) mod gpu;
pub(crate) mod growth;
pub(crate) mod record;
pub mod sampler;
pub(crate) mod theory;
