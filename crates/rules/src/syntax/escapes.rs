//! From a side field to the text that it stands for.

use super::json;
use super::text::unquote;

/// How the fields beside a record are quoted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Escapes {
    None,
    Table,
    Json,
}

impl Escapes {
    /// The value that a side field stands for, without the quotes and escapes of its format.
    pub fn value(self, field: &[u8]) -> String {
        let value = match (self, field.trim_ascii()) {
            (Self::None, _) => field.into(),
            (Self::Json, quoted @ [b'"', ..]) => json::string(quoted),
            (_, trimmed) => unquote(trimmed).into(),
        };
        // Bytes that are no UTF-8 are spelled out, so that different values stay different.
        let mut text = String::with_capacity(value.len());
        for part in value.utf8_chunks() {
            text += part.valid();
            text.extend(part.invalid().escape_ascii().map(char::from));
        }
        let is_quoted = self == Self::Table && field.trim_ascii_start().starts_with(b"\"");
        if is_quoted { text.replace("\"\"", "\"") } else { text }
    }
}
