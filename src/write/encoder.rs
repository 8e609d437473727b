//! Each record is encoded on its own, so that threads can share the work.

use super::npy;
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::game::{Board, Game, Move, Outcome, Player};
use crate::named::named_enum;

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
    /// Whether it is no text, and so unfit for a terminal.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::NpyMoves | Self::Parquet)
    }
}

/// A target, and whether the records that are written to it have moves.
#[derive(Clone, Copy, Debug)]
pub struct Encoder {
    pub target: Target,
    /// Whether moves are written.
    pub writes_moves: bool,
    /// Whether an array holds the outcomes' codes, in place of the records.
    pub writes_codes: bool,
    /// Whether the records are [`Position`](crate::Position)s.
    pub writes_positions: bool,
}

const GRID: &str = " . │ . │ . \n───┼───┼───\n . │ . │ . \n───┼───┼───\n . │ . │ . \n\n";
/// Where the cells are in [`GRID`].
const GRID_CELLS: [usize; 9] = [1, 7, 13, 51, 57, 63, 101, 107, 113];

impl Encoder {
    pub fn new(target: Target, has_moves: bool) -> Self {
        let writes_moves = match target {
            Target::Grid | Target::Line | Target::Npy => false,
            Target::Pairs | Target::Digits | Target::NpyMoves => true,
            Target::Csv | Target::Jsonl | Target::Parquet => has_moves,
        };
        Self { target, writes_moves, writes_codes: false, writes_positions: false }
    }

    /// Whether it writes no moves, though its target could hold them.
    pub fn leaves_out_moves(self) -> bool {
        !self.writes_moves && !self.writes_positions && Self::new(self.target, true).writes_moves
    }

    /// Whether each record is written with its outcome.
    pub fn writes_outcomes(self) -> bool {
        self.writes_codes || matches!(self.target, Target::Csv | Target::Jsonl | Target::Parquet)
    }

    /// Whether the header holds the number of records. It is as long for any number.
    pub fn counts_in_header(self) -> bool {
        matches!(self.target, Target::Npy | Target::NpyMoves)
    }

    /// What stands above `records` records.
    pub fn header(self, records: u64) -> Vec<u8> {
        match self.target {
            Target::Csv if self.writes_positions => b"game,ply,board,to_move,action,value,best,result\n".into(),
            Target::Csv if self.writes_moves => b"board,moves,outcome\n".into(),
            Target::Csv => b"board,outcome\n".into(),
            Target::Npy if self.writes_codes => npy::header("|u1", &format!("({records},)")),
            Target::Npy => npy::header("<u2", &format!("({records}, 2)")),
            Target::NpyMoves => npy::header("|i1", &format!("({records}, 9)")),
            _ => Vec::new(),
        }
    }

    /// Appends one record, or says why the target cannot express it.
    ///
    /// `moves` are needed if the encoder writes them. The `outcome` is ignored unless it writes that.
    #[inline]
    pub fn encode(
        self,
        board: Board,
        moves: Option<&[Move]>,
        outcome: Outcome,
        out: &mut Vec<u8>,
    ) -> Result<(), Diagnosis> {
        self.check(board, moves).map_err(|obstacle| obstacle.diagnose(self.target))?;
        self.encode_one(board, moves.unwrap_or_default(), outcome, out);
        Ok(())
    }

    /// Encodes generated games, which every target can express.
    pub fn encode_games(self, games: &[Game]) -> Vec<u8> {
        let mut out = Vec::new();
        for game in games {
            let (moves, length) = game.in_turn();
            let outcome = if self.writes_outcomes() { game.outcome() } else { Outcome::Pending };
            self.encode_one(game.board, &moves[..length], outcome, &mut out);
        }
        out
    }

