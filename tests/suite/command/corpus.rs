//! A corpus as a folder: writing it, finishing it and proving it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::{TempDir, tempdir};
use tictally::Target;

use super::{BINARY, Ran, run, run_in};

const SMALL: &str = "generate --games 2500 --seed 4 --shard-games 1000 -o c/";

fn ran(root: &TempDir, arguments: &str) -> Ran {
    run_in(root.path(), arguments, "")
}

#[track_caller]
fn done(root: &TempDir, arguments: &str) -> Ran {
    let ran = ran(root, arguments);
    assert_eq!(ran.status, 0, "{arguments}: {}{}", ran.stdout, ran.stderr);
    ran
}

fn entries(root: &TempDir, folder: &str) -> Vec<PathBuf> {
    let found = root.path().join(folder).read_dir().into_iter().flatten();
    let mut paths: Vec<_> = found.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn drafts(root: &TempDir) -> usize {
    entries(root, "c").iter().filter(|path| path.to_string_lossy().contains(".part-")).count()
}

#[test]
fn every_format_reads_back_however_small_or_empty_its_shards() {
    for target in Target::ALL {
        for (games, shards) in [("2500", "1000"), ("40 --unfinished 0.7", "1 --holdout 0.3"), ("0", "5")] {
            let root = tempdir().unwrap();
            done(&root, &format!("generate --games {games} --shard-games {shards} --to {target} -o c/"));
            let expected = run(&format!("simulate --json --games {games}"), "").counts();
            assert_eq!(done(&root, "count c --json").counts(), expected, "{target}, {games}");
            assert_eq!(done(&root, "audit c --json").json()["shards_wrong"], json!([]), "{target}, {games}");
        }
    }
}

#[test]
fn each_side_is_what_convert_picks() {
    for steps in ["", " --positions", " --symmetries", " --positions --symmetries"] {
        let root = tempdir().unwrap();
        let split = "--holdout 0.2 --validation 0.3 --split-seed 5";
        done(&root, &format!("generate --games 300 --shard-games 100 --to jsonl {split}{steps} -o c/"));
        done(&root, "generate --games 300 -o all.txt");
        for side in ["train", "test", "validation"] {
            let shards = entries(&root, "c/data")
                .into_iter()
                .filter(|path| path.to_string_lossy().contains(&format!("{side}-0")));
            let joined: String = shards.map(|path| fs::read_to_string(path).unwrap()).collect();
            let picked = done(&root, &format!("convert all.txt --to jsonl --split {side} {split}{steps}")).stdout;
            assert!(!joined.is_empty() && joined == picked, "{side}{steps}");
        }
        assert_eq!(done(&root, "audit c --json").json()["shards_checked"], 9);
    }
}

#[test]
fn workers_share_the_shards_and_nothing_is_written_twice() {
    let root = tempdir().unwrap();
    assert!(done(&root, &format!("{SMALL} --worker 1/2")).stderr.contains("wrote 1 shard, and c/ still lacks 2 of 3"));
    ran(&root, "count c").refuses_with("its shard data/train-00000-of-00003.parquet is missing");
    // One draft is of a shard that is whole, and the other may be a living worker's.
    for shard in [0, 1] {
        fs::write(root.path().join(format!("c/.train-0000{shard}-of-00003.parquet.part-abcdef")), "PAR1").unwrap();
    }
    assert!(done(&root, &format!("{SMALL} --worker 1/2")).stderr.contains("wrote 0 shards"));
    assert_eq!(drafts(&root), 1);
    assert!(done(&root, SMALL).stderr.contains("wrote 2 shards, and c/ has all 3"));
    assert_eq!(drafts(&root), 0);
    assert_eq!(done(&root, "count c --json").counts(), run("simulate --games 2500 --seed 4 --json", "").counts());
}

#[test]
fn a_folder_takes_one_recipe_and_no_other_data() {
    let root = tempdir().unwrap();
    ran(&root, &format!("{SMALL} --positions --to digits")).refuses_with("positions cannot be written as digits");
    assert!(entries(&root, "").is_empty());
    done(&root, SMALL);
    ran(&root, &SMALL.replace("--seed 4", "--seed 5")).refuses_with("whose `seed` is 4 and not 5");
    fs::create_dir(root.path().join("mine")).unwrap();
    fs::write(root.path().join("mine/a.txt"), "048\n").unwrap();
    ran(&root, "generate --games 5 -o mine").refuses_with("it holds other files");
    ran(&root, "generate --games 5 --holdout 0.1 -o one.csv").refuses_with("-o corpus/");
    ran(&root, "generate --games 1M --shard-games 1 -o d/").refuses_with("put 11 games or more into each");
}

#[test]
fn a_shard_that_is_swapped_cut_or_removed_is_found() {
    for format in ["parquet", "digits"] {
        let root = tempdir().unwrap();
        let generate = format!("{SMALL} --to {format}");
        done(&root, &generate);
        let shards = entries(&root, "c/data");
        let name = format!("data/{}", shards[1].file_name().unwrap().display());
        let whole = fs::read(&shards[1]).unwrap();

        fs::copy(&shards[0], &shards[1]).unwrap();
        let audit = ran(&root, "audit c --json");
        assert_eq!((audit.status, &audit.json()["shards_wrong"]), (1, &json!([name])));
        fs::write(&shards[1], &whole[..whole.len() / 2]).unwrap();
        let audit = ran(&root, "audit c");
        assert!(audit.status != 0 && (audit.stdout + &audit.stderr).contains(&name));
        fs::remove_file(&shards[1]).unwrap();
        ran(&root, "audit c").refuses_with("is missing");
        ran(&root, "count c/data").refuses_with("is missing");

        done(&root, &generate);
        assert!(done(&root, "audit c").stdout.contains("Shards: all 3 hold what their recipe gives"));
        fs::copy(&shards[0], root.path().join("c/data/extra")).unwrap();
        assert_eq!(ran(&root, "audit c --json").json()["shards_wrong"], json!(["data/extra"]));
    }
}

#[test]
fn a_manifest_must_stay_in_its_folder_and_fit_its_recipe() {
    let root = tempdir().unwrap();
    done(&root, SMALL);
    let path = root.path().join("c/manifest.json");
    let manifest = fs::read_to_string(&path).unwrap();
    fs::write(&path, manifest.replace("data/train-00001", "../c/data/train-00001")).unwrap();
    ran(&root, "count c").refuses_with("lies outside its folder");
    fs::write(&path, manifest.replace("train-00001", "train-00000")).unwrap();
    ran(&root, "audit c").refuses_with("its shards are not those of its recipe");
    fs::write(&path, &manifest[..100]).unwrap();
    ran(&root, "count c").refuses_with("manifest.json: it is damaged");
}

#[test]
fn a_players_table_goes_with_the_corpus() {
    let root = tempdir().unwrap();
    let table = |weight| format!("board,policy\n.........,\"[0.1,0,1e-7,0,{weight},0,1,0,0.3333333333333333]\"\n");
    fs::write(root.path().join("player.csv"), table(4)).unwrap();
    let generate = format!("{SMALL} --x-policy player.csv --unseen perfect --o-policy mixed:0.3");
    done(&root, &generate);
    fs::write(root.path().join("player.csv"), table(5)).unwrap();
    ran(&root, &generate).refuses_with("whose player is that in _x-player.jsonl");
    assert_eq!(done(&root, "audit c --json").json()["shards_wrong"], json!([]));
}

#[test]
fn after_a_kill_two_workers_finish_the_same_shards() {
    let root = tempdir().unwrap();
    let generate = "generate --games 1M --shard-games 20k --to digits -o c/";
    let start =
        || Command::new(BINARY).args(generate.split(' ')).current_dir(&root).stderr(Stdio::null()).spawn().unwrap();
    let mut first = start();
    while entries(&root, "c/data").is_empty() && first.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    first.kill().unwrap();
    first.wait().unwrap();
    for mut worker in [start(), start()] {
        assert!(worker.wait().unwrap().success());
    }
    assert_eq!(drafts(&root), 0);
    assert_eq!(done(&root, "audit c --json").json()["shards_checked"], 50);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_part_of_a_shard() {
    let root = tempdir().unwrap();
    let generate = format!("{SMALL} --to grid");
    let script = format!("trap '' XFSZ; ulimit -f 20; exec {BINARY} {generate}");
    let failed = Command::new("sh").args(["-c", &script]).current_dir(&root).output().unwrap();
    assert_eq!(failed.status.code(), Some(2), "{failed:?}");
    assert_eq!((entries(&root, "c/data").len(), drafts(&root)), (0, 0));
    assert!(done(&root, &generate).stderr.contains("has all 3"));
}

#[test]
fn a_stored_corpus_still_reads_and_is_proved() {
    let audit = run("audit --json tests/stored/version-4/corpus", "");
    assert_eq!((audit.status, &audit.json()["shards_checked"]), (0, &json!(4)), "{}", audit.stderr);
    let expected = run("simulate --json --games 300 --seed 4 --o-policy mixed:0.5", "");
    assert_eq!(audit.counts(), expected.counts());
}
