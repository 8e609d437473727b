//! Choosing adapters, and opening them.

use tictally_formats::report::Device;
use tictally_rules::errors::{Error, Result};

use super::adapter::{Adapter, GL, NATIVE, devices, is_same_card, refuse_forked_child};
use super::context::{Gpu, GpuTuning};
use super::driver::{how_to_get_an_adapter, missing_driver};

/// The name that stands for every GPU.
const ALL: &str = "all";
const VARIABLE: &str = "WGPU_ADAPTER_NAME";

/// Which adapters to open.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Each is an index, a slot, a part of a name, an API or `all`. With none, the environment may name an adapter, and else
    /// the best is meant.
    pub names: Vec<String>,
    pub require_hardware: bool,
    /// Spares the time that loading GL takes, unless `WGPU_BACKEND` asks for GL alone.
    pub skip_gl: bool,
    /// A card that is named under two APIs or drivers is opened under both, so that those can be compared.
    pub compares_drivers: bool,
}

/// One of the things that a [`Choice`] asks for.
#[derive(Clone)]
enum Wanted {
    Best,
    All,
    Named(String),
    /// A part of a name and nothing else, as in every program that uses wgpu.
    ByVariable(String),
}

impl Wanted {
    fn fits(&self, device: &Device) -> bool {
        let has_in_name = |part: &str| device.name.to_lowercase().contains(&part.to_lowercase());
        match self {
            Self::Best | Self::All => true,
            Self::ByVariable(part) => has_in_name(part),
            Self::Named(name) => match name.parse::<usize>() {
                // A longer number is part of a name, such as 4090.
                Ok(index) if index < 100 => index == device.index,
                _ => name.eq_ignore_ascii_case(&device.api) || is_in_slot(device, name) || has_in_name(name),
            },
        }
    }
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
        for wanted in self.wanted() {
            let mut candidates = self.candidates(&wanted).peekable();
            candidates.peek().ok_or_else(|| self.explain_no_match(&wanted))?;
            if let Wanted::All = wanted {
                opened.add_each_card(candidates, tuning);
            } else {
                candidates.any(|adapter| self.is_among(adapter, &opened.gpus) || opened.add(adapter, tuning));
            }
        }
        if opened.gpus.is_empty() {
            let failures: Vec<_> = opened.failures.iter().map(Error::to_string).collect();
            return Err(Error::Gpu(failures.join("; ")));
        }
        Ok(opened)
    }

    fn wanted(&self) -> Vec<Wanted> {
        if self.names.is_empty() {
            let part = std::env::var(VARIABLE).ok().filter(|part| !part.is_empty());
            return vec![part.map_or(Wanted::Best, Wanted::ByVariable)];
        }
        let wanted =
            |name: &String| if name.eq_ignore_ascii_case(ALL) { Wanted::All } else { Wanted::Named(name.clone()) };
        self.names.iter().map(wanted).collect()
    }

    /// Whether the settings or the environment say which adapters are meant.
    pub fn is_named(&self) -> bool {
        !matches!(self.wanted()[..], [Wanted::Best])
    }

    /// Whether there is any adapter to try.
    pub fn has_candidates(&self) -> bool {
        refuse_forked_child().is_ok() && self.candidates(&Wanted::Best).next().is_some()
    }

    /// Whether one of `gpus` is in the slot of `adapter`, and so stands for it.
    fn is_among(&self, adapter: &Adapter, gpus: &[&Gpu]) -> bool {
        let Device { pci_bus_id, api, driver, .. } = &adapter.device;
        let counts_as_it = |gpu: &Gpu| !self.compares_drivers || (&gpu.info.api, &gpu.info.driver) == (api, driver);
        pci_bus_id.is_some() && gpus.iter().any(|gpu| gpu.info.pci_bus_id == *pci_bus_id && counts_as_it(gpu))
    }

    /// The adapters that are `wanted`, best first. GL is loaded only if the search gets as far as that.
    fn candidates<'a>(&'a self, wanted: &'a Wanted) -> impl Iterator<Item = &'static Adapter> {
        let may_load_gl = !self.skip_gl || wgpu::Backends::from_env() == Some(wgpu::Backends::GL);
        // A card that only GL offers beats a software adapter, unless a name points at the latter.
        let order = match wanted {
            Wanted::Best | Wanted::All => [(&NATIVE, false), (&GL, false), (&NATIVE, true), (&GL, true)],
            _ => [(&NATIVE, false), (&NATIVE, true), (&GL, false), (&GL, true)],
        };
        let is_allowed = move |&(api, software): &(&_, bool)| {
            (may_load_gl || std::ptr::eq(api, &NATIVE)) && !(software && self.require_hardware)
        };
        order.into_iter().filter(is_allowed).flat_map(move |(adapters, software)| {
            let fits = |device: &Device| device.software == software && wanted.fits(device);
            let mut fitting: Vec<_> = adapters.iter().filter(|adapter| fits(&adapter.device)).collect();
            fitting.sort_by_key(|adapter| adapter.rank());
            fitting
        })
    }

    fn explain_no_match(&self, wanted: &Wanted) -> Error {
        let line = |device: Device| format!("\n  {}: {device}", device.index);
        let list: String = devices().unwrap_or_default().into_iter().map(line).collect();
        let lack = missing_driver().map(|lack| format!("\n{lack}")).unwrap_or_default();
        let kind = if self.require_hardware { "hardware GPU" } else { "adapter" };
        Error::Gpu(match wanted {
            _ if list.is_empty() => format!("no GPU adapter found: {}", how_to_get_an_adapter()),
            Wanted::ByVariable(part) => format!(
                "no {kind} matches {VARIABLE}={part:?}: unset it, or give a part of the name of one{list}{lack}"
            ),
            Wanted::Named(name) => {
                format!("no {kind} matches {name:?}: pick one of these by index or name{list}{lack}")
            }
            _ => format!("no {kind} found: install its driver, or allow one of these{list}{lack}"),
        })
    }
}

/// `lspci` leaves out a domain of 0, and `nvidia-smi` gives it eight digits.
fn is_in_slot(device: &Device, name: &str) -> bool {
    let numbers = |slot: &str| {
        let parts: Vec<_> =
            slot.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok()).collect::<Option<_>>()?;
        Some(if parts.len() == 3 { [&[0], &parts[..]].concat() } else { parts })
    };
    device.pci_bus_id.as_deref().and_then(numbers).is_some_and(|slot| Some(slot) == numbers(name))
}

impl OpenedGpus {
    /// Tries to open `adapter`, and tells whether it is now among the `gpus`.
    fn add(&mut self, adapter: &Adapter, tuning: GpuTuning) -> bool {
        self.gpus.iter().any(|gpu| gpu.info == adapter.device)
            || Gpu::open(adapter, tuning).map(|gpu| self.gpus.push(gpu)).map_err(|why| self.failures.push(why)).is_ok()
    }

    /// Adds each card once, or every software adapter if no card opens.
    fn add_each_card(&mut self, candidates: impl Iterator<Item = &'static Adapter>, tuning: GpuTuning) {
        let is_open =
            |adapter: &&Adapter| !adapter.device.software && self.gpus.iter().any(|gpu| gpu.info == adapter.device);
        let mut cards: Vec<_> = NATIVE.iter().filter(is_open).map(|adapter| adapter.handle.get_info()).collect();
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
