//! What every part of the reader shares: small scanners of text, the stated limits, and the ways a record can be wrong.

pub mod brackets;
pub mod error_kind;
pub mod escapes;
pub mod json;
pub mod limits;
pub mod names;
pub mod parse_error;
pub mod remark;
pub mod text;
