//! How some move lists are coded.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::game::play_out;
use tictally_rules::notation::move_spelling::{RowParts, Style, Token};
use tictally_rules::notation::{Coding, MoveCoding};
use tictally_rules::syntax::error_kind::unknown_base;
use tictally_rules::syntax::text::{bare, is_missing_value, number, tokens, words};

use super::guess::{Guess, ParseResult, SampledFields, Spelling};
use crate::read::options::ReadOptions;

/// The moves of each record that could be spelled.
type SpelledGames<'a> = [Option<Vec<Token<'a>>>];

/// `lists_games` says that each record is known to be a whole game, and no single move.
pub fn guess_moves(records: &SampledFields, options: &ReadOptions, lists_games: bool) -> Guess {
    // `[0,2]` and `0-2` are one pair or two cells. They are a pair unless other records show otherwise.
    let lists_games = lists_games || (options.is_list && !has(records, b"\""));
    let prefers_pairs = !lists_games && (has(records, b"[(-") || records.iter().any(|fields| fields.len() > 1));
    let [first, second] = if prefers_pairs { [Style::Pairs, Style::Numbers] } else { [Style::Numbers, Style::Pairs] };
    guess_among([first, second, Style::Squares], None, records, options)
}

/// The same for games whose fields are the `parts` of one move after another.
pub fn guess_move_rows(records: &SampledFields, options: &ReadOptions, parts: RowParts) -> Guess {
    guess_among([Style::Pairs, Style::Numbers, Style::Squares], Some(parts), records, options)
}

fn has(records: &SampledFields, bytes: &[u8]) -> bool {
    records.iter().flatten().any(|field| field.iter().any(|byte| bytes.contains(byte)))
}

fn guess_among(
    styles: [Style; 3],
    row_parts: Option<RowParts>,
    records: &SampledFields,
    options: &ReadOptions,
) -> Guess {
    let spell = |style| {
        let coding = MoveCoding {
            pads: options.padding.clone(),
            row_parts,
            is_opener_given: options.turn().is_some(),
            ..MoveCoding::new(style, 0)
        };
        let mut tokens = Vec::new();
        let mut reach = 0;
        let spell = |fields: &Vec<_>| {
            let is_spelled =
                !fields.is_empty() && coding.spell(fields, &mut tokens).inspect_err(|_| reach += tokens.len()).is_ok();
            is_spelled.then(|| tokens.clone())
        };
        let games: Vec<_> = records.iter().map(spell).collect();
        // Of styles that fit equally, the one that gets furthest into the other records words their errors best.
        ((games.iter().flatten().count(), reach), coding, games)
    };
    let better = |best: (_, _, _), &style| match best.0 {
        (spelled, _) if spelled == records.len() => best,
        _ => std::cmp::max_by_key(spell(style), best, |spelled| spelled.0),
    };
    let (_, mut coding, games) = styles[1..].iter().fold(spell(styles[0]), better);
    if let Some(pad) = missing_pad(&games).filter(|pad| !options.padding.tokens.contains(pad)) {
        let needs = Diagnosis::new(Problem::Ambiguous, format!("its lists seem to be padded with {pad}"));
        let padded = guess_among(
            styles,
            row_parts,
            records,
            &options.clone().pad([&options.padding.tokens[..], std::slice::from_ref(&pad)].concat()),
        );
        return Guess { needs: Some(needs.offer("give", Setting::list("pad", [pad]))), ..padded };
    }

    let mark = games.iter().flatten().flatten().find_map(|token| token.mark);
    let is_bracketed = coding.style == Style::Pairs && has(records, b"[") && !has(records, b"{");
    coding.is_marked = mark.is_some();
    coding.a_and_b = mark.map_or(is_bracketed, |mark| matches!(mark, b'a' | b'b'));
    coding.row_parts = row_parts.map(|parts| RowParts { is_marked: mark.is_some(), ..parts });
    let holds_object =
        |(fields, game): (&Vec<&[u8]>, &Option<_>)| game.is_some() && has(std::slice::from_ref(fields), b"{");
    let spelling = match coding.style {
        _ if mark.is_some() || records.iter().zip(&games).any(holds_object) => Spelling::Marked,
        Style::Pairs | Style::Squares => Spelling::Coordinates,
        Style::Numbers => Spelling::Plain,
    };
    let is_number =
        |field: &[u8]| field.iter().all(u8::is_ascii_digit) || number(field).is_some() || is_missing_value(field);
    let are_numbers =
        records.iter().all(|fields| fields.len() < 2 && fields.iter().all(|field| is_number(field.trim_ascii())));
    let lengths: Vec<_> =
        records.iter().zip(&games).filter_map(|(fields, game)| Some(items(fields, game.as_ref()?))).collect();
    let are_twos = coding.style == Style::Numbers && !lengths.is_empty() && lengths.iter().all(|&length| length == 2);
    let is_overlong = 2 * lengths.iter().filter(|&&length| length > 9).count() > records.len();
    let first_numbers_rise = first_numbers_rise(records);
    let from = |base| {
        let guess = play(MoveCoding { base, ..coding.clone() }, &games);
        Guess { spelling, are_numbers, first_numbers_rise, are_twos, is_overlong, ..guess }
    };

    let highest = if coding.style == Style::Pairs { 3 } else { 9 };
    match (coding.style, options.base.or_else(|| shown_base(&games, highest))) {
        (Style::Squares, _) => from(1),
        (_, Some(1)) if options.base.is_none() => {
            Guess { notes: vec![format!("numbered from 1, since it holds a {highest}")], ..from(1) }
        }
        (_, Some(base)) => from(base),
        (Style::Numbers, None) if from(0).read() > 0 => Guess { needs: Some(unknown_base()), ..from(0) },
        (_, None) => from(0),
    }
}

