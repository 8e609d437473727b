//! The adapters that the drivers offer.

use std::sync::{LazyLock, OnceLock};

use tictally_formats::parallel::catch_quietly;
use tictally_formats::report::Device;
use tictally_rules::errors::{Error, Result};

/// An adapter as wgpu knows it, and as users do.
#[derive(Debug)]
pub(super) struct Adapter {
    pub device: Device,
    pub handle: wgpu::Adapter,
}

// Drivers are loaded once and never unloaded: some crash when instances come and go.
pub(super) static NATIVE: LazyLock<Vec<Adapter>> = LazyLock::new(|| load(wgpu::Backends::PRIMARY, 0));
pub(super) static GL: LazyLock<Vec<Adapter>> = LazyLock::new(|| load(wgpu::Backends::GL, NATIVE.len()));

fn load(apis: wgpu::Backends, first_index: usize) -> Vec<Adapter> {
    // A browser tells of its adapter only to those who can wait: see `Adapter::of_browser`.
    if cfg!(target_arch = "wasm32") {
        return Vec::new();
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= apis;
    // A driver that panics while it is loaded offers no adapter.
    let list = || pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(apis));
    let mut handles = catch_quietly(list).unwrap_or_default();
    handles.retain(|handle| handle.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    (first_index..).zip(handles).map(|(index, handle)| Adapter { device: describe(index, &handle), handle }).collect()
}

/// A forked child inherits a driver's locks but not its threads, and would hang in it.
pub(super) fn refuse_forked_child() -> Result<()> {
    static LOADED_BY: OnceLock<u32> = OnceLock::new();
    if cfg!(target_arch = "wasm32") || *LOADED_BY.get_or_init(std::process::id) == std::process::id() {
        return Ok(());
    }
    Err(Error::Gpu(
        "the GPU cannot be used in a forked child once its parent has loaded the driver: \
         use the cpu back end, or start workers with spawn"
            .into(),
    ))
}

/// Every adapter that can run the shaders. This loads the graphics drivers.
pub fn devices() -> Result<Vec<Device>> {
    refuse_forked_child()?;
    Ok(NATIVE.iter().chain(&*GL).map(|adapter| adapter.device.clone()).collect())
}

fn describe(index: usize, adapter: &wgpu::Adapter) -> Device {
    let info = adapter.get_info();
    let mut device = Device::default();
    device.pci_bus_id = slot(&info).map(Into::into);
    device.index = index;
    // wgpu does not know every software renderer by name.
    device.software = info.device_type == wgpu::DeviceType::Cpu || info.name.contains("softpipe");
    // A browser may keep the name to itself.
    device.name = if info.name.is_empty() { "the GPU".into() } else { info.name };
    device.api = info.backend.to_str().into();
    device.driver = format!("{} {}", info.driver, info.driver_info).trim().into();
    device.vendor_id = info.vendor;
    device.device_id = info.device;

    let limits = adapter.limits();
    device.limits.max_buffer_size = limits.max_buffer_size;
    device.limits.max_storage_buffer_binding_size = limits.max_storage_buffer_binding_size;
    device.limits.max_compute_invocations_per_workgroup = limits.max_compute_invocations_per_workgroup;
    device.limits.max_compute_workgroups_per_dimension = limits.max_compute_workgroups_per_dimension;
    device.limits.max_compute_workgroup_storage_size = limits.max_compute_workgroup_storage_size;
    device
}

impl Adapter {
    #[cfg(target_arch = "wasm32")]
    pub async fn of_browser() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let handle = instance
            .request_adapter(&options)
            .await
            .map_err(|_| Error::Gpu("this browser offers no WebGPU adapter".into()))?;
        Ok(Self { device: describe(0, &handle), handle })
    }

    /// Lower for a kind of adapter that is usually faster.
    pub fn rank(&self) -> u8 {
        match self.handle.get_info().device_type {
            _ if self.device.software => 3,
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            _ => 2,
        }
    }
}

/// The bytes of the card's own memory. wgpu does not tell them, but Vulkan does.
#[cfg(any(windows, target_os = "linux"))]
pub(super) fn memory_bytes(adapter: &wgpu::Adapter) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the adapter is only asked a question, and `vulkan` keeps it and its instance alive meanwhile.
    let memory = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        vulkan.shared_instance().raw_instance().get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let own = memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0);
    own.map(|heap| heap.size).max()
}

#[cfg(not(any(windows, target_os = "linux")))]
pub(super) fn memory_bytes(_: &wgpu::Adapter) -> Option<u64> {
    None
}

/// The PCI bus id. Under DX12 wgpu looks it up by the card's model, and so gives twins the same one.
fn slot(info: &wgpu::AdapterInfo) -> Option<&str> {
    Some(info.device_pci_bus_id.as_str()).filter(|id| !id.is_empty() && info.backend != wgpu::Backend::Dx12)
}

/// Whether two adapters are one card, as two APIs or two drivers offer it. Without their slots, twins under one driver are two.
pub(super) fn is_same_card(a: &wgpu::AdapterInfo, b: &wgpu::AdapterInfo) -> bool {
    if let (Some(a), Some(b)) = (slot(a), slot(b)) {
        return a == b;
    }
    let is_same_model = (a.vendor, a.device) == (b.vendor, b.device);
    is_same_model && (a.backend, &a.driver) != (b.backend, &b.driver)
}

#[cfg(test)]
mod tests {
    use wgpu::{AdapterInfo, Backend, DeviceType};

    use super::is_same_card;

    #[test]
    fn a_card_is_one_under_any_api_or_driver_and_its_twin_is_another() {
        let card = |device, backend, driver: &str| AdapterInfo {
            device,
            driver: driver.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        };
        let first = card(1, Backend::Vulkan, "radv");
        assert!(is_same_card(&first, &card(1, Backend::Dx12, "radv")));
        assert!(is_same_card(&first, &card(1, Backend::Vulkan, "amdvlk")));
        assert!(!is_same_card(&first, &card(1, Backend::Vulkan, "radv")));
        assert!(!is_same_card(&first, &card(2, Backend::Dx12, "radv")));

        let in_slot = |slot: &str, backend| AdapterInfo { device_pci_bus_id: slot.into(), ..card(1, backend, "radv") };
        let first = in_slot("0000:41:00.0", Backend::Vulkan);
        assert!(is_same_card(&first, &first));
        assert!(!is_same_card(&first, &in_slot("0000:42:00.0", Backend::Vulkan)));
        let twin = in_slot("0000:41:00.0", Backend::Dx12);
        assert!(!is_same_card(&twin, &twin));
    }
}
