//! How a running job reports progress and learns that it should stop.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::support::locked;
use crate::{Error, Result};

/// Watches a job. Worker threads call it, so every method should return quickly.
pub trait Monitor: Sync {
    /// A stage of `total` units of work begins, and any earlier stage has ended.
    fn begin(&self, _stage: &str, _total: u64) {}

    /// `units` more units of the current stage are done.
    fn advance(&self, _units: u64) {}

    /// Something happened that the user should know of. See [`Spelling`](crate::Spelling) for the parameters
    /// that it may name.
    fn note(&self, _message: &str) {}

    /// Whether to end the job with [`Error::Interrupted`].
    fn interrupted(&self) -> bool {
        false
    }
}

/// A monitor that shows nothing and never interrupts.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Monitor for Silent {}

/// For work within a larger stage. It shows each note once, and no progress.
pub(crate) struct Quiet<'a> {
    monitor: &'a dyn Monitor,
    noted: Mutex<HashSet<String>>,
}

impl<'a> Quiet<'a> {
    pub fn new(monitor: &'a dyn Monitor) -> Self {
        Self { monitor, noted: Mutex::default() }
    }
}

impl Monitor for Quiet<'_> {
    fn note(&self, message: &str) {
        if locked(&self.noted).insert(message.into()) {
            self.monitor.note(message);
        }
    }

    fn interrupted(&self) -> bool {
        self.monitor.interrupted()
    }
}

/// For trials whose notes would mean nothing to the user. It passes on only a request to stop.
pub(crate) struct Mute<'a>(pub &'a dyn Monitor);

impl Monitor for Mute<'_> {
    fn interrupted(&self) -> bool {
        self.0.interrupted()
    }
}

impl dyn Monitor + '_ {
    /// Reports finished work, and fails if the job should stop here.
    pub(crate) fn tick(&self, units: u64) -> Result<()> {
        self.advance(units);
        if self.interrupted() {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}
