//! The move that a reply states, by a table of patterns. `docs/reference.md` prints it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::answer::AnswerPattern;
use super::written::WrittenMove;

/// A mark counts even if no move follows it, so that an earlier answer is not taken in its place.
const MARKED: [(&str, &str); 7] = [
    ("box", r"\\boxed\{(?:\\[a-z]+\{)?(?:GAP(?:LEAD)(MOVE)GAP\})?"),
    ("tag", r"<(?:final_)?(?:NAME)>(?:\s*GAP(?:LEAD)(MOVE)[\s*.]*</)?"),
    ("key", r#"["'](?:best_|final_)?(?:NAME|CELL)["']\s*:\s*(?:["'](?:LEAD)(MOVE)["']|(MOVE)\s*[,}])?"#),
    ("two keys", r#"["'<](AXIS["'>][\s:"']*NUMBER(?:</AXIS>)?[\s,"'<]*AXIS["'>][\s:"']*NUMBER)"#),
    ("call", r#"\b(?:submit|make|play)_?(?:NAME)\((?:(?:[a-z]+ ?= ?)?["']?(MOVE)["']?\))?"#),
    ("label", r"START(?:my )?(?:final )?(?:NAME)GAP:(?:STATED|BELOW)?"),
    ("sentence", r"START(?:my|my final|the final) (?:NAME) is\bGAP:?(?:STATED|BELOW)?"),
];
/// The group takes in a move on the line above, so that the end of a list is no answer.
const ALONE: (&str, &str) = ("last line", r#"^GAP(?:WORD)?((?:MOVE,?GAP\nGAP(?:WORD)?)?MOVE)[\s*_`$"'.!]*\z"#);
const CHOSEN: (&str, &str) = ("choice", r"\b(?:VERB)STATED");
/// What is cut out before `CHOSEN` is looked for. A model may go on to write the user's turn.
const SUPPOSED: (&str, &str) =
    ("supposed", r"\b(?:(if|unless|suppose|next turn|(?:when|whenever|once|after|before) I)\b|user:)[^.!?\n]*");

/// What the words in capitals stand for. Each uses only those below it.
const PARTS: [(&str, &str); 13] = [
    // No pattern can look ahead. So the group takes in any `MORE`, and then it reads as no move.
    ("STATED", r"GAP(?:LEAD)(?:(MOVE)GAP(?:because|since|to win|to block)\b|(MOVE(?:MORE)?))"),
    ("BELOW", r"\s*GAP(?:LEAD)(MOVE)GAP\.?GAP$"),
    ("MORE", r"\.[0-9]|GAP(?:[a-z0-9?/%=]|[,;:(-]GAPor\b|[,;:|&–→-]GAP[a-c]?[0-9]|[,-]GAP$)"),
    ("LEAD", r"(?:(?:VERB)GAP)?(?:[xo] (?:at|in|on) |at )?(?:WORD)?"),
    ("START", r"(?:^|[.!?]GAP\s)GAP(?:(?:so|therefore),? )?"),
    ("WORD", r"(?:NAME|CELL)GAP:?GAP"),
    ("VERB", r"I(?: will|['’]ll)? (?:choose|play|take)"),
    ("NAME", r"move|action|answer|choice"),
    ("CELL", r"cell|position|square"),
    (
        "MOVE",
        concat!(
            r"(?:\(?AXIS[\s*:=]*NUMBER[\s*,]*(?:and )?AXIS[\s*:=]*NUMBER\)?",
            r"|[(\[]\s*NUMBER(?:[\s,]+NUMBER)?\s*[)\]]|NUMBER(?:(?:, ?|[ -])[0-9]+)?|[a-c][1-3])",
        ),
    ),
    ("AXIS", r"(?:row|col|column)(?:_index)?"),
    ("NUMBER", r"-?[0-9]+"),
    // Spaces and Markdown within a line: `--` takes the line break out of the class.
    ("GAP", r#"[\s*_`$#"'--\n]*"#),
];

/// Other spellings of what the patterns look for: escapes that were never undone, and signs of full width.
const RESPELT: [(&str, &str); 6] = [(r"\n", "\n"), (r#"\""#, "\""), ("，", ","), ("：", ":"), ("（", "("), ("）", ")")];

struct ReplyPatterns {
    marked: AnswerPattern,
    alone: AnswerPattern,
    chosen: AnswerPattern,
    supposed: Regex,
}

static TABLE: LazyLock<ReplyPatterns> = LazyLock::new(|| {
    let compile = |rows: &[_]| AnswerPattern::new(&expanded(rows)).expect("the table is fixed");
    ReplyPatterns {
        marked: compile(&MARKED),
        alone: compile(&[ALONE]),
        chosen: compile(&[CHOSEN]),
        supposed: Regex::new(&expanded(&[SUPPOSED])).expect("the table is fixed"),
    }
});

/// One pattern that matches where any of `rows` does.
fn expanded(rows: &[(&str, &str)]) -> String {
    let patterns: Vec<_> = rows.iter().map(|&(_, pattern)| pattern).collect();
    let mut pattern = patterns.join("|");
    for (name, part) in PARTS {
        pattern = pattern.replace(name, part);
    }
    // Unicode's word edges would leave every reply that is not ASCII to the slowest engine. `\\boxed` has no edge.
    let pattern = pattern.replace(r"\\b", r"\x5Cb").replace(r"\b", r"(?-u:\b)");
    format!("(?im){pattern}")
}

pub fn stated_move(reply: &str) -> Option<WrittenMove> {
    // What a model thought is not what it said.
    let said = reply.rsplit("</think>").next().filter(|said| !said.contains("<think>"))?;
    let mut said = Cow::Borrowed(said.trim_end());
    for (other, usual) in RESPELT {
        if said.contains(other) {
            said = said.replace(other, usual).into();
        }
    }
    for pattern in [&TABLE.marked, &TABLE.alone] {
        if let Some(found) = pattern.last_match(&said) {
            return pattern.move_in(&found);
        }
    }
    // The first word stays, so that `I play 2 if` does not end at the move.
    TABLE.chosen.last_move(&TABLE.supposed.replace_all(&said, "$1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_prints_the_table() {
        let line = |(name, pattern): (&str, &str)| format!("{name:<11}{pattern}\n");
        let rows: String = MARKED.into_iter().chain([ALONE, CHOSEN, SUPPOSED]).map(line).collect();
        let parts = PARTS.map(line).concat();
        let table = format!("```text\n{rows}\n{parts}```\n");
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md")).unwrap();
        assert!(manual.contains(&table), "docs/reference.md should have:\n{table}");
    }
}
