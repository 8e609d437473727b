//! The output formats, and which records each can express.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::{Board, Move};
use tictally_rules::named_enum;

use super::table::Schema;
use crate::read::{Format, Notation, ReadOptions, RowStyle};

named_enum! {
    /// A format to write records in.
    #[non_exhaustive]
    pub enum Target as "output format" {
        /// Box-drawn grids.
        Grid = "grid",
        /// `XO.X..O..`.
        Line = "line",
        /// `[[0,0],[2,0]]`.
        Pairs = "pairs",
        /// `048`.
        Digits = "digits",
        /// Columns `board`, `moves` when known, and `outcome`.
        Csv = "csv",
        /// The same as JSON Lines.
        Jsonl = "jsonl",
        /// Packed boards: `uint16 (N,2)`.
        Npy = "npy",
        /// `int8 (N,9)`, padded with -1.
        NpyMoves = "npy-moves",
        /// The fields of `Csv`, as typed columns. It needs the `arrow` feature.
        Parquet = "parquet",
    }
}

impl Target {
    /// Whether rows of this `style` would be in this format.
    pub(super) fn check_kept(self, style: RowStyle) -> tictally_rules::Result<()> {
        let is_kept = match style {
            RowStyle::Table { .. } => self == Self::Csv,
            RowStyle::Json { .. } => self == Self::Jsonl,
            RowStyle::Columns => self == Self::Parquet,
            RowStyle::Lines { .. } | RowStyle::Blocks => !self.is_binary() && self != Self::Jsonl,
        };
        let refusal = format!("rows are kept in the input's format, which is not {self}: name the output otherwise");
        if is_kept { Ok(()) } else { Err(tictally_rules::Error::options(refusal)) }
    }

    /// `options`, with what they leave open of a file that we wrote in this format.
    pub(crate) fn read_as_written(self, mut options: ReadOptions) -> ReadOptions {
        options.base.get_or_insert(0);
        if matches!(self, Self::Pairs | Self::Digits) {
            options.format.get_or_insert(Format::Moves);
        } else if self == Self::NpyMoves {
            options.notation.get_or_insert(Notation::Moves);
        }
        options
    }

    /// How the name of a file in this format ends.
    #[doc(hidden)]
    pub fn extension(self) -> &'static str {
        match self {
            Self::Grid | Self::Line | Self::Pairs | Self::Digits => "txt",
            Self::NpyMoves => "npy",
            Self::Csv | Self::Jsonl | Self::Npy | Self::Parquet => self.name(),
        }
    }

    /// Whether it is no text, and so unfit for a terminal.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::NpyMoves | Self::Parquet)
    }

    /// Whether it has room for several columns.
    #[doc(hidden)]
    pub fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl | Self::Parquet)
    }

    /// The columns that it writes of records that have moves, or have none.
    pub(crate) fn schema(self, has_moves: bool) -> Schema {
        let is_moves = matches!(self, Self::Pairs | Self::Digits | Self::NpyMoves);
        Schema::Records {
            board: !is_moves,
            moves: is_moves || (self.is_table() && has_moves),
            outcome: self.is_table(),
        }
    }

    /// Fails if a record would not read back as it is.
    #[inline]
    #[doc(hidden)]
    pub fn check(self, writes_moves: bool, board: Board, moves: Option<&[Move]>) -> Result<(), Diagnosis> {
        let is_unmarked = matches!(self, Self::Digits | Self::NpyMoves | Self::Parquet);
        let needs_pairs = |cause| Err(self.refusal(cause, &["pairs"]));
        match moves.filter(|_| writes_moves) {
            _ if self == Self::Npy => Ok(()),
            None if board == Board::MALFORMED => Err(self
                .refusal("it is malformed", &["npy"])
                .offer("leave it out with", Setting::text("malformed", "skip"))),
            None if writes_moves => {
                Err(self.refusal("it is a board, which does not tell the order of its moves", &["line", "grid", "npy"]))
            }
            None if !board.is_drawable() => {
                let cause = "it is invalid in a way that a drawn board cannot show, such as a repeated cell";
                let valid = Setting::list("only", ["x", "o", "draw", "pending"]);
                Err(self.refusal(cause, &["pairs", "npy"]).offer("leave it out with", valid))
            }
            Some([]) if self == Self::Digits => needs_pairs("a game of no moves would be a blank line"),
            Some(moves) if is_unmarked && !Move::are_in_turn(moves) => {
                needs_pairs("its players do not take turns from X")
            }
            Some(moves) if moves.len() > 9 && self == Self::NpyMoves => needs_pairs("it has more than nine moves"),
            _ => Ok(()),
        }
    }

    #[cold]
    fn refusal(self, cause: &str, others: &[&str]) -> Diagnosis {
        Diagnosis::new(Problem::Unwritable, format!("cannot write this record as {self}, since {cause}"))
            .offer_any("use", others.iter().map(|other| vec![Setting::text("to", other)]).collect())
    }
}
