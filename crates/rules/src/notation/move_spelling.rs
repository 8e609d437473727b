//! Finding the moves in the text of a move list.

use super::move_object;
use super::padding::Padding;
use crate::syntax::brackets::{Bracketed, closed_length, group};
use crate::syntax::error_kind::ParseErrorKind;
use crate::syntax::parse_error::ParseError;
use crate::syntax::text::{self, bare, chars, is_missing_value, quoted, strip_prefix_ignoring_case};

/// How a move is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `[0,2]`, `(0,2)` or `0-2`.
    Pairs,
    /// `2`.
    Numbers,
    /// `c1`.
    Squares,
}

/// One move as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// The letter of the player, if the move carries one.
    pub mark: Option<u8>,
    /// The row, which a cell number lacks.
    pub row: Option<&'a [u8]>,
    /// The column or the cell number.
    pub last: &'a [u8],
}

/// What a row that is one move holds before its cell or column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowParts {
    pub has_player: bool,
    pub has_row: bool,
    /// Whether each move names its player, in a field of its own or as in `x4`.
    pub is_marked: bool,
}

/// Replaces `tokens` with the moves of some rows, whose `fields` follow each other.
pub fn tokenize_rows<'a>(
    fields: &[&'a [u8]],
    parts: RowParts,
    style: Style,
    pads: &Padding,
    tokens: &mut Vec<Token<'a>>,
) -> Result<(), ParseError<'a>> {
    tokens.clear();
    let mut list = List { style, pads, tokens, padding: None, has_ended: false };
    for row in fields.chunks_exact(1 + usize::from(parts.has_player) + usize::from(parts.has_row)) {
        let player = parts.has_player.then(|| bare(row[0]));
        list.read_parts(player, parts.has_row.then(|| bare(row[row.len() - 2])), bare(row[row.len() - 1]))?;
    }
    Ok(())
}

/// Replaces `tokens` with the moves in one field that holds a list, or in a field a move.
pub fn spell<'a>(
    fields: &[&'a [u8]],
    style: Style,
    pads: &Padding,
    tokens: &mut Vec<Token<'a>>,
) -> Result<(), ParseError<'a>> {
    tokens.clear();
    let mut list = List { style, pads, tokens, padding: None, has_ended: false };
    if let [whole] = fields {
        let text = bare(without_lead_in(bare(whole)));
        let run = pads.unseparated(text);
        return if style == Style::Numbers && is_digit_run(run) { list.read_run(run) } else { list.read(text) };
    }
    fields.iter().try_for_each(|field| list.read_one(bare(field)))
}

/// `text` without a leading `Input:` or `@moves =`.
pub fn without_lead_in(text: &[u8]) -> &[u8] {
    let after = |text, words: &[&str]| {
        let rest = words.iter().find_map(|word| strip_prefix_ignoring_case(text, word.as_bytes()));
        match rest.map(<[u8]>::trim_ascii_start) {
            Some([b':' | b'=', rest @ ..]) => rest.trim_ascii_start(),
            _ => text,
        }
    };
    after(after(text.trim_ascii_start(), &["input"]), &["@moves", "my @moves", "moves"])
}

/// Whether `text` is like `04812` or `048---`, with a move to each digit.
fn is_digit_run(text: &[u8]) -> bool {
    let is_padding = |byte: &u8| matches!(byte, b'-' | b'?');
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && text[digits..].iter().all(is_padding)
}

struct List<'a, 'b> {
    style: Style,
    pads: &'b Padding,
    tokens: &'b mut Vec<Token<'a>>,
    /// The first padding since the last move.
    padding: Option<&'a [u8]>,
    has_ended: bool,
}

