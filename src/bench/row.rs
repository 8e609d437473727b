//! The kinds of work that are timed.

use tictally_rules::named_enum;

named_enum! {
    /// One kind of work that is timed.
    #[non_exhaustive]
    pub enum Row as "benchmark row" {
        /// A kernel that only reads: the GPU's ceiling.
        GpuRead = "gpu-read",
        /// The driver's own copy, as a check on that ceiling.
        GpuCopy = "gpu-copy",
        /// The plain shader, on boards that are on the device.
        GpuTallySimple = "gpu-tally-simple",
        /// The tuned shader, on the same.
        GpuTally = "gpu-tally",
        /// Your own shader inside a loop like that of the tuned one, on the same.
        GpuTallyYours = "gpu-tally-yours",
        /// Filling the staging buffers and copying them to the device.
        GpuUpload = "gpu-upload",
        /// From boards in the host's memory to a checked tally.
        GpuEndToEnd = "gpu-end-to-end",
        /// Playing and tallying random games.
        GpuSimulate = "gpu-simulate",
        /// A loop that only reads: the CPU's ceiling.
        CpuRead = "cpu-read",
        /// The naive judge.
        CpuReference = "cpu-reference",
        /// The vectorised kernel.
        CpuTally = "cpu-tally",
        /// Playing and tallying random games.
        CpuSimulate = "cpu-simulate",
    }
}

impl Row {
    pub(super) fn is_on_gpu(self) -> bool {
        self.name().starts_with("gpu")
    }

    /// The bytes that are read and written for each board, if the work moves any.
    pub(super) fn bytes_per_board(self) -> Option<f64> {
        match self {
            Self::GpuSimulate | Self::CpuSimulate => None,
            Self::GpuCopy => Some(8.0),
            _ => Some(4.0),
        }
    }
}
