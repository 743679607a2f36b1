//! Refuses an option that would change nothing at any point of a study.

use std::path::Path;

use super::Study;
use super::folder::{holds_study, parent_study};
use crate::job::idle::{self, Idle};
use crate::{Monitor, Result};

impl Study {
    /// A study that has begun in `folder` goes on as it is, since its stored work is keyed by its options.
    pub(crate) fn refuse_idle(&self, folder: Option<&Path>, monitor: &dyn Monitor) -> Result<()> {
        let has_begun = |path| holds_study(path) || parent_study(path).is_some_and(holds_study);
        if folder.is_some_and(has_begun) {
            return Ok(());
        }
        let mut everywhere: Option<Vec<Idle>> = None;
        for point in 0..self.grid.len() {
            // The plan reports the points that are invalid.
            let Ok(job) = self.job(point) else { continue };
            let mut idle = job.idle(monitor);
            monitor.tick(0)?;
            if let Some(so_far) = &everywhere {
                idle.retain(|option| so_far.iter().any(|earlier| earlier.name == option.name));
            }
            if everywhere.insert(idle).is_empty() {
                break;
            }
        }
        idle::refuse(everywhere.unwrap_or_default())
    }
}
