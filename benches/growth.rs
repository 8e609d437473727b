//! Whether reading time stays linear on awkward inputs: `cargo bench --bench growth [PART-OF-A-NAME]`.
//!
//! Each input is timed at two sizes in one run, so that the machine's speed drops out. Every run checks its answer.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use tictally::{Backend, Engine, Input, Malformed, ReadOptions, Rules, Wants};

/// How much larger the second input is. Linear time grows by as much, and quadratic time by its square.
const FACTOR: usize = 8;
/// The most growth that is put down to caches and noise.
const MOST_GROWTH: f64 = 24.0;
/// A shorter time is too small to matter, however it grew.
const NEGLIGIBLE: Duration = Duration::from_millis(20);
const TRIES: usize = 3;

/// The one record of all these inputs, which X has won.
const WON: &str = "XXXOO....";
/// The header of a table whose replies are graded.
const GRADED: &str = "board,reply\n";

/// A name, the larger size, the text of a size, its options, and the number of records unless it is to be refused.
type Case = (&'static str, usize, fn(usize) -> String, ReadOptions, Option<u64>);

/// `middle` between two pairs of records.
fn amid(middle: String) -> String {
    format!("{WON}\n{WON}\n{middle}\n{WON}\n{WON}\n")
}

/// A row whose reply is `text`.
fn reply(text: String) -> String {
    format!("{GRADED}{WON},\"{text}\"\n")
}

fn numbered(count: usize, item: fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// Each text is within the 1 MiB that detection sees, since past that its time would level off.
fn cases() -> Vec<Case> {
    let none = ReadOptions::new;
    let (skip, extract) = (|| none().malformed(Malformed::Skip), || none().extract(true));
    let grade = || extract().base(0).malformed(Malformed::Invalid);
    let wide_table =
        |n| numbered(n, |i| format!("e{i},")) + "board\n" + &format!("{}{WON}\n", "0.25,".repeat(n)).repeat(2);
    let blank_table = |n| numbered(n, |i| format!("e{i},")) + "moves\n" + &(",".repeat(n) + "0 3 1 4 2\n").repeat(2);
    let many_keys = |n| format!("{{{}\"board\":\"{WON}\"}}\n", numbered(n, |i| format!("\"k{i}\":0.25,"))).repeat(2);
    vec![
        ("blank lines alone", 80_000, |n| "\n".repeat(n), none(), Some(0)),
        ("blank lines above", 80_000, |n| "\n".repeat(n) + WON, none(), Some(1)),
        ("blank lines between", 80_000, |n| amid("\n".repeat(n)), none(), Some(4)),
        ("blank lines between grids", 80_000, |n| ["XXX\nOO.\n...\n"; 2].join(&" \n".repeat(n)), none(), Some(2)),
        ("blank lines in a table", 80_000, |n| format!("id,board\n{}1,{WON}\n", "\n".repeat(n)), none(), Some(1)),
        ("comments above", 80_000, |n| "# a note\n".repeat(n) + WON, none(), Some(1)),
        ("comments between", 80_000, |n| amid("# a note\n".repeat(n)), none(), Some(4)),
        ("lines of rules", 80_000, |n| ["XXX\nOO.\n...\n"; 2].join(&"=====\n".repeat(n)), none(), Some(2)),
        ("lines of prose", 16_000, |n| "no game here\n".repeat(n), none(), None),
        ("quotes alone", 60_000, |n| "\"".repeat(n), none(), None),
        ("quotes between", 60_000, |n| amid("\"".repeat(n)), skip(), Some(4)),
        ("quotes in a field", 60_000, |n| format!("note,board\n{},{WON}\n", "\"".repeat(n)), none(), Some(1)),
        ("apostrophes", 60_000, |n| amid("' ".repeat(n)), skip(), Some(4)),
        ("lines in a field", 80_000, |n| format!("note,board\n\"{}\",{WON}\n", "a\n".repeat(n)), none(), Some(1)),
        ("backslashes", 60_000, |n| format!(r#"{{"note":"{}","board":"{WON}"}}"#, "\\".repeat(n)), none(), Some(1)),
        ("open brackets", 60_000, |n| "[".repeat(n), none(), None),
        ("open braces", 60_000, |n| "{\"a\":".repeat(n), none(), None),
        ("lines of open brackets", 16_000, |n| "[[0,0],\n".repeat(n), none(), None),
        (
            "skipped open brackets",
            16_000,
            |n| "[0,3,1,4,2]\n".repeat(2000) + &"[[0,0],\n".repeat(n),
            skip(),
            Some(2000),
        ),
        ("commas", 60_000, |n| WON.to_owned() + &",".repeat(n), none().columns("1"), Some(1)),
        ("spaces", 60_000, |n| amid(" ".repeat(n)), none(), Some(4)),
        ("a wide table", 16_000, wide_table, none(), Some(2)),
        ("a wide header alone", 8_000, |n| numbered(n, |i| format!("see row {i},")), none(), None),
        ("a wide table, mostly blank", 16_000, blank_table, none(), Some(2)),
        ("many keys", 8_000, many_keys, none(), Some(2)),
        ("many keys, one named", 16_000, many_keys, none().columns("board"), Some(2)),
        ("extract: open brackets", 60_000, |n| "[".repeat(n) + " " + WON, extract(), Some(1)),
        ("extract: empty brackets", 8_000, |n| format!("See {} or {WON}", "()".repeat(n)), extract(), Some(1)),
        ("extract: quotes", 60_000, |n| format!("See {} or {WON}", "\"".repeat(n)), extract(), Some(1)),
        ("extract: blank lines", 80_000, |n| format!("See{}{WON}", "\n".repeat(n)), extract(), Some(1)),
        ("extract: a field", 60_000, |n| format!("id,reply\n1,{} {WON}\n", "(".repeat(n)), extract(), Some(1)),
        ("extract: lists", 8_000, |n| format!("id,reply\n1,{}\n", "see [0 3 1 4 2] ".repeat(n)), extract(), Some(1)),
        ("reply: labels", 80_000, |n| reply("Move: ".repeat(n)), grade(), Some(1)),
        ("reply: lines of labels", 80_000, |n| reply("Move: \n".repeat(n)), grade(), Some(1)),
        ("reply: open tags", 80_000, |n| reply("<answer>".repeat(n)), grade(), Some(1)),
        ("reply: choices", 80_000, |n| reply("I play 2, ".repeat(n)), grade(), Some(1)),
        ("reply: conditions", 80_000, |n| reply("if ".repeat(n)), grade(), Some(1)),
        ("reply: blank lines", 80_000, |n| reply("* \n".repeat(n) + "I choose 8."), grade(), Some(1)),
    ]
}

/// The best time to read `text`, or what was wrong with the answer.
fn time(text: &str, options: &ReadOptions, records: Option<u64>) -> Result<Duration, String> {
    let engine = Engine::new().backend(Backend::Cpu).threads(1);
    let wants = if text.starts_with(GRADED) { Wants::new().grade("reply") } else { Wants::new() };
    (0..TRIES).try_fold(Duration::MAX, |best, _| {
        let started = Instant::now();
        let report = engine.count(Input::text(text).options(options.clone()).wants(wants.clone()), Rules::Lines);
        let taken = started.elapsed();
        match (report.map(|report| report.tally), records) {
            (Ok(tally), Some(records)) if (tally.boards(), tally.x) == (records, records) => Ok(best.min(taken)),
            (Err(_), None) => Ok(best.min(taken)),
            (found, _) => Err(format!("{:.300?}", found.map_err(|error| error.to_string()))),
        }
    })
}

fn main() -> ExitCode {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut status = ExitCode::SUCCESS;
    println!("{:<26}{:>7}{:>12}{:>12}{:>8}", "input", "n", format!("n/{FACTOR}, ms"), "n, ms", "growth");
    for (name, size, text, options, records) in cases().into_iter().filter(|(name, ..)| name.contains(&wanted)) {
        let time = |size| time(&text(size), &options, records);
        match time(size / FACTOR).and_then(|small| Ok((small, time(size)?))) {
            Ok((small, large)) => {
                let growth = large.div_duration_f64(small);
                let is_steep = growth > MOST_GROWTH && large > NEGLIGIBLE;
                let [small, large] = [small, large].map(|taken| taken.as_secs_f64() * 1e3);
                let remark = if is_steep { "  WORSE THAN LINEAR" } else { "" };
                println!("{name:<26}{size:>7}{small:>12.2}{large:>12.2}{growth:>8.1}{remark}");
                status = if is_steep { ExitCode::FAILURE } else { status };
            }
            Err(found) => {
                println!("{name:<26}{size:>7}  WRONG ANSWER: {found}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
