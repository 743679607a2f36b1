//! Settings from the environment, which `scripts/gpu-check` sweeps. They change no result.

use itertools::Itertools;

use crate::{Error, Result};

/// The choice that a variable names, if it is set.
pub(crate) fn setting<T: Copy>(variable: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(given) = std::env::var_os(variable) else { return Ok(None) };
    let known = || choices.iter().map(|(name, _)| name).join(", ");
    let choice = choices.iter().find(|(name, _)| *name == given);
    choice.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
        Error::Parameter(format!("{variable} must be one of {}, not {given:?}", known()))
    })
}

pub(crate) fn workgroup_size() -> Result<Option<u32>> {
    setting("NETGROW_GPU_WORKGROUP", &[("32", 32), ("64", 64), ("128", 128), ("256", 256)])
}
