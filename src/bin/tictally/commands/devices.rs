use serde_json::json;
use tictally::{Backend, Engine, Machine, Result, Rules, SimdLevel};

use crate::json;
use crate::output::Output;

/// List the GPU adapters and the CPU's instruction sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally devices --json")]
pub struct Devices {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Devices {
    pub fn run(self) -> Result<()> {
        let devices = tictally::devices()?;
        let levels = SimdLevel::available();
        let output = Output::stdout();
        let machine = Machine::this();
        if self.json {
            return output.finish_with(json::line(&json!({
"version": machine.version, "os": machine.os, "cpu": machine.cpu, "adapters": devices, "simd_levels": levels,
})));
        }
        let mut adapters: String =
            devices.iter().map(|device| format!("  {}: {device}, {}\n", device.index, device.driver)).collect();
        if devices.is_empty()
            && let Err(advice) = Engine::new().backend(Backend::Gpu).job(Rules::Lines)
        {
            adapters = format!("  none ({advice})\n");
        } else if let Some(lack) = tictally::missing_driver() {
            adapters += &format!("  ({lack})\n");
        }
        let levels: Vec<_> = levels.into_iter().map(SimdLevel::name).collect();
        output.finish_with(format!(
            "{machine}\nAdapters (--device):\n{adapters}Instruction sets (--simd), the default last:\n  {}\n",
            levels.join(", ")
        ))
    }
}
