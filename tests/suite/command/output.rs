//! `-o` leaves a file as a shell's `>` would, and output loses nothing.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use super::{BINARY, Ran, finish, run, run_in};
use crate::support::{gzip, npy, say_skipped};

/// Runs a script in which `$T` is the command.
fn shell(folder: &tempfile::TempDir, script: &str) -> Ran {
    finish(
        assert_cmd::Command::new("bash")
            .args(["-c", script])
            .env("T", BINARY)
            .current_dir(folder)
            .timeout(std::time::Duration::from_secs(120)),
    )
}

fn text_of(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

#[test]
fn an_open_descriptor_is_written_to_and_not_replaced() {
    for path in ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2", "link"] {
        let folder = tempfile::tempdir().unwrap();
        shell(&folder, &format!("ln -s /dev/stderr link; echo before >log; $T eval -e XXXOO.... -o {path} 2>>log"));
        assert_eq!(text_of(&folder, "log"), "before\nX\nread as line, boards of X and O\n", "{path}");
    }
    run("eval -e XXXOO.... -o /dev/fd/99", "").refuses_with("/dev/fd/99: No such file");
}

#[test]
fn an_input_that_is_overwritten_is_kept_beside_it() {
    let (folder, table) = (tempfile::tempdir().unwrap(), "id,board\n7,XXXOO....\n");
    fs::write(folder.path().join("a.csv"), table).unwrap();
    let ran = run_in(folder.path(), "convert a.csv -o a.csv", "");
    assert!(ran.stderr.contains("note: a.csv was also an input, and is kept as a.csv.orig\n"), "{}", ran.stderr);
    shell(&folder, "$T eval -o ./a.csv <a.csv");
    let texts = ["a.csv.orig", "a.csv.orig.1", "a.csv"].map(|name| text_of(&folder, name));
    assert_eq!(texts, [table, "board,outcome\nXXXOO....,x\n", "X\n"]);
}

#[test]
fn links_survive_and_an_error_still_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    symlink("second", at("first")).and(symlink("target", at("second"))).unwrap();
    run_in(folder.path(), "eval -e XXXOO.... -o first", "");
    assert!(at("first").is_symlink() && at("second").is_symlink() && text_of(&folder, "target") == "X\n");

    fs::hard_link(at("target"), at("twin")).unwrap();
    for (input, verdicts) in [("XO.......", "Pending\n"), ("oops", "Pending\n"), ("XXXOO....", "X\n")] {
        run_in(folder.path(), &format!("eval -e {input} -o twin"), "");
        assert_eq!([text_of(&folder, "twin"), text_of(&folder, "target")], [verdicts; 2], "{input}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn an_owner_and_a_mode_survive_and_a_read_only_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    if chown(&path, Some(1234), Some(5678)).is_err() {
        say_skipped("another user's file, for want of root");
    }
    let identity = || fs::metadata(&path).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = identity();
    run_in(folder.path(), "eval -e XXXOO.... -o out", "");
    assert_eq!((identity(), text_of(&folder, "out")), (before, "X\n".into()));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    run_in(folder.path(), "eval -e XO....... -o out", "").refuses_with("out: the file is read-only");
}

#[test]
fn a_mounted_file_is_written_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let ran = shell(
        &folder,
        "touch real out; unshare -rm sh -c 'mount --bind real out && echo mounted && $T eval -e XXXOO.... -o out'",
    );
    if ran.stdout != "mounted\n" {
        return say_skipped("a bind mount, which this system forbids");
    }
    assert_eq!((ran.status, text_of(&folder, "real")), (0, "X\n".into()));
}

#[test]
fn a_new_file_is_synced_before_it_is_renamed() {
    let folder = tempfile::tempdir().unwrap();
    if shell(&folder, "strace -o calls true").status != 0 {
        return say_skipped("the order of system calls, for want of strace");
    }
    shell(&folder, "strace -o calls -e 'trace=/^(fsync|rename)' $T eval -e XXXOO.... -o new");
    let calls = text_of(&folder, "calls");
    assert!(calls.starts_with("fsync(") && calls.contains("\nrename"), "{calls}");
}

#[test]
fn a_failing_audit_into_a_closed_pipe_still_fails() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        Command::new(BINARY).args(["audit", "-e", "XXXXXXXXX"]).stdout(writer).status().unwrap().code(),
        Some(1)
    );
}

