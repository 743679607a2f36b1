//! The choice of a backend, and the description of an adapter.

use std::fmt;

use serde::Serialize;

crate::support::choice::choice_enum! {
    /// Where a job runs. A continuum has the same counts everywhere.
    #[derive(Default)]
    pub enum Backend {
        /// A hardware GPU when that is faster, else the CPU
        #[default]
        Auto,
        /// SIMD on all threads
        Cpu,
        /// The chosen or the best adapter, even a software one
        Gpu,
    }
}

/// A GPU, or a program that imitates one.
#[derive(Clone, Debug, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Adapter {
    /// Its place in the list of adapters, from 0.
    #[serde(default)]
    pub number: usize,
    /// Its name, as the driver gives it.
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `other` or `software`.
    pub kind: String,
    /// Whether it is a real GPU.
    pub hardware: bool,
    /// `vulkan`, `metal` or `dx12`.
    pub api: String,
    /// The driver and its version.
    pub driver: String,
    /// Its address on the PCI bus, where the driver gives it.
    pub pci_address: Option<String>,
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = if self.hardware { "GPU" } else { "adapter" };
        write!(f, "{} ({} {class}, {})", self.name, self.kind, self.api)
    }
}
