//! The flags that a message names: `cause: advice --flag value --flag value or --flag value`.

const SWITCHES: &[&str] = &["--extract", "--relative"];

#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

/// Each run of flags in `message`. A flag that is named without its value is no advice.
pub fn alternatives(message: &str) -> Vec<Vec<Flag>> {
    let mut runs = vec![Vec::new()];
    let mut rest = message;
    while !rest.is_empty() {
        if let Some((flag, after)) = leading_flag(rest) {
            runs.last_mut().unwrap().push(flag);
            rest = after;
        } else {
            runs.push(Vec::new());
            rest = rest.split_once(' ').map_or("", |(_, after)| after);
        }
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn leading_flag(text: &str) -> Option<(Flag, &str)> {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    let name = without_punctuation(word);
    if SWITCHES.contains(&name) {
        return Some((Flag { name: name.into(), value: None }, rest));
    }
    let is_name = word.strip_prefix("--").is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()));
    let (value, rest) = leading_value(rest);
    (is_name && !value.is_empty() && value != "or").then(|| (Flag { name: name.into(), value: Some(value) }, rest))
}

/// One word as a shell reads it, and what follows.
fn leading_value(text: &str) -> (String, &str) {
    let (mut value, mut rest) = (String::new(), text);
    while let Some((quoted, after)) = rest.strip_prefix('\'').and_then(|inner| inner.split_once('\'')) {
        value += quoted;
        rest = after.strip_prefix("\\'").inspect(|_| value.push('\'')).unwrap_or(after);
    }
    let (bare, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    (value + without_punctuation(bare), rest)
}

fn without_punctuation(word: &str) -> &str {
    word.trim_end_matches([',', ';', '.', ')'])
}

/// `given` with `advice` added, in place of any flag of the same name.
pub fn follow(given: &[String], advice: &[Flag]) -> Vec<String> {
    let mut arguments = given.to_vec();
    for Flag { name, value } in advice {
        if let Some(start) = arguments.iter().position(|argument| argument == name) {
            arguments.drain(start..=start + usize::from(value.is_some()));
        }
        arguments.push(name.clone());
        arguments.extend(value.clone());
    }
    arguments
}

#[test]
fn advice_is_read_as_a_person_would_type_it() {
    let typed = |message| alternatives(message).iter().map(|advice| follow(&[], advice)).collect::<Vec<_>>();
    assert_eq!(
        typed("error: it's unclear: give --columns 'a b' --base 1 or --cells -1,1,0, or --extract"),
        [&["--columns", "a b", "--base", "1"][..], &["--cells", "-1,1,0"], &["--extract"]]
    );
    assert_eq!(typed(r"error: two fit: give --columns 'Ann'\''s or not'"), [["--columns", "Ann's or not"]]);
    assert!(typed("error: `---` fits nothing: set --base or --columns").is_empty());
}
