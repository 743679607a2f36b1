//! Exact growth: the random processes, and ensembles of them.
//!
//! A seed gives the same counts on every machine, so this code and the samplers use only the basic
//! operations of f64 and the `libm` crate.

mod accumulator;
mod ages;
mod cpu;
mod ensemble;
mod factory;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod gpu_rule;
mod grow;
mod leap;
mod measured;
mod mixed;
mod nodes_by_degree;
mod observer;
mod process;
mod replica;
mod replica_values;
mod revision;
mod run;
mod strategy;
mod stream;

pub(crate) use accumulator::EnsembleAccumulator;
pub(crate) use ages::DegreesByAge;
pub(crate) use ensemble::Ensemble;
pub use ensemble::GrowthOptions;
pub(crate) use factory::expected_edges;
pub(crate) use gpu::grow_together;
pub use grow::{grow, grow_replica};
pub(crate) use observer::Observer;
pub use replica_values::ReplicaValues;
pub use run::{ensemble, ensemble_by_replica, ensembles};
pub use strategy::SamplerChoice;
pub(crate) use stream::{StreamKey, seed_or_fresh};
