//! Exact growth: the random processes, and ensembles of them.
//!
//! A seed gives the same counts on every machine, so this code and the samplers use only the basic
//! operations of f64 and the `libm` crate.

mod choice;
mod cost;
mod ensemble;
mod gpu;
mod grow;
mod harvest;
mod measured;
mod mixed;
mod neighbours;
mod nursery;
mod process;
mod recipe;
mod replica;
mod roll;
mod stalls;
mod stream;
mod watch;

pub use choice::SamplerChoice;
pub(crate) use ensemble::Ensemble;
pub use ensemble::{Growth, ensemble, ensembles};
pub(crate) use gpu::grow_together;
pub use grow::grow;
pub(crate) use harvest::Harvest;
pub(crate) use nursery::expected_edges;
pub(crate) use stream::{StreamKey, seed_or_fresh};
pub(crate) use watch::Watch;
