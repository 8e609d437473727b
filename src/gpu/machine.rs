//! The machine, as a report names it.

/// What a report of a GPU has to say about everything else.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Machine {
    /// This crate's version.
    pub version: &'static str,
    /// The operating system.
    pub os: &'static str,
    /// The processor's name, or its architecture where the system does not tell that.
    pub cpu: String,
}

impl Machine {
    /// The one that this runs on.
    pub fn this() -> Self {
        let cpu = linux_fact("/proc/cpuinfo", "model name").unwrap_or_else(|| std::env::consts::ARCH.into());
        Self { version: env!("CARGO_PKG_VERSION"), os: std::env::consts::OS, cpu }
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "tictally {} on {}, {}", self.version, self.os, self.cpu)
    }
}

/// The bytes of the host's memory that can be had without swapping or passing a limit, if the system tells.
pub fn available_memory() -> Option<u64> {
    let bytes = |file, name| Some(linux_fact(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? << 10);
    // A container sees the host's figure in `meminfo`.
    let of_container = |file| std::fs::read_to_string(file).ok()?.trim().parse().ok();
    let under_ulimit = |limit: &str, used| {
        let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
        let most: u64 =
            limits.lines().find_map(|line| line.strip_prefix(limit)?.split_whitespace().next()?.parse().ok())?;
        Some(most.saturating_sub(bytes("/proc/self/status", used)?))
    };
    let bounds = [
        bytes("/proc/meminfo", "MemAvailable"),
        of_container("/sys/fs/cgroup/memory.max"),
        of_container("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
        under_ulimit("Max address space", "VmSize"),
        under_ulimit("Max data size", "VmData"),
    ];
    bounds.into_iter().flatten().min()
}

fn linux_fact(file: &str, name: &str) -> Option<String> {
    let facts = std::fs::read_to_string(file).ok()?;
    facts.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim().into()))
}
