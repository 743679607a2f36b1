//! Stands in for `gpu.rs` in a build without the `gpu` feature.

use super::plan::{Part, Tally};
use crate::Result;
use crate::engine::gpu::{Gpu, missing_feature};
use crate::model::Trajectory;

pub(super) enum Batcher {}

impl Batcher {
    pub fn new(_: &Gpu, _: &dyn Trajectory) -> Result<Self> {
        missing_feature()
    }

    pub fn run<'a>(&mut self, _: impl Iterator<Item = Part<'a>>) -> Result<Vec<(Tally, u64)>> {
        match *self {}
    }
}
