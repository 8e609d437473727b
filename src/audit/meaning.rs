//! What a column of labels is meant to say: the outcome, the minimax value or a reward.

use std::cmp::Ordering;
use std::str::FromStr;

use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Outcome, Player};
use tictally_rules::named_enum;

use super::kind::LabelKind;

named_enum! {
    /// What a column of labels says.
    #[non_exhaustive]
    pub enum LabelMeaning as "meaning of labels" {
        /// The outcome, in words that speak for themselves or that a map explains.
        Outcome = "outcome",
        /// The minimax value, in the same way.
        Value = "value",
        /// Positive if X has won, negative if O has, and else 0.
        Reward = "reward",
        /// The minimax value as such a score, from X's side.
        ValueForX = "value_for_x",
        /// The same from the side of the player to move.
        ValueForMover = "value_for_mover",
        /// As `Reward`, with the signs of the cells in a corpus that writes X as -1.
        WinnersCell = "winners_cell",
        /// As `ValueForX`, with those signs.
        ValueAsCell = "value_as_cell",
        /// As `Reward`, from the side of whoever opened.
        RewardForOpener = "reward_for_opener",
        /// The outcome as its [code](Outcome), 0 to 4.
        Code = "code",
    }
}

impl LabelMeaning {
    /// The meaning as a phrase.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Outcome => "the outcome",
            Self::Value => "the outcome under perfect play",
            Self::Reward => "a reward from X's side: 1 for X's win, -1 for O's, else 0",
            Self::RewardForOpener => "a reward from the opener's side",
            Self::ValueForX => "the minimax value from X's side",
            Self::ValueForMover => "the minimax value from the mover's side",
            Self::WinnersCell => "the winner, with -1 for X and 1 for O",
            Self::ValueAsCell => "the winner under perfect play, with -1 for X and 1 for O",
            Self::Code => "the outcome's code, 0 to 4 for X, O, draw, pending and invalid",
        }
    }

    /// What a label has to tell of a record.
    pub(super) fn subject(self, kind: LabelKind) -> Outcome {
        match self {
            Self::Value | Self::ValueForX | Self::ValueForMover | Self::ValueAsCell => kind.value(),
            _ => kind.outcome(),
        }
    }

    /// The score that is due to a record, as it compares with 0.
    fn score(self, kind: LabelKind) -> Ordering {
        let side = match self {
            Self::ValueForMover => kind.to_move(),
            Self::RewardForOpener => kind.opener(),
            Self::WinnersCell | Self::ValueAsCell => Player::O,
            _ => Player::X,
        };
        match self.subject(kind) {
            outcome if outcome == side.win() => Ordering::Greater,
            outcome if outcome == side.opponent().win() => Ordering::Less,
            _ => Ordering::Equal,
        }
    }

    /// Whether `claim` is true of a record.
    pub(super) fn allows(self, claim: &Claim, kind: LabelKind) -> bool {
        let is_invalid = kind.outcome() == Outcome::Invalid;
        match claim {
            Claim::OneOf(outcomes) => outcomes.contains(&self.subject(kind)),
            // No score is right for an impossible record, so none is wrong.
            Claim::Score(sign) => is_invalid || *sign == self.score(kind),
            // `eval --best` gives no value to a game that is over.
            Claim::Missing if self == Self::Value => !kind.is_open(),
            Claim::Missing => is_invalid,
        }
    }
}

/// What one label says of its records.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    OneOf(Vec<Outcome>),
    /// As it compares with 0.
    Score(Ordering),
    Missing,
}

/// How to read labels that do not speak for themselves: a [`LabelMeaning`], or a map from labels to outcomes.
///
/// It parses from what `--label-means` takes.
///
/// ```
/// use tictally::audit::{LabelMeaning, LabelMeans};
///
/// assert_eq!("reward".parse::<LabelMeans>()?, LabelMeaning::Reward.into());
/// for map in ["1=x,2=o,0=draw", "1=x,0=o+draw", "value:1=x,2=o,0=draw"] {
///     assert!(map.parse::<LabelMeans>().is_ok());
/// }
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LabelMeans {
    pub(super) meaning: LabelMeaning,
    map: Vec<(String, Vec<Outcome>)>,
}

impl LabelMeans {
    /// What `label` says, unless it is not known.
    pub(super) fn claim(&self, label: &str) -> Option<Claim> {
        if let Some(outcomes) = self.mapped(label) {
            return Some(Claim::OneOf(outcomes.to_vec()));
        }
        if is_missing(label) {
            return Some(Claim::Missing);
        }
        match self.meaning {
            LabelMeaning::Outcome | LabelMeaning::Value => outcomes_named(label).map(Claim::OneOf),
            LabelMeaning::Code => outcome_coded(label).map(|outcome| Claim::OneOf(vec![outcome])),
            _ => score_named(label).map(Claim::Score),
        }
    }

