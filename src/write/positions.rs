//! Training positions as text.

use super::encoder::{Encoder, Target};
use crate::game::{Position, cells_of};

impl Encoder {
    /// A target that has no columns gets only the boards.
    pub fn encode_positions(self, positions: &[Position]) -> Vec<u8> {
        let (mut out, mut digits) = (Vec::new(), itoa::Buffer::new());
        // What stands before each field and after the last, and between the best cells.
        let (joints, separator) = match self.target {
            Target::Csv => (["", ",", ",", ",", ",", ",", ",", ",", "\n"], b' '),
            Target::Jsonl => (
                [
                    r#"{"game":"#,
                    r#","ply":"#,
                    r#","board":""#,
                    r#"","to_move":""#,
                    r#"","action":"#,
                    r#","value":""#,
                    r#"","best":["#,
                    r#"],"result":""#,
                    "\"}\n",
                ],
                b',',
            ),
            _ => {
                positions.iter().for_each(|position| self.encode_one(position.board, &[], position.value, &mut out));
                return out;
            }
        };
        for &Position { game, ply, board, to_move, action, value, best, result } in positions {
            let (mut cells, mut length) = ([separator; 18], 0);
            for cell in cells_of(best) {
                (cells[length], length) = (b'0' + cell, length + 2);
            }
            let fields: [&[u8]; 9] = [
                digits.format(game).as_bytes(),
                &[b'0' + ply],
                &board.marks(b".XO#"),
                to_move.win().name().as_bytes(),
                &[b'0' + action],
                value.name().as_bytes(),
                &cells[..length.saturating_sub(1)],
                result.name().as_bytes(),
                &[],
            ];
            for (joint, field) in joints.iter().zip(fields) {
                out.extend_from_slice(joint.as_bytes());
                out.extend_from_slice(field);
            }
        }
        out
    }
}
