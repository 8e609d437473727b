//! Other people's data, with its known answers.

use serde_json::Value;

use super::{run, run_in};
use crate::support::{adapters, corpus};

#[test]
#[ignore = "needs the public corpora in ../shared/corpora"]
fn public_corpora_have_their_known_counts_from_a_file_and_a_pipe() {
    let known = [
        ("code100.txt", "", [292, 183, 88, 21, 0]),
        ("uci-endgames.csv", "", [958, 626, 316, 16, 0]),
        ("uci-endgames-pmlb.tsv.gz", " --cells 2,1,0", [958, 626, 316, 16, 0]),
        ("all-positions.csv", " --cells 1,0,-1", [5478, 626, 316, 16, 4520]),
        ("symmetry-classes.json", "", [765, 91, 44, 3, 627]),
        ("float-lists.csv", " --cells -1,1,0", [191, 13, 8, 4, 166]),
        ("all-games.csv.gz", "", [255_168, 131_184, 77_904, 46_080, 0]),
    ];
    for (name, flags, counts) in known {
        let path = corpus(name);
        let from_file =
            |backend| run_in(path.parent().unwrap(), &format!("count --json --backend {backend} {name}{flags}"), "");
        assert_eq!(from_file("cpu").counts()[..5], counts, "{name}");
        assert_eq!(run(&format!("count --json{flags}"), std::fs::read(&path).unwrap()).counts()[..5], counts, "{name}");
        if !adapters().is_empty() {
            assert_eq!(from_file("gpu").counts()[..5], counts, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the public corpora in ../shared/corpora"]
fn exercism_cases_get_their_verdicts() {
    let path = corpus("exercism.json");
    let suite: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases: Vec<_> =
        suite["cases"].as_array().unwrap().iter().flat_map(|group| group["cases"].as_array().unwrap()).collect();
    let live: Vec<_> =
        cases.iter().filter(|case| cases.iter().all(|other| other["reimplements"] != case["uuid"])).collect();
    assert_eq!(live.len(), 29);
    for case in live {
        let allowed: &[&str] = match case["expected"].as_str() {
            Some("win") => &["x", "o"],
            Some("draw") => &["draw"],
            Some(_) => &["pending"],
            None => &["invalid"],
        };
        let rows: Vec<_> = case["input"]["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
        for text in [case["input"]["board"].to_string(), rows.join("\n"), serde_json::to_string_pretty(case).unwrap()] {
            let verdict = run("eval --json --rules x-first", &text).json();
            assert!(allowed.contains(&verdict["outcome"].as_str().unwrap()), "{text}: {verdict}");
        }
    }
}

#[test]
#[ignore = "needs the public corpora in ../shared/corpora"]
fn public_corpora_audit_as_known() {
    let audit = |name, flags| run_in(corpus(name).parent().unwrap(), &format!("audit --json {name}{flags}"), "");
    let ran = audit("all-games.csv.gz", " --label Winner");
    let figures = ["distinct_games", "distinct_boards", "flawless_games", "label_mismatches"]
        .map(|key| ran.json()[key].as_u64().unwrap());
    assert_eq!((ran.status, figures), (0, [255_168, 958, 3584, 0]));
    assert_eq!(audit("code100.txt", "").json()["distinct_boards"], 234);
    let ran = audit("uci-endgames.csv", " --label class");
    assert_eq!((ran.status, &ran.json()["label_mismatches"]), (0, &0.into()));
}

#[test]
#[ignore = "needs the public corpora in ../shared/corpora"]
fn parquet_files_with_quirks_get_a_true_reason() {
    let reasons = [
        ("dict-page-offset-zero.parquet", "or written in a way that we cannot read"),
        ("nation.dict-malformed.parquet", "or written in a way that we cannot read"),
        // Its footer says 0 rows.
        ("repeated_no_annotation.parquet", "phoneNumbers"),
        ("encrypt_columns_plaintext_footer.parquet.encrypted", "is encrypted"),
        ("uniform_encryption.parquet.encrypted", "is encrypted"),
    ];
    for (name, reason) in reasons {
        let path = corpus(&format!("parquet-testing/{name}"));
        run_in(path.parent().unwrap(), &format!("count {name}"), "").refuses_with(reason);
    }
}
