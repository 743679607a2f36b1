//! A build without the `gpu` feature has no adapters, and can open no device.

use std::sync::Arc;

use super::Adapter;
use crate::{Error, Result};

pub(crate) struct Gpu {
    pub adapter: Adapter,
}

impl Gpu {
    pub fn shared(_: Option<&str>) -> Result<Arc<Self>> {
        missing_feature()
    }

    pub fn shared_hardware(device: Option<&str>) -> Result<Option<Result<Arc<Self>>>> {
        device.map_or(Ok(None), |_| missing_feature())
    }
}

pub(crate) fn adapters() -> Vec<Adapter> {
    Vec::new()
}

pub(crate) fn missing_feature<T>() -> Result<T> {
    Err(Error::Gpu("this build lacks the `gpu` feature; enable it, or use ‹backend cpu›".into()))
}
