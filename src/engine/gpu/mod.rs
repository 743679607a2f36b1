//! The GPU: finding it, running submissions on it, and turning its failures into errors.

mod adapters;
mod device;
mod fork;
mod settings;
#[cfg(test)]
pub(crate) mod tests;

pub use adapters::{Adapter, Backend, adapters};
pub(crate) use device::{Gpu, SUBMISSION_SECONDS};
pub(crate) use settings::{setting, workgroup_size};
