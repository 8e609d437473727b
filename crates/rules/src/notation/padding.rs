//! The tokens around the moves of a list.

use crate::syntax::text::{is_missing_value, number, strip_prefix_ignoring_case};

/// Those that the options name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Padding {
    pub tokens: Vec<String>,
    /// Nothing after this one is read.
    pub end: Option<String>,
}

impl Padding {
    pub const NONE: &Self = &Self { tokens: Vec::new(), end: None };

    pub fn named(&self) -> impl Iterator<Item = &String> {
        self.tokens.iter().chain(&self.end)
    }

    /// Whether `word` is one of the named tokens or of the usual ones.
    pub fn pads(&self, word: &[u8]) -> bool {
        let is_usual = word.iter().all(|&byte| byte == b'-') || word == b"?" || number(word) == Some(-1.0);
        is_usual || is_missing_value(word) || self.tokens.iter().any(|token| after(token, word) == Some(b""))
    }

    /// What follows a named token that starts `text`. One such as `</s>` may hold a separator.
    pub fn after_token<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        self.tokens.iter().filter(|token| number(token.as_bytes()).is_none()).find_map(|token| after(token, text))
    }

    pub fn ends_at(&self, text: &[u8]) -> bool {
        self.end.as_ref().is_some_and(|end| after(end, text).is_some())
    }

    /// `text` up to the end token, if no other token needs a separator from that, as in `03142</s>`.
    pub fn unseparated<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        let end =
            self.end.as_ref().filter(|end| end.len() == 1 || number(end.as_bytes()).is_none() || self.ends_at(text));
        &text[..end.and_then(|end| memchr::memmem::find(text, end.as_bytes())).unwrap_or(text.len())]
    }
}

/// What follows `token`, if it starts `text`. A number may be written in any way.
fn after<'a>(token: &str, text: &'a [u8]) -> Option<&'a [u8]> {
    let Some(value) = number(token.as_bytes()) else {
        let is_glued =
            |rest: &[u8]| token.ends_with(char::is_alphanumeric) && rest.first().is_some_and(u8::is_ascii_alphanumeric);
        return strip_prefix_ignoring_case(text, token.as_bytes()).filter(|rest| !token.is_empty() && !is_glued(rest));
    };
    let sign = usize::from(text.starts_with(b"-"));
    let (word, rest) =
        text.split_at(sign + text[sign..].iter().take_while(|byte| b"0123456789.e+".contains(byte)).count());
    (number(word) == Some(value)).then_some(rest)
}
