//! Refuses a job that would not fit in memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sysinfo::{CGroupLimits, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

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

/// For memory that fills in many small steps, each of which [`require`] would grant unseen. This
/// counts a step, and now and then fails unless there is room for the steps until the next check.
pub(crate) fn require_gradually(bytes: usize, job: impl FnOnce() -> String) -> Result<()> {
    const CHECK_EVERY: usize = 8 << 20;
    const RESERVE: usize = 64 << 20;
    static UNCHECKED: AtomicUsize = AtomicUsize::new(0);
    if UNCHECKED.fetch_add(bytes, Relaxed) + bytes < CHECK_EVERY {
        return Ok(());
    }
    UNCHECKED.store(0, Relaxed);
    require((bytes + RESERVE) as f64, job)
}

/// Free memory, within the limits that a container, a scheduler, `ulimit -v` or `ulimit -d` sets.
fn available_bytes() -> u64 {
    let within_rlimits = data_segment_left();
    let Ok(mut system) = System::new() else { return within_rlimits.min(address_space()) };
    system.refresh_memory();
    let pid = Pid::from_u32(std::process::id());
    let memory_only = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    let process = system.process(pid);
    let mapped = process.map_or(0, Process::virtual_memory);
    // The process's own control group has a limit, and in a container so has the topmost one.
    let groups = [process.and_then(Process::cgroup_limits), system.cgroup_limits()];
    // A group's own figure for free memory counts the page cache as taken.
    let left_in = |group: CGroupLimits| group.total_memory.saturating_sub(group.rss);
    (groups.into_iter().flatten().map(left_in))
        .chain([system.available_memory(), address_space().saturating_sub(mapped)])
        .fold(within_rlimits, u64::min)
}

fn address_space() -> u64 {
    cfg_select! {
        unix => rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX),
        _ => u64::MAX,
    }
}

/// Linux counts all private writable memory against `ulimit -d`, the threads' stacks included.
fn data_segment_left() -> u64 {
    cfg_select! {
        target_os = "linux" => {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let used = status.lines().find_map(|line| line.strip_prefix("VmData:"));
            let used = used.and_then(|text| text.trim_suffix("kB").trim().parse::<u64>().ok());
            let limit = rlimit::Resource::DATA.get_soft().unwrap_or(u64::MAX);
            limit.saturating_sub(used.unwrap_or(0) << 10)
        }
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
