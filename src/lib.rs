//! A GPU and SIMD batch simulator of growing networks.
//!
//! A [`Model`] has up to three descriptions, each a [`Distribution`] of degrees:
//!
//! - [`ensemble`] grows the random process, link by link;
//! - [`continuum()`] evaluates every node's mean-field trajectory;
//! - [`theory()`] solves the rate equation, or inverts the trajectory.
//!
//! [`validate`] measures the gaps between them, and [`report`] writes any result out. Jobs run on
//! the current rayon pool, and their results do not depend on its size.
//!
//! ```
//! use netgrow::{Backend, Growth, Model, Silent};
//!
//! let model = Model::new("constrained", [("m", 3), ("capacity", 41)])?;
//! let growth = Growth { nodes: 10_000, seed: Some(7), ..Growth::default() };
//! let record = netgrow::validate(&model, &growth, Backend::Auto, &Silent)?;
//! println!("{}", record.result.summary);
//! # Ok::<(), netgrow::Error>(())
//! ```

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod analysis;
mod buffer;
mod cli;
mod continuum;
mod error;
mod fit;
mod gpu;
mod graph;
mod growth;
mod histogram;
mod input;
mod job;
mod measure;
mod memory;
mod model;
mod monitor;
mod number;
mod numeric;
mod options;
mod powerlaw;
mod record;
pub mod report;
mod reproduce;
pub mod sampler;
mod study;
mod theory;

pub use analysis::{
    Claim, Cohort, DegreeRange, FittedExponent, Gap, Measures, Measuring, NodeValues, Race,
    RaceEntry, Stats, Trace, Unserved, Validating, Validation, samplers, stats, theory, validate,
};
pub use cli::command_line;
pub use continuum::{Devices, Evaluating, continua, continuum, devices};
pub use error::{Error, Result};
pub use fit::{Fits, Fitting, GrowthFit, HeldOut, Recipe, fit};
pub use gpu::{Adapter, Backend};
pub use graph::{Graph, GraphFormat, Network, Origin};
pub use growth::{Growth, SamplerChoice, ensemble, ensembles, grow};
pub use histogram::{Distance, Distribution, LogBin, MeasureSpread, Snapshot, Spread};
pub use input::{Delimiter, InputFormat, Reading, Sample, Values};
pub use job::{Data, Job, Outcome, Request};
#[doc(hidden)]
pub use job::{Shares, Threads};
pub use measure::Measure;
pub use model::{Growing, MODELS, Mechanism, Mechanisms, Model, Parameter, Scope, Spec, Value};
pub use monitor::{Monitor, Silent};
pub(crate) use number::Count;
pub use powerlaw::{PowerLaw, PowerLawIntervals, PowerLawParameters, Rival, TailRange};
/// The random numbers that a [`Mechanism`] is given.
pub use rand;
pub use record::{FORMAT_VERSION, Record, Run, Timing};
pub use reproduce::{Check, Download, Exhibit, PageFolder, Reproduction, reproduce};
#[doc(hidden)]
pub use study::Copies;
pub use study::{Forecast, Shard, Studied, Study, Sweep, merge};
pub use theory::Method;
