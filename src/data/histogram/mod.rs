//! Counts of nodes by degree, their moments over replicas, and distances between distributions.

mod counts;
mod distance;
mod distribution;
mod jackknife;
mod log_bins;
mod moments;
mod quantiles;
mod replicas;

pub(crate) use counts::{Counts, Histogram};
pub use distance::Distance;
pub(crate) use distance::{jackknife_ks, steps};
pub use distribution::{Distribution, MeasureSpread, Snapshot};
pub(crate) use jackknife::{fewer_groups, jackknife};
pub use log_bins::LogBin;
pub(crate) use log_bins::{PER_OCTAVE, bin_of};
pub(crate) use moments::Moments;
pub use moments::Spread;
pub(crate) use quantiles::{Quantiles, Ranks, refinement, spans};
pub(crate) use replicas::ReplicaHistograms;
