//! A coding, and how some records fare under it.

use tictally_rules::errors::{Diagnosis, Setting};
use tictally_rules::game::{Board, Rules};
use tictally_rules::notation::cell_spelling::Spaces;
use tictally_rules::notation::{CellCoding, Coding, Marks, from_players_side};

/// The fields of each record. A broken record has none.
pub type SampledFields<'a> = [Vec<&'a [u8]>];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParseResult {
    Unread,
    /// It is spelled in this way, but lies off the board.
    Spelled,
    /// It is a list of no moves, which any blank field would be.
    Void,
    Read(Board),
}

impl ParseResult {
    pub fn board(self) -> Option<Board> {
        if let Self::Read(board) = self { Some(board) } else { None }
    }
}

/// How much the spelling of some records says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Numbers, or letters that could be answers.
    Plain,
    /// Pairs, or squares such as `a1`.
    Coordinates,
    /// Nothing but a game is written so: X and O in nine cells, planes, marked moves, or move objects.
    Marked,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub coding: Coding,
    /// One for each record.
    pub results: Vec<ParseResult>,
    /// The cells played in each record, if the records are move lists.
    pub lists: Vec<Vec<u8>>,
    /// The most moves in a record.
    pub most_moves: usize,
    pub spelling: Spelling,
    /// Whether each record is written as one number, as an id or a count is.
    pub are_numbers: bool,
    /// Whether there are three records or more, and each starts with a number one above that of the last.
    pub first_numbers_rise: bool,
    /// Whether every list of cells has two items.
    pub are_twos: bool,
    /// Whether most lists of cells have over nine items, with their padding.
    pub is_overlong: bool,
    pub notes: Vec<String>,
    /// The setting without which the coding is only a stand-in, and why.
    pub needs: Option<Diagnosis>,
}

impl Guess {
    pub fn new(coding: Coding, results: Vec<ParseResult>) -> Self {
        Self {
            coding,
            results,
            lists: Vec::new(),
            most_moves: 0,
            spelling: Spelling::Plain,
            are_numbers: false,
            first_numbers_rise: false,
            are_twos: false,
            is_overlong: false,
            notes: Vec::new(),
            needs: None,
        }
    }

    pub fn boards(&self) -> impl Iterator<Item = Board> {
        self.results.iter().filter_map(|result| result.board())
    }

    pub fn read(&self) -> usize {
        self.boards().count()
    }

    pub fn spelled(&self) -> usize {
        self.results.iter().filter(|&&result| result != ParseResult::Unread).count()
    }

    /// The share of the records that are read. Void ones count only if there are no others.
    pub fn share(&self) -> f64 {
        match self.results.iter().filter(|&&result| result != ParseResult::Void).count() {
            0 => f64::from(!self.results.is_empty()),
            written => self.read() as f64 / written as f64,
        }
    }

    pub fn fits_most(&self) -> bool {
        self.share() >= 0.5
    }

    /// Whether it reads nine tenths of the records, or all but one of a few.
    pub fn is_sound(&self) -> bool {
        self.share() >= 0.9 || (self.read() > 1 && self.unread() == 1)
    }

    pub fn unread(&self) -> usize {
        self.results.iter().filter(|result| matches!(result, ParseResult::Unread | ParseResult::Spelled)).count()
    }

    /// Whether its boards are all empty, as those on which games start are.
    pub fn is_blank(&self) -> bool {
        self.boards().all(|board| board == Board::EMPTY)
    }

    /// How many of the records that are read no legal game reaches.
    pub fn illegal(&self) -> usize {
        self.boards().filter(|&board| !is_legal(board)).count()
    }

    pub fn is_marked(&self) -> bool {
        self.spelling == Spelling::Marked
    }

    pub fn is_boards(&self) -> bool {
        matches!(self.coding, Coding::Cells(_) | Coding::Planes(_))
    }

    pub fn is_letters(&self) -> bool {
        matches!(self.coding, Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. }))
    }

    pub fn has_stripped_cells(&self) -> bool {
        matches!(self.coding, Coding::Cells(CellCoding { spaces: Spaces::Stripped, .. }))
    }

    pub fn has_space_cells(&self) -> bool {
        matches!(self.coding, Coding::Cells(CellCoding { spaces: Spaces::Cells, .. }))
    }
}

pub fn is_legal(board: Board) -> bool {
    board.why_invalid(Rules::AnyFirst).is_none()
}

/// Of some `codings`, each a setting and the boards that it gives, those under which about the most boards are legal.
/// Each comes with its index, and with `relative` if that is what lets X open.
pub fn legal_choices(codings: &[(Setting, Vec<ParseResult>)]) -> Vec<(usize, Vec<Setting>)> {
    let faults = |results: &[ParseResult], rules, is_relative: bool| {
        let view = |board| if is_relative { from_players_side(board) } else { board };
        results
            .iter()
            .filter(|result| result.board().is_none_or(|board| view(board).why_invalid(rules).is_some()))
            .count()
    };
    let fewest = codings.iter().map(|(_, results)| faults(results, Rules::AnyFirst, false)).min().unwrap_or(0);
    let legal_under = |rules, is_relative: bool| -> Vec<_> {
        let is_legal = |results: &[ParseResult]| {
            faults(results, rules, is_relative) <= (fewest + results.len() / 20).min(results.len() / 2)
        };
        let legal = codings.iter().enumerate().filter(|(_, (_, results))| is_legal(results));
        let choice = |setting: &Setting| {
            [setting.clone()].into_iter().chain(is_relative.then(|| Setting::on("relative"))).collect()
        };
        legal.map(|(index, (setting, _))| (index, choice(setting))).collect()
    };
    let x_first = legal_under(Rules::XFirst, false);
    if x_first.is_empty() {
        [legal_under(Rules::AnyFirst, false), legal_under(Rules::XFirst, true)].concat()
    } else {
        x_first
    }
}
