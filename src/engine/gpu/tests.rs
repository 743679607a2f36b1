//! What the tests of every shader share.

#[path = "../../../tests/suite/gpu_gate.rs"]
mod gate;

use std::sync::Arc;

pub(crate) use gate::gpu_test_may_run;
use wgpu::naga;

use super::{Gpu, adapters};

/// A device of the test's own, which it is free to break.
pub(crate) fn own_gpu() -> Option<Arc<Gpu>> {
    gpu_test_may_run(!adapters().is_empty()).then(|| Arc::new(Gpu::open().unwrap()))
}

/// The names and offsets of a struct's members, and its size.
pub(crate) fn layout_of(module: &naga::Module, name: &str) -> (Vec<(String, usize)>, usize) {
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
    let offsets = members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize));
    (offsets.collect(), *span as usize)
}
