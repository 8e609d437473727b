//! A pattern for the move in a reply: the user's own, or one of ours.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

use super::written::WrittenMove;
use crate::errors::{Diagnosis, Problem, Setting};

#[derive(Clone, Debug)]
pub struct AnswerPattern {
    regex: Regex,
    has_pair: bool,
}

impl AnswerPattern {
    pub fn new(pattern: &str) -> Result<Self, Diagnosis> {
        let refuse = |cause: &str, advice: &str| {
            let diagnosis = Diagnosis::new(Problem::BadOptions, format!("the pattern `{pattern}` {cause}"));
            Err(diagnosis.offer(advice, Setting::open("answer")))
        };
        // With a backslash before each brace this would compile, and never match.
        if pattern.replace(r"\\", "").contains(r"\boxed") {
            let advice = r"put a backslash before the backslash and each brace, as in `\\boxed\{(\d)\}`, in";
            return refuse(r"has `\boxed`, whose `\b` means the edge of a word", advice);
        }
        let regex = match RegexBuilder::new(pattern).crlf(true).build() {
            Ok(regex) => regex,
            Err(error) => {
                // The lines above the last repeat the pattern.
                let message = error.to_string();
                let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
                let has_bare_brace = pattern.replace(r"\{", "").contains('{') && reason.contains("repetition");
                let advice =
                    if has_bare_brace { r"to match a brace, give it a backslash, `\{`, in" } else { "correct" };
                return refuse(&format!("does not compile ({reason})"), advice);
            }
        };
        if regex.captures_len() < 2 {
            return refuse("has no group", "put the move in round brackets in");
        }
        let has_group = |wanted| regex.capture_names().any(|name| name == Some(wanted));
        let has_pair = has_group("row");
        if has_pair != has_group("col") {
            return refuse("has half a pair", "name both `row` and `col` in");
        }
        Ok(Self { regex, has_pair })
    }

    pub fn last_move(&self, reply: &str) -> Option<WrittenMove> {
        self.move_in(&self.last_match(reply)?)
    }

    pub(super) fn last_match<'a>(&self, reply: &'a str) -> Option<Captures<'a>> {
        // In Perl and Python, `$` also matches before a last line break. In this crate it does not.
        let unbroken = reply.strip_suffix("\r\n").or_else(|| reply.strip_suffix('\n'));
        let last_start = |text: &'a str| Some((text, self.regex.find_iter(text).last()?.start()));
        let texts = unbroken.into_iter().chain([reply]);
        let (text, start) = texts.filter_map(last_start).max_by_key(|&(_, start)| start)?;
        self.regex.captures_at(text, start)
    }

    pub(super) fn move_in(&self, found: &Captures) -> Option<WrittenMove> {
        if self.has_pair {
            return pair(found.name("row")?.as_str(), found.name("col")?.as_str());
        }
        // Each side of a `|` has a group of its own.
        let text = found.iter().skip(1).flatten().next()?.as_str().trim();
        WrittenMove::whole(text.as_bytes()).or_else(|| named_pair(text))
    }
}

fn pair(row: &str, column: &str) -> Option<WrittenMove> {
    WrittenMove::whole(format!("({},{})", row.trim(), column.trim()).as_bytes())
}

/// `row 0, column 2`, `col=2 and row=0`, or the like with the quotes of keys or the brackets of tags.
fn named_pair(text: &str) -> Option<WrittenMove> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let axis = r#"(row|col)(?:umn)?(?:_index)?[\s"'*:=>]*(-?[0-9]+)"#;
        let pattern = format!(r#"(?i)^\(?{axis}(?:</[a-z_]+>)?[\s"'*,<]*(?:and )?{axis}\)?$"#);
        Regex::new(&pattern).expect("the pattern is fixed")
    });
    let (_, [first_axis, first, second_axis, second]) = NAMED.captures(text)?.extract();
    match [first_axis, second_axis].map(|axis| axis.eq_ignore_ascii_case("row")) {
        [true, false] => pair(first, second),
        [false, true] => pair(second, first),
        _ => None,
    }
}
