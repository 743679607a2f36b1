//! Every way in which a job can fail.

use bytesize::ByteSize;

/// The result of a netgrow call.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded as one line for the person who asked for the job. [`Spelling`](crate::Spelling) turns
/// the parameters that it names into options or keywords.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter or option is missing, out of range, or not of this model or job.
    #[error("{0}")]
    Parameter(String),
    /// The model has no such description, as a condensing weight has no continuum.
    #[error("{0}")]
    Undefined(String),
    /// The job does not fit in memory.
    #[error(
        "{job} would need about {} of memory, and {} is available",
        ByteSize(*needed),
        ByteSize(*available)
    )]
    Memory {
        /// What would not fit.
        job: String,
        /// The estimate, in bytes.
        needed: u64,
        /// What the process may still use, in bytes.
        available: u64,
    },
    /// A newcomer found too few nodes of positive weight.
    #[error(
        "growth stopped at {nodes} nodes: {available} of them can be picked (weight above 0), and {needed} are needed"
    )]
    TooFewTargets {
        /// The size that the network had reached.
        nodes: u64,
        /// The nodes of positive weight.
        available: u64,
        /// The links that the newcomer brings.
        needed: u64,
    },
    /// Nearly all proposals of the `classes` sampler fail, so that it would take very long.
    #[error(
        "the classes sampler stalls on this weight, which changes too sharply among the hubs' degrees; use ‹sampler fenwick›, on the CPU"
    )]
    SamplerStalls,
    /// There is no GPU adapter, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// An input could not be read, or is broken or ambiguous.
    #[error("{file}{}: {cause}", line.map_or_default(|line| format!(", line {line}")))]
    Input {
        /// The file or stream.
        file: String,
        /// The line, counted from 1, if the cause lies on one.
        line: Option<u64>,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// The data admit no fit.
    #[error("{0}")]
    Fit(String),
    /// A study's folder, shards or points are not as they should be.
    #[error("{0}")]
    Study(String),
    /// A file or stream could not be written.
    #[error("cannot write {target}: {source}")]
    Write {
        /// The file or stream.
        target: String,
        /// The cause.
        source: std::io::Error,
    },
    /// The [`Monitor`](crate::Monitor) asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the call itself is at fault, as against its input or the machine.
    #[cfg(feature = "cli")]
    pub(crate) fn is_wrong_call(&self) -> bool {
        matches!(
            self,
            Self::Parameter(_) | Self::Undefined(_) | Self::Memory { .. } | Self::SamplerStalls
        )
    }

    pub(crate) fn unwritable(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self + Copy {
        move |source| Self::Write { target: format!("{path:?}"), source }
    }

    /// One job's outcome among many, unless it is an interruption, which ends them all.
    pub(crate) fn unless_interrupted<T>(outcome: Result<T>) -> Result<Result<T>> {
        if let Err(Self::Interrupted) = outcome { Err(Self::Interrupted) } else { Ok(outcome) }
    }

    /// The same error of an input, but on this line.
    pub(crate) fn on_line(self, line: u64) -> Self {
        match self {
            Self::Input { file, cause, .. } => Self::Input { file, line: Some(line), cause },
            other => other,
        }
    }
}
