//! What the tests of every shader share.

#[path = "../../../tests/suite/gpu_gate.rs"]
mod gate;

use std::sync::{Arc, Mutex};

pub(crate) use gate::gpu_test_may_run;
use wgpu::naga;

use super::{Gpu, adapters};
use crate::Monitor;

/// A device of the test's own, which it is free to break.
pub(crate) fn own_gpu() -> Option<Arc<Gpu>> {
    let best = adapters::visible().choose(None);
    gpu_test_may_run(best.is_ok()).then(|| Arc::new(best.and_then(Gpu::open).unwrap()))
}

/// The names and offsets of a struct's members, and its size.
pub(crate) fn layout_of(source: &str, name: &str) -> (Vec<(String, usize)>, usize) {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
    let offsets = members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize));
    (offsets.collect(), *span as usize)
}

/// The names and offsets of these fields of a Rust struct, to compare with [`layout_of`].
macro_rules! offsets {
    ($type:ty: $($field:ident)*) => {
        vec![$((stringify!($field).to_string(), std::mem::offset_of!($type, $field))),*]
    };
}
pub(crate) use offsets;

/// A monitor that destroys the device after the first batch, and keeps the notes that it is sent.
pub(crate) struct Saboteur {
    gpu: Arc<Gpu>,
    pub notes: Mutex<Vec<String>>,
}

impl Saboteur {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), notes: Mutex::default() }
    }
}

impl Monitor for Saboteur {
    fn advance(&self, _: u64) {
        self.gpu.device.destroy();
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push(message.into());
    }
}
