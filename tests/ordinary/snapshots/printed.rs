//! What is printed for each form and each public corpus: counts and fingerprints, never the data.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{fingerprint, load, may_rewrite, store};
use crate::command::{eval, run, saved};
use crate::dice::Dice;
use crate::forms::{FORMS, Form};
use crate::game::Game;
use crate::offenders::assert_none;

const FORMS_SNAPSHOT: &str = "forms.jsonl";
const CORPORA_SNAPSHOT: &str = "corpora.jsonl";

/// Each with its `--cells`.
const CORPORA: &[(&str, Option<[i32; 3]>)] = &[
    ("code100.txt", None),
    ("uci-endgames.csv", None),
    ("uci-endgames-pmlb.tsv.gz", Some([2, 1, 0])),
    ("all-positions.csv", Some([1, 0, -1])),
    ("symmetry-classes.json", None),
    ("float-lists.csv", Some([-1, 1, 0])),
    ("all-games.csv.gz", None),
];

fn observe(name: &str, input: &Path, cells: Option<[i32; 3]>) -> Value {
    let flags = cells.map_or(Vec::new(), |[x, o, empty]| vec!["--cells".into(), format!("{x},{o},{empty}")]);
    let counted = run(&["count", "--json", "--backend", "cpu"], &flags, input);
    let Ok(summary) = serde_json::from_str::<Value>(&counted.stdout) else {
        return json!({ "name": name, "error": counted.message() });
    };
    let counts = ["boards", "x", "o", "draw", "pending", "invalid", "skipped"].map(|key| &summary[key]);
    json!({
        "name": name,
        "counts": counts,
        "records": fingerprint(&eval(&flags, input).stdout),
        "verdicts": fingerprint(&run(&["eval"], &flags, input).stdout),
        "warned": counted.has_warning(),
        "read_as": summary["read_as"][0],
    })
}

fn observe_forms() -> Vec<Value> {
    let dice = &mut Dice::new(0);
    let games: Vec<_> =
        (0..60).map(|_| if dice.percent(30) { Game::unfinished(dice, 1) } else { Game::finished(dice) }).collect();
    let observe_form = |form: &Form| {
        let name = format!("{} + {} + {}", form.header.lines().next().unwrap_or_default(), form.record, form.marks);
        observe(&name, saved(&form.write(&games)).path(), form.cells)
    };
    FORMS.iter().map(observe_form).collect()
}

fn observe_corpora() -> Vec<Value> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpora");
    CORPORA.iter().map(|&(name, cells)| observe(name, &folder.join(name), cells)).collect()
}

/// The wording of `read_as` is free to change after its first word, the format.
fn without_wording(observation: &Value) -> Value {
    let mut kept = observation.clone();
    kept["read_as"] = observation["read_as"].as_str().and_then(|text| text.split([' ', ',']).next()).into();
    kept
}

/// An input that is newer than the snapshot has nothing to be compared with.
fn compare(snapshot: &str, observations: &[Value]) {
    assert_none(load(snapshot).lines().map(|line| {
        let then: Value = serde_json::from_str(line).unwrap();
        let now = observations.iter().find(|now| now["name"] == then["name"]).unwrap_or(&Value::Null);
        (without_wording(now) != without_wording(&then)).then(|| format!("was {then}\nnow {now}\n"))
    }));
}

#[test]
fn each_form_prints_as_it_did() {
    compare(FORMS_SNAPSHOT, &observe_forms());
}

#[test]
#[ignore = "needs the public corpora in ../shared/corpora"]
fn public_corpora_print_as_they_did() {
    compare(CORPORA_SNAPSHOT, &observe_corpora());
}

#[test]
#[ignore = "replaces snapshots"]
fn rewrite() {
    if may_rewrite() {
        store(FORMS_SNAPSHOT, observe_forms().iter().map(Value::to_string));
        store(CORPORA_SNAPSHOT, observe_corpora().iter().map(Value::to_string));
    }
}
