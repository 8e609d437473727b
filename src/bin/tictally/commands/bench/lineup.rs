//! Saved benchmarks side by side, as tables that read as text and as Markdown.

use tictally::bench::{Entrant, Lineup};
use tictally_rules::errors::printable;

use super::table::marks;
use crate::numbers::{grouped, scaled};

pub fn render(lineup: &Lineup) -> String {
    let groups = [("GPU", &lineup.gpus), ("CPU", &lineup.cpus)].into_iter().filter(|(_, all)| !all.is_empty());
    let tables: Vec<_> =
        groups.map(|(kind, entrants)| legend(kind, entrants) + "\n" + &table(kind, entrants)).collect();
    tables.join("\n")
}

/// What `entrant`, which is number `index` of its `kind`, is called in a table or a plot.
pub fn label(kind: &str, index: usize, entrant: &Entrant) -> String {
    format!("{kind} {}{}", index + 1, marks(&[(entrant.software, "software"), (entrant.busy, "busy")]))
}

fn legend(kind: &str, entrants: &[Entrant]) -> String {
    let line = |(index, entrant): (usize, &Entrant)| {
        let version = entrant.version.as_ref().map(|version| format!("tictally {version}"));
        let facts: Vec<_> = [Some(entrant.run.clone()), version, entrant.date.clone()].into_iter().flatten().collect();
        let line = format!("- {}: {} ({})", label(kind, index, entrant), entrant.device, facts.join(", "));
        printable(&line) + "\n"
    };
    entrants.iter().enumerate().map(line).collect()
}

/// The name of each row that any of `entrants` has, with the two that are quoted first.
pub fn row_names(entrants: &[Entrant]) -> Vec<&str> {
    let mut names = Vec::new();
    for row in entrants.iter().flat_map(|entrant| &entrant.rows) {
        if !names.contains(&row.name.as_str()) {
            names.push(row.name.as_str());
        }
    }
    names.sort_by_key(|name| !name.ends_with("-tally") && !name.ends_with("-simulate"));
    names
}

fn table(kind: &str, entrants: &[Entrant]) -> String {
    let labels = entrants.iter().enumerate().map(|(index, entrant)| label(kind, index, entrant));
    let mut lines = vec![["per second".into(), "boards".into()].into_iter().chain(labels).collect::<Vec<_>>()];
    for name in row_names(entrants) {
        let rows: Vec<_> = entrants.iter().map(|entrant| entrant.rows.iter().find(|row| row.name == name)).collect();
        let size = rows.iter().flatten().next().map_or(0, |first| first.boards);
        let mut line = vec![printable(name), grouped(size as u64)];
        for (index, row) in rows.iter().enumerate() {
            let mut cell = row.map_or("-".into(), |row| row.boards_per_second.map_or("WRONG".into(), scaled));
            cell.extend(row.filter(|row| row.boards != size).map(|row| format!(" at {}", grouped(row.boards as u64))));
            cell.extend(row.and_then(|row| row.ratio).filter(|_| index > 0).map(|ratio| format!(" ({ratio:.2}x)")));
            cell.extend(row.filter(|row| row.cached).map(|_| ", cached"));
            line.push(cell);
        }
        lines.push(line);
    }
    let width_of = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..lines[0].len()).map(width_of).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let cell = |(cell, &width): (&String, &usize)| format!(" {cell:<width$} |");
    lines.iter().map(|line| format!("|{}\n", line.iter().zip(&widths).map(cell).collect::<String>())).collect()
}
