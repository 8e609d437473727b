use std::path::PathBuf;

use tictally::{Rating, Result, Shares, Strength, Weakness};

use crate::flags::OutputFlag;
use crate::json;
use crate::numbers::grouped;
use crate::player::TableFlags;

/// Give a player's exact strength, from the game tree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictally rate mixed:0.9")]
pub struct Rate {
    /// random, perfect, mixed:P, or a table of `board` with `policy` (nine weights) or `action` (a cell, with any `weight`)
    player: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    tables: TableFlags,
}

impl Rate {
    pub fn run(mut self) -> Result<()> {
        self.json |= self.output.is_json();
        let output = self.output.open(std::slice::from_ref(&self.player))?;
        let rating = self.tables.player(&self.player)?.policy().rate()?;
        output.finish_with(if self.json { json::line(&rating) } else { screen(&rating) })
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

fn screen(rating: &Rating) -> String {
    let Rating { as_x, as_o, exploitability, illegal_share, worst, .. } = rating;
    let mut lines = vec![format!("{:<28}{:>9}{:>9}{:>9}", "", "Win", "Draw", "Loss")];
    for (side, Strength { vs_random, vs_perfect, vs_best_response, .. }) in [("X", as_x), ("O", as_o)] {
        for (other, &Shares { win, draw, loss, .. }) in
            [("random", vs_random), ("perfect", vs_perfect), ("its best answer", vs_best_response)]
        {
            lines.push(format!(
                "As {side} against {other:<15}{:>9}{:>9}{:>9}",
                percent(win),
                percent(draw),
                percent(loss)
            ));
        }
    }
    lines.push(format!("\nExploitability {exploitability:.6}\nWeight on taken cells {}", percent(*illegal_share)));
    if let Some(from_table) = rating.positions_from_table {
        let reached = grouped(rating.positions_reached);
        lines.push(format!("Positions from the table {} of the {reached} that play reaches", grouped(from_table)));
    }
    lines.extend(
        (!worst.is_empty())
            .then(|| "\nThe positions that cost it most, with its chance of each move (* keeps the value)".into()),
    );
    lines.extend(worst.iter().map(drawn));
    lines.join("\n") + "\n"
}

fn drawn(Weakness { board, reach, cost, policy, best, .. }: &Weakness) -> String {
    let cell = |cell: u8| match board.get(cell) {
        Some(player) => format!("{player:>5} "),
        None => format!("{:>4.0}%{}", 100.0 * policy[usize::from(cell)], if best.contains(&cell) { '*' } else { ' ' }),
    };
    let mover = board.to_move().map(|mover| format!("{mover} to move")).unwrap_or_default();
    let notes = [mover, format!("reached in {} of games", percent(*reach)), format!("costs {cost:.4}")];
    let rows = format!("{board:#}");
    let row = |((first, marks), note): ((u8, &str), String)| {
        format!("\n{marks}   {}   {note}", (first..first + 3).map(cell).collect::<String>())
    };
    [0, 3, 6].into_iter().zip(rows.lines()).zip(notes).map(row).collect()
}
