//! Checking and timing somebody's own evaluator.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use tictally::{Board, Rules, Set};

use super::{Ran, run_in};
use crate::support::{adapters, npy};

const SAMPLE: &str = include_str!("../../../samples/outcome.wgsl");
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

fn right_shader() -> String {
    SAMPLE.replace("0x045u", "0x054u")
}

fn right(board: Board) -> u8 {
    board.outcome(Rules::Lines) as u8
}

fn without_a_diagonal(Board { x, o }: Board) -> u8 {
    let has_line = |mask: u16| LINES[..7].iter().any(|line| mask & line == *line);
    match (has_line(x), has_line(o)) {
        _ if x & o != 0 => 4,
        (true, true) => 4,
        (true, false) => 0,
        (false, true) => 1,
        _ => 3 - u8::from(x | o == 0o777),
    }
}

/// An evaluator with a bug, in Rust and in WGSL, and the pairs of masks that it gets wrong.
type Bug = (fn(Board) -> u8, String, u64);

fn bugs() -> [Bug; 3] {
    let count = |is_wrong: &dyn Fn(Board) -> bool| Set::Masks.boards().filter(|&board| is_wrong(board)).count() as u64;
    let swapped =
        right_shader().replace("return 0u", "return ZERO").replace("return 1u", "return 0u").replace("ZERO", "1u");
    let draw_first =
        right_shader().replace("    if has_line(x) {", "    if (x | o) == 0x1ffu { return 2u; }\n    if has_line(x) {");
    [
        (|board| [1, 0, 2, 3, 4][right(board) as usize], swapped, count(&|board| right(board) < 2)),
        (
            without_a_diagonal,
            SAMPLE.replace("0x045u", "0x111u"),
            count(&|board| without_a_diagonal(board) != right(board)),
        ),
        (
            |board| if board.x | board.o == 0o777 && right(board) < 2 { 2 } else { right(board) },
            draw_first,
            count(&|board| board.x | board.o == 0o777 && right(board) < 2),
        ),
    ]
}

