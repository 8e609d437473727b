//! A pattern of paths, as a shell reads it.

use std::path::Path;

use ::glob::{MatchOptions, Pattern};

pub fn has_wildcard(part: &str) -> bool {
    part.contains(['*', '?', '['])
}

pub struct Glob {
    whole: Pattern,
    /// Those above the first `**`, and whether there is one.
    parts: Vec<Pattern>,
    has_any_depth: bool,
}

impl Glob {
    /// An error says what is wrong with `pattern`.
    pub fn new(pattern: &Path) -> Result<Self, &'static str> {
        // The crate knows only the other spelling of a negated class.
        let compile =
            |text: &Path| Pattern::new(&text.to_string_lossy().replace("[^", "[!")).map_err(|error| error.msg);
        let parts = pattern.iter().take_while(|&part| part != "**").map(|part| compile(part.as_ref()));
        Ok(Self {
            whole: compile(pattern)?,
            parts: parts.collect::<Result<_, _>>()?,
            has_any_depth: pattern.iter().any(|part| part == "**"),
        })
    }

    pub fn may_lead_to_match(&self, path: &Path) -> bool {
        (self.has_any_depth || path.iter().count() <= self.parts.len())
            && self.parts.iter().zip(path).all(|(pattern, part)| pattern.matches(&part.to_string_lossy()))
    }

    pub fn matches(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        !path.as_os_str().is_empty() && self.whole.matches_with(&path.to_string_lossy(), options)
    }
}

/// A pattern for the names of the commonest kind among `others` that leaves `unwanted` out, and how many those are.
pub fn leaving_out(unwanted: &Path, others: &[&Path]) -> Option<(String, usize)> {
    let mut others = others.to_vec();
    others.sort_by_key(|path| path.extension());
    let alike = others.chunk_by(|a, b| a.extension() == b.extension()).max_by_key(|alike| alike.len())?;
    let extension = alike[0].extension()?;
    let mut prefix = "";
    if unwanted.extension() == Some(extension) {
        prefix = alike[0].file_stem()?.to_str()?.split(|letter: char| !letter.is_alphabetic()).next()?;
        let has_prefix = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().starts_with(prefix);
        if alike.len() < 2 || has_prefix(unwanted) || !alike.iter().copied().all(has_prefix) {
            return None;
        }
    }
    Some((format!("{prefix}*.{}", Pattern::escape(extension.to_str()?)), alike.len()))
}
