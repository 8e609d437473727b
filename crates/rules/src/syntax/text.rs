//! Small tools for text as bytes. Nothing needs it to be UTF-8 until it is shown.

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// `text` without a byte-order mark at its start.
#[inline]
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// The first line of `text` without its ending, and its length with it.
///
/// A byte-order mark is dropped, since files that were joined have one in the middle.
pub fn first_line(text: &[u8]) -> (&[u8], usize) {
    let (line, length) = memchr::memchr(b'\n', text).map_or((text, text.len()), |end| (&text[..end], end + 1));
    let line = without_returns(line);
    (without_mark(line), length)
}

/// `line` without the carriage returns that end it.
#[inline]
pub fn without_returns(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    line
}

/// The lines of `text`, without their endings.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, length) = first_line(text);
        text = &text[length..];
        (length > 0).then_some(line)
    })
}

/// Where the line that holds offset `at` starts.
pub fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}

/// The lines of `text`, which ends with a line, from the last up.
pub fn lines_upwards(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (text, line) = text.split_at(line_start(text, text.len().checked_sub(1)?));
        Some(first_line(line).0)
    })
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
}

/// `text` from the start of `first` to the end of `last`, both slices of it.
pub fn span<'a>(text: &'a [u8], first: &[u8], last: &[u8]) -> &'a [u8] {
    &text[offset_in(text, first)..offset_in(text, last) + last.len()]
}

pub fn is_blank(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_whitespace)
}

pub fn count(text: &[u8], byte: u8) -> usize {
    memchr::memchr_iter(byte, text).count()
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub fn continues_char(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The UTF-8 characters of `text`, as slices. An emoji keeps the selector and the keycap that follow it.
pub fn chars(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let mut length = 1;
        if !text.first()?.is_ascii() {
            length += text[1..].iter().take_while(|&&byte| continues_char(byte)).count();
        }
        while let [0xEF, 0xB8, 0x8E | 0x8F, ..] | [0xE2, 0x83, 0xA3, ..] = text[length..] {
            length += 3;
        }
        text.split_off(..length)
    })
}

pub fn strip_prefix_ignoring_case<'a>(text: &'a [u8], prefix: &[u8]) -> Option<&'a [u8]> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

pub fn is_one_of(text: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether `text` is how some language writes a missing value.
pub fn is_missing_value(text: &[u8]) -> bool {
    is_one_of(text, &["null", "none", "nan", "na"])
}

/// Whether a field holds a value.
pub fn is_filled(field: &[u8]) -> bool {
    let value = bare(field);
    !value.is_empty() && !is_missing_value(value)
}

/// The length of the quoted string that starts `text`, if it closes. A doubled quote does not
/// close it, and nor does one after `escape`. With the quote itself for `escape`, that is RFC 4180.
pub fn quoted_length(text: &[u8], escape: u8) -> Option<usize> {
    let quote = *text.first()?;
    let mut at = 1;
    loop {
        at += memchr::memchr2(quote, escape, text.get(at..)?)?;
        if text[at] == quote && text.get(at + 1) != Some(&quote) {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// Where the opening quote is, if `text` starts with one. Python's `b'x'` counts.
#[inline]
fn opening_quote(text: &[u8]) -> Option<usize> {
    match text {
        [b'"' | b'\'', ..] => Some(0),
        [b'b', b'\'', ..] => Some(1),
        _ => None,
    }
}

/// The inside and the whole length of a string that starts `text`, as a programming language quotes it.
pub fn quoted(text: &[u8]) -> Option<(&[u8], usize)> {
    let start = opening_quote(text)?;
    let string = &text[start..];
    let length = quoted_length(string, b'\\').or_else(|| quoted_length(string, string[0]))?;
    Some((&string[1..length - 1], start + length))
}

/// The inside of `text` if all of it is one quoted string, else `text`.
pub fn unquote(text: &[u8]) -> &[u8] {
    let trimmed = text.trim_ascii();
    let Some(string) = opening_quote(trimmed).map(|start| &trimmed[start..]) else { return text };
    let is_whole = [string[0], b'\\'].iter().any(|&escape| quoted_length(string, escape) == Some(string.len()));
    if is_whole { &string[1..string.len() - 1] } else { text }
}

/// A field's value, without quotes or surrounding space.
#[inline]
pub fn bare(field: &[u8]) -> &[u8] {
    if field.last().is_some_and(u8::is_ascii_alphanumeric) {
        field.trim_ascii_start()
    } else {
        unquote(field).trim_ascii()
    }
}

/// `text` with its backslash escapes resolved, and its doubled quotes if it `was_quoted`, if it has any.
pub fn unescape(text: &[u8], was_quoted: bool) -> Option<Vec<u8>> {
    if !text.iter().any(|&byte| byte == b'\\' || (was_quoted && byte == b'"')) {
        return None;
    }
    let mut plain = Vec::with_capacity(text.len());
    let mut rest = text;
    while let [first, ..] = *rest {
        let (byte, length) = match *rest {
            [b'"', b'"', ..] if was_quoted => (b'"', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'"' | b'\'' | b'/'), ..] => (byte, 2),
            [b'\\', b'u', ..] if code_point(rest).is_some() => {
                plain.extend(code_point(rest)?.to_string().bytes());
                rest = &rest[6..];
                continue;
            }
            _ => (first, 1),
        };
        plain.push(byte);
        rest = &rest[length..];
    }
    Some(plain)
}

fn code_point(escape: &[u8]) -> Option<char> {
    char::from_u32(u32::from_str_radix(str::from_utf8(escape.get(2..6)?).ok()?, 16).ok()?)
}

/// The value of a plain decimal number. `000` is none, but three digits.
#[inline]
pub fn number(text: &[u8]) -> Option<f64> {
    match text {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => str::from_utf8(text).ok()?.parse().ok(),
        _ => None,
    }
}

/// The runs of letters and digits in `text`.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|token| !token.is_empty())
}

/// Whether `text` has a run of letters, in any script, that cannot be marks.
pub fn has_word(text: &[u8]) -> bool {
    let is_wordy = |run: &str| run.chars().filter(|letter| !"xoabeXOABE".contains(*letter)).count() > 1;
    String::from_utf8_lossy(text)
        .split(|letter: char| !letter.is_alphabetic())
        .any(|run| is_wordy(run) && !is_missing_value(run.as_bytes()))
}

/// `text` in backticks for a message, cut if it is long.
pub fn shown(text: &[u8]) -> String {
    const MOST: usize = 24;
    let start: String = String::from_utf8_lossy(&text[..text.len().min(4 * MOST)]).chars().take(MOST).collect();
    format!("`{start}{}`", if chars(text).nth(MOST).is_some() { "..." } else { "" })
}

/// `count` and `noun`, in the plural unless it is 1.
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Adds bytes that sort `part-9` before `part-10`.
///
/// A run of digits goes where a digit would, and then by its length without leading zeros.
pub fn push_natural_key(key: &mut Vec<u8>, text: &[u8]) {
    for run in text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.push(b'0');
            key.extend((digits.len() as u32).to_be_bytes());
            key.extend(digits);
        } else {
            key.extend(run);
        }
    }
}
