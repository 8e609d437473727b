//! Telling titles and headers from records, damaged ones included.

use super::Sample;
use super::names::{self, Hint};
use crate::read::layout::is_remark;
use crate::read::notation::Mark;
use crate::read::notation::move_spelling::without_lead_in;
use crate::read::text::{self, bare, first_line, is_blank, number, plural, shown};

/// The most lines that are taken for titles.
const MAX_TITLES: usize = 1000;

/// The lines above the first record.
#[derive(Clone, Debug, Default)]
pub struct Preamble {
    pub length: usize,
    pub titles: Vec<Vec<u8>>,
    pub header: Option<Vec<u8>>,
}

impl Preamble {
    /// The comments and prose that start the sample.
    pub fn of_titles(sample: Sample) -> Self {
        let passes_prose = sample.options.header != Some(false);
        let preamble = Self::while_lines(sample.text, |line| is_remark(line) || (passes_prose && is_title(line)));
        if preamble.has_prose() || sample.options.header != Some(true) {
            return preamble;
        }
        let forced = Self::of_forced_header(sample.after(preamble.length));
        Self { length: preamble.length + forced.length, header: forced.header, ..preamble }
    }

    /// The first line, if the options call it a header.
    pub fn of_forced_header(sample: Sample) -> Self {
        let mut is_wanted = sample.options.header == Some(true);
        let mut preamble = Self::while_lines(sample.text, |_| std::mem::take(&mut is_wanted));
        preamble.header = preamble.titles.pop();
        preamble
    }

    /// The lines that start `text` and pass `is_title`, which sees those that are not blank, trimmed.
    pub fn while_lines(text: &[u8], mut is_title: impl FnMut(&[u8]) -> bool) -> Self {
        let (mut preamble, mut at) = (Self::default(), 0);
        while at < text.len() && preamble.titles.len() < MAX_TITLES {
            let (line, length) = first_line(&text[at..]);
            at += length;
            if !is_blank(line) {
                if length > 4096 || !is_title(line.trim_ascii()) {
                    break;
                }
                preamble.titles.push(line.trim_ascii().to_vec());
                preamble.length = at;
            }
        }
        preamble
    }

    pub fn has_prose(&self) -> bool {
        self.titles.iter().any(|title| !is_remark(title))
    }

    /// The lines that are passed over wherever they come again.
    pub fn recurring(&self) -> Vec<Vec<u8>> {
        self.header.iter().chain(self.titles.iter().filter(|title| !is_remark(title))).cloned().collect()
    }

    pub fn describe(&self, announced: Option<u64>) -> Option<String> {
        let titles =
            self.titles.first().map(|first| format!("{} ({})", plural(self.titles.len(), "title line"), shown(first)));
        let header = self.header.as_ref().map(|header| format!("a header ({})", shown(header)));
        let parts: Vec<_> =
            titles.into_iter().chain(announced.map(|count| format!("a count of {count}"))).chain(header).collect();
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(" and ")))
    }
}

/// Whether `token` has a run of letters that cannot be marks.
fn is_word(token: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || (!byte.is_ascii() && !token.starts_with(&[0xE2]));
    let is_wordy = |run: &[u8]| run.len() > 2 && run.iter().filter(|byte| !b"xoabeXOABE".contains(byte)).count() > 1;
    token.split(|byte| !is_letter(byte)).any(is_wordy) && !text::is_missing_value(token)
}

/// Whether `token` is mostly marks, as a board is even when it is damaged.
fn is_mostly_marks(token: &[u8]) -> bool {
    let count = |bytes: &[u8]| token.iter().filter(|byte| bytes.contains(byte)).count();
    let (is_nine, x_and_o) = (token.len() == 9, count(b"xXoO"));
    let is_usual = token.len() >= 5 && 5 * count(b"xXoO._-/| ") >= 3 * token.len();
    let others = token.len() - count(b"xXoOaAbBeE._-?/|, ") - if is_nine { count(b"0123456789") } else { 0 };
    (is_usual && (x_and_o > 2 || count(b"._") > 1 || is_nine))
        || (is_nine && (x_and_o > 3 || count(b"xXoObB") > 5))
        || (token.len() >= 9 && others < 2 && count(b"xXoOaAbB") > 0)
}

