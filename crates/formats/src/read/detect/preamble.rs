//! Telling the lines above the records from damaged records.

use tictally_rules::notation::Mark;
use tictally_rules::notation::move_spelling::without_lead_in;
use tictally_rules::syntax::names::{self, Hint};
use tictally_rules::syntax::remark::is_remark;
use tictally_rules::syntax::text::{self, first_line, has_word, is_blank, is_one_of, plural, shown};

use super::sample::Sample;

/// The most lines that are taken for titles.
pub const MAX_TITLES: usize = 1000;

/// The lines above the first record.
#[derive(Clone, Debug, Default)]
pub struct Preamble {
    pub length: usize,
    pub titles: Vec<Vec<u8>>,
    pub header: Option<Vec<u8>>,
    /// The number of records that a contest file's first line announces.
    pub count: Option<u64>,
}

impl Preamble {
    /// The comments that start the sample, and the lines that are far from any record.
    pub fn of_titles(sample: Sample) -> Self {
        let passes_prose = sample.options.header != Some(false);
        let has_token = |line: &[u8]| {
            text::words(line)
                .any(|word| sample.options.padding.ends_at(word) || sample.options.padding.after_token(word).is_some())
        };
        let titles = Self::default()
            .and_lines(sample.text, |line| is_remark(line) || (passes_prose && is_far(line) && !has_token(line)));
        if titles.has_prose() { titles } else { titles.and_header(sample) }
    }

    /// The same above records that are lines, where a title may have to count as a bad answer.
    pub fn above_lines(sample: Sample) -> Self {
        if sample.grades_each_line() { Self::default().and_header(sample) } else { Self::of_titles(sample) }
    }

    /// With the next line too, if the options call it a header, or it is the `0` that pandas writes above a series.
    fn and_header(self, sample: Sample) -> Self {
        let mut next = text::lines(&sample.text[self.length..]).filter(|line| !is_blank(line));
        let is_spelt_otherwise =
            |line: &[u8]| line.iter().any(|byte| b"\"[(".contains(byte) || byte.is_ascii_alphabetic());
        let is_series = next.next() == Some(b"0") && next.next().is_some_and(is_spelt_otherwise);
        let mut is_wanted = sample.options.header.unwrap_or(is_series);
        let before = self.titles.len();
        let mut preamble = self.and_lines(sample.text, |_| std::mem::take(&mut is_wanted));
        preamble.header = preamble.titles.drain(before..).next();
        preamble
    }

    /// With the next lines of `text` that pass `is_title`, which sees those that are not blank, trimmed.
    pub fn and_lines(mut self, text: &[u8], mut is_title: impl FnMut(&[u8]) -> bool) -> Self {
        let mut at = self.length;
        while at < text.len() && self.titles.len() < MAX_TITLES {
            let (line, length) = first_line(&text[at..]);
            at += length;
            if !is_blank(line) {
                if length > 4096 || !is_title(line.trim_ascii()) {
                    break;
                }
                self.titles.push(line.trim_ascii().to_vec());
                self.length = at;
            }
        }
        self
    }

    /// With the next line, if that could be a count of the records.
    pub fn and_count(self, sample: Sample) -> Option<Self> {
        let mut count = None;
        let mut preamble = self.and_lines(sample.text, |line| {
            let is_count = count.is_none() && matches!(line, [b'1'..=b'9', ..]) && line.len() < 9;
            let number = str::from_utf8(line).ok().filter(|_| is_count).and_then(|text| text.parse().ok());
            count = count.or(number);
            number.is_some()
        });
        preamble.titles.pop();
        count.filter(|_| sample.options.header.is_none()).map(|_| Self { count, ..preamble })
    }

    pub fn has_prose(&self) -> bool {
        self.titles.iter().any(|title| !is_remark(title))
    }

    /// The lines that are passed over wherever they come again.
    pub fn recurring(&self) -> Vec<Vec<u8>> {
        self.header.iter().chain(self.titles.iter().filter(|title| !is_remark(title))).cloned().collect()
    }

    pub fn describe(&self) -> Option<String> {
        let titles =
            self.titles.first().map(|first| format!("{} ({})", plural(self.titles.len(), "title line"), shown(first)));
        let header = self.header.as_ref().map(|header| format!("a header ({})", shown(header)));
        let count = self.count.map(|count| format!("a count of {count}"));
        let parts: Vec<_> = titles.into_iter().chain(count).chain(header).collect();
        (!parts.is_empty()).then(|| format!("passed over {}", parts.join(" and ")))
    }
}

/// Whether `token` is mostly marks, as a board is even when it is damaged.
pub fn is_mostly_marks(token: &[u8]) -> bool {
    let count = |bytes: &[u8]| token.iter().filter(|byte| bytes.contains(byte)).count();
    let is_nine = token.len() == 9;
    let x_and_o = count(b"xXoO");
    let is_usual = token.len() >= 5 && 5 * count(b"xXoO._-/| ") >= 3 * token.len();
    let others = token.len() - count(b"xXoOaAbBeE._-?/|, ") - if is_nine { count(b"0123456789") } else { 0 };
    (is_usual && (x_and_o > 2 || count(b"._") > 1 || is_nine))
        || (is_nine && (x_and_o > 3 || count(b"xXoObB") > 5))
        || (token.len() >= 9 && others < 2 && count(b"xXoOaAbB") > 0)
}

/// The one distance from a record: whether the words of a trimmed line outweigh its marks, moves and brackets.
pub fn is_far(line: &[u8]) -> bool {
    let line = without_lead_in(line);
    let is_stroke = |symbol: &[u8]| matches!(symbol, b"=" | b"*" | b"~" | b" " | [0xE2, 0x94 | 0x95, _]);
    let is_box = |symbol: &[u8]| is_stroke(symbol) && !"┬┼┴│╦╬╩║┳╋┻┃".contains(&*String::from_utf8_lossy(symbol));
    if text::chars(line).all(is_box) || (line.len() > 9 && line.iter().all(|&byte| byte == b'-')) {
        return !line.is_empty();
    }
    let mut words = 0;
    let mut data = 0;
    let tokens = line.split(|byte| b" \t,;|[](){}'\"".contains(byte)).filter(|token| !token.is_empty());
    for (index, token) in tokens.enumerate() {
        let is_mark = Mark::of(token).is_some();
        let is_row =
            token.len() > 2 && token[..3].iter().all(|byte| b"xXoO._-".contains(byte)) && token[..3] != *b"---";
        if is_mostly_marks(token) || (is_row && index == 0) {
            data += 9;
        } else if is_mark
            || matches!(token, [_, b'0'..=b'9'] | [_, b'-' | b':', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', ..])
        {
            data += if index == 0 && !is_one_of(token, &["a", "e"]) { 3 } else { 1 };
        } else if has_word(token) && !matches!(token, [b'<', .., b'>']) && !(names::is_result(token) && data > 0) {
            let is_known = names::hint(&String::from_utf8_lossy(token)) <= Hint::Board
                || is_one_of(token, &["games", "positions", "records"]);
            words += 1 + usize::from(is_known);
        }
    }
    let is_bracketed = matches!(line, [b'[' | b'{', ..] | [b'(', b'0'..=b'9', ..] | [.., b']', b']'])
        || (matches!(line, [.., b'}' | b']']) && line.contains(&b'"'));

    words > 0 && data <= (2 * words).min(5) && !is_bracketed
}
