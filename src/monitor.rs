//! How a running job reports progress and learns that it should stop.

use crate::{Error, Result};

/// Watches a job. Worker threads call it, so every method should return quickly.
pub trait Monitor: Sync {
    /// A stage of `total` units of work begins, and any earlier stage has ended.
    fn begin(&self, _stage: &str, _total: u64) {}

    /// `units` more units of the current stage are done.
    fn advance(&self, _units: u64) {}

    /// Something happened that the user should know of.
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

/// For work beside a stage, which can be interrupted but is no part of its progress.
pub(crate) struct Unseen<'a>(pub &'a dyn Monitor);

impl Monitor for Unseen<'_> {
    fn note(&self, message: &str) {
        self.0.note(message);
    }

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