    fn mapped(&self, label: &str) -> Option<&[Outcome]> {
        let (_, outcomes) = self.map.iter().find(|(key, _)| is_same_label(key, label))?;
        Some(outcomes)
    }

    /// Adds an entry such as `0=o+draw` to the map.
    fn add_entry(&mut self, entry: &str) -> Result<()> {
        let Some((label, names)) = entry.rsplit_once('=') else {
            return Err(Error::options(format!("{entry:?} in the map of labels has no `=`: write it as {EXAMPLE}")));
        };
        let label = label.trim();
        if self.mapped(label).is_some() {
            let cause = format!("the map of labels has {label:?} twice: join its outcomes, as in 0=o+draw");
            return Err(Error::options(cause));
        }
        let mut outcomes = Vec::new();
        for name in names.split('+') {
            let Some(named) = outcomes_named(name.trim()) else {
                let known = Outcome::NAMES.join(", ");
                return Err(Error::options(format!("{name:?} in the map of labels is no outcome: use {known}")));
            };
            outcomes.extend(named);
        }
        self.map.push((label.into(), outcomes));
        Ok(())
    }
}

/// A map, for messages.
pub(super) const EXAMPLE: &str = "1=x,2=o,0=draw";

impl From<LabelMeaning> for LabelMeans {
    fn from(meaning: LabelMeaning) -> Self {
        Self { meaning, map: Vec::new() }
    }
}

impl FromStr for LabelMeans {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('=') {
            return text.parse::<LabelMeaning>().map(Self::from).map_err(|_| {
                let names = LabelMeaning::NAMES.join(", ");
                Error::options(format!("unknown meaning of labels {text:?}: use {names}, or a map such as {EXAMPLE}"))
            });
        }
        let (meaning, entries) = match text.strip_prefix("value:") {
            Some(entries) => (LabelMeaning::Value, entries),
            None => (LabelMeaning::Outcome, text),
        };
        let mut means = Self::from(meaning);
        let mut rest = entries;
        while !rest.is_empty() {
            // A label may hold a comma, so only one after the `=` ends an entry.
            let equals = rest.find('=').unwrap_or(0);
            let end = rest[equals..].find(',').map_or(rest.len(), |comma| equals + comma);
            means.add_entry(&rest[..end])?;
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Ok(means)
    }
}

/// A column of floats writes 1 as `1.0`.
fn is_same_label(one: &str, other: &str) -> bool {
    let is_same_number = one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number));
    is_same_number || one.eq_ignore_ascii_case(other)
}

fn is_missing(label: &str) -> bool {
    ["", "null", "none", "nan", "na"].iter().any(|word| label.eq_ignore_ascii_case(word))
}

/// The outcomes that `label` stands for, if it speaks for itself.
fn outcomes_named(label: &str) -> Option<Vec<Outcome>> {
    use Outcome::{Draw, Invalid, O, Pending, X};

    let label = label.to_ascii_lowercase();
    if let Some(winner) = ["wins", "win", "won"].iter().find_map(|word| label.strip_suffix(word)) {
        return match winner.trim_end_matches([' ', '_', '-']) {
            "x" | "a" => Some(vec![X]),
            "o" | "b" => Some(vec![O]),
            _ => None,
        };
    }
    match label.as_str() {
        "x" | "a" | "positive" | "true" => Some(vec![X]),
        "o" | "b" => Some(vec![O]),
        "draw" | "tie" => Some(vec![Draw]),
        "pending" => Some(vec![Pending]),
        "invalid" => Some(vec![Invalid]),
        "-" => Some(vec![Draw, Pending, Invalid]),
        "negative" | "false" => Some(vec![O, Draw, Pending, Invalid]),
        _ => None,
    }
}

fn outcome_coded(label: &str) -> Option<Outcome> {
    let code: f64 = label.parse().ok()?;
    Outcome::ALL.iter().copied().find(|&outcome| f64::from(outcome as u8) == code)
}

fn score_named(label: &str) -> Option<Ordering> {
    match label.to_ascii_lowercase().as_str() {
        "win" | "won" | "w" => Some(Ordering::Greater),
        "loss" | "lose" | "lost" | "l" => Some(Ordering::Less),
        "draw" | "tie" | "d" => Some(Ordering::Equal),
        number => number.parse::<f64>().ok()?.partial_cmp(&0.0),
    }
}
