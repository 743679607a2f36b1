//! Exact growth: the random processes, and ensembles of them.
//!
//! A seed gives the same counts on every machine, so this code uses only the basic operations of
//! f64 and the `libm` crate.

mod ensemble;
mod entropic;
mod envelope;
mod graph;
mod independent;
mod msp2;
mod preferential;
mod process;
mod stream;
mod watch;

pub(crate) use ensemble::Ensemble;
pub use ensemble::{Growth, ensemble};
pub use graph::for_each_edge;
pub use process::SamplerChoice;
pub(crate) use watch::Watch;
