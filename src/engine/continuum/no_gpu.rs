//! Stands in for `gpu/` in a build without the `gpu` feature.

use super::backend::Job;
use crate::engine::gpu::{Gpu, missing_feature};
use crate::model::Trajectory;
use crate::{Monitor, Result};

pub(super) struct Batcher {
    pub host_seconds: f64,
}

impl Batcher {
    pub fn new(_: &Gpu, _: &dyn Trajectory) -> Result<Self> {
        missing_feature()
    }

    pub fn run(&mut self, _: &mut [Job], _: usize, _: &dyn Monitor) -> Result<()> {
        missing_feature()
    }
}
