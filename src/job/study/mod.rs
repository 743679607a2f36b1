//! Studies: one command over a grid of parameters, in a folder that survives any interruption.
//!
//! A point is known by a key, which is a hash of its job. Its replicas are keyed by their numbers and
//! summed as whole numbers. So the pieces of a point add up to the same bytes, however they were cut.

mod figures;
mod folder;
mod footprint;
mod forecast;
mod grid;
mod idle;
pub(crate) mod inputs;
mod integrity;
mod merge;
mod outcome;
mod pieces;
mod plan;
mod points;
mod results;
mod shard;
mod slurm;
mod summary;
mod sweep;
mod tasks;

pub(crate) use folder::{holds_study, own_files, owner_of};
pub use forecast::Forecast;
pub use grid::Study;
pub use inputs::Copies;
pub use merge::merge;
pub use outcome::StudyOutcome;
pub use shard::Shard;
pub(crate) use slurm::Slurm;
pub use sweep::Sweep;
pub(crate) use sweep::other_version;

/// The version of `study.json` and of the files in `parts/`.
const STORED_VERSION: u32 = 1;

/// Joins up to a few items, and counts the rest.
fn some_of(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    const MOST: usize = 20;
    let mut items = items.into_iter();
    let first = itertools::join(items.by_ref().take(MOST), separator);
    match items.count() {
        0 => first,
        rest => format!("{first}{separator}and {rest} more"),
    }
}
