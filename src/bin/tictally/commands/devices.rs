use serde_json::json;
use tictally::{Result, SimdLevel};

use crate::output::Output;
use crate::summary;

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
        let (devices, levels) = (tictally::devices()?, SimdLevel::available());
        let output = Output::create(None)?;
        if self.json {
            return output.finish_with(summary::json_line([json!({"adapters": devices, "simd_levels": levels})]));
        }
        let mut adapters: String = devices.iter().map(|it| format!("  {}: {it}, {}\n", it.index, it.driver)).collect();
        if devices.is_empty() {
            adapters = format!("  none: {}\n", tictally::unstable::HOW_TO_GET_AN_ADAPTER);
        }
        let levels: Vec<_> = levels.into_iter().map(SimdLevel::name).collect();
        output.finish_with(format!(
            "Adapters (--device):\n{adapters}Instruction sets (--simd), the default last:\n  {}\n",
            levels.join(", ")
        ))
    }
}
