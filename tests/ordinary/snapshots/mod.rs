//! What a released build did, which later ones must still do.

mod printed;
mod read_rightly;

use std::path::{Path, PathBuf};

fn path_of(snapshot: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ordinary/snapshots").join(snapshot)
}

fn load(snapshot: &str) -> String {
    std::fs::read_to_string(path_of(snapshot)).unwrap()
}

/// A bare `--ignored` must not replace the released build's answers with those of the build under test.
fn may_rewrite() -> bool {
    let is_asked = std::env::args().any(|argument| argument.contains("rewrite"));
    assert!(!is_asked || std::env::var_os("TICTALLY_BINARY").is_some(), "set TICTALLY_BINARY to a released build");
    is_asked
}

fn store(snapshot: &str, lines: impl IntoIterator<Item = String>) {
    std::fs::write(path_of(snapshot), lines.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
}

/// FNV-1a, since the standard library's hash may change between versions.
fn fingerprint(text: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}
