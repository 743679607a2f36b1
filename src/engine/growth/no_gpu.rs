//! Stands in for `gpu/` in a build without the `gpu` feature.

use super::{Ensemble, EnsembleAccumulator};
use crate::engine::gpu::missing_feature;
use crate::{Monitor, Result};

pub(crate) fn grow_together(
    ensembles: &[&Ensemble],
    _: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    ensembles.iter().map(|_| missing_feature()).collect()
}
