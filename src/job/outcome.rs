//! The result of any command.

use std::sync::Arc;

use crate::report::{Drawable, Overlay, Report};
use crate::{
    Devices, Distribution, Error, Fits, Forecast, Graph, Network, Record, Reproduction,
    SamplerBenchmark, Stats, StudyOutcome, Validation,
};

/// What a [`Job`](super::Job) came to.
#[non_exhaustive]
pub enum Outcome {
    /// Of `continuum`, `ensemble` and `theory`.
    Distribution(Record<Distribution>),
    /// Of `validate`.
    Validation(Box<Record<Validation>>),
    /// Of `grow`.
    Graph(Record<Graph>),
    /// Of `samplers`.
    SamplerBenchmark(Record<SamplerBenchmark>),
    /// Of `stats`, with the network that was measured.
    Stats(Record<Stats>, Arc<Network>),
    /// Of `fit`.
    Fits(Box<Record<Fits>>),
    /// Of `reproduce`.
    Reproduction(Record<Reproduction>),
    /// Of `sweep` and `merge`.
    Study(StudyOutcome),
    /// Of `sweep` with `--dry-run` or `--slurm`.
    Forecast(Forecast),
    /// Of `plot`.
    Overlay(Overlay),
    /// Of `devices`.
    Devices(Devices),
}

impl Outcome {
    /// As text. For a graph, that is a summary.
    pub fn report(&self) -> &dyn Report {
        match self {
            Self::Graph(graph) => graph,
            Self::Reproduction(page) => page,
            Self::Study(study) => study,
            Self::Forecast(forecast) => forecast,
            Self::Devices(devices) => devices,
            drawn => drawn.drawable().expect("the others have a figure"),
        }
    }

    /// As a figure, if it has one.
    pub fn drawable(&self) -> Option<&dyn Drawable> {
        match self {
            Self::Distribution(record) => Some(record),
            Self::Validation(record) => Some(&**record),
            Self::SamplerBenchmark(record) => Some(record),
            Self::Stats(record, _) => Some(record),
            Self::Fits(record) => Some(&**record),
            Self::Study(study) if study.has_figure() => Some(study),
            Self::Overlay(overlay) => Some(overlay),
            _ => None,
        }
    }

    /// What went wrong with a study that has a result all the same.
    pub fn failure(&self) -> Option<Error> {
        match self {
            Self::Study(study) => study.failure(),
            Self::Forecast(forecast) => forecast.failure(),
            _ => None,
        }
    }
}
