//! An adapter, as a report names it.

/// An adapter that can run the shaders. A card that two APIs offer is two devices.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Device {
    /// Its place in `devices()`, from 0.
    pub index: usize,
    /// The name that the driver gives it.
    pub name: String,
    /// `vulkan`, `metal`, `dx12`, `gl` or `webgpu`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// It runs on the CPU, so its speed says nothing of any GPU.
    pub software: bool,
    /// Its maker's PCI id, or 0 if the API does not tell.
    pub vendor_id: u32,
    /// Its own.
    pub device_id: u32,
    /// Its slot, such as `0000:41:00.0`, which tells like cards apart. Not every API gives it.
    pub pci_bus_id: Option<String>,
    /// The most that it offers.
    pub limits: DeviceLimits,
}

/// The limits of an adapter that bear on compute shaders, by their names in WebGPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// In bytes.
    pub max_buffer_size: u64,
    /// The bytes of a buffer that a shader can see.
    pub max_storage_buffer_binding_size: u64,
    /// The invocations in a workgroup.
    pub max_compute_invocations_per_workgroup: u32,
    /// The workgroups along one axis of a dispatch.
    pub max_compute_workgroups_per_dimension: u32,
    /// The bytes of a workgroup's shared memory.
    pub max_compute_workgroup_storage_size: u32,
}

/// The name, with the API, the slot and whether it is a software adapter.
impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slot = self.pci_bus_id.as_ref().map(|id| format!(", {id}")).unwrap_or_default();
        write!(f, "{} [{}{slot}{}]", self.name, self.api, if self.software { ", software adapter" } else { "" })
    }
}
