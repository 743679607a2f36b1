//! A GPU's driver does not survive a fork: the child has its state, and none of its threads.

use std::sync::OnceLock;

use crate::{Error, Result};

/// The process that first opened a device. A forked child inherits the value.
static OPENED_BY: OnceLock<u32> = OnceLock::new();

/// Fails in a child of a process that had opened a device, where any use of the driver could hang.
pub(super) fn check() -> Result<()> {
    let why = "this process is a fork of one that had opened the GPU, so it cannot use the GPU; start workers with \"spawn\" or \"forkserver\", or use ‹backend cpu›";
    let is_opener = OPENED_BY.get().is_none_or(|&opener| opener == std::process::id());
    is_opener.ok_or_else(|| Error::Gpu(why.into()))
}

/// Records that this process opens a device.
pub(super) fn record_opening() {
    OPENED_BY.get_or_init(std::process::id);
}