fn first_numbers_rise(records: &SampledFields) -> bool {
    let first_number = |fields: &Vec<&[u8]>| {
        let field = bare(fields.first()?);
        let token = tokens(field).next()?;
        // In a run of digits, each is a move.
        number(if token == field && fields.len() == 1 { &token[..1] } else { token })
    };
    let firsts: Vec<_> = records.iter().map(first_number).collect();
    firsts.len() >= 3 && firsts.windows(2).all(|pair| pair[0].is_some_and(|first| pair[1] == Some(first + 1.0)))
}

/// How many moves and paddings stand in the `fields` of a `game`.
fn items(fields: &[&[u8]], game: &[Token]) -> usize {
    let [list] = fields else { return fields.len() };
    let list = bare(list);
    let list = list.strip_suffix(b",").unwrap_or(list);
    let separated = list.split(|byte| b",;|\t".contains(byte)).count();
    let spaced =
        words(list).filter(|word| word.iter().any(u8::is_ascii_digit) || matches!(word, [b'-' | b'?', ..])).count();
    // The numbers of plies, as in `1. 4 2. 0`, are no items.
    let has_plies = list.starts_with(b"1. ") || list.starts_with(b"1) ") || list.contains(&b'>');
    if has_plies { game.len() } else { game.len().max(separated).max(spaced) }
}

/// How `games` fare under `coding`.
fn play(coding: MoveCoding, games: &SpelledGames) -> Guess {
    let mut moves = Vec::new();
    let mut read = |game: &[Token]| match coding.moves(game, &mut moves) {
        _ if game.is_empty() => (ParseResult::Void, Vec::new()),
        Ok(()) => (ParseResult::Read(play_out(&moves).0), moves.iter().map(|played| played.cell()).collect()),
        Err(_) => (ParseResult::Spelled, Vec::new()),
    };
    let (results, lists) =
        games.iter().map(|game| game.as_deref().map_or((ParseResult::Unread, Vec::new()), &mut read)).unzip();
    let most_moves = games.iter().flatten().map(Vec::len).max().unwrap_or(0);
    Guess { lists, most_moves, ..Guess::new(Coding::Moves(coding), results) }
}

/// The base that most `games` show, by holding a 0 or the `highest` number that counts from 1.
fn shown_base(games: &SpelledGames, highest: u8) -> Option<u8> {
    let holding = |value: u8| {
        let holds = |token: &Token| token.row.into_iter().chain([token.last]).any(|part| part == [b'0' + value]);
        games.iter().flatten().filter(|game| game.iter().any(holds)).count()
    };
    let zeros = holding(0);
    let highest = holding(highest);
    (zeros + highest > 0).then_some(u8::from(highest > zeros))
}

/// The padding, if lists of nine numbers end in runs of one that stands nowhere else.
fn missing_pad(games: &SpelledGames) -> Option<String> {
    let last_two = |game: &Vec<Token>| match game[..] {
        [_, _, _, _, _, _, _, a, b] if a.row.is_none() && a.last == b.last => {
            number(b.last).filter(|&value| value == 0.0 || value >= 9.0)
        }
        _ => None,
    };
    let pad = games.iter().flatten().find_map(last_two)?;
    let is_padded = |game: &&Vec<Token>| {
        let played = game.iter().take_while(|token| number(token.last) != Some(pad)).count();
        let repeats = |turn: usize| game[..turn].iter().any(|earlier| earlier.last == game[turn].last);
        game.len() == 9
            && !(0..played).any(repeats)
            && game[played..].iter().all(|token| number(token.last) == Some(pad))
    };
    (10 * games.iter().flatten().filter(is_padded).count() >= 9 * games.len()).then(|| pad.to_string())
}
