//! Asking what labels mean, where they do not say.

use tictally_formats::read::Layout;
use tictally_rules::errors::{Diagnosis, Problem, Setting, printable};
use tictally_rules::game::Outcome;

use super::labels::Label;
use super::meaning::{Claim, EXAMPLE, LabelMeaning, LabelMeans};

const OPTION: &str = "label_means";
/// A longer label is cut short in the table.
const WIDTH: usize = 24;

/// Fails unless each of `labels` is understood, by itself or by the `means` that were given.
///
/// `layout` is that of the latest input, and `names` are those of all inputs.
pub fn check(labels: &[Label], means: Option<&LabelMeans>, layout: &Layout, names: &[String]) -> Result<(), Diagnosis> {
    let usual = LabelMeaning::Outcome.into();
    let unknown = labels.iter().find(|label| !is_understood(label, means.unwrap_or(&usual)));
    let may_be_values = !labels.is_empty() && layout.label.as_deref().is_some_and(is_called_value);
    let cause = match (unknown, means) {
        (Some(label), Some(_)) => format!("the meaning that was given does not cover the label {}", shown(label)),
        (Some(label), None) => format!("the label {} does not say what it means", shown(label)),
        (None, None) if may_be_values => "a column called `value` may tell the outcome, or who would win".into(),
        (None, _) => return Ok(()),
    };

    let mut question = Diagnosis::new(Problem::Ambiguous, cause);
    // How the labels are spelt decides what is offered. How well they would fit never does.
    for &meaning in LabelMeaning::ALL {
        let reads_all = labels.iter().all(|label| is_understood(label, &meaning.into()));
        if reads_all && applies(meaning, layout) {
            let advice = format!("if a label is {}, give", meaning.describe());
            question = question.offer(advice, Setting::text(OPTION, meaning));
        }
    }
    if unknown.is_some() {
        question =
            question.offer("give the outcome of each in a map of your own, like", Setting::text(OPTION, EXAMPLE));
    }
    Err(question.advise(format!("name another column. These are its labels by verdict\n{}", table(labels, names))))
}

fn is_understood(label: &Label, means: &LabelMeans) -> bool {
    match means.claim(&label.text) {
        // An empty winner may stand for a draw, or for a game that goes on.
        Some(Claim::Missing) if means.meaning == LabelMeaning::Outcome => {
            let tally = label.tally();
            tally.invalid == tally.boards()
        }
        claim => claim.is_some(),
    }
}

/// Also `meta.Value`, and the `value_2` that we write beside another.
fn is_called_value(column: &str) -> bool {
    let key = column.rsplit('.').next().unwrap_or(column);
    key.trim_matches(|letter: char| !letter.is_alphabetic()).eq_ignore_ascii_case("value")
}

/// Whether `meaning` is worth offering for an input that is read so.
fn applies(meaning: LabelMeaning, layout: &Layout) -> bool {
    match meaning {
        LabelMeaning::WinnersCell | LabelMeaning::ValueAsCell => layout.is_x_negative(),
        LabelMeaning::RewardForOpener => layout.has_turns(),
        _ => true,
    }
}

fn shown(label: &Label) -> String {
    let text = &label.text;
    let rest = if text.chars().count() > WIDTH { "..." } else { "" };
    printable(&format!("`{text:.WIDTH$}{rest}`"))
}

fn table(labels: &[Label], names: &[String]) -> String {
    let width = labels.iter().map(|label| shown(label).chars().count()).fold("label".len(), usize::max);
    let mut table = format!("  {:<width$}", "label");
    for outcome in Outcome::ALL {
        table += &format!(" {outcome:>10}");
    }
    table += "  first at";
    for label in labels {
        table += &format!("\n  {:<width$}", shown(label));
        let tally = label.tally();
        for &outcome in Outcome::ALL {
            table += &format!(" {:>10}", tally[outcome]);
        }
        if let Some(place) = label.first_place(names) {
            table += &format!("  {}", printable(&place));
        }
    }
    table
}
