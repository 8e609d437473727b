//! Files of many compressed frames.

use tictally::{Input, Problem};

use super::full_size::{GAMES, Played};
use super::read_with;
use crate::support::{board, cpu, gzip};

fn lines() -> Vec<String> {
    GAMES.iter().cycle().take(300_000).map(|cells| Played { id: 0, cells }.board() + "\n").collect()
}

#[test]
fn frames_that_end_anywhere_read_in_order_on_any_threads() {
    let (lines, zstd) = (lines(), |part: &[u8]| zstd::encode_all(part, 1).unwrap());
    let (text, expected) = (lines.concat().into_bytes(), lines.iter().map(|line| board(line)).collect::<Vec<_>>());
    // pzstd puts a skippable frame before each of its own.
    let after_skippable = |part| [&b"\x50\x2A\x4D\x18\x04\0\0\0size"[..], &zstd(part)].concat();
    let files: [Vec<u8>; 3] = [
        text.chunks(7001).flat_map(zstd).collect(),
        text.chunks(400_003).flat_map(after_skippable).collect(),
        text.chunks(400_003).flat_map(gzip).collect(),
    ];
    for (file, threads) in files.iter().flat_map(|file| [1, 2, 7].map(|threads| (file, threads))) {
        let (records, _) = read_with(&cpu().threads(threads), Input::reader("in", &file[..])).unwrap();
        assert!(records.iter().map(|(board, _)| board).eq(&expected), "{threads} threads");
        for damaged in [&file[..file.len() - 9], &[&file[..], b"and then some text"].concat()] {
            let error = read_with(&cpu().threads(threads), Input::bytes("in", damaged)).unwrap_err();
            assert_eq!(error.diagnosis().map(|it| it.problem), Some(Problem::CutOff), "{error}");
        }
    }
}

#[test]
fn a_frame_that_is_too_large_to_hold_is_streamed() {
    let frame = zstd::encode_all("XXXOO....\n".repeat(2_000_000).as_bytes(), 1).unwrap();
    let report = cpu().count(Input::bytes("in", &frame.repeat(2)), tictally::Rules::Lines).unwrap();
    assert_eq!((report.tally.x, report.tally.boards()), (4_000_000, 4_000_000));
}
