//! Finding the moves in the text of a move list.

use crate::read::MAX_DEPTH;
use crate::read::fault::{Fault, FaultKind};
use crate::read::text::{self, bare, chars, is_missing_value, shown, strip_prefix_ignoring_case};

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

/// Replaces `tokens` with the moves in one field that holds a list, or in a field a move.
pub fn spell<'a>(
    fields: &[&'a [u8]],
    style: Style,
    pads: &[String],
    tokens: &mut Vec<Token<'a>>,
) -> Result<(), Fault<'a>> {
    tokens.clear();
    let mut list = List { style, pads, tokens, padding: None };
    if let [whole] = fields {
        let text = bare(without_lead_in(bare(whole)));
        return if style == Style::Numbers && is_digit_run(text) { list.read_run(text) } else { list.read(text) };
    }
    for field in fields.iter().map(|field| bare(field)) {
        let before = list.tokens.len();
        list.read(field)?;
        match list.tokens.len() - before {
            0 => list.pad(field),
            1 => {}
            _ => return Err(Fault::new(field, "this column holds several moves: pick it alone with --columns")),
        }
    }
    Ok(())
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
    pads: &'b [String],
    tokens: &'b mut Vec<Token<'a>>,
    /// The first padding since the last move.
    padding: Option<&'a [u8]>,
}

impl<'a> List<'a, '_> {
    fn read_run(&mut self, text: &'a [u8]) -> Result<(), Fault<'a>> {
        text.chunks(1).try_for_each(|last| self.push(Token { mark: None, row: None, last }))
    }

    fn read(&mut self, text: &'a [u8]) -> Result<(), Fault<'a>> {
        let text = text.strip_suffix(b";").or(text.strip_suffix(b",")).unwrap_or(text).trim_ascii_end();
        let mut rest = self.inside_outer_brackets(text)?;
        let mut first_gap = None;
        for index in 0.. {
            let gap;
            (gap, rest) = split_while(rest, |byte| b",;|/'\" \t\r\n".contains(&byte));
            let commas = gap.iter().filter(|byte| b",;|/".contains(byte)).count();
            if commas > 1 {
                self.pad(gap);
            }
            if rest.is_empty() {
                break;
            }
            let is_dash =
                index > 0 && gap.is_empty() && matches!(rest, [b'-', next, ..] if next.is_ascii_alphanumeric());
            // `0,0 1,1` and `0-0 1-1` are pairs, and `0 4 8;1` has a label, so cell numbers keep to one separator.
            let tab = gap.first().filter(|&&byte| byte == b'\t');
            let separator = (gap.iter().find(|byte| b",;|/".contains(byte)).or(tab), is_dash);
            if self.style == Style::Numbers && index > 0 && *first_gap.get_or_insert(separator) != separator {
                return Err(Fault::new(rest, "the separator changes here: use one kind between cell numbers"));
            }
            rest = self.read_item(&rest[usize::from(is_dash && self.style != Style::Pairs)..])?;
        }
        Ok(())
    }

    /// `text` without the brackets around the whole list, if it has them.
    fn inside_outer_brackets(&self, text: &'a [u8]) -> Result<&'a [u8], Fault<'a>> {
        let Some(closer) = text.first().and_then(|&opener| closer_of(opener)) else { return Ok(text) };
        if self.style == Style::Pairs && bracketed_pair(text).is_some() {
            return Ok(text);
        }
        if text::count(text, text[0]) > text::count(text, closer) {
            return Err(unclosed(text));
        }
        Ok(text[1..].strip_suffix(&[closer]).filter(|inside| !closes_first(inside)).unwrap_or(text))
    }

    /// Reads one move or one padding, and returns what follows it.
    fn read_item(&mut self, text: &'a [u8]) -> Result<&'a [u8], Fault<'a>> {
        let (word, after_word) = split_while(text, |byte| !b",;|/'\"[]() \t\r\n".contains(&byte));
        if !word.is_empty() && self.is_pad(word) && !(self.style == Style::Pairs && tight_pair(text).is_some()) {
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

    fn not_a_move(&self, text: &'a [u8]) -> Fault<'a> {
        if text.iter().take_while(|&&byte| closer_of(byte).is_some()).count() >= MAX_DEPTH {
            return Fault::too_deep(text);
        }
        let end = match closer_of(text[0]) {
            Some(closer) => match memchr::memchr(closer, text) {
                Some(end) => end + 1,
                None => return unclosed(text),
            },
            None => split_while(text, |byte| !b",; \t\r\n".contains(&byte)).0.len(),
        };
        let example = match self.style {
            Style::Pairs => "[row,col], such as [0,2]",
            Style::Numbers => "a cell number, such as 4",
            Style::Squares => "a square from a1 to c3",
        };
        let culprit = &text[..end.max(chars(text).next().map_or(0, <[u8]>::len))];
        Fault::new(text, format!("{} is no move here: write {example}", shown(culprit)))
    }

    fn is_pad(&self, word: &[u8]) -> bool {
        let value = text::number(word);
        let is_named = |pad: &String| {
            word.eq_ignore_ascii_case(pad.as_bytes()) || (value.is_some() && value == text::number(pad.as_bytes()))
        };
        word.iter().all(|&byte| byte == b'-')
            || word == b"?"
            || value == Some(-1.0)
            || is_missing_value(word)
            || self.pads.iter().any(is_named)
    }

    fn pad(&mut self, text: &'a [u8]) {
        // Before the first move, a `null` is more likely a lost move than padding.
        if !self.tokens.is_empty() || is_missing_value(text) {
            self.padding.get_or_insert(text);
        }
    }

    fn push(&mut self, token: Token<'a>) -> Result<(), Fault<'a>> {
        let start = token.row.unwrap_or(token.last);
        if self.is_pad(token.last) && token.row.is_none_or(|row| self.is_pad(row)) {
            self.pad(start);
        } else if let Some(padding) = self.padding {
            return Err(Fault::new(
                padding,
                "padding stands where a move should: remove it, or fill in the missing move",
            ));
        } else if self.tokens.first().is_some_and(|first| first.mark.is_some() != token.mark.is_some()) {
            return Err(Fault::new(start, "only some of these moves name their player: mark all or none"));
        } else {
            self.tokens.push(token);
        }
        Ok(())
    }
}

fn unclosed(at: &[u8]) -> Fault<'_> {
    Fault::new(at, "this bracket is never closed: complete the list").of_kind(FaultKind::CutOff)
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

/// Whether a bracket closes in `inside` before one opens, so that it was no outer bracket before it.
fn closes_first(inside: &[u8]) -> bool {
    inside.iter().find(|byte| b"[]()".contains(byte)).is_some_and(|byte| b"])".contains(byte))
}
