//! Whether what was written needs flags to be read.

use crate::read::{Format, Input, Notation, ReadOptions, Reader};
use crate::write::{Encoder, Target};

impl Encoder {
    /// How much of the output [`Encoder::flags_to_read`] needs, to see what detection will.
    pub const SAMPLE_BYTES: usize = 1 << 18;

    /// The flags that an output which begins with `start` needs, if detection would not find them.
    ///
    /// A few short games may hold no 0 to show their base, or look like numeric cells.
    pub fn flags_to_read(self, start: &[u8]) -> Option<&'static str> {
        let moves = ReadOptions::new().notation(Notation::Moves).base(0);
        let (options, flags) = match self.target {
            _ if !self.writes_moves => return None,
            Target::Pairs | Target::Digits => (moves.format(Format::Moves), "--format moves --base 0"),
            Target::NpyMoves => (moves, "--notation moves --base 0"),
            _ => (moves.columns("moves"), "--columns moves --notation moves --base 0"),
        };
        let whole = match self.target {
            Target::NpyMoves => start,
            _ => &start[..memchr::memrchr(b'\n', start)? + 1],
        };
        let layout = |options| Reader::open(Input::bytes("", whole).options(options)).ok().map(|reader| reader.layout);
        let is_found =
            layout(ReadOptions::new()).zip(layout(options)).is_some_and(|(found, meant)| found.reads_like(&meant));
        (!is_found).then_some(flags)
    }
}