    #[inline]
    pub(super) fn encode_one(self, board: Board, moves: &[Move], outcome: Outcome, out: &mut Vec<u8>) {
        match self.target {
            Target::Npy if self.writes_codes => out.push(outcome as u8),
            Target::Npy => out.extend_from_slice(bytemuck::bytes_of(&board)),
            Target::NpyMoves => {
                out.extend((0..9).map(|turn| moves.get(turn).map_or(-1i8 as u8, |played| played.cell())))
            }
            // It is made of columns, and not record by record.
            Target::Parquet => return,
            Target::Digits => out.extend(moves.iter().map(|played| b'0' + played.cell())),
            Target::Line => out.extend(board.marks(b".XO#")),
            Target::Grid => {
                let start = out.len();
                out.extend_from_slice(GRID.as_bytes());
                GRID_CELLS.into_iter().zip(board.marks(b" XO#")).for_each(|(at, mark)| out[start + at] = mark);
            }
            Target::Pairs => {
                out.push(b'[');
                write_moves(moves, b',', b"", |cell| [b'[', b'0' + cell / 3, b',', b'0' + cell % 3, b']'], out);
                out.push(b']');
            }
            Target::Csv => {
                out.extend(board.marks(b".XO#"));
                if self.writes_moves {
                    out.push(b',');
                    write_moves(moves, b' ', b"", |cell| [b'0' + cell], out);
                }
                out.push(b',');
                out.extend_from_slice(outcome.name().as_bytes());
            }
            Target::Jsonl => {
                out.extend_from_slice(b"{\"board\":\"");
                out.extend(board.marks(b".XO#"));
                if self.writes_moves {
                    out.extend_from_slice(b"\",\"moves\":[");
                    write_moves(moves, b',', b"\"", |cell| [b'0' + cell], out);
                }
                out.extend_from_slice(if self.writes_moves { b"],\"outcome\":\"" } else { b"\",\"outcome\":\"" });
                out.extend_from_slice(outcome.name().as_bytes());
                out.extend_from_slice(b"\"}");
            }
        }
        if !matches!(self.target, Target::Npy | Target::NpyMoves | Target::Grid) {
            out.push(b'\n');
        }
    }

    /// Why the record would not read back as it is, if it would not.
    #[inline]
    fn check(self, board: Board, moves: Option<&[Move]>) -> Result<(), Obstacle> {
        let is_bare = matches!(self.target, Target::Digits | Target::NpyMoves | Target::Parquet);
        Err(match moves {
            _ if self.target == Target::Npy => return Ok(()),
            None if board == Board::MALFORMED => Obstacle::Malformed,
            None if self.writes_moves => Obstacle::NoMoves,
            _ if !self.writes_moves && !board.is_drawable() => Obstacle::Undrawable,
            Some([]) if self.target == Target::Digits => {
                Obstacle::NeedsPairs("a game of no moves would be a blank line")
            }
            Some(moves) if is_bare && !Move::are_in_turn(moves) => {
                Obstacle::NeedsPairs("its players do not take turns from X")
            }
            Some(moves) if moves.len() > 9 && self.target == Target::NpyMoves => {
                Obstacle::NeedsPairs("it has more than nine moves")
            }
            _ => return Ok(()),
        })
    }
}

/// Why a target cannot express a record.
enum Obstacle {
    Malformed,
    NoMoves,
    Undrawable,
    NeedsPairs(&'static str),
}

impl Obstacle {
    #[cold]
    fn diagnose(self, target: Target) -> Diagnosis {
        let (cause, targets, filter): (_, &[_], _) = match self {
            Self::Malformed => ("it is malformed", &["npy"], Some(Setting::text("malformed", "skip"))),
            Self::NoMoves => {
                ("it is a board, which does not tell the order of its moves", &["line", "grid", "npy"], None)
            }
            Self::Undrawable => (
                "it is invalid in a way that a drawn board cannot show, such as a repeated cell",
                &["pairs", "npy"],
                Some(Setting::list("only", ["x", "o", "draw", "pending"])),
            ),
            Self::NeedsPairs(cause) => (cause, &["pairs"], None),
        };
        let diagnosis =
            Diagnosis::new(Problem::Unwritable, format!("cannot write this record as {target}, since {cause}"))
                .offer_any("use", targets.iter().map(|other| vec![Setting::text("to", other)]).collect());
        filter.into_iter().fold(diagnosis, |diagnosis, filter| diagnosis.offer("leave it out with", filter))
    }
}

/// Writes a list of moves. If they are not in turn each gets its player's mark, inside `quote`s.
#[inline]
fn write_moves<const N: usize>(
    moves: &[Move],
    separator: u8,
    quote: &[u8],
    spell: impl Fn(u8) -> [u8; N],
    out: &mut Vec<u8>,
) {
    let is_marked = !Move::are_in_turn(moves);
    for played in moves {
        if is_marked {
            let mark = if played.player() == Player::X { b"x" } else { b"o" };
            out.extend([quote, mark, &spell(played.cell()), quote].concat());
        } else {
            out.extend_from_slice(&spell(played.cell()));
        }
        out.push(separator);
    }
    out.truncate(out.len() - usize::from(!moves.is_empty()));
}
