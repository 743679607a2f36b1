//! Finds the options that were given and would change nothing.
//!
//! The typed functions of the library cannot tell an option that was left out from one that names its
//! default, so these checks work on the options as they were given.

use super::{ModelJob, Options, Work};
use crate::{Backend, Error, FitOptions, Monitor, Result, SamplerChoice};

/// An option that would change nothing.
pub(crate) struct Idle {
    pub name: &'static str,
    pub reason: String,
}

impl From<Idle> for Error {
    fn from(Idle { name, reason }: Idle) -> Self {
        Self::Parameter(format!("--{name} would change nothing, so leave it out: {reason}"))
    }
}

impl Options {
    /// Fails if an option would change nothing. `job` is there for a command that takes a model.
    pub fn refuse_idle(&self, job: Option<&ModelJob>, monitor: &dyn Monitor) -> Result<()> {
        self.idle(job, monitor)?.into_iter().next().map_or(Ok(()), |idle| Err(idle.into()))
    }

    /// All the options that would change nothing.
    pub fn idle(&self, job: Option<&ModelJob>, monitor: &dyn Monitor) -> Result<Vec<Idle>> {
        let mut idle = Vec::new();
        let mut add = |name, reason: &str| {
            idle.extend(self.is_given(name).then(|| Idle { name, reason: reason.into() }));
        };
        if self.command.hides("backend") {
            add("backend", "this job runs on the CPU");
        }
        if self.flag("dry-run")? && !self.flag("slurm")? {
            add("output", "--dry-run reads and writes no folder");
        }
        if !(FitOptions { models: self.models(), ..FitOptions::default() }).wants_power_law() {
            add("bootstrap", "it is for powerlaw, which --models leaves out");
        }
        let Some(ModelJob { model, growth, work }) = job else { return Ok(idle) };
        if growth.backend == Backend::Gpu {
            // Any other sampler is refused together with the GPU's other limits.
            if matches!(growth.sampler, SamplerChoice::Auto | SamplerChoice::Classes) {
                add("sampler", "a GPU has only one way to draw targets");
            }
        } else if let Some(reason) = growth.sampler.why_unused(model) {
            add("sampler", reason);
        }
        if growth.snapshots.iter().all(|&size| size == growth.nodes) {
            add("snapshots", "the networks are always counted at their full size");
        }
        let for_continuum = ["backend", "birth-degree"];
        if matches!(work, Work::Validate(_))
            && for_continuum.iter().any(|name| self.is_given(name))
            && let Some(reason) = crate::analysis::why_no_continuum(model, growth.nodes, monitor)
        {
            for_continuum.into_iter().for_each(|name| add(name, &reason));
        }
        Ok(idle)
    }

    fn is_given(&self, name: &'static str) -> bool {
        self.text(name).is_some() || self.parameters.iter().any(|(given, _)| given == name)
    }
}
