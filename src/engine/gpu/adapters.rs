//! The adapters that wgpu finds, best first.

use wgpu::DeviceType;

use super::Adapter;

/// Every adapter, best first. Jobs use the first.
pub fn adapters() -> Vec<Adapter> {
    ranked().into_iter().map(|(adapter, _)| adapter).collect()
}

pub(super) fn ranked() -> Vec<(Adapter, wgpu::Adapter)> {
    if super::fork::check().is_err() {
        return Vec::new();
    }
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let backends = descriptor.backends;
    let mut found =
        pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    found.sort_by_key(|adapter| rank_and_kind(adapter.get_info().device_type));
    found.into_iter().map(|adapter| (describe(adapter.get_info()), adapter)).collect()
}

fn rank_and_kind(device_type: DeviceType) -> (u8, &'static str) {
    match device_type {
        DeviceType::DiscreteGpu => (0, "discrete"),
        DeviceType::IntegratedGpu => (1, "integrated"),
        DeviceType::VirtualGpu => (2, "virtual"),
        DeviceType::Other => (3, "other"),
        DeviceType::Cpu => (4, "software"),
    }
}

fn describe(info: wgpu::AdapterInfo) -> Adapter {
    Adapter {
        kind: rank_and_kind(info.device_type).1.into(),
        hardware: info.device_type != DeviceType::Cpu,
        api: info.backend.to_str().into(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        name: info.name,
    }
}
