//! Refuses a job that would not fit in memory.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// Smaller needs are granted without asking the system, which keeps small jobs quick.
const ALWAYS_GRANTED: f64 = (32 << 20) as f64;

/// How many of `wanted` copies of a job of `bytes` fit at once. None fitting is an error.
pub(crate) fn copies_that_fit(
    wanted: usize,
    bytes: f64,
    job: impl FnOnce() -> String,
) -> Result<usize> {
    if bytes * wanted as f64 <= ALWAYS_GRANTED {
        return Ok(wanted);
    }
    let available = available_bytes();
    match (available as f64 / bytes) as usize {
        0 => Err(Error::Memory { job: job(), needed: bytes as u64, available }),
        copies => Ok(copies.min(wanted)),
    }
}

/// Fails unless `bytes` more can be had.
pub(crate) fn require(bytes: f64, job: impl FnOnce() -> String) -> Result<()> {
    copies_that_fit(1, bytes, job).map(drop)
}

/// Free memory, within the limits that a container, a scheduler or `ulimit -v` sets.
fn available_bytes() -> u64 {
    let Ok(mut system) = System::new() else { return address_space() };
    system.refresh_memory();
    let free = system.available_memory();
    let Ok(pid) = sysinfo::get_current_pid() else {
        return free;
    };
    let memory_only = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    let Some(process) = system.process(pid) else {
        return free;
    };
    // A control group's own figure for free memory counts the page cache as taken.
    let in_group = process
        .cgroup_limits()
        .map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    free.min(in_group).min(address_space().saturating_sub(process.virtual_memory()))
}

fn address_space() -> u64 {
    cfg_select! {
        unix => rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX),
        _ => u64::MAX,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_copies_run_when_not_all_fit() {
        let two_fifths = 0.4 * available_bytes() as f64;
        let copies = copies_that_fit(64, two_fifths, String::new).unwrap();
        assert!((1..64).contains(&copies), "{copies}");
    }

    #[test]
    fn a_refusal_states_the_need() {
        let error = require(2f64.powi(50), || "this job".into()).unwrap_err();
        assert!(error.to_string().starts_with("this job would need about 1.0 PiB"), "{error}");
    }
}
