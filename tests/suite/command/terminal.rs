//! The command at a terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::FromRawFd;
use std::process::{Command, Stdio};
use std::ptr::null_mut;

use super::BINARY;

/// The user's end of a new terminal, and the program's.
fn terminal() -> (File, File) {
    let (mut user, mut program) = (0, 0);
    // SAFETY: the call writes two descriptors, which nothing else owns.
    unsafe {
        assert_eq!(libc::openpty(&mut user, &mut program, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(user), File::from_raw_fd(program))
    }
}

#[test]
fn eval_answers_each_record_once_it_has_been_typed() {
    let records = [
        ("XXXOO....\n", "X"),
        ("[ A _ _ ]\n[ _ A _ ]\n[ B B A ]\n", "A"),
        ("X O .\n. O X\nX O .\n", "O"),
        ("XO.\n.X.\n..X\n", "X"),
        ("[0,0],[2,0],[1,1],\n  [2,1],[2,2]\n", "A"),
        ("0 4 8\n", "Pending"),
    ];
    for malformed in ["stop", "invalid"] {
        let (mut keyboard, stdin) = terminal();
        let mut eval = Command::new(BINARY);
        eval.args(["eval", "--malformed", malformed]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut eval = eval.spawn().unwrap();
        let mut answers = BufReader::new(eval.stdout.take().unwrap()).lines();
        for (typed, verdict) in records {
            keyboard.write_all(typed.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), verdict, "{typed}");
        }
        keyboard.write_all(b"\x04").unwrap();
        assert!(eval.wait().unwrap().success() && answers.next().is_none());
    }
}

#[test]
fn show_highlights_the_winning_line() {
    let (screen, stdout) = terminal();
    let mut eval = Command::new(BINARY);
    eval.args(["eval", "--show", "-e", "XO.XO.X.."])
        .env_remove("NO_COLOR")
        .env("TERM", "xterm")
        .stdout(stdout)
        .output()
        .unwrap();
    assert_eq!(BufReader::new(screen).lines().next().unwrap().unwrap(), "[ \x1b[1m\x1b[32mX\x1b[0m O _ ]");
}
