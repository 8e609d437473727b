//! What speaks for itself. Only how the records are spelt and what they are called counts, and never whether they are legal.

use tictally_rules::syntax::names;

use super::codings::guess::{Guess, Spelling};
use crate::read::options::{Format, ReadOptions};

/// What the place that holds the records is called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    /// There is nothing beside them: they are lines, grids, or the rows of an array.
    Whole,
    /// They are fields of a table with no header.
    None,
    Unlisted,
    /// Their columns are called for cells or for moves, as `TL` and `m1` are.
    Series,
    Listed,
    /// An option says that these are the records.
    Given,
}

impl Name {
    /// That of one column or key.
    pub fn of(name: &str) -> Self {
        if name.is_empty() {
            Self::None
        } else if names::listed(name).is_some() {
            Self::Listed
        } else {
            Self::Unlisted
        }
    }

    /// That of whole lines or grids.
    pub fn of_whole(options: &ReadOptions) -> Self {
        let is_given = matches!(options.format, Some(Format::Grid | Format::Line | Format::Moves));
        if is_given { Self::Given } else { Self::Whole }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Voice {
    /// Most records are not spelt so.
    Unfit,
    /// They parse, as many things do. Such a reading is offered, and never taken.
    Silent,
    /// They speak only where nothing else does, as empty boards do.
    Faint,
    Clear,
}

pub fn voice(guess: &Guess, name: Name, options: &ReadOptions) -> Voice {
    if guess.results.is_empty() && matches!(name, Name::Series | Name::Listed | Name::Given) {
        Voice::Faint
    } else if !guess.fits_most() {
        Voice::Unfit
    } else if guess.is_boards() {
        of_boards(guess, name)
    } else {
        of_moves(guess, name, options)
    }
}

fn of_boards(guess: &Guess, name: Name) -> Voice {
    match name {
        Name::Given | Name::Whole => Voice::Clear,
        _ if guess.spelling == Spelling::Marked => Voice::Clear,
        _ if guess.is_blank() => Voice::Faint,
        Name::Listed => Voice::Clear,
        // Answers of A or B, and ticks on a form.
        _ if guess.is_letters() => Voice::Silent,
        _ if has_three_values(guess) => Voice::Clear,
        // A mask of legal moves.
        _ => Voice::Faint,
    }
}

fn has_three_values(guess: &Guess) -> bool {
    let has_both = guess.boards().any(|board| board.x != 0) && guess.boards().any(|board| board.o != 0);
    has_both && guess.boards().any(|board| board.empty_cells() != 0)
}

fn of_moves(guess: &Guess, name: Name, options: &ReadOptions) -> Voice {
    let speaks = match (name, guess.spelling) {
        // Any empty field is a list of no moves.
        (Name::None | Name::Unlisted | Name::Series, _) if guess.most_moves == 0 => return Voice::Unfit,
        _ if options.is_typed && name == Name::Whole => true,
        _ if is_one_move(guess, name) && !options.names_moves() => false,
        (Name::Given | Name::Series, _) => true,
        // A column called `moves` may count them, or be empty.
        (Name::Listed, _) if guess.most_moves == 0 || (guess.are_numbers && guess.most_moves <= 2) => {
            return Voice::Faint;
        }
        (Name::Listed, _) | (_, Spelling::Marked) | (Name::Whole | Name::None, Spelling::Coordinates) => true,
        (Name::Whole, Spelling::Plain) => doubt_about_digits(guess, options).is_none(),
        _ => false,
    };
    if speaks { Voice::Clear } else { Voice::Silent }
}

/// Whether no record holds two moves, so that each may be one move of a longer game.
pub fn is_one_move(guess: &Guess, name: Name) -> bool {
    let are_pairs = guess.are_twos && !guess.are_numbers && guess.lists.iter().flatten().all(|&cell| cell <= 3);
    let is_lone_record = guess.spelled() == 1 && !matches!(name, Name::None | Name::Unlisted);
    let is_listed_list = name == Name::Listed && !guess.are_numbers;
    (guess.most_moves == 1 || are_pairs) && !is_lone_record && !is_listed_list && guess.coding.row_parts().is_none()
}

/// Why bare digits with no name may be something other than games.
pub fn doubt_about_digits(guess: &Guess, options: &ReadOptions) -> Option<&'static str> {
    if guess.first_numbers_rise {
        Some("the first numbers of its records rise by one, as ids do")
    } else if guess.is_overlong && options.padding.named().next().is_none() {
        Some("its records have over nine numbers, so some are no moves")
    } else if guess.are_twos && !options.names_moves() {
        Some("each of its records has two numbers, as a row and a column do")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Voice::*;
    use super::*;
    use crate::read::detect::codings::guess_coding;

    const NAMES: [Name; 4] = [Name::Whole, Name::None, Name::Unlisted, Name::Listed];

    fn voice_of(lines: &str, name: Name, options: &ReadOptions) -> Voice {
        let records: Vec<_> = lines.lines().map(|line| vec![line.as_bytes()]).collect();
        voice(&guess_coding(&records, None, options), name, options)
    }

    fn voices(lines: &str) -> [Voice; 4] {
        NAMES.map(|name| voice_of(lines, name, &ReadOptions::new()))
    }

    #[test]
    fn marks_speak_under_any_name() {
        for lines in ["XO.X.....", "X4 O0 X8", r#"[{"row":0,"col":0},{"row":1,"col":1}]"#, "1,2,0,0,0,0,0,0,0"] {
            assert_eq!(voices(lines), [Clear; 4], "{lines}");
        }
    }

    #[test]
    fn pairs_and_squares_speak_with_no_name_or_a_listed_one() {
        for lines in ["[0,0],[1,1]", "a1 b2", "0-0 1-1"] {
            assert_eq!(voices(lines), [Clear, Clear, Silent, Clear], "{lines}");
        }
    }

    #[test]
    fn bare_digits_speak_alone_or_under_a_listed_name() {
        assert_eq!(voices("0 3 1 4 2"), [Clear, Silent, Silent, Clear]);
    }

    #[test]
    fn bare_digits_do_not_speak_in_twos_or_tens_or_after_ids() {
        let typed = ReadOptions::new().typed();
        for lines in ["0 4\n2 2", "1,0,3,1,4,2,-1,-1,-1,-1", "1 0 3\n2 4 0\n3 8 7"] {
            assert_eq!(voices(lines)[0], Silent, "{lines}");
            assert_eq!(voice_of(lines, Name::Whole, &typed), Clear, "{lines}");
        }
    }

    #[test]
    fn a_field_that_never_holds_two_moves_is_no_game() {
        assert_eq!(voices("4\n0"), [Silent; 4]);
        assert_eq!(voice_of("X4\nO0", Name::Given, &ReadOptions::new()), Silent);
    }

    #[test]
    fn empty_boards_and_masks_yield_to_all_else() {
        assert_eq!(voices(".........")[2], Faint);
        assert_eq!(voices("[0,1,1,0,1,1,1,1,1]")[2], Faint);
    }

    #[test]
    fn half_of_the_records_are_enough_and_legality_is_no_matter() {
        assert_eq!(voices("XXXOOOXXX\nlost")[2], Clear);
        assert_eq!(voices("XO.......\nlost\ngone")[2], Unfit);
    }
}