/// Whether a trimmed line is prose or its underline, and no damaged record.
pub fn is_title(line: &[u8]) -> bool {
    let line = without_lead_in(line);
    if line.iter().all(|byte| b"=*~ ".contains(byte)) || (line.len() > 9 && line.iter().all(|&byte| byte == b'-')) {
        return !line.is_empty();
    }
    let tokens: Vec<_> = line.split(|byte| b" \t,;|[]()'\"".contains(byte)).filter(|token| !token.is_empty()).collect();
    let words = tokens.iter().filter(|token| is_word(token)).count();
    let is_data =
        |token: &[u8]| Mark::of(token).is_some() || matches!(token, [_, b'0'..=b'9'] | [_, b'-' | b':', b'0'..=b'9']);
    let data = tokens.iter().filter(|token| is_data(token)).count();
    let counts_things = tokens.iter().any(|token| text::is_one_of(token, &["games", "boards", "positions", "records"]));
    let starts_as_data = matches!(line, [b'[' | b'{', ..] | [b'(', b'0'..=b'9', ..])
        || (words == 1 && !counts_things && line[0].is_ascii_digit());
    let opens_with_data = match tokens[..] {
        [first, second, ..] if is_data(first) && (is_data(second) || names::is_result(second)) => true,
        [[start @ .., _], ..] if start.len() > 2 => {
            start[..3].iter().all(|byte| b"xXoO._-".contains(byte)) && start[..3].iter().any(u8::is_ascii_alphabetic)
        }
        _ => false,
    };
    let ends_as_data = matches!(line, [.., b'}' | b']']) && (line.ends_with(b"]]") || line.contains(&b'"'));
    let has_bars = text::count(line, b'|') + text::count(line, 0xE2) == 2 && words == 1;
    let is_record = starts_as_data
        || opens_with_data
        || ends_as_data
        || has_bars
        || tokens.iter().any(|token| is_mostly_marks(token));
    words > 0 && data <= 2 * words && !is_record
}

/// Whether the fields of `row` name the columns of the rows `below`.
pub fn is_header(row: &[&[u8]], below: &[Vec<&[u8]>]) -> bool {
    let fields: Vec<&[u8]> = row.iter().map(|field| bare(field)).collect();
    let named: Vec<&[u8]> = fields.iter().copied().filter(|field| !field.is_empty()).collect();
    let is_distinct =
        |fields: &[&[u8]]| fields.iter().enumerate().all(|(i, it)| !it.is_empty() && !fields[..i].contains(it));
    // The row itself recurs where logs were appended.
    let others = || below.iter().filter(|other| *other != row);
    let names_nine_cells = |(start, nine): (usize, &[&[u8]])| {
        let mut values: Vec<&[u8]> =
            others().flat_map(|row| row.iter().skip(start).take(9)).map(|it| bare(it)).collect();
        let has_letters = values.iter().any(|value| matches!(Mark::of(value), Some(Mark::Letter(_))));
        values.sort();
        values.dedup();
        let counts =
            [0.0, 1.0].iter().any(|base| (0..9u8).all(|i| number(nine[usize::from(i)]) == Some(base + f64::from(i))));
        let is_beside_word = named
            .iter()
            .any(|field| field.iter().any(u8::is_ascii_alphabetic) && field.len() > 1 && !names::is_result(field));
        let has_marks = nine.iter().any(|field| matches!(Mark::of(field), Some(Mark::Letter(b'x' | b'o'))));
        let is_above_cells = (1..=3).contains(&values.len()) || (has_letters && values.len() < 8);
        let is_above_floats = !nine[0].contains(&b'.') && values.iter().any(|value| value.ends_with(b".0"));
        is_distinct(nine)
            && !has_marks
            && (is_above_cells
                || (counts && (has_letters || is_beside_word || is_above_floats || fields[0].is_empty())))
    };
    if fields.windows(9).enumerate().take(8).any(names_nine_cells) {
        return true;
    }
    let is_value = |field: &&[u8]| {
        let has_digits =
            field.iter().filter(|byte| byte.is_ascii_digit()).count() > 1 && !field[0].is_ascii_alphabetic();
        let has_pair = field.windows(3).any(|it| matches!(it, [b'[' | b'(', b'0'..=b'9', b',']));
        has_digits
            || has_pair
            || without_lead_in(field).len() < field.len()
            || number(field).is_some()
            || is_mostly_marks(field)
            || names::is_result(field)
            || matches!(field, [b'[' | b'{', ..])
            || text::count(field, b']') > text::count(field, b'[')
    };
    let is_known = |field: &&[u8]| names::hint(&String::from_utf8_lossy(field)) != Hint::Nothing;
    // `X1,O1,X2` names columns, unless the moves below start with a letter too.
    let is_lettered = |field: &[u8]| {
        matches!(
            field.to_ascii_lowercase()[..],
            [b'a'..=b'c' | b'x' | b'o', b'0'..=b'9' | b'(' | b':', ..] | [b'x' | b'o', b'a'..=b'c', b'1'..=b'3']
        )
    };
    let is_above_plain_moves = others().next().is_some() && !others().flatten().any(|it| is_lettered(bare(it)));
    let is_move = |field: &[u8]| is_lettered(field) && !(is_above_plain_moves && field.len() == 2 && named.len() > 4);
    // Too few fields to be a board, `a,b` is a header.
    let is_mark = |field: &[u8]| Mark::of(field).is_some() && (fields.len() > 2 || !b"abeABE".contains(&field[0]));
    let marks = named.iter().filter(|field| is_mark(field) || is_move(field)).count();
    let spelled: Vec<_> = named.iter().map(|field| String::from_utf8_lossy(field)).collect();
    let is_series = names::series(&spelled).iter().any(|it| it.len() > 8);
    let is_wordy = named.iter().any(is_known) || marks == 0 || (named.len() > 8 && 3 * marks <= named.len());
    !named.is_empty()
        && !named.iter().any(is_value)
        && (is_series || (is_wordy && 2 * marks <= named.len() && (named.len() < 3 || named[0] != named[1])))
}
