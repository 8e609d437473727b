//! A cross-check of somebody's evaluator, as text.

use tictally::verify::{Agreement, Disagreement};
use tictally::{Board, Outcome};
use tictally_rules::errors::printable;

use crate::numbers::grouped;

/// `name` is that of their file.
pub fn render(agreement: &Agreement, name: &str) -> String {
    let name = printable(name);
    let boards = grouped(agreement.boards);
    let gpus: String = agreement.report.gpus.iter().map(|gpu| format!("GPU: {gpu}, {}\n", gpu.driver)).collect();
    if agreement.disagreements == 0 {
        return format!("{name} and the reference agree on {boards} boards\n{gpus}");
    }
    let first: String = agreement.first.iter().map(drawn).collect();
    let line = |ours: &str, theirs: &str, count: &str| format!("{ours:<11}{theirs:<9}{count:>14}\n");
    let mut table = line("reference", "yours", "boards");
    for (ours, theirs, count) in agreement.by_outcome() {
        table += &line(ours.name(), theirs.map_or("no code", Outcome::name), &grouped(count));
    }
    let count = grouped(agreement.disagreements);
    format!("{first}{table}\nFAILED: {name} and the reference disagree on {count} of {boards} boards\n{gpus}")
}

/// The board, with what there is to say of it beside its three rows.
fn drawn(disagreement: &Disagreement) -> String {
    let Disagreement { place, board, theirs, ours, why, .. } = disagreement;
    let Board { x, o } = board;
    let masks = format!("x = {x:#05x}, o = {o:#05x}");
    let theirs =
        disagreement.their_outcome().map_or(format!("{theirs}, which is no code"), |outcome| outcome.to_string());
    let notes = [
        place.as_ref().map_or(masks.clone(), |place| format!("{} ({masks})", printable(place))),
        format!("yours:     {theirs}"),
        format!("reference: {ours}, since {why}"),
    ];
    let cells: Vec<char> = board.to_string().chars().collect();
    let row = |(row, note): (&[char], String)| format!("{} {} {}   {note}\n", row[0], row[1], row[2]);
    cells.chunks_exact(3).zip(notes).map(row).collect::<String>() + "\n"
}
