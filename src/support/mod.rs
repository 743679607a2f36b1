//! What every layer uses: errors, progress, memory, numbers and numerical methods.

pub(crate) mod buffer;
pub(crate) mod choice;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod monitor;
pub(crate) mod number;
pub(crate) mod numeric;
pub(crate) mod pairs;
pub(crate) mod spelling;
