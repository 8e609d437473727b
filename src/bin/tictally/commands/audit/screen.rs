//! An audit as text that reads at a glance.

use tictally::audit::{Audit, PositionOverlap};
use tictally::{Outcome, Rules, Tally};
use tictally_rules::errors::printable;

use crate::numbers::{grouped, percent};
use crate::summary::outcome_name;

const BAR_WIDTH: u64 = 24;
const LINE_NAMES: [&str; 8] = [
    "top row",
    "middle row",
    "bottom row",
    "left column",
    "middle column",
    "right column",
    "diagonal",
    "anti-diagonal",
];

pub fn render(audit: &Audit) -> String {
    let sections = [
        outcomes(audit),
        legality(audit),
        shards(audit),
        labels(audit),
        variety(audit),
        leakage(audit),
        play(audit),
        cells(audit),
    ];
    let shown: Vec<_> =
        sections.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n  ") + "\n").collect();
    shown.join("\n").lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn bar(name: &str, part: u64, whole: u64) -> String {
    let eighths = (u128::from(part) * u128::from(8 * BAR_WIDTH)).div_ceil(u128::from(whole.max(1))) as usize;
    let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    format!("{name:<22} {:>13} {:>8}  {bar}", grouped(part), percent(part, whole))
}

fn columns(name: &str, values: impl IntoIterator<Item = String>) -> String {
    values.into_iter().fold(format!("{name:<14}"), |row, value| row + &format!(" {value:>11}"))
}

fn tally_header(name: &str, outcomes: &[Outcome]) -> String {
    columns(name, outcomes.iter().map(|&outcome| outcome_name(outcome, false).into()))
}

fn tally_row(name: &str, tally: &Tally, outcomes: &[Outcome]) -> String {
    columns(name, outcomes.iter().map(|&outcome| grouped(tally[outcome])))
}

fn outcomes(audit: &Audit) -> Vec<String> {
    let bars =
        Outcome::ALL.iter().map(|&outcome| bar(outcome_name(outcome, false), audit.tally[outcome], audit.boards));
    [format!("Outcomes of {} records", grouped(audit.boards))].into_iter().chain(bars).collect()
}

fn shards(audit: &Audit) -> Vec<String> {
    let (Some(checked), Some(wrong)) = (audit.proof.shards_checked, &audit.proof.shards_wrong) else {
        return Vec::new();
    };
    if wrong.is_empty() {
        return vec![format!("Shards: all {} hold what their recipe gives", grouped(checked))];
    }
    let mut lines = vec![format!("Shards: {} of {} are WRONG", grouped(wrong.len() as u64), grouped(checked))];
    lines.extend(wrong.iter().map(|name| printable(name)));
    lines.push("delete those, and generate the corpus again".into());
    lines
}

fn legality(audit: &Audit) -> Vec<String> {
    let mut lines = vec![match audit.tally.invalid {
        0 if audit.lists_out_of_turn > 0 => format!("Legality: every board is legal under --rules {}", audit.rules),
        0 => format!("Legality: every record is legal under --rules {}", audit.rules),
        invalid => format!("Legality: {} INVALID under --rules {}", grouped(invalid), audit.rules),
    }];
    if audit.lists_out_of_turn > 0 {
        lines.push(format!("move lists that break the turn order: {}", grouped(audit.lists_out_of_turn)));
    }
    for fault in &audit.invalid_by_reason {
        lines.push(format!("{} where {}", grouped(fault.count), fault.reason.describe()));
        lines.push(format!("  first at {}", printable(&fault.places.join(", "))));
    }
    if audit.legal_if_o_opens > 0 {
        lines.push(format!(
            "{} of them would be legal with O opening: see --rules {}",
            grouped(audit.legal_if_o_opens),
            Rules::AnyFirst
        ));
    }
    lines
}

fn labels(audit: &Audit) -> Vec<String> {
    let report = &audit.labels;
    let title = match report.label_mismatches {
        None => return Vec::new(),
        Some(0) => "Labels: no mismatch".into(),
        Some(count) => format!(
            "Labels: {} MISMATCHED, first at {}",
            grouped(count),
            printable(&report.label_mismatch_places.join(", "))
        ),
    };
    let rows = report.labels.iter().map(|row| {
        let wrong = if row.mismatches > 0 { format!("  {} wrong", grouped(row.mismatches)) } else { String::new() };
        tally_row(&printable(&format!("{:.14}", row.label)), &row.tally, Outcome::ALL) + &wrong
    });
    let meaning = report.label_meaning.map(|meaning| format!("taken as {}", meaning.describe()));
    let merges = report.labels.iter().filter(|row| !row.merges.is_empty()).map(|row| {
        let outcomes: Vec<_> = row.merges.iter().map(|&outcome| outcome_name(outcome, false)).collect();
        printable(&format!("`{:.40}` stands for {}, so it cannot tell them apart", row.label, outcomes.join(" and ")))
    });
    [title].into_iter().chain(meaning).chain([tally_header("label", Outcome::ALL)]).chain(rows).chain(merges).collect()
}

fn variety(audit: &Audit) -> Vec<String> {
    let variety = &audit.variety;
    let distinct =
        |name, count, classes| format!("{name:<22} {:>13}  ({} up to symmetry)", grouped(count), grouped(classes));
    let lines = [
        Some(format!("Variety: {:.2}% of the records are repeats", 100.0 * variety.repeat_share)),
        variety
            .distinct_games
            .zip(variety.distinct_games_up_to_symmetry)
            .map(|(count, classes)| distinct("distinct games", count, classes)),
        Some(distinct("distinct boards", variety.distinct_boards, variety.distinct_boards_up_to_symmetry)),
        variety.games_covered.map(|games| bar("of 255,168 games", games, 255_168)),
        Some(bar("of 5,478 positions", variety.positions_covered, 5478)),
        Some(bar("of 958 endgames", variety.endgames_covered, 958)),
    ];
    lines.into_iter().flatten().collect()
}

fn leakage(audit: &Audit) -> Vec<String> {
    let overlap = &audit.overlap;
    let (Some(things), Some(same), Some(alike)) =
        (overlap.overlap_compares, overlap.overlap, overlap.overlap_up_to_symmetry)
    else {
        return Vec::new();
    };
    let title = format!("Leakage: records whose {things} are also in --against");
    let mut lines = vec![title, bar("overlap", same, audit.boards), bar("up to symmetry", alike, audit.boards)];
    let PositionOverlap { positions_compared, position_overlap, position_overlap_up_to_symmetry, .. } = audit.positions;
    let [positions, shared, alike] =
        [positions_compared, position_overlap, position_overlap_up_to_symmetry].map(Option::unwrap_or_default);
    lines.push(format!("and of the {} different positions that they pass through", grouped(positions)));
    lines.extend([bar("overlap", shared, positions), bar("up to symmetry", alike, positions)]);
    if alike > 0 {
        lines.push(
            "To hold positions out, split by position: convert --positions --split test, or --to line for boards."
                .into(),
        );
    }
    lines
}

fn play(audit: &Audit) -> Vec<String> {
    let play = &audit.play;
    let valid = &Outcome::ALL[..4];
    let mut lines = vec!["Play, in the valid records".into(), tally_header("length", valid)];
    let lengths = play.outcomes_by_length.iter().enumerate().filter(|(_, tally)| tally.boards() > 0);
    lines.extend(lengths.map(|(length, tally)| tally_row(&length.to_string(), tally, valid)));
    lines.extend([String::new(), tally_header("winning line", &valid[..2])]);
    lines.extend(
        LINE_NAMES
            .iter()
            .zip(&play.winning_lines)
            .map(|(name, line)| columns(name, [line.wins.x, line.wins.o].map(grouped))),
    );
    if let (Some(sides), Some(flawless)) = (&play.mistakes, play.flawless_games) {
        lines.push(String::new());
        lines.push(bar("X gives up value", sides.x.mistakes, sides.x.moves));
        lines.push(bar("O gives up value", sides.o.mistakes, sides.o.moves));
        lines.push(bar("flawless games", flawless, audit.boards));
    }
    lines
}

/// Heat maps side by side: how each opening turned out, or else who holds each cell.
fn cells(audit: &Audit) -> Vec<String> {
    let valid = audit.boards - audit.tally.invalid;
    let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    let (title, maps) = match &audit.play.outcomes_by_opening {
        Some(openings) => {
            let won =
                |outcome| (outcome_name(outcome, false), openings.map(|tally| share(tally[outcome], tally.boards())));
            let opened = ("Opened", openings.map(|tally| share(tally.boards(), valid)));
            ("By opening cell", vec![opened, won(Outcome::X), won(Outcome::O), won(Outcome::Draw)])
        }
        None => {
            let held = audit.play.cells_held;
            (
                "Cells held",
                vec![("X", held.map(|held| share(held.x, valid))), ("O", held.map(|held| share(held.o, valid)))],
            )
        }
    };
    let row = |row: usize| -> String {
        let map_row = |(_, shares): &(&str, [f64; 9])| {
            let most = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let cell = |share: &f64| {
                format!("{}{:>3.0}% ", [' ', '░', '▒', '▓', '█'][(4.0 * share / most).round() as usize], 100.0 * share)
            };
            shares[3 * row..][..3].iter().map(cell).collect::<String>() + " "
        };
        maps.iter().map(map_row).collect()
    };
    vec![title.into(), maps.iter().map(|(name, _)| format!("{name:<19}")).collect(), row(0), row(1), row(2)]
}
