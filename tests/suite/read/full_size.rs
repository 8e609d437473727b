//! Writing files that outrun the sample, and checking every record that is read from them.

use std::path::Path;
use std::sync::LazyLock;

use tictally::testing::Tuning;
use tictally::{Input, ReadOptions};

use super::forms::sample_games;
use super::{Record, read_with};
use crate::support::{board, cpu};

/// A tenth more than the 1 MiB that detection sees.
const FULL_BYTES: usize = 1_150_000;

pub static GAMES: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| sample_games(20_000, 10).iter().map(|game| game.moves().to_vec()).collect());

/// A legal game that X began, and its number in a file.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub id: usize,
    pub cells: &'a [u8],
}

/// One move. All its numbers start at 0.
pub struct Ply {
    pub id: usize,
    pub turn: usize,
    pub mark: char,
    pub cell: u8,
    pub row: u8,
    pub col: u8,
}

impl Played<'_> {
    pub fn plies(self, between: &str, spell: fn(Ply) -> String) -> String {
        let ply = |(turn, &cell): (usize, &u8)| {
            spell(Ply { id: self.id, turn, mark: ['X', 'O'][turn % 2], cell, row: cell / 3, col: cell % 3 })
        };
        self.cells.iter().enumerate().map(ply).collect::<Vec<_>>().join(between)
    }

    pub fn list(self, between: &str) -> String {
        self.plies(between, |ply| ply.cell.to_string())
    }

    /// For each cell, 0 if it is X's, 1 if it is O's and 2 if it is empty.
    fn holders(self) -> [usize; 9] {
        let mut holders = [2; 9];
        self.cells.iter().enumerate().for_each(|(turn, &cell)| holders[usize::from(cell)] = turn % 2);
        holders
    }

    /// `picture` with the mark of the next cell in place of each `$`.
    pub fn draw(self, picture: &str, marks: [&str; 3]) -> String {
        let marks = self.holders().map(|holder| marks[holder]).into_iter().chain([""]);
        picture.split('$').zip(marks).flat_map(|(piece, mark)| [piece, mark]).collect()
    }

    pub fn board(self) -> String {
        self.draw("$$$$$$$$$", ["X", "O", "."])
    }

    /// The marks for X, O and empty, given those for the player to move, the other one and empty.
    pub fn movers<T>(self, [own, other, empty]: [T; 3]) -> [T; 3] {
        if self.cells.len().is_multiple_of(2) { [own, other, empty] } else { [other, own, empty] }
    }

    /// One-hot values. `planes` has the plane of X, of O and of the empty cells, which is left out if it is `count`.
    pub fn one_hot(self, planes: [usize; 3], count: usize, are_last: bool) -> Vec<u8> {
        let mut values = vec![0; 9 * count];
        for (cell, plane) in self.holders().into_iter().map(|holder| planes[holder]).enumerate() {
            if plane < count {
                values[if are_last { cell * count + plane } else { plane * 9 + cell }] = 1;
            }
        }
        values
    }
}

/// The sample games, over and over.
pub fn played() -> impl Iterator<Item = Played<'static>> {
    GAMES.iter().cycle().enumerate().map(|(id, cells)| Played { id, cells })
}

/// The text of a file that is longer than the sample, and its games. In `frame`, `@` stands for the records, and
/// what follows a second `@` parts them.
pub fn write<'a>(
    frame: &str,
    games: impl Iterator<Item = Played<'a>>,
    record: impl Fn(Played) -> String,
) -> (String, Vec<Played<'a>>) {
    let mut parts = frame.split('@');
    let [head, tail, between] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let (mut text, mut written) = (head.to_owned(), Vec::new());
    for game in games {
        text += if written.is_empty() { "" } else { between };
        text += &record(game);
        written.push(game);
        if text.len() > FULL_BYTES {
            return (text + tail, written);
        }
    }
    panic!("{} games make only {} bytes", written.len(), text.len());
}

/// What is wrong with the reading of `file`, from memory and from a stream, in several chunk sizes and threads.
/// A file that fails is saved, to be looked at.
pub fn fault(file: &[u8], options: &ReadOptions, games: &[Played], has_moves: bool) -> Option<String> {
    let is_right = |((found, moves), game): (&Record, &Played)| {
        let cells = moves.iter().flatten().map(|played| played.cell());
        *found == board(&game.board()) && (!has_moves || cells.eq(game.cells.iter().copied()))
    };
    let ways = [
        (1, None, false, Input::bytes("in", file)),
        (2, None, true, Input::reader("in", file)),
        (5, Some(4099), false, Input::reader("in", file)),
    ];
    let fault = ways.into_iter().find_map(|(threads, chunk_bytes, no_fast_path, input)| {
        let engine = cpu().threads(threads).tuning(Tuning { chunk_bytes, no_fast_path, ..Tuning::default() });
        let fault = match read_with(&engine, input.options(options.clone())) {
            Err(error) => error.to_string(),
            Ok((records, report)) => match records.iter().zip(games).position(|pair| !is_right(pair)) {
                Some(index) => format!("record {index} is MISREAD as {:?}", report.read_as),
                None if records.len() != games.len() => format!("{} records of {}", records.len(), games.len()),
                None => format!("warned: {}", report.warnings.first()?),
            },
        };
        Some(format!("on {threads} threads, {fault}"))
    })?;
    let mut checksum = flate2::Crc::new();
    checksum.update(file);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("misread-{:08x}", checksum.sum()));
    std::fs::write(&path, file).unwrap();
    Some(format!("{} {:?}: {fault}", path.display(), String::from_utf8_lossy(&file[..120])))
}

/// The options, the frame as [`write`] takes it, and the text of a record.
pub type Case<'a> = (ReadOptions, &'a str, fn(Played) -> String);

#[track_caller]
pub fn assert_none(faults: impl IntoIterator<Item = Option<String>>) {
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn faults(cases: &[Case], has_moves: bool) -> impl Iterator<Item = Option<String>> {
    cases.iter().map(move |(options, frame, record)| {
        let (text, games) = write(frame, played(), record);
        fault(text.as_bytes(), options, &games, has_moves)
    })
}

#[track_caller]
pub fn assert_boards(cases: &[Case]) {
    assert_none(faults(cases, false));
}

#[track_caller]
pub fn assert_moves(cases: &[Case]) {
    assert_none(faults(cases, true));
}