impl<'a> List<'a, '_> {
    fn read_run(&mut self, text: &'a [u8]) -> Result<(), ParseError<'a>> {
        text.chunks(1).try_for_each(|last| self.push(Token { mark: None, row: None, last }))
    }

    /// Reads a field that holds one move, or padding.
    fn read_one(&mut self, field: &'a [u8]) -> Result<(), ParseError<'a>> {
        let before = self.tokens.len();
        self.read(field)?;
        match self.tokens.len() - before {
            0 => self.pad(field),
            1 => {}
            _ => return Err(ParseError::new(field, ParseErrorKind::SeveralMoves)),
        }
        Ok(())
    }

    /// Reads a move whose parts are stored apart. `last` is its column, or without a `row` the whole move.
    fn read_parts(
        &mut self,
        player: Option<&'a [u8]>,
        row: Option<&'a [u8]>,
        last: &'a [u8],
    ) -> Result<(), ParseError<'a>> {
        let mark = match player {
            Some([letter @ (b'x' | b'X' | b'o' | b'O' | b'a' | b'A' | b'b' | b'B')]) => {
                Some(letter.to_ascii_lowercase())
            }
            Some(other) => {
                return Err(ParseError::new(other, ParseErrorKind::NoMove { length: other.len(), example: "X or O" }));
            }
            None => None,
        };
        let Some(row) = row else {
            let mut tokens = Vec::new();
            List { tokens: &mut tokens, padding: None, ..*self }.read_one(last)?;
            let token = tokens.pop().map(|token| Token { mark: mark.or(token.mark), ..token });
            return self.push(token.unwrap_or(Token { mark, row: None, last: &last[..0] }));
        };
        let whole_number = |text| match leading_number(text) {
            Some((number, [])) if self.style == Style::Pairs => Ok(number),
            _ => Err(self.not_a_move(text)),
        };
        self.push(Token { mark, row: Some(whole_number(row)?), last: whole_number(last)? })
    }

    fn read(&mut self, text: &'a [u8]) -> Result<(), ParseError<'a>> {
        if self.has_ended {
            return Ok(());
        }
        let text = text.strip_suffix(b";").or(text.strip_suffix(b",")).unwrap_or(text).trim_ascii_end();
        let mut rest = self.inside_outer_brackets(text)?;
        let is_enclosed = rest.len() < text.len();
        let mut next_ply = starts_with_ply(rest).then_some(b'1');
        let mut first_separator = None;
        for index in 0.. {
            let gap;
            (gap, rest) = split_gap(rest);
            let commas = gap.iter().filter(|byte| b",;|/".contains(byte)).count();
            if commas > 1 {
                self.pad(gap);
            }
            if let (Some(ply), [number, b'.' | b')', after @ ..]) = (next_ply, rest)
                && *number == ply
            {
                next_ply = Some(ply + 1);
                rest = after.trim_ascii_start();
            }
            self.has_ended |= self.pads.ends_at(rest);
            if rest.is_empty() || self.has_ended {
                break;
            }
            let is_dash =
                index > 0 && gap.is_empty() && matches!(rest, [b'-', next, ..] if next.is_ascii_alphanumeric());
            // `0,0 1,1` and `0-0 1-1` are pairs, and `0 4 8;1` has a label, so cell numbers keep to one separator.
            let tab = gap.first().filter(|&&byte| byte == b'\t');
            let separator = (gap.iter().find(|byte| b",;|/".contains(byte)).or(tab), is_dash);
            if self.style == Style::Numbers && index > 0 && *first_separator.get_or_insert(separator) != separator {
                return Err(ParseError::new(rest, ParseErrorKind::MixedSeparators));
            }
            rest = &rest[usize::from(is_dash && self.style != Style::Pairs)..];
            rest = match rest {
                [b'{', ..] if is_enclosed => self.read_object(rest)?,
                [b'"' | b'\'', ..] => self.read_quoted(rest)?,
                [b'[', _, b']', ..] | [b'[', _, _, b']', ..] | [b'(', _, b')', ..] | [b'(', _, _, b')', ..]
                    if !is_enclosed =>
                {
                    let length = closed_length(rest).ok_or_else(|| self.not_a_move(rest))?;
                    self.read_one(&rest[1..length - 1]).map(|()| &rest[length..])?
                }
                _ => self.read_item(rest)?,
            };
        }
        Ok(())
    }

    /// Quotes hold one move: in `"0,4,8",1` the list ends with them.
    fn read_quoted(&mut self, text: &'a [u8]) -> Result<&'a [u8], ParseError<'a>> {
        let (inside, length) = quoted(text).ok_or_else(|| self.not_a_move(text))?;
        if inside.iter().any(|byte| b"\"'".contains(byte)) {
            return Err(self.not_a_move(text));
        }
        self.read_one(inside.trim_ascii()).map(|()| &text[length..])
    }

    fn read_object(&mut self, text: &'a [u8]) -> Result<&'a [u8], ParseError<'a>> {
        let length = closed_length(text).ok_or_else(|| self.not_a_move(text))?;
        let [player, row, column, cell] = move_object::parts(&text[..length]);
        // A player's name or number does not say who is X.
        let player = player.filter(|player| matches!(player, [b'x' | b'X' | b'o' | b'O' | b'a' | b'A' | b'b' | b'B']));
        match (row, column, cell) {
            (Some(row), Some(column), _) => self.read_parts(player, Some(row), column)?,
            (_, _, Some([b'{', ..])) => match move_object::parts(cell.filter(|cell| cell.len() > 1).unwrap_or(b"{}")) {
                [_, Some(row), Some(column), _] => self.read_parts(player, Some(row), column)?,
                _ => return Err(self.not_a_move(text)),
            },
            (_, _, Some(cell)) => self.read_parts(player, None, cell)?,
            _ => return Err(self.not_a_move(text)),
        }
        Ok(&text[length..])
    }

    /// `text` without the brackets around the whole list, if it has them.
    fn inside_outer_brackets(&self, text: &'a [u8]) -> Result<&'a [u8], ParseError<'a>> {
        let Some(closer) = text.first().and_then(|&opener| closer_of(opener)) else { return Ok(text) };
        match group(text) {
            _ if self.style == Style::Pairs && bracketed_pair(text).is_some() => Ok(text),
            Bracketed::Closed(length) if length == text.len() && text.ends_with(&[closer]) => Ok(&text[1..length - 1]),
            Bracketed::Closed(_) => Ok(text),
            Bracketed::Open | Bracketed::TooDeep(_) => Err(self.not_a_move(text)),
        }
    }

    /// Reads one move or one padding, and returns what follows it.
    fn read_item(&mut self, text: &'a [u8]) -> Result<&'a [u8], ParseError<'a>> {
        if let Some(rest) = self.pads.after_token(text) {
            self.pad(&text[..text.len() - rest.len()]);
            return Ok(rest);
        }
        let (word, after_word) = split_while(text, |byte| !b",;|/'\"[]() \t\r\n".contains(&byte));
        let starts_pair = || self.style == Style::Pairs && tight_pair(text).is_some();
        if !word.is_empty() && self.pads.pads(word) && !starts_pair() {
            self.pad(word);
            return Ok(after_word);
        }
        let (mark, body) = match text {
            [mark @ (b'x' | b'X' | b'o' | b'O'), rest @ ..] | [mark @ (b'a' | b'A' | b'b' | b'B'), rest @ ..]
                if b"xXoO".contains(mark) || matches!(rest, [b'(' | b'[' | b':', ..]) =>
            {
                (Some(mark.to_ascii_lowercase()), split_while(rest, |byte| b":=@ ".contains(&byte)).1)
            }
            _ => (None, text),
        };
        let found = match (self.style, body) {
            (Style::Pairs, _) => {
                bracketed_pair(body).or_else(|| tight_pair(body)).map(|(row, col, rest)| (Some(row), col, rest))
            }
            (Style::Numbers, _) => leading_number(body).map(|(cell, rest)| (None, cell, rest)),
            (Style::Squares, [b'a'..=b'i' | b'A'..=b'I', rest @ ..]) => {
                leading_number(rest).map(|(row, rest)| (Some(row), &body[..1], rest))
            }
            (Style::Squares, _) => None,
        };
        let (row, last, rest) = found.ok_or_else(|| self.not_a_move(text))?;
        self.push(Token { mark, row, last })?;
        Ok(rest)
    }

    fn not_a_move(&self, text: &'a [u8]) -> ParseError<'a> {
        let end = match matches!(text, [b'[' | b'(' | b'{', ..]).then(|| group(text)) {
            Some(Bracketed::Closed(length)) => length,
            Some(Bracketed::Open) => return ParseError::new(text, ParseErrorKind::UnclosedBracket),
            Some(Bracketed::TooDeep(_)) => return ParseError::new(text, ParseErrorKind::TooDeep { is_fatal: false }),
            None => split_while(text, |byte| !b",; \t\r\n".contains(&byte)).0.len(),
        };
        let example = match self.style {
            Style::Pairs => "[row,col], such as [0,2]",
            Style::Numbers => "a cell number, such as 4",
            Style::Squares => "a square from a1 to c3",
        };
        ParseError::new(
            text,
            ParseErrorKind::NoMove { length: end.max(chars(text).next().map_or(0, <[u8]>::len)), example },
        )
    }

    fn pad(&mut self, text: &'a [u8]) {
        // Before the first move, a `null` is more likely a lost move than padding.
        if !self.tokens.is_empty() || is_missing_value(text) {
            self.padding.get_or_insert(text);
        }
    }

    fn push(&mut self, token: Token<'a>) -> Result<(), ParseError<'a>> {
        let start = token.row.unwrap_or(token.last);
        if self.pads.pads(token.last) && token.row.is_none_or(|row| self.pads.pads(row)) {
            self.pad(start);
        } else if let Some(padding) = self.padding {
            return Err(ParseError::new(padding, ParseErrorKind::InnerPadding));
        } else if self.tokens.first().is_some_and(|first| first.mark.is_some() != token.mark.is_some()) {
            return Err(ParseError::new(start, ParseErrorKind::PartlyMarked));
        } else {
            self.tokens.push(token);
        }
        Ok(())
    }
}

/// The separators and arrows that start `text`, and what follows.
fn split_gap(text: &[u8]) -> (&[u8], &[u8]) {
    let is_separator = |byte| b",;|/ \t\r\n".contains(&byte);
    let rest = split_while(text, is_separator).1;
    let after_arrow = ["->", "→", ">"].iter().find_map(|arrow| rest.strip_prefix(arrow.as_bytes()));
    text.split_at(text.len() - after_arrow.map_or(rest, <[u8]>::trim_ascii_start).len())
}

/// Whether `text` starts like `1. b2` or `1) 4`. NumPy's `1. 5. 9.` are three cells.
fn starts_with_ply(text: &[u8]) -> bool {
    match text {
        [b'1', b'.', b'0'..=b'9', ..] => false,
        [b'1', b'.' | b')', rest @ ..] => {
            let first_move = text::words(rest).next().unwrap_or_default();
            matches!(first_move, [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'(' | b'[', ..])
                && !first_move.contains(&b'.')
        }
        _ => false,
    }
}

fn closer_of(opener: u8) -> Option<u8> {
    match opener {
        b'[' => Some(b']'),
        b'(' => Some(b')'),
        _ => None,
    }
}

fn split_while(text: &[u8], wanted: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| wanted(byte)).count())
}

/// A whole number of one or two digits at the start of `text`, perhaps with `.0`, and what follows.
fn leading_number(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let sign = usize::from(text.starts_with(b"-"));
    let (digits, mut rest) = split_while(&text[sign..], |byte| byte.is_ascii_digit());
    if let [b'.', fraction @ ..] = rest {
        rest = split_while(fraction, |byte| byte == b'0').1;
        rest = rest.strip_prefix(b"e+00").unwrap_or(rest);
    }
    let is_whole = matches!(digits, [_] | [b'1'..=b'9', _]) && !rest.first().is_some_and(u8::is_ascii_digit);
    is_whole.then(|| (&text[..sign + digits.len()], rest))
}

type Pair<'a> = (&'a [u8], &'a [u8], &'a [u8]);

/// The row and column of a leading `[0,2]`, `(0, 2)` or `[0 2]`, and what follows.
fn bracketed_pair(text: &[u8]) -> Option<Pair<'_>> {
    let skip_space = |text| split_while(text, |byte| byte.is_ascii_whitespace() || b"'\"".contains(&byte)).1;
    let closer = closer_of(*text.first()?)?;
    let (row, rest) = leading_number(skip_space(&text[1..]))?;
    let spaced = skip_space(rest);
    let after = spaced.strip_prefix(b",").or((spaced.len() < rest.len()).then_some(spaced))?;
    let (col, rest) = leading_number(skip_space(after))?;
    Some((row, col, skip_space(rest).strip_prefix(&[closer])?))
}

/// The same for `0-2`, `0,2` or `0 2`, unless the same joiner leads on to a third number.
fn tight_pair(text: &[u8]) -> Option<Pair<'_>> {
    let (row, rest) = leading_number(text)?;
    let joiner = [&b", "[..], b",", b"-", b":", b" "].into_iter().find(|joiner| rest.starts_with(joiner))?;
    let (col, rest) = leading_number(&rest[joiner.len()..])?;
    rest.strip_prefix(joiner).and_then(leading_number).is_none().then_some((row, col, rest))
}
