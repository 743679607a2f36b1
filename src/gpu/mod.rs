//! The GPU: finding it, running submissions on it, and turning its failures into errors.

mod adapters;
mod device;

pub use adapters::{Adapter, adapters};
pub(crate) use device::Gpu;
