//! Choosing adapters, and opening them.

use tictally_formats::report::Device;
use tictally_rules::errors::{Error, Result};

use super::adapter::{Adapter, GL, NATIVE, devices, is_same_card, refuse_forked_child};
use super::context::{Gpu, GpuTuning};
use super::driver::{how_to_get_an_adapter, missing_driver};

/// The name that stands for every GPU.
const ALL: &str = "all";

/// Which adapters to open.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Each is an index, a part of a name, an API or `all`. With none, the best adapter is meant.
    pub names: Vec<String>,
    pub require_hardware: bool,
    /// Spares the time that loading GL takes, unless `WGPU_BACKEND` asks for GL alone.
    pub skip_gl: bool,
}

/// The adapters that opened, and why those that were tried in vain did not.
#[derive(Debug, Default)]
pub struct OpenedGpus {
    pub gpus: Vec<&'static Gpu>,
    pub failures: Vec<Error>,
}

impl Choice {
    /// Opens the best adapter that will open for each name. It is an error if a name fits none, or none opens.
    pub fn open(&self, tuning: GpuTuning) -> Result<OpenedGpus> {
        refuse_forked_child()?;
        let mut opened = OpenedGpus::default();
        let unnamed = self.names.is_empty().then_some(None);
        for name in self.names.iter().map(|name| Some(name.as_str())).chain(unnamed) {
            let wants_all = name.is_some_and(|name| name.eq_ignore_ascii_case(ALL));
            let name = name.filter(|_| !wants_all);
            let mut candidates = self.candidates(name).peekable();
            candidates.peek().ok_or_else(|| self.explain_no_match(name))?;
            if wants_all {
                opened.add_each_card(candidates, tuning);
            } else {
                candidates.any(|adapter| opened.add(adapter, tuning));
            }
        }
        if opened.gpus.is_empty() {
            let failures: Vec<_> = opened.failures.iter().map(Error::to_string).collect();
            return Err(Error::Gpu(failures.join("; ")));
        }
        Ok(opened)
    }

    /// Whether there is any adapter to try.
    pub fn has_candidates(&self) -> bool {
        refuse_forked_child().is_ok() && self.candidates(None).next().is_some()
    }

    /// The adapters that fit `name`, best first. GL is loaded only if the search gets as far as that.
    fn candidates<'a>(&'a self, name: Option<&'a str>) -> impl Iterator<Item = &'static Adapter> {
        let may_load_gl = !self.skip_gl || wgpu::Backends::from_env() == Some(wgpu::Backends::GL);
        // A card that only GL offers beats a software adapter, unless a name points at the latter.
        let order = match name {
            None => [(&NATIVE, false), (&GL, false), (&NATIVE, true), (&GL, true)],
            Some(_) => [(&NATIVE, false), (&NATIVE, true), (&GL, false), (&GL, true)],
        };
        let is_allowed = move |&(api, software): &(&_, bool)| {
            (may_load_gl || std::ptr::eq(api, &NATIVE)) && !(software && self.require_hardware)
        };
        order.into_iter().filter(is_allowed).flat_map(move |(adapters, software)| {
            let fits = |device: &Device| device.software == software && name.is_none_or(|name| is_named(device, name));
            let mut fitting: Vec<_> = adapters.iter().filter(|adapter| fits(&adapter.device)).collect();
            fitting.sort_by_key(|adapter| adapter.rank());
            fitting
        })
    }

    fn explain_no_match(&self, name: Option<&str>) -> Error {
        let line = |device: Device| format!("\n  {}: {device}", device.index);
        let list: String = devices().unwrap_or_default().into_iter().map(line).collect();
        let lack = missing_driver().map(|lack| format!("\n{lack}")).unwrap_or_default();
        let kind = if self.require_hardware { "hardware GPU" } else { "adapter" };
        Error::Gpu(match name {
            _ if list.is_empty() => format!("no GPU adapter found: {}", how_to_get_an_adapter()),
            Some(name) => format!("no {kind} matches {name:?}: pick one of these by index or name{list}{lack}"),
            None => format!("no {kind} found: install its driver, or allow one of these{list}{lack}"),
        })
    }
}

fn is_named(device: &Device, name: &str) -> bool {
    match name.parse::<usize>() {
        // A longer number is part of a name, such as 4090.
        Ok(index) if index < 100 => index == device.index,
        _ => name.eq_ignore_ascii_case(&device.api) || device.name.to_lowercase().contains(&name.to_lowercase()),
    }
}

impl OpenedGpus {
    /// Tries to open `adapter`, and tells whether it is now among the `gpus`.
    fn add(&mut self, adapter: &Adapter, tuning: GpuTuning) -> bool {
        self.gpus.iter().any(|gpu| gpu.info == adapter.device)
            || Gpu::open(adapter, tuning).map(|gpu| self.gpus.push(gpu)).map_err(|why| self.failures.push(why)).is_ok()
    }

    /// Adds each card once, or every software adapter if no card opens.
    fn add_each_card(&mut self, candidates: impl Iterator<Item = &'static Adapter>, tuning: GpuTuning) {
        let mut cards: Vec<wgpu::AdapterInfo> = Vec::new();
        for adapter in candidates {
            let info = adapter.handle.get_info();
            // GL does not say which card it drives, so it is taken to be one of those found already.
            if (adapter.device.software || info.backend == wgpu::Backend::Gl) && !cards.is_empty() {
                break;
            }
            let is_new = !cards.iter().any(|card| is_same_card(card, &info));
            if is_new && self.add(adapter, tuning) && !adapter.device.software {
                cards.push(info);
            }
        }
    }
}
