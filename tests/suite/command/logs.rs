//! Logs of real play: whose turn it is, replies, tokens, and the table that is handed in.

use proptest::prelude::*;
use serde_json::{Value, json};
use tictally::Play;

use super::run;
use crate::support::{Whole, cpu};

fn lines(flags: &str, input: impl AsRef<[u8]>) -> Vec<Value> {
    let ran = run(flags, input);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_reply_gives_the_move_that_it_states_or_none() {
    let cases: Vec<_> = include_str!("replies.txt").lines().map(|line| line.split_once('\t').unwrap()).collect();
    let as_json = |reply: &str| format!("{}\n", json!({"board": "XX.OO....", "reply": reply}));
    let as_csv = |reply: &str| format!("XX.OO....,\"{}\"\n", reply.replace('"', "\"\""));
    for (header, row) in [("", &as_json as &dyn Fn(&str) -> String), ("board,reply\n", &as_csv)] {
        let rows: String = cases.iter().map(|(_, reply)| row(&reply.replace("\\n", "\n"))).collect();
        let graded =
            lines("eval --json --grade reply --extract --base 0 --malformed invalid", header.to_owned() + &rows);
        let is_wrong =
            |((cell, _), verdict): &(&(&str, &str), &Value)| verdict["proposed"].as_u64() != cell.parse().ok();
        let wrong: Vec<_> = cases
            .iter()
            .zip(&graded)
            .filter(is_wrong)
            .map(|((_, reply), verdict)| format!("{reply}: {verdict}"))
            .collect();
        assert!(wrong.is_empty() && graded.len() == cases.len(), "{wrong:#?}");
    }
}

#[test]
fn a_nested_reply_is_graded_by_its_path_and_missed_wins_are_picked() {
    let row = |reply| format!("{}\n", json!({"board": "XX.OO....", "choices": [{"message": {"content": reply}}]}));
    let graded = lines(
        "eval --json --grade choices.0.message.content --extract --only missed_win",
        ["I play c1", "I play c3"].map(row).concat(),
    );
    assert_eq!(graded, [json!({"outcome": "pending", "grade": "mistake", "missed_win": true, "proposed": 8})]);
}

#[test]
fn bad_patterns_players_and_plies_are_refused_with_their_places() {
    let table = "who,board,move\nX,XX.OO....,c1\nnobody,XX.OO....,c1\n";
    run("count --grade move --answer (a", table).refuses_with("the pattern `(a` does not compile");
    run("count --grade move --answer a", table).refuses_with("the pattern `a` has no group");
    run("count --grade move --mover who", table).refuses_with("stdin:3:1: this names no side");
    run("count --mover x", "X........\n").refuses_with("stdin:1:1: by its marks, it is the other player's turn");
    run("count --game game", "game,ply,cell\n1,1,0\n1,2,3\n1,3,1\n1,2,4\n")
        .refuses_with("stdin:5:1: an earlier row has the same");
}

#[test]
fn what_comes_after_the_sample_still_stops_a_guess() {
    let late =
        |header: &str, first: &str, last: &str| format!("{header}\n{}{last}\n", format!("{first}\n").repeat(30_000));
    run("count", late("starter,moves", "X,0 3 1 4 2", "O,0 3 1 4 2")).refuses_with("--opener starter");
    run("count --grade move", late("to_move,board,move", "X,XX.OO....,c1", "O,XX.OO....,c2"))
        .refuses_with("--mover to_move");
    run("count --grade move --malformed invalid", late("board,move", ".XXOO....,0", "OO....XX.,9"))
        .refuses_with("stdin:30002:11");
    assert_eq!(run("count --json --opener x", late("starter,moves", "X,0 3 1 4 2", "O,0 3 1 4 2")).counts()[1], 30_001);
}

#[test]
fn the_opener_and_the_mover_hold_in_every_job() {
    let games =
        "first,board,moves,reward\nO,OOOXX....,0 3 1 4 2,1\nX,XXXOO....,0 3 1 4 2,1\nO,OO.XXX..O,0 3 1 4 8 5,-1\n";
    assert_eq!(run("eval --opener first", games).stdout, "O\nX\nX\n");
    let labelled = "audit --json --opener first --rules any-first --label reward";
    run(labelled, games).refuses_with("--label-means reward_for_opener");
    let audit = run(&format!("{labelled} --label-means reward_for_opener"), games).json();
    assert_eq!((&audit["label_meaning"], &audit["label_mismatches"]), (&json!("reward_for_opener"), &json!(0)));
    assert_eq!(run("eval --opener o --best", "0 3 1 4\n").stdout, "Pending: value O, best 2\n");
    assert_eq!(run("eval --mover o --best", "XX.OO....\n").stdout, "Pending: value O, best 2 5\n");
    assert_eq!(run("eval --opener o", "x0 o3 x1 o4 x2\n").stdout, "X\n");
    let log = "game,first,cell\n1,O,0\n2,X,4\n1,O,3\n1,O,1\n1,O,4\n1,O,2\n";
    assert_eq!(run("eval --game game --opener first", log).stdout, "O\nPending\n");
}

#[test]
fn no_column_hides_whose_turn_it_is() {
    let log = "game,model_side,to_move,cell\n1,X,O,0\n1,X,X,3\n1,X,O,1\n1,X,X,4\n1,X,O,2\n";
    assert_eq!(["eval --game game", "eval --game game --columns cell"].map(|flags| run(flags, log).stdout), ["O\n"; 2]);
    run("eval --grade move", "model_side,to_move,board,move\nX,Player O,XX.OO....,c2\n")
        .refuses_with("--mover to_move");
    let sparse = "{\"moves\":[0,3,1,4,2]}\n".repeat(5) + "{\"moves\":[0,3,1,4,2],\"first_player\":\"O\"}\n";
    run("count", sparse).refuses_with("--opener first_player");
    run("count --game game", "game,ply,cell\n1,1,0\n1,2,3\n1,3,1\n1,4,4\n1,4,5\n1,5,2\n")
        .refuses_with("same game and ply");
}

#[test]
fn noise_after_the_end_changes_no_total() {
    let games = cpu().generate(&Play::new(3000).unfinished(0.2)).unwrap();
    let tokens = |end: &str| -> Vec<Vec<String>> {
        let noise = |game: usize| (game..).map(|number| (number * 7 % 9).to_string());
        let list = |(index, game): (usize, &tictally::Game)| {
            game.moves().iter().map(u8::to_string).chain([end.into()]).chain(noise(index)).take(12).collect()
        };
        games.games.iter().enumerate().map(list).collect()
    };
    let text = |end, row: fn(&[String]) -> String| {
        tokens(end).iter().map(|list| row(list) + "\n").collect::<String>().into_bytes()
    };
    let bytes: Vec<u8> = tokens("10").concat().iter().map(|token| token.parse().unwrap()).collect();
    let header = format!("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (3000, 12), }");
    let inputs = [
        ("</s> --pad <s>", text("</s>", |list| format!("<s> {}", list.join(" ")))),
        ("EOS --columns tokens", text("EOS", |list| json!({"tokens": list}).to_string())),
        ("10", text("10", |list| format!("[{}]", list.join(", ")))),
        ("10", text("10", |list| list.join(","))),
        ("9", text("9", |list| list.concat())),
        ("10", [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &bytes].concat()),
    ];
    let tally = games.report.tally;
    for (flags, input) in inputs {
        let ran = run(&format!("count --json --eos {flags}"), &input);
        assert_eq!(ran.counts(), [3000, tally.x, tally.o, tally.draw, tally.pending, 0, 0], "{}", ran.stderr);
    }
}

#[test]
fn the_table_has_intervals_and_no_formula() {
    let rows =
        format!("model,board\n{}{}-1,X........\n", "\"=a,b\",XXXOO....\n".repeat(8), "\"=a,b\",X........\n".repeat(2));
    let csv = run("count --by model --to csv", &rows).stdout;
    let starts = ["model,boards,x,x_low,x_high,o,", "-1,1,0,0.000000,0.793451,", "\"'=a,b\",10,8,0.490162,0.943318,"];
    assert!(csv.lines().count() == 3 && csv.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{csv}");
    assert_eq!(lines("count --by model --to jsonl", &rows)[1]["model"], "=a,b");
    assert_eq!(lines("count --to jsonl --side o", &rows)[0]["losses"], 8);
}

proptest! {
    #![proptest_config(crate::read::properties::seeded(12))]

    #[test]
    fn shuffling_a_log_with_plies_changes_no_total(seed: u64, order in Just((0..1800).collect::<Vec<usize>>()).prop_shuffle()) {
        let played = cpu().generate(&Play::new(200).seed(seed).unfinished(0.2)).unwrap();
        let row = |slot: usize| Some(format!("g{},{},{}\n", slot / 9, slot % 9, played.games[slot / 9].moves().get(slot % 9)?));
        let log = "game,ply,cell\n".to_owned() + &order.into_iter().filter_map(row).collect::<String>();
        let tally = played.report.tally;
        prop_assert_eq!(run("count --json --game game", log).counts(), [200, tally.x, tally.o, tally.draw, tally.pending, 0, 0]);
    }
}