#[test]
fn a_long_zstd_window_and_padded_gzip_are_read() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(31).unwrap();
    std::io::Write::write_all(&mut encoder, "XXXOO....\n".repeat(2_000_000).as_bytes()).unwrap();
    assert_eq!(run("count --json", encoder.finish().unwrap()).counts()[1], 2_000_000);

    let padded = [gzip(b"XXXOO....\n"), vec![0; 10_000]].concat();
    assert_eq!(run("count --json", padded.repeat(2)).counts()[1], 2);
    run("count", [&padded[..], b"not gzip at all"].concat()).refuses_with("the gzip data is cut off or damaged");
}

#[test]
fn json_escapes_what_could_steer_a_terminal() {
    let label = "é\u{7f}\u{9b}\u{202e}\u{1b}";
    for command in [&format!("audit --json --label label --label-means {label}=x"), "sniff --json"] {
        let ran = run(command, format!("board,label\nXXXOO....,{label}\n"));
        assert!(
            ran.stdout.contains(r"é\u007f\u009b\u202e\u001b") && ran.json().to_string().contains('\u{202e}'),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn bench_writes_to_a_named_pipe() {
    let ran = shell(
        &tempfile::tempdir().unwrap(),
        "mkfifo pipe; cat pipe & $T bench --boards 5000 --only cpu-tally -o pipe; wait",
    );
    assert!(ran.stdout.contains("cpu-tally"), "{}", ran.stderr);
}

#[test]
fn a_file_that_shrinks_while_it_is_read_unmapped_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.txt");
    let text = format!("\u{feff}{}", "XXXOO....\n".repeat(1_000_000));
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let mut command = Command::new(BINARY);
    let mut child = command
        .args(["eval", "--threads", "1"])
        .arg(&path)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command cannot get far until its output is read.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(2 + 20 * 900_000).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("wide.txt: the file shrank")
    );
}

#[test]
fn repeats_among_twenty_million_invalid_boards_are_dropped_in_bounded_memory() {
    let folder = tempfile::tempdir().unwrap();
    // An odd factor gives each number a word of its own.
    let words: Vec<_> = (0..20_000_000u32).chain(0..7).map(|number| number.wrapping_mul(2_654_435_761)).collect();
    fs::write(folder.path().join("in.npy"), npy("<u2", "(20000007, 2)", bytemuck::cast_slice(&words))).unwrap();
    let ran = shell(&folder, "ulimit -d 262144; $T convert --unique --threads 2 in.npy -o out.npy");
    assert!(ran.stderr.contains("wrote 20000000 records, left out 7 (7 repeated)"), "{}", ran.stderr);
}

#[test]
fn eval_to_npy_writes_an_array_of_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "eval -o x.npy", "XXXOO....\nXO.......\nXXXOOO...\n");
    assert_eq!(fs::read(folder.path().join("x.npy")).unwrap(), npy("|u1", "(3,)", &[0, 3, 4]));
    run_in(folder.path(), "eval --why -o x.npy", "XXXOO....").refuses_with("holds only the verdicts");
}

#[test]
#[cfg(target_os = "linux")]
fn the_descriptor_of_another_process_is_appended_to() {
    let folder = tempfile::tempdir().unwrap();
    shell(&folder, "echo old > log; exec 5>> log; $T eval -e XXXOO.... -o /proc/$$/fd/5; echo after >&5");
    assert_eq!(text_of(&folder, "log"), "old\nX\nafter\n");
}

#[test]
fn text_is_never_written_under_a_binary_name() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "eval -e XXXOO.... -o x.parquet", "").refuses_with("this writes text, not .parquet");
    run_in(folder.path(), "simulate --games 1 -o x.svg", "").refuses_with("this writes text, not .svg");
    for name in ["x.npy", "x.svg", "x.MD", "x.html.gz"] {
        run_in(folder.path(), &format!("count -e XXXOO.... -o {name}"), "").refuses_with("(.csv, .jsonl or .parquet)");
        assert!(!folder.path().join(name).exists());
    }
    run_in(folder.path(), "count -e XXXOO.... -o totals.json", "");
    assert!(std::fs::read_to_string(folder.path().join("totals.json")).unwrap().starts_with("{\"boards\":1,"));
}

#[test]
fn moves_that_a_table_has_no_column_for_are_warned_of() {
    let warns = |arguments: &str| run(arguments, "").stderr.contains("-e: its moves are left out");
    assert!(warns("convert -e XXXOO.... -e 048 --to csv"));
    assert!(!warns("convert -e 048 -e XXXOO.... --to csv") && !warns("convert -e XXXOO.... -e 048 --to line"));
}
