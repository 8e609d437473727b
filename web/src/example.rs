//! Finding the game in a worked example, as puzzle sites print them.

const OPENING: [char; 2] = ['[', '('];
const CLOSING: [char; 2] = [']', ')'];

/// Of `Input: moves = [[0,0],[1,1]]` with its output beneath, the game alone. Spaces keep it in its place.
pub fn game_in(text: &str) -> Option<String> {
    let start = after_name(text, after(text, "input:").unwrap_or(0));
    if start == 0 {
        return None;
    }
    let (label, rest) = text.split_at(start);
    let rest = &rest[..after(rest, "output").map_or(rest.len(), |end| end - "output".len())];
    let game = if rest.trim_start().starts_with(OPENING) && rest.contains(',') { unwrapped(rest) } else { rest.into() };
    let spaces = label.chars().map(|letter| if letter == '\n' { letter } else { ' ' });
    Some(spaces.chain(game.chars()).collect())
}

/// Where the first `word` ends, in any case.
fn after(text: &str, word: &str) -> Option<usize> {
    text.to_ascii_lowercase().find(word).map(|start| start + word.len())
}

/// Where the list starts, if one is given a name after `start`, as by `@moves =`. Otherwise that is `start`.
fn after_name(text: &str, start: usize) -> usize {
    let before_list = text[start..].split_once(OPENING).map_or("", |(before, _)| before);
    if before_list.trim_end().ends_with('=') { start + before_list.len() } else { start }
}

/// The list that starts `text`, on one line. It goes on while a bracket is open, or a comma stands at the break.
fn unwrapped(text: &str) -> String {
    let mut list = String::new();
    for line in text.lines() {
        let is_open = list.matches(OPENING).count() > list.matches(CLOSING).count();
        let has_comma = list.trim_end().ends_with(',') || line.trim_start().starts_with(',');
        if !(list.trim().is_empty() || is_open || has_comma) {
            break;
        }
        list += line;
        list.push(' ');
    }
    list
}
