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

/// The bytes of the host's memory that can be had without swapping, if the system tells.
pub fn available_memory() -> Option<u64> {
    let free = linux_fact("/proc/meminfo", "MemAvailable")?.strip_suffix(" kB")?.parse::<u64>().ok()? << 10;
    // A container sees the host's figure there.
    let limit = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|limit| limit.trim().parse().ok());
    Some(limit.unwrap_or(u64::MAX).min(free))
}

fn linux_fact(file: &str, name: &str) -> Option<String> {
    let facts = std::fs::read_to_string(file).ok()?;
    facts.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim().into()))
}
