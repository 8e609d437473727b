//! The shapes in which people keep games, each at a size that outruns the sample.

use std::collections::HashSet;

use tictally::{Format, Malformed, Notation, ReadOptions};

use super::full_size::{GAMES, Played, Ply, assert_boards, assert_moves, assert_none, fault, played, write};
use crate::support::{npy, npz};

const DOTS: [&str; 3] = ["X", "O", "."];
const SPACES: [&str; 3] = ["X", "O", " "];

fn none() -> ReadOptions {
    ReadOptions::new()
}

fn joined(values: &[u8], between: &str, [clear, set]: [&str; 2]) -> String {
    values.iter().map(|&value| if value == 0 { clear } else { set }).collect::<Vec<_>>().join(between)
}

/// `values` as a list of three lists, each of lists of `width`.
fn nested(values: &[u8], width: usize) -> String {
    let rows: Vec<_> = values.chunks(width).collect();
    format!("{:?}", rows.chunks(3).collect::<Vec<_>>())
}

/// Many numbers that are no part of any game, each followed by a comma.
fn embedding(id: usize, width: usize) -> String {
    (0..width).map(|index| ["0.25,", "-0.731,", "1.5e-3,", "0.0,", "0.98,"][(id + index * index) % 5]).collect()
}

#[test]
fn a_row_may_be_a_move() {
    let by_blank_lines = || none().format(Format::MoveRows);
    let object =
        |Ply { id, mark, row, col, .. }| format!(r#"{{"gid":{id},"player":"{mark}","row":{row},"col":{col}}}"#);
    let as_objects = |frame, between, options| {
        let (text, games) = write(frame, played(), |game| game.plies(between, object));
        fault(text.as_bytes(), &options, &games, true)
    };
    assert_none([
        as_objects("@\n@\n", "\n", none().game("gid")),
        as_objects("[\n@\n]\n@,\n", ",\n", none().game("gid")),
        as_objects("@\n@\n\n", "\n", by_blank_lines()),
    ]);
    assert_moves(&[
        (none().game("episode"), "step,episode,action,reward\n@", |game| {
            game.plies("", |Ply { id, turn, cell, .. }| format!("{turn},{id},{cell},0.0\n"))
        }),
        (none().game("Game ID"), "Game ID;Player;Row;Column\r\n@", |game| {
            game.plies("", |Ply { id, mark, row, col, .. }| format!("\"g-{id}\";{mark};{};{}\r\n", row + 1, col + 1))
        }),
        (none().game("1").columns("3"), "@", |game| {
            game.plies("", |Ply { id, turn, cell, .. }| format!("{}\t{turn}\t{}\n", id + 1_000_000, cell + 1))
        }),
        (none().game("match"), "match,comment,square\n@", |game| {
            game.plies("", |Ply { id, row, col, .. }| {
                format!("{id},\"so,\nhere\",{}{}\n", char::from(b'a' + col), row + 1)
            })
        }),
        (by_blank_lines(), "@\n@\n\n", |game| {
            game.plies("\n", |Ply { mark, row, col, .. }| format!("{mark},{row},{col}"))
        }),
        (by_blank_lines(), "move,seconds\n@@\n", |game| game.plies("", |ply| format!("{},12.75\n", ply.cell))),
    ]);
}

#[test]
fn moves_may_be_objects_or_numbered() {
    assert_moves(&[
        (none(), "@", |game| {
            let plies = game.plies(", ", |Ply { mark, row, col, .. }| {
                format!(r#"{{"player": "{mark}", "column": {}, "row": {}}}"#, col + 1, row + 1)
            });
            format!("{{\"id\": {}, \"history\": [{plies}]}}\n", game.id)
        }),
        (none(), "@", |game| {
            format!("[{}]\n", game.plies(",", |Ply { row, col, .. }| format!(r#"{{"r":{row},"c":{col}}}"#)))
        }),
        (none(), "[@]@,", |game| {
            let plies = game.plies(",", |Ply { turn, cell, .. }| format!(r#"{{"turn":{turn},"position":{cell}}}"#));
            format!("{{\"moves\":[{plies}]}}")
        }),
        (none(), "id,moves\n@", |game| {
            let plies = game.plies(", ", |Ply { row, col, .. }| format!("{{'row': {row}, 'col': {col}}}"));
            format!("{},\"[{plies}]\"\n", game.id)
        }),
        (none(), "@\n@\n", |game| game.plies(" ", |Ply { turn, row, col, .. }| format!("{}. ({row},{col})", turn + 1))),
    ]);
}

#[test]
fn planes_are_read_from_text_first_or_last() {
    let header = format!("id,{}value\n@", (0..27).map(|index| format!("obs_{index},")).collect::<String>());
    assert_boards(&[
        (none().planes("o,x"), "@\n@\n", |game| nested(&game.one_hot([1, 0, 2], 2, false), 3)),
        (none().planes("x,o"), "@\n@\n", |game| joined(&game.one_hot([0, 1, 2], 2, true), " ", ["0.0", "1.0"])),
        (none().planes("x,o,empty"), "@\n@\n", |game| nested(&game.one_hot([0, 1, 2], 3, true), 3)),
        (none().planes("empty,o,x"), &header, |game| {
            format!("{},{},0.5\n", game.id, joined(&game.one_hot([2, 1, 0], 3, false), ",", ["0", "1"]))
        }),
        (none().planes("x,o"), "@", |game| {
            let planes = joined(&game.one_hot([0, 1, 2], 2, false), ",", ["false", "true"]);
            format!("{{\"step\":{},\"obs\":[{planes}]}}\n", game.id)
        }),
    ]);
}

#[test]
fn boards_may_be_seen_from_the_movers_side() {
    assert_boards(&[
        (none().cells(1, -1, 0).relative(true), "a,b,c,d,e,f,g,h,i,z\n@", |game| {
            game.draw("$,$,$,$,$,$,$,$,$,0.5\n", game.movers(["1", "-1", "0"]))
        }),
        (none().cells(1, 2, 0).relative(true), "@", |game| {
            game.draw("{\"canonical\":[[$,$,$],[$,$,$],[$,$,$]]}\n", game.movers(["1", "2", "0"]))
        }),
        (none().planes("x,o").relative(true), "@", |game| {
            let planes = nested(&game.one_hot(game.movers([0, 1, 2]), 2, true), 2);
            let mask = game.draw("$,$,$,$,$,$,$,$,$", ["0", "0", "1"]);
            format!("{{\"action_mask\":[{mask}],\"observation\":{planes}}}\n")
        }),
    ]);
}

#[test]
fn planes_and_the_movers_side_are_read_from_arrays() {
    type Row = fn(Played) -> Vec<u8>;
    let cases: [(_, _, _, Row); 7] = [
        (none().planes("x,o"), "|b1", "3, 3, 2", |game| game.one_hot([0, 1, 2], 2, true)),
        (none().planes("o,x"), "|u1", "2, 3, 3", |game| game.one_hot([1, 0, 2], 2, false)),
        (none().planes("x,o"), "|i1", "18", |game| game.one_hot([0, 1, 2], 2, true)),
        (none().planes("x,o,empty"), "|b1", "3, 3, 3", |game| game.one_hot([0, 1, 2], 3, true)),
        (none().planes("empty,o,x"), "<f4", "3, 3, 3", |game| {
            game.one_hot([2, 1, 0], 3, false).into_iter().flat_map(|value| f32::from(value).to_le_bytes()).collect()
        }),
        (none().planes("x,o").relative(true), "|b1", "3, 3, 2", |game| game.one_hot(game.movers([0, 1, 2]), 2, true)),
        (none().cells(1, 2, 0).relative(true), "<i2", "9", |game| {
            game.draw("$$$$$$$$$", game.movers(["\x01\0", "\x02\0", "\0\0"])).into()
        }),
    ];
    assert_none(cases.map(|(options, dtype, shape, row)| {
        let games: Vec<_> = played().take(1_100_000 / row(played().next().unwrap()).len()).collect();
        let items: Vec<_> = games.iter().copied().flat_map(row).collect();
        fault(&npy(dtype, &format!("({}, {shape})", games.len()), &items), &options, &games, false)
    }));
}

#[test]
fn an_archive_gives_the_array_that_is_named_or_its_only_one_of_records() {
    let games: Vec<_> = played().take(65_000).collect();
    let padded = |game: &Played| game.cells.iter().copied().chain([255; 9]).take(9).collect::<Vec<_>>();
    let planes: Vec<_> = games.iter().flat_map(|game| game.one_hot([0, 1, 2], 2, false)).collect();
    let planes = npy("|b1", "(65000, 2, 3, 3)", &planes);
    let moves = npy("|i1", "(65000, 9)", &games.iter().flat_map(padded).collect::<Vec<_>>());
    let values = npy("|i1", "(65000,)", &[1; 65_000]);
    assert_none([false, true].into_iter().flat_map(|is_deflated| {
        let one = npz(&[("z", &values), ("obs", &planes)], is_deflated);
        let two = npz(&[("obs", &planes), ("actions", &moves), ("z", &values)], is_deflated);
        [fault(&one, &none().planes("x,o"), &games, false), fault(&two, &none().columns("actions"), &games, true)]
    }));
}

#[test]
fn a_collection_may_lie_deep_in_one_document() {
    let item = |game: Played| format!(r#"{{"id": {}, "moves": [{}], "agent": "mcts"}}"#, game.id, game.list(", "));
    assert_moves(&[
        (none(), r#"{"meta": {"seed": 7}, "data": {"episodes": [@]}, "done": true}@, "#, item),
        (none().columns("runs.*.games.*.moves"), r#"{"runs": [{"games": [@]}]}@]}, {"games": ["#, item),
        (none().columns("test.*.moves"), "{\"train\": [{\"moves\": [0, 1]}],\n\"test\": [\n@\n]}\n@,\n", item),
        (none(), "{\n@\n}\n@,\n", |game| format!(r#"  "game-{}": {{"actions": [{}]}}"#, game.id, game.list(","))),
        (none().columns("log.*"), r#"{"log":{@}}@,"#, |game| format!(r#""game {}":"{}""#, game.id, game.list(" "))),
    ]);
    assert_boards(&[(none(), r#"{"count": 3, "positions": [@]}@, "#, |game| format!("\"{}\"", game.board()))]);
}

#[test]
fn the_keys_of_a_q_table_are_its_boards() {
    let starts =
        GAMES.iter().flat_map(|cells| (0..=cells.len()).map(|length| Played { id: 0, cells: &cells[..length] }));
    let mut seen = HashSet::new();
    let positions: Vec<_> = starts.take(60_000).filter(|position| seen.insert(position.board())).collect();
    let values = format!("[\n{}\n  ]", ["        -0.123456789012345678"; 9].join(",\n"));
    let by_action = (0..9).map(|cell| format!("\"{cell}\": -0.1234567890123456789012")).collect::<Vec<_>>();
    let by_action = format!("{{{}}}", by_action.join(", "));
    let cases = [
        ("{\n@\n}\n@,\n", "  \"$$$$$$$$$\": ", ["X", "O", "-"], &values, none()),
        (r#"{"alpha": 0.1, "q": {@}}@, "#, "\"$$$$$$$$$\": ", SPACES, &by_action, none()),
        ("{@}@, ", "\"($, $, $, $, $, $, $, $, $)\": ", ["1", "-1", "0"], &by_action, none().cells(1, -1, 0)),
    ];
    assert_none(cases.map(|(frame, key, marks, value, options)| {
        let (text, games) = write(frame, positions.iter().copied(), |position| position.draw(key, marks) + value);
        fault(text.as_bytes(), &options, &games, false)
    }));
}

#[test]
fn grids_may_have_captions_numbers_and_emoji() {
    assert_boards(&[
        (none(), "@@\n", |game| {
            format!(
                "Board #{}:\n{}Moves played: {}\n",
                game.id,
                game.draw("$ $ $\n$ $ $\n$ $ $\n", DOTS),
                game.cells.len()
            )
        }),
        (none(), "@", |game| {
            format!("=== Round {} ===\n", game.id)
                + &game.draw(" $ | $ | $\n---+---+---\n $ | $ | $\n---+---+---\n $ | $ | $\n", SPACES)
        }),
        (none(), "@@\n", |game| game.draw("  0 1 2\n0 $ $ $\n1 $ $ $\n2 $ $ $\n", ["x", "o", "-"])),
        (none(), "@@\n", |game| {
            game.draw(
                "    A   B   C\n1   $ | $ | $\n   ---+---+---\n2   $ | $ | $\n   ---+---+---\n3   $ | $ | $\n",
                SPACES,
            )
        }),
        (none(), "# Games\n\n@@\n", |game| {
            let table = "| | 1 | 2 | 3 |\n|:-:|:-:|:-:|:-:|\n| A | $ | $ | $ |\n| B | $ | $ | $ |\n| C | $ | $ | $ |\n";
            format!("## Game {}\n\n{}", game.id, game.draw(table, SPACES))
        }),
        (none(), "@@\n", |game| game.draw("| $ | $ | $ |\n|---|---|---|\n| $ | $ | $ |\n| $ | $ | $ |\n", SPACES)),
        (none(), "@@\n", |game| game.draw("$ $ $\n$ $ $\n$ $ $\n", ["❌", "⭕\u{fe0f}", "⬛"])),
        (none(), "id,board\n@", |game| format!("{},{}\n", game.id, game.draw("$$$/$$$/$$$", ["❌", "⭕", "⬜"]))),
    ]);
}

#[test]
fn boards_are_extracted_from_prose_tables_and_json() {
    let extract = || none().extract(true);
    assert_boards(&[
        (extract().notation(Notation::Boards), "Puzzles, from [1] and [2]\n\n@", |game| {
            let grid = game.draw("$ | $ | $\n--+---+--\n$ | $ | $\n--+---+--\n$ | $ | $", DOTS);
            format!(
                "Puzzle {}. Who is ahead (if anyone) after [[0,0],[1,1]]?\n\n{grid}\n\nThink, then turn over.\n\n",
                game.id
            )
        }),
        (extract(), "@", |game| {
            format!("12:00:07 INFO worker {} ended at {} after a long search\n", game.id, game.board())
        }),
        (extract(), "id,prompt\n@", |game| {
            let grid = game.draw("$ $ $\n$ $ $\n$ $ $", ["X", "O", "_"]);
            format!("{},\"It began as X../.../... and now, \"\"friend\"\", it is:\n{grid}\nWhat next?\"\n", game.id)
        }),
        (extract(), "@", |game| {
            let grid = game.draw(r"$|$|$\n$|$|$\n$|$|$", DOTS);
            format!(
                r#"{{"chat":[{{"from":"system","value":"Play well."}},{{"from":"human","value":"Now:\n{grid}\nGo"}}]}}"#
            ) + "\n"
        }),
    ]);
}

#[test]
fn moves_are_extracted_in_the_notation_of_each_record() {
    // A lone move is no game to `extract`.
    let games = || played().filter(|game| game.cells.len() > 1);
    let pairs = |game: Played| game.plies(", ", |Ply { row, col, .. }| format!("({row}, {col})"));
    let any = |game: Played| match game.id % 3 {
        0 => game.list(" -> "),
        1 => format!("[{}]", game.list(", ")),
        _ => pairs(game),
    };
    let page =
        |game: Played| format!("Example {}: calling judge([{}]) tells who won, as in [3].\n", game.id, pairs(game));
    let row = |game: Played| format!("{},\"Not 4, on reflection.\nI play {} and rest.\",0.5\n", game.id, any(game));
    let object =
        |game: Played| format!("{{\"q\":\"What of game 4?\",\"a\":\"Let me see.\\nIt went {}.\"}}\n", any(game));
    let cases = [
        (write("@", games(), page), none()),
        (write("id,answer,score\n@", games(), row), none().columns("answer").base(0)),
        (write("@", games(), object), none().base(0)),
    ];
    // Where a record may also be a board, only the boards are kept.
    assert_none(cases.into_iter().flat_map(|((text, games), options)| {
        let (any, moves) = (options.clone().extract(true), options.extract(true).notation(Notation::Moves));
        [fault(text.as_bytes(), &any, &games, false), fault(text.as_bytes(), &moves, &games, true)]
    }));
}

#[test]
fn quoted_fields_follow_rfc_4180_wherever_the_first_odd_one_comes() {
    /// A row whose note spans lines if `spans`. Those lines look like rows.
    fn row(game: Played, spans: bool) -> String {
        let lines = if spans { "\n7,ok,XXXOO....\n\n# \"\"so\"\"\n".repeat(1 + game.id % 7) } else { String::new() };
        let quote = if spans { "\"" } else { "" };
        format!("{},{quote}a remark of middling length on this one{lines}{quote},{}\n", game.id, game.board())
    }
    let header = "id,note,board\n@";
    assert_boards(&[
        (none(), header, |game| row(game, true)),
        (none(), header, |game| row(game, game.id == 1500)),
        // Past the first 1 MiB.
        (none(), header, |game| row(game, game.id > 19_500)),
        (none(), header, |game| {
            // One field that is longer than a stream's chunks.
            let note = if game.id == 3000 { "1,a,OOOXX.X..\n".repeat(25_000) } else { "short".into() };
            format!("{},\"{note}\",{}\n", game.id, game.board())
        }),
        (none(), "folder,board,owner\n@", |game| format!("\"C:\\runs\\{}\\\",\"{}\",\"me\"\n", game.id, game.board())),
        (none(), header, |game| {
            let note = if game.id > 2000 && game.id % 9 == 0 { r#""a \""b\"", c\""# } else { "plain as can be" };
            format!("{},{note},{}\n", game.id, game.board())
        }),
    ]);
}

#[test]
fn json_keys_are_compared_unescaped() {
    assert_moves(&[
        (none().columns("棋譜"), "@", |game| {
            format!("{{\"{}\":[{}]}}\n", [r"\u68cb\u8b5c", r"\u68CB譜", "棋譜"][game.id % 3], game.list(","))
        }),
        (none().columns("a/b.🎲"), "@", |game| {
            format!("{{\"a\\/b\":{{\"\\ud83c\\udfb2\":[{}]}}}}\n", game.list(","))
        }),
        (none(), "@", |game| {
            format!(
                "{{\"id\":{},\"{}\":[{}]}}\n",
                game.id,
                if game.id < 1500 { "moves" } else { r"m\u006fves" },
                game.list(",")
            )
        }),
    ]);
}

#[test]
fn a_key_that_is_named_is_used_though_the_sample_lacks_it() {
    let options = || none().columns("moves").malformed(Malformed::Skip);
    let (text, games) = write("@", played(), |game| format!("{{\"id\":{},\"moves\":[{}]}}\n", game.id, game.list(",")));
    let after = |row: &str, count, options| fault((row.repeat(count) + &text).as_bytes(), &options, &games, true);
    assert_none([
        after("{\"event\":\"warm-up\"}\n", 1200, options()),
        after("{\"board\":\"XXXOO....\"}\n", 1200, options()),
        // Past 1 MiB, there is no list to learn the notation and base from.
        after("{\"loss\":0.25}\n", 80_000, options().notation(Notation::Moves).base(0)),
    ]);
}

#[test]
fn a_record_is_found_beside_thousands_of_other_columns() {
    fn after_keys(game: Played) -> String {
        let keys: String = (0..300).map(|index| format!("\"f{index}\":0.5,")).collect();
        format!("{{{keys}\"moves\":[{}]}}\n", game.list(","))
    }
    let names: String = (0..4096).map(|index| format!("emb_{index},")).collect();
    assert_moves(&[
        (none().columns("moves"), "@", after_keys),
        (none(), "@", after_keys),
        (none(), "@", |game| {
            format!("{{\"embedding\":[{}0.5],\"moves\":[{}]}}\n", embedding(game.id, 3071), game.list(","))
        }),
    ]);
    assert_boards(&[
        (none(), &format!("{names}state\n@"), |game| embedding(game.id, 4096) + &game.board() + "\n"),
        (none(), "@", |game| format!("{},{}0.5\n", game.board(), embedding(game.id, 1535))),
        (none(), &format!("{names}TL,TM,TR,ML,MM,MR,BL,BM,BR\n@"), |game| {
            embedding(game.id, 4096) + &game.draw("$,$,$,$,$,$,$,$,$\n", ["x", "o", "b"])
        }),
    ]);
}