fn with_files(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

fn ran(folder: &TempDir, arguments: &str) -> Ran {
    run_in(folder.path(), arguments, "")
}

#[test]
fn planted_bugs_are_found_in_verdicts() {
    let folder = with_files(&[]);
    assert!(ran(&folder, "generate --all masks").stderr.contains("give -o masks.npy"));
    assert_eq!(ran(&folder, "generate --all masks -o masks.npy").status, 0);
    for (judge, _, wrong) in bugs().into_iter().chain([(right as fn(Board) -> u8, String::new(), 0)]) {
        let codes: Vec<u8> = Set::Masks.boards().map(judge).collect();
        let wide: Vec<u8> = codes.iter().flat_map(|&code| i64::from(code).to_le_bytes()).collect();
        let words: String =
            codes.iter().map(|&code| ["X\n", "b\r\n", "DRAW\n", "3\n", " invalid\n"][code as usize]).collect();
        for content in [npy("|u1", "(262144,)", &codes), npy("<i8", "(262144, 1)", &wide), words.into()] {
            fs::write(folder.path().join("mine"), content).unwrap();
            let ran = ran(&folder, "verify masks.npy --verdicts mine --json");
            let found = ran.json();
            let by_outcome: u64 =
                found["by_outcome"].as_array().unwrap().iter().map(|pair| pair["count"].as_u64().unwrap()).sum();
            assert_eq!(
                (ran.status, &found["boards"], &found["disagreements"], by_outcome),
                (i32::from(wrong > 0), &json!(262_144), &json!(wrong), wrong)
            );
        }
    }
}

#[test]
fn planted_bugs_are_found_in_shaders() {
    for device in adapters() {
        for (_, shader, wrong) in bugs().into_iter().chain([(right as fn(Board) -> u8, right_shader(), 0)]) {
            let folder = with_files(&[("mine.wgsl", shader.as_bytes())]);
            let ran = ran(&folder, &format!("verify --shader mine.wgsl --json --device {}", device.index));
            assert_eq!((ran.status, &ran.json()["disagreements"]), (i32::from(wrong > 0), &json!(wrong)), "{device}");
        }
    }
}

#[test]
fn a_disagreement_is_drawn_with_its_place_and_its_reason() {
    let folder =
        with_files(&[("games.txt", b"# three games\n0 3 1 4 2\n4 0 8\n4 4 0\n"), ("mine.txt", b"x\ndraw\npending\n")]);
    let shown = ran(&folder, "verify games.txt --verdicts mine.txt").stdout;
    let first = "O . .   games.txt:3 (x = 0x110, o = 0x001)\n. X .   yours:     draw\n. . X   reference: pending, since a cell is open";
    assert!(shown.starts_with(first) && shown.contains("invalid, since a cell is played twice"), "{shown}");
}

#[test]
fn verdicts_that_do_not_fit_are_refused_with_their_place() {
    let cases: [(&[u8], &str); 6] = [
        (b"x\n", "mine: it ends after 1 verdict, and has none for games.txt:2"),
        (b"x\npending\n\ndraw\n", "mine:4:1: there is no record for this verdict"),
        (b"x\nwin\n", "mine:2:1: `win` is no verdict"),
        (&npy("|i1", "(2,)", &[0, 255]), "mine:2:1: `-1` is no verdict"),
        (&npy("|i1", "(2,)", &[0]), "cut off"),
        (&npy("|i1", "(1, 2)", &[0, 3]), "this array is int8 (1,2)"),
    ];
    for (verdicts, message) in cases {
        let folder = with_files(&[("games.txt", b"XXXOO....\nXO.......\n"), ("mine", verdicts)]);
        ran(&folder, "verify games.txt --verdicts mine").refuses_with(message);
    }
}

#[test]
fn a_code_above_four_is_a_disagreement() {
    let shader = right_shader().replace("return 0u", "return 256u");
    let folder = with_files(&[("mine.wgsl", shader.as_bytes()), ("games.txt", b"XO.......\nXXXOO....\n")]);
    for device in adapters() {
        let found =
            ran(&folder, &format!("verify games.txt --shader mine.wgsl --json --device {}", device.index)).json();
        assert_eq!((&found["first"][0]["theirs"], &found["first"][0]["place"]), (&json!(256), &json!("games.txt:2")));
        assert_eq!(found["by_outcome"], json!([{"ours": "x", "theirs": "other", "count": 1}]));
    }
}

#[test]
fn only_a_shader_that_is_right_gets_a_speed() {
    if adapters().is_empty() {
        return;
    }
    // No board of the benchmark has a stray bit, so this one's totals are right there.
    let lax = right_shader().replace("(x | o) > 0x1ffu || ", "");
    for (shader, status) in [(right_shader(), 0), (lax, 1)] {
        let folder = with_files(&[("mine.wgsl", shader.as_bytes())]);
        let ran = ran(&folder, "bench --shader mine.wgsl --only gpu-tally --boards 5000 --json");
        let yours = &ran.json()["results"][1];
        assert_eq!(
            (ran.status, &yours["name"], yours["boards_per_second"].is_null()),
            (status, &json!("gpu-tally-yours"), status == 1)
        );
    }
}

#[test]
fn verdicts_run_on_through_several_files_and_a_line_holds_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "XXXOO....\n").unwrap();
    fs::write(folder.path().join("b.txt"), "XO.......\n").unwrap();
    let verify = |verdicts: &str| run_in(folder.path(), "verify a.txt b.txt --verdicts - --json", verdicts);
    assert_eq!(verify("x\ndraw\n").json()["first"][0]["place"], "b.txt:1");
    verify(&format!("x{}pending\n", " ".repeat(300))).refuses_with("stdin:1:1: this line is too long");
}

#[test]
fn a_shader_that_is_wrong_only_with_several_stray_bits_is_found() {
    if adapters().is_empty() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let shader = right_shader().replace("(x | o) > 0x1ffu", "countOneBits((x | o) >> 9u) == 1u");
    fs::write(folder.path().join("mine.wgsl"), shader).unwrap();
    let ran = ran(&folder, "verify --shader mine.wgsl");
    assert!(ran.status == 1 && ran.stderr.contains("no input: trying all pairs"), "{}", ran.stderr);
}
