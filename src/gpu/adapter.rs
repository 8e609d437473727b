//! Finding adapters and choosing one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, OnceLock};

use crate::{Error, Result};

pub const HOW_TO_GET_AN_ADAPTER: &str = "install your GPU's Vulkan driver, or Mesa's software one \
    (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// An adapter that can run the shaders. A card that two APIs offer is two devices.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Device {
    /// Its place in [`devices`], from 0.
    pub index: usize,
    /// The name that the driver gives it.
    pub name: String,
    /// `vulkan`, `metal`, `dx12` or `gl`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// It runs on the CPU, so its speed says nothing of any GPU.
    pub software: bool,
}

/// The name, with the API and whether it is a software adapter.
impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} [{}{}]", self.name, self.api, if self.software { ", software adapter" } else { "" })
    }
}

/// Which adapter to open.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// An index, or a part of a name or API.
    pub name: Option<String>,
    pub require_hardware: bool,
    /// Spares the time that loading GL takes, unless `WGPU_BACKEND` asks for GL alone.
    pub skip_gl: bool,
}

// Drivers are loaded once and never unloaded: some crash when instances come and go.
static NATIVE: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(|| load(wgpu::Backends::PRIMARY));
static GL: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(|| load(wgpu::Backends::GL));

fn load(apis: wgpu::Backends) -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= apis;
    // A driver that panics while it is loaded offers no adapter.
    let list = || pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(apis));
    let mut adapters = catch_unwind(AssertUnwindSafe(list)).unwrap_or_default();
    adapters.retain(|it| it.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    adapters
}

/// A forked child inherits a driver's locks but not its threads, and would hang in it.
pub(super) fn refuse_forked_child() -> Result<()> {
    static LOADED_BY: OnceLock<u32> = OnceLock::new();
    if *LOADED_BY.get_or_init(std::process::id) == std::process::id() {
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
    Ok(NATIVE.iter().chain(&*GL).enumerate().map(|(index, it)| describe(index, it)).collect())
}

fn describe(index: usize, adapter: &wgpu::Adapter) -> Device {
    let info = adapter.get_info();
    Device {
        index,
        // wgpu does not know every software renderer by name.
        software: info.device_type == wgpu::DeviceType::Cpu || info.name.contains("softpipe"),
        name: info.name,
        api: info.backend.to_str().into(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
    }
}

impl Choice {
    /// The fastest kind of adapter that fits. GL is loaded only if no other API has hardware that fits.
    pub(super) fn find(&self) -> Result<(Device, &'static wgpu::Adapter)> {
        refuse_forked_child()?;
        let best = |adapters: &'static [wgpu::Adapter], first_index| {
            let described = (first_index..).zip(adapters).map(|(index, it)| (describe(index, it), it));
            described.filter(|(device, _)| self.allows(device)).min_by_key(|(device, it)| {
                match it.get_info().device_type {
                    _ if device.software => 3,
                    wgpu::DeviceType::DiscreteGpu => 0,
                    wgpu::DeviceType::IntegratedGpu => 1,
                    _ => 2,
                }
            })
        };
        match best(&NATIVE, 0) {
            Some(found) if found.0.software && self.name.is_none() && !self.skip_gl => {
                Ok(best(&GL, NATIVE.len()).filter(|(device, _)| !device.software).unwrap_or(found))
            }
            Some(found) => Ok(found),
            None if self.skip_gl && wgpu::Backends::from_env() != Some(wgpu::Backends::GL) => Err(no_adapter()),
            None => best(&GL, NATIVE.len()).ok_or_else(|| self.explain_no_match()),
        }
    }

    pub fn matches_any(&self) -> bool {
        self.find().is_ok()
    }

    pub fn allows(&self, device: &Device) -> bool {
        let is_named = |name: &String| match name.parse::<usize>() {
            // A longer number is part of a name, such as 4090.
            Ok(index) if index < 100 => index == device.index,
            _ => name.eq_ignore_ascii_case(&device.api) || device.name.to_lowercase().contains(&name.to_lowercase()),
        };
        self.name.as_ref().is_none_or(is_named) && !(self.require_hardware && device.software)
    }

    fn explain_no_match(&self) -> Error {
        let line = |it: Device| format!("\n  {}: {it}", it.index);
        let list: String = devices().unwrap_or_default().into_iter().map(line).collect();
        if list.is_empty() {
            return no_adapter();
        }
        let kind = if self.require_hardware { "hardware GPU" } else { "adapter" };
        Error::Gpu(match &self.name {
            Some(name) => format!("no {kind} matches {name:?}: pick one of these by index or name{list}"),
            None => format!("no {kind} found: install its driver, or allow one of these{list}"),
        })
    }
}

fn no_adapter() -> Error {
    Error::Gpu(format!("no GPU adapter found: {HOW_TO_GET_AN_ADAPTER}"))
}
