//! Refuses an option that would change nothing at any point of a study.

use std::path::Path;

use super::{Study, holds_study};
use crate::job::options::{Idle, ModelJob};
use crate::{Monitor, Result};

impl Study {
    /// A study that has begun in `folder` goes on as it is, since its stored work is keyed by its options.
    pub(crate) fn refuse_idle(&self, folder: Option<&Path>, monitor: &dyn Monitor) -> Result<()> {
        let has_begun = |folder: &Path| {
            // A Slurm task works in shards/N of the study's folder.
            let shards = folder.parent().filter(|parent| parent.ends_with("shards"));
            holds_study(folder) || shards.and_then(Path::parent).is_some_and(holds_study)
        };
        if folder.is_some_and(has_begun) {
            return Ok(());
        }
        let mut everywhere: Option<Vec<Idle>> = None;
        for point in 0..self.grid.len() {
            let options = self.options(point)?;
            // The plan reports the points that are invalid.
            let Ok(job) = ModelJob::new(&self.model, &options) else { continue };
            let mut idle = options.idle(Some(&job), monitor)?;
            monitor.tick(0)?;
            if let Some(so_far) = &everywhere {
                idle.retain(|option| so_far.iter().any(|earlier| earlier.name == option.name));
            }
            if everywhere.insert(idle).is_empty() {
                break;
            }
        }
        everywhere.into_iter().flatten().next().map_or(Ok(()), |idle| Err(idle.into()))
    }
}
