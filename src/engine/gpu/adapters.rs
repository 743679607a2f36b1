//! The adapters that wgpu finds.

use wgpu::DeviceType;

use super::Adapter;
use super::choice::{Card, Visible};

/// Every adapter that this process may use, best first.
pub fn adapters() -> Vec<Adapter> {
    visible().cards.into_iter().map(|card| card.adapter).collect()
}

pub(super) fn visible() -> Visible<wgpu::Adapter> {
    let mut found = Vec::new();
    if super::fork::check().is_ok() {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let backends = descriptor.backends;
        found = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    }
    Visible::new(found.into_iter().map(card).collect(), |name| std::env::var(name).ok(), uuid)
}

fn card(handle: wgpu::Adapter) -> Card<wgpu::Adapter> {
    let info = handle.get_info();
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Other => "other",
        DeviceType::Cpu => "software",
    };
    let adapter = Adapter {
        number: 0,
        kind: kind.into(),
        hardware: info.device_type != DeviceType::Cpu,
        api: info.backend.to_str().into(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        pci_address: Some(info.device_pci_bus_id).filter(|address| !address.is_empty()),
        name: info.name,
    };
    Card { adapter, vendor: info.vendor, handle }
}

/// wgpu does not give a card's UUID, but NVIDIA's driver for Linux does.
fn uuid(adapter: &Adapter) -> Option<String> {
    let path = format!("/proc/driver/nvidia/gpus/{}/information", adapter.pci_address.as_ref()?);
    let facts = std::fs::read_to_string(path).ok()?;
    Some(facts.lines().find_map(|line| line.strip_prefix("GPU UUID:"))?.trim().into())
}
