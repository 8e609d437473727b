//! Finding the game in a worked example, as puzzle sites print them.

/// Of `Input: moves = [[0,0],[1,1]]` with its output beneath, the game alone. Spaces keep it in its place.
///
/// All that stands between the two labels is kept, so that whatever is no part of the game is an error.
pub fn game_in(text: &str) -> Option<String> {
    // Markdown's marks are no part of any game.
    let text = text.replace(['*', '`'], " ");
    let lower = text.to_ascii_lowercase();
    let start = after_label(&lower, "input").or_else(|| after_label(&lower, "output").map(|_| 0))?;
    let ends = ["output", "explanation"].into_iter().filter_map(|label| lower[start..].find(label));
    let end = ends.min().map_or(text.len(), |length| start + length);
    let game = without_name(&text[start..end]);
    if game.trim().is_empty() {
        return None;
    }
    let spaces = text[..end - game.len()].chars().map(|letter| if letter == '\n' { letter } else { ' ' });
    // The lines of a board are its rows, and those of a move list are only wrapped.
    let has_moves = game.contains(|letter: char| letter.is_ascii_digit());
    let game = if has_moves { game.replace(['\r', '\n'], " ") } else { game.into() };
    Some(spaces.chain(game.chars()).collect())
}

/// Where the first `label` ends that a colon follows, or that has a line to itself above an output.
fn after_label(text: &str, label: &str) -> Option<usize> {
    text.match_indices(label).find_map(|(start, _)| {
        let rest = text[start + label.len()..].trim_start_matches(' ');
        let is_heading = rest.starts_with(['\r', '\n']) && rest.contains("\noutput");
        let rest = rest.strip_prefix(':').or(is_heading.then_some(rest))?;
        Some(text.len() - rest.len())
    })
}

/// Without a name such as `@moves =` at its start.
fn without_name(input: &str) -> &str {
    let is_name = |name: &str| name.trim().chars().all(|letter| letter.is_alphanumeric() || "_@$".contains(letter));
    input.split_once('=').filter(|(name, _)| is_name(name)).map_or(input, |(_, value)| value)
}
