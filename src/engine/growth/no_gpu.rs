//! Stands in for `gpu/` in a build without the `gpu` feature.

use super::{Ensemble, EnsembleAccumulator, GrowthOptions};
use crate::engine::gpu::missing_feature;
use crate::{Model, Monitor, Result};

pub(super) fn check(_: &Model, _: &GrowthOptions) -> Result<()> {
    missing_feature()
}

pub(crate) fn grow_together(
    ensembles: &[&Ensemble],
    _: &dyn Monitor,
) -> Result<Vec<Result<EnsembleAccumulator>>> {
    ensembles.iter().map(|_| missing_feature()).collect()
}
