//! Folders and globs as inputs.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{Ran, run, run_in};
use crate::support::gzip;

fn folder<Content: AsRef<[u8]>>(files: &[(&str, Content)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    root
}

fn ran(root: &TempDir, arguments: &str) -> Ran {
    run_in(root.path(), arguments, "")
}

fn games(start: usize, count: usize, to: &str) -> Vec<u8> {
    run(&format!("generate --start {start} --games {count} --to {to}"), "").bytes
}

#[test]
fn shards_read_as_the_same_games_in_one_file_do() {
    let whole = run("eval --players XO", games(0, 240, "digits")).stdout;
    for to in ["digits", "pairs", "grid", "csv", "jsonl", "npy", "npy-moves", "parquet"] {
        for pack in [<[u8]>::to_vec, gzip] {
            let names = ["d/a/1", "d/a/2", "d/b/c/1", "d/e", "d/f", "d/g"];
            let root =
                folder(&(0..6).map(|shard| (names[shard], pack(&games(40 * shard, 40, to)))).collect::<Vec<_>>());
            let flags = if to == "npy-moves" { " --notation moves" } else { "" };
            for threads in [1, 5] {
                let evaluated = ran(&root, &format!("eval d --players XO --threads {threads}{flags}"));
                assert_eq!(
                    (&evaluated.stdout, evaluated.stderr.lines().count()),
                    (&whole, 1),
                    "{to}: {}",
                    evaluated.stderr
                );
            }
            assert_eq!(
                ran(&root, &format!("sniff --json d{flags}")).stdout.lines().count(),
                1,
                "{to} was detected again"
            );
        }
    }
}

#[test]
fn a_file_that_does_not_fit_is_detected_afresh() {
    let from_one = "1 4 2 5 3\n5 1 3 7 4 6 2 8 9\n";
    let pairs = [
        ("board,note\nXXXOO....,a\n", "note,board\nb,OOOXX.X..\n", "X O"),
        ("XXX345OO8\n", "000XX.X..\n", "X O"),
        ("ann,XXXOO....\n", "OOOXX.X..,bob\n", "X O"),
        ("XXXOO....", "", "X"),
        ("", "XXXOO....", "X"),
        ("XXXOO....\n", "1\nOOOXX.X..\n", "X O"),
    ];
    for (first, second, verdicts) in pairs {
        let root = folder(&[("d/1", first), ("d/2", second)]);
        for flags in ["", " --malformed skip"] {
            let alone: String = ["d/1", "d/2"].map(|file| ran(&root, &format!("eval {file}{flags}")).stdout).concat();
            assert_eq!(ran(&root, &format!("eval d{flags}")).stdout, alone, "{first:?} {second:?}");
            assert_eq!(alone.lines().count(), verdicts.split(' ').count(), "{first:?} {second:?}");
        }
    }
    ran(&folder(&[("d/1", "0 3 1 4 2\n"), ("d/2", from_one)]), "count d").refuses_with("those of d/1 to count from 0");
    // Its moves could be numbered from 0 or from 1.
    ran(&folder(&[("d/1", "0 3 1 4 2\n"), ("d/2", "1 2 4\n")]), "count d").refuses_with("--base");
    let doubts = [
        (r#"{"g":{"moves":[0,3,1,4,2]}}"#, r#"{"g":{"moves":[0,3,1,4,2],"first":"O"}}"#, "--opener"),
        ("moves,first\n03142,\n031485,\n", "moves,first\n03142,O\n031485,O\n", "--opener"),
        ("moves,board\n03142,\n031485,\n", "moves,board\n03142,X........\n031485,XO.......\n", "--columns"),
    ];
    for (first, second, advice) in doubts {
        ran(&folder(&[("d/1", first), ("d/2", second)]), "count d").refuses_with(advice);
    }
}

#[test]
fn the_first_error_is_the_same_on_any_number_of_threads() {
    let names: Vec<_> = (10..50).map(|number| format!("d/{number}.csv")).collect();
    let content = |number| format!("board\n{}{}", "XXXOO....\n".repeat(50), if number % 9 == 8 { "XXX\n" } else { "" });
    let root = folder(&names.iter().enumerate().map(|(number, name)| (&**name, content(number))).collect::<Vec<_>>());
    for threads in [1, 2, 16] {
        ran(&root, &format!("count d --threads {threads}")).refuses_with("d/18.csv:52:1: ");
        let skipping = ran(&root, &format!("count d --json --malformed skip --threads {threads}"));
        assert!(
            skipping.counts() == [2000, 2000, 0, 0, 0, 0, 4] && skipping.stderr.contains("d/45.csv:52:1"),
            "{}",
            skipping.stderr
        );
    }
    let root = folder(&[("d/1", "XXXOO....\n"), ("d/2", "XXXOO....\nXXXOO....\nXXXOOO...\n")]);
    assert!(ran(&root, "audit d").stdout.contains("d/2:3"));
}

#[test]
fn globs_match_whole_names_and_hidden_ones_are_passed_over() {
    let names =
        ["d/a.txt", "d/b.csv", "d/e/a.txt", "d/e/f/a.txt", "d/_SUCCESS", "d/.a.txt", "d/_tmp/a.txt", "d[1].txt"];
    let root = folder(&names.map(|name| (name, "XXXOO....\n")));
    let cases = [
        ("d", 4),
        ("d/", 4),
        ("d/*.txt", 1),
        ("d/*", 4),
        ("d/**/*.txt", 3),
        ("**/*", 5),
        ("*/?/a.txt", 1),
        ("d/_tmp", 1),
        ("d[1].txt", 1),
    ];
    for (input, files) in cases {
        assert_eq!(ran(&root, &format!("count --json {input}")).counts()[0], files, "{input}");
    }
    assert_eq!(ran(&root, "count --json d/a.txt d/b.csv d/e").json()["read_as"].as_array().unwrap().len(), 3);
    assert_eq!(ran(&root, "audit --json d/a.txt --against d/e/**").status, 0);
}

#[test]
fn nothing_to_read_is_an_error() {
    let root =
        folder(&[("empty/_SUCCESS", ""), ("d/a.txt", "XXXOO....\n"), ("d/notes", "These are\nsome of my games.\n")]);
    ran(&root, "count empty").refuses_with("empty: this folder holds no file");
    ran(&root, "count d/*.csv").refuses_with("no file matches");
    ran(&root, "count nowhere/*").refuses_with("no file matches");
    ran(&root, "count d").refuses_with("d/notes");
    ran(&root, "convert d/*.txt --to line -o d/a.txt").refuses_with("would be read too");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("..", root.path().join("d/up")).unwrap();
        ran(&root, "count d").refuses_with("loops");
        ran(&root, "count **/*.txt").refuses_with("loops");
        assert_eq!(ran(&root, "count --json d/*.txt").counts()[0], 1);
    }
}

#[test]
fn partitions_and_file_names_are_columns() {
    let (x, o) = ("step,board\n1,XXXOO....\n", "step,board\n2,OOOXX.X..");
    let root = folder(&[("d/model=a%2Fb/won=x/1", x), ("d/model=c/won=o/1", o), ("d/model=c/won=x/1", x)]);
    let keys = |flags: &str| {
        json!(
            ran(&root, &format!("count --json d {flags}")).json()["groups"]
                .as_object()
                .unwrap()
                .keys()
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(keys("--by model --by step"), json!(["a/b,1", "c,1", "c,2"]));
    assert_eq!(keys("--by step --by won"), json!(["1,x", "2,o"]));
    assert_eq!(keys("--by filename")[1], "d/model=c/won=o/1");
    assert_eq!(ran(&root, "count --json d --side won").json()["side"]["wins"], 3);
    assert_eq!(ran(&root, "audit --json d --label won").json()["label_mismatches"], 0);
    let kept = "step,board,verdict,model,won\n1,XXXOO....,x,a/b,x\n2,OOOXX.X..,o,c,o\n1,XXXOO....,x,c,x\n";
    assert_eq!(ran(&root, "eval --keep d").stdout, kept);
    assert_eq!(ran(&root, "convert --keep d/model=c/won=x/1").stdout, x);

    let root =
        folder(&[("d/k=1/a", "filename,board\nown,XXXOO....\n"), ("d/k=2/a", "XXXOO....\n"), ("d/z", "XXXOO....\n")]);
    assert_eq!(
        ran(&root, "count d/k=* --by filename --to csv").stdout.lines().map(|row| &row[..3]).collect::<Vec<_>>(),
        ["fil", "d/k", "own"]
    );
    ran(&root, "count d --by k").refuses_with("d/z");

    let root = folder(&[("d/k=1/a", games(0, 5, "parquet")), ("d/k=2/a", games(5, 7, "parquet"))]);
    assert_eq!(ran(&root, "convert --keep d -o all.parquet").status, 0);
    for input in ["d", "all.parquet"] {
        assert_eq!(ran(&root, &format!("count --json {input} --by k")).json()["groups"]["2"]["boards"], 7);
    }
}

#[test]
fn a_folder_is_one_log() {
    let (start, end) = ("game,ply,move\n1,0,0\n1,1,3\n1,2,1\n", "game,ply,move\n1,3,4\n1,4,2\n2,0,0\n2,1,1\n");
    let root = folder(&[("d/0", "game,ply,move\n"), ("d/1", start), ("d/2", ""), ("d/3", end)]);
    assert_eq!(ran(&root, "eval d --game game").stdout, "X\nPending\n");
    assert_eq!(ran(&root, "eval --keep --only x d --game game").stdout.lines().count(), 6);
    fs::write(root.path().join("d/4"), "game,ply,move\n3,0,0\n3,2,1\n").unwrap();
    ran(&root, "count d --game game").refuses_with("d/4:2:");
    fs::write(root.path().join("d/4"), "ply,game,move\n0,3,0\n").unwrap();
    ran(&root, "count d --game game").refuses_with("one log");

    let (bare, marked) = (r#"{"game":1,"move":0}"#, r#"{"game":2,"player":"O","move":0}"#);
    ran(&folder(&[("d/1", bare), ("d/2", marked)]), "count d --game game")
        .refuses_with("d/2:1:20: this may say who opens");

    let game = "game,move\n1,0\n1,3\n1,1\n1,4\n1,2\n";
    let root = folder(&[("d/1", game), ("d/2", game)]);
    ran(&root, "count d --game game").refuses_with("comes again");
    for input in ["d/1 d/2 --game game", "d --game filename --columns move"] {
        assert_eq!(ran(&root, &format!("eval {input}")).stdout, "X\nX\n");
    }
}

#[test]
fn folders_that_tempt_a_wrong_total_are_read_rightly_or_stop() {
    for line in include_str!("folders.jsonl").lines() {
        let case: serde_json::Value = line.parse().unwrap();
        let files = case["files"].as_object().unwrap();
        let root = folder(&files.iter().map(|(name, text)| (&**name, text.as_str().unwrap())).collect::<Vec<_>>());
        let arguments: Vec<_> = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let ran = ran(&root, &format!("{} --json", arguments.join(" ")));
        if let Some(word) = case["stops_naming"].as_str() {
            ran.refuses_with(word);
            continue;
        } else if ran.status == 2 && case["may_stop"] == true {
            continue;
        }
        assert_eq!(ran.status, 0, "{}: {}", case["kind"], ran.stderr);
        let rows: Vec<serde_json::Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
        let column = |key: &str| json!(rows.iter().map(|row| &row[key]).collect::<Vec<_>>());
        let found = json!({
            "verdicts": column("outcome"),
            "grades": column("grade"),
            "last_verdict": rows[rows.len() - 1]["outcome"],
            "json": {"x": rows[0]["x"]},
        });
        let (key, value) = found.as_object().unwrap().iter().find(|(key, _)| case.get(key).is_some()).unwrap();
        assert_eq!(*value, case[key], "{}", case["kind"]);
    }
}

#[test]
fn a_file_that_is_cut_into_shards_anywhere_gives_its_answer_or_stops() {
    use tictally_rules::play::threefry::threefry;
    let mut answered = 0;
    for seed in 0..120 {
        let random = |index: usize, below: usize| threefry([seed, 0], [index as u32, 0])[0] as usize % below;
        let base = random(0, 2);
        let played = String::from_utf8(games(seed as usize * 100, 30, "digits")).unwrap();
        let cells = |game: &str| game.bytes().map(|digit| usize::from(digit - b'0')).collect::<Vec<_>>();
        let number = |cell: usize| (cell + base).to_string();
        let pair = |cell: usize| format!("[{},{}]", cell / 3 + base, cell % 3 + base);
        let spelled =
            |cells: &[usize], spell: &dyn Fn(usize) -> String| cells.iter().copied().map(spell).collect::<Vec<_>>();
        let board = |cells: &[usize]| {
            format!(
                "{}",
                cells[..2].iter().fold(tictally::Board::EMPTY, |board, &cell| board.play(cell as u8).unwrap())
            )
        };
        let row = |cells: Vec<usize>| match seed % 5 {
            0 => spelled(&cells, &number).join(" "),
            1 => format!("{{\"moves\":[{}]}}", spelled(&cells, &pair).join(",")),
            2 => format!("m,{}", spelled(&cells, &number).join(" ")),
            3 => format!("{},{}", board(&cells), number(cells[2])),
            _ => format!("{},\"{}\"", board(&cells), pair(cells[2])),
        };
        let rows: Vec<_> = played.lines().map(|game| row(cells(game)) + "\n").collect();
        let (header, flags) = match seed % 5 {
            0 | 1 => ("", "--best"),
            2 => ("model,moves\n", "--best"),
            _ => ("board,move\n", "--grade move"),
        };
        let mut cuts: Vec<_> = (0..1 + random(1, 6)).map(|cut| random(2 + cut, rows.len() + 1)).collect();
        cuts.extend([0, 0, rows.len()]);
        cuts.sort();
        let mut files = vec![("whole".to_owned(), header.to_owned() + &rows.concat())];
        for (index, ends) in cuts.windows(2).enumerate() {
            files.push((format!("d/part-{}", index + 8), header.to_owned() + &rows[ends[0]..ends[1]].concat()));
        }
        let root = folder(&files.iter().map(|(name, text)| (&**name, text)).collect::<Vec<_>>());
        let [whole, shards] = ["whole", "d"].map(|name| ran(&root, &format!("eval {name} --json {flags}")));
        assert!(shards.status == 2 || shards.stdout == whole.stdout, "seed {seed}: {files:?}");
        answered += usize::from(shards.status == 0);
    }
    assert!(answered > 60, "only {answered} were read");
}

#[test]
fn a_stranger_is_shown_a_glob_that_leaves_it_out() {
    let root = folder(&[("d/a/part-1.csv", "board\nXXXOO....\n"), ("d/notes.md", "to do: more\n"), ("d/README", "")]);
    let refused = ran(&root, "count d");
    refused.refuses_with("name 'd/**/*.csv', which is 1 of the 1 other files");
    assert!(refused.stderr.contains("note: passed over what is no part of the data: d/README"));
    assert_eq!(ran(&root, "count --json d/**/*.csv").counts()[..2], [1, 1]);
    assert_eq!(ran(&root, "count --json d/*/").counts()[..2], [1, 1]);
    ran(&root, "count d/[a").refuses_with("a bad pattern");
}

#[test]
fn a_table_with_a_log_is_refused_by_name() {
    let root = folder(&[("t/metadata/v1.metadata.json", "{}"), ("t/data/a.txt", "XXXOO....\n")]);
    for name in ["t", "t/**/*.txt", "."] {
        ran(&root, &format!("count {name}")).refuses_with("an Iceberg table");
    }
}

#[test]
fn a_partitions_integers_and_nulls_stay_so() {
    let row = "{\"board\":\"XXXOO....\"}\n";
    let root = folder(&[("d/n=2/k=07/a.jsonl", row), ("d/n=__HIVE_DEFAULT_PARTITION__/k=8/a.jsonl", row)]);
    let fields = |arguments| {
        let rows = ran(&root, arguments).stdout;
        let rows = rows.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        rows.map(|row| json!([row["n"], row["k"]])).collect::<Vec<_>>()
    };
    assert_eq!(fields("convert d --keep"), [json!([2, "07"]), json!([null, "8"])]);
    assert_eq!(fields("count d --by n --by k --to jsonl"), [json!([2, "07"]), json!([null, "8"])]);
    assert_eq!(ran(&root, "count d --by n --by k -o groups.parquet").status, 0);
}

#[test]
fn planes_are_not_read_in_another_files_order() {
    let played = String::from_utf8(games(0, 40, "line")).unwrap();
    let file = |are_last: bool| {
        let bit = |board: &str, index: usize| {
            let (plane, cell) = if are_last { (index % 2, index / 2) } else { (index / 9, index % 9) };
            u8::from(board.as_bytes()[cell] == b"XO"[plane]).to_string()
        };
        played
            .lines()
            .map(|board| (0..18).map(|index| bit(board, index)).collect::<Vec<_>>().join(",") + "\n")
            .collect::<String>()
    };
    let root = folder(&[("d/a.csv", file(false)), ("d/b.csv", file(true))]);
    ran(&root, "count d --planes x,o").refuses_with("its planes seem to come last, and those of d/a.csv to come first");
}

#[cfg(unix)]
#[test]
fn a_file_that_is_reached_twice_is_read_once() {
    let root = folder(&[("d/run/a.txt", "XXXOO....\n")]);
    std::os::unix::fs::symlink("run", root.path().join("d/latest")).unwrap();
    assert_eq!(ran(&root, "count d --json").counts()[0], 1);
}
