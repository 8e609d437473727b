//! How some one-hot planes are laid out.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::{Coding, Planes, plane_values};

use super::guess::{Guess, ParseResult, SampledFields, Spelling, is_legal, legal_choices};
use crate::read::options::ReadOptions;

/// So many records are more than anyone typed.
const MANY_RECORDS: usize = 20;
const ORDERS: [&str; 8] = ["x,o", "o,x", "x,o,empty", "o,x,empty", "empty,x,o", "empty,o,x", "x,empty,o", "o,empty,x"];

/// Nothing, unless the options ask for planes or most `records` are 18 or 27 bits.
pub fn guess_planes(records: &SampledFields, options: &ReadOptions) -> Option<Guess> {
    if let Some(planes) = options.plane_order() {
        return Some(guess_side(planes, records));
    }
    let has_bits = |fields: &&Vec<&[u8]>| {
        let is_bit = |value: &&[u8]| matches!(value, [b'0' | b'1' | b't' | b'T' | b'f' | b'F', ..]);
        matches!(plane_values(fields).take_while(is_bit).count(), 18 | 27)
    };
    if 2 * records.iter().take(8).filter(has_bits).count() <= records.len().min(7) - records.len().min(1) {
        return None;
    }
    let mut guesses: Vec<_> =
        ORDERS.iter().filter_map(|order| Some(guess_side(Planes::parse(order)?, records))).collect();
    let settings = ORDERS.iter().map(|order| Setting::text("planes", order));
    let legal = legal_choices(
        &settings.zip(&guesses).map(|(setting, guess)| (setting, guess.results.clone())).collect::<Vec<_>>(),
    );
    let best = legal.first().map(|first| first.0).or((0..guesses.len()).max_by_key(|&index| guesses[index].read()))?;
    let needs = Diagnosis::new(Problem::Ambiguous, "its boards are one-hot planes, whose order is never guessed");
    let needs = match legal.into_iter().map(|(_, choice)| choice).collect::<Vec<_>>() {
        none if none.is_empty() => {
            let advice = "no order makes the first boards legal, but if they come in this one, give";
            needs.offer(advice, Setting::text("planes", ORDERS[best]))
        }
        legal => needs.offer_any("say in which order they come; the first boards are legal with", legal),
    };
    Some(Guess { needs: Some(needs), ..guesses.swap_remove(best) }).filter(Guess::fits_most)
}

/// Whether the planes come first or last. Brackets tell, or else which way gives clearly fewer impossible boards.
pub fn guess_side(planes: Planes, records: &SampledFields) -> Guess {
    let read = |are_last| {
        let planes = Planes { are_last: Some(are_last), ..planes.clone() };
        let results =
            records.iter().map(|fields| planes.board(fields).map_or(ParseResult::Unread, ParseResult::Read)).collect();
        Guess { spelling: Spelling::Marked, ..Guess::new(Coding::Planes(planes), results) }
    };
    if let Some(are_last) = planes.are_last.or_else(|| side_by_brackets(&planes, records)) {
        return read(are_last);
    }
    let faults = |guess: &Guess| guess.results.iter().filter(|result| !result.board().is_some_and(is_legal)).count();
    let first = read(false);
    let last = read(true);
    // Many boards that read alike, as empty ones do, may be the start of a file whose others do not.
    let is_moot = first.results == last.results && records.len() < MANY_RECORDS;
    if 2 * faults(&last) < faults(&first) || 2 * first.read() < last.read() {
        return last;
    } else if 2 * faults(&first) < faults(&last) || 2 * last.read() < first.read() || is_moot {
        return first;
    }
    let choice = |side| vec![Setting::text("planes", format!("{},{side}", planes.format_order()))];
    let needs =
        Diagnosis::new(Problem::Ambiguous, "its planes could follow each other, or each cell's values stand together");
    Guess { needs: Some(needs.offer_any("give", vec![choice("first"), choice("last")])), ..first }
}

fn side_by_brackets(planes: &Planes, records: &SampledFields) -> Option<bool> {
    let [text] = records.iter().find(|fields| planes_fit(planes, fields))?[..] else { return None };
    let innermost = text.split(|byte| b"])".contains(byte)).next()?;
    match (plane_values(&[innermost]).count(), planes.order.len()) {
        (9, _) | (3, 2) => Some(false),
        (2, 2) => Some(true),
        _ => None,
    }
}

fn planes_fit(planes: &Planes, fields: &[&[u8]]) -> bool {
    plane_values(fields).count() == 9 * planes.order.len()
}
