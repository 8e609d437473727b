//! The stated limits on input.

/// A longer record is refused, so that input with no record ends cannot fill the memory.
pub const MAX_RECORD_BYTES: usize = 1 << 20;
/// How deep brackets may nest.
pub const MAX_DEPTH: usize = 32;
