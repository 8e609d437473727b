//! What to install where a driver is missing.

use std::path::Path;

use tictally_formats::report::Device;

use super::adapter::devices;

const NVIDIA: u32 = 0x10de;

const FOR_ANY_GPU: &str = "install your GPU's Vulkan driver, or Mesa's software one \
    (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";
const FOR_NVIDIA: &str = "an NVIDIA GPU is present, and no Vulkan driver for it was found. Install the loader \
    (Debian and Ubuntu: apt install libvulkan1 libegl1 libxext6). A container has to be started with \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics. A server's driver may lack its graphics half, libGLX_nvidia. If \
    the loader does not find the driver's manifest, name it: VK_DRIVER_FILES=/path/to/nvidia_icd.json";

/// What is lacking, if this machine has an NVIDIA GPU that no adapter drives, as a CUDA container has.
///
/// This loads the graphics drivers if there is such a GPU.
pub fn missing_driver() -> Option<&'static str> {
    missing_among(Path::new("/dev"), || devices().unwrap_or_default())
}

fn missing_among(device_files: &Path, adapters: impl FnOnce() -> Vec<Device>) -> Option<&'static str> {
    let is_driven = || adapters().iter().any(|adapter| adapter.vendor_id == NVIDIA);
    (device_files.join("nvidiactl").exists() && !is_driven()).then_some(FOR_NVIDIA)
}

/// A software driver is no advice for somebody who has a card.
pub(super) fn how_to_get_an_adapter() -> &'static str {
    missing_driver().unwrap_or(FOR_ANY_GPU)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_is_told_what_it_lacks_until_an_adapter_drives_its_card() {
        let folder = tempfile::tempdir().unwrap();
        let missing = |vendor_id| {
            let mut device = Device::default();
            device.vendor_id = vendor_id;
            missing_among(folder.path(), || vec![device.clone()])
        };
        assert_eq!(missing(0x10005), None);
        std::fs::write(folder.path().join("nvidiactl"), "").unwrap();
        for remedy in ["NVIDIA_DRIVER_CAPABILITIES", "libGLX_nvidia", "VK_DRIVER_FILES"] {
            assert!(missing(0x10005).unwrap().contains(remedy));
        }
        assert_eq!(missing(0x10de), None);
    }
}
