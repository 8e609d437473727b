//! NumPy arrays.

mod header;
mod rows;

use self::header::Header;
use super::detect::guess_coding;
use super::input::{Format, Notation, ReadOptions};
use super::layout::{Body, Layout};
use super::notation::Coding;
use super::source::Source;
use super::text::plural;

/// How many rows detection looks at.
const SAMPLE_ROWS: usize = 1000;

/// How to read one array.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    header: Header,
    rows: u64,
    /// The items in a row.
    width: usize,
    /// Nothing if the rows are packed boards.
    pub coding: Option<Coding>,
}

/// Detects the layout of an array whose `header` is given, or else starts `source`.
pub fn open<'a>(
    source: Source<'a>,
    header: Option<String>,
    options: &ReadOptions,
) -> Result<(Layout, Source<'a>), String> {
    if let Some(format) = options.format.filter(|&format| format != Format::Npy) {
        return Err(format!("this is a NumPy array: drop --format {format}"));
    } else if options.columns.is_some() || options.label.is_some() {
        return Err("an array has no named columns: slice it in NumPy, and drop --columns and --label".into());
    }
    let (header, start) = match header {
        Some(dictionary) => (Header::parse(&dictionary)?, 0),
        None => Header::read(source.head())?,
    };
    let wants_moves = options.notation == Some(Notation::Moves);
    let is_packed = !wants_moves && header.dtype.is_u16() && matches!(header.shape[..], [_, 2]);
    let (rows, width) = match header.shape[..] {
        [rows, 2] if is_packed => (rows, 2),
        [rows, width @ 1..=1024] if wants_moves => (rows, width as usize),
        [rows, 9] => (rows, 9),
        [rows, 3, 3] if !wants_moves => (rows, 9),
        [9] | [3, 3] => (1, 9),
        [0] => (0, 9),
        _ => {
            return Err(format!(
                "this array is {header}: use uint16 (N,2) for packed boards, (N,9) or (N,3,3) for cells, \
                 or (N,k) with --notation moves"
            ));
        }
    };
    let mut array = Array { header, rows, width, coding: None };
    let mut source = source.skip(start);
    if array.header.is_column_major {
        source = array.in_row_order(source)?;
    }
    let mut notes = Vec::new();
    if !is_packed {
        let texts: Vec<_> =
            source.head().chunks_exact(array.row_bytes()).take(SAMPLE_ROWS).map(|row| array.spell(row)).collect();
        let records: Vec<Vec<_>> = texts.iter().map(|row| row.iter().map(String::as_bytes).collect()).collect();
        let wanted = options.wanted_notation().or((array.header.shape.last() == Some(&3)).then_some(Notation::Boards));
        let guess = guess_coding(&records, wanted, options);
        (array.coding, notes) = (Some(guess.settled()?), guess.notes);
    }
    Ok((
        Layout { body: Body::Array(array), malformed: options.malformed, layers: Vec::new(), notes, announced: None },
        source,
    ))
}

impl Array {
    pub fn row_bytes(&self) -> usize {
        self.width * self.header.dtype.bytes
    }

    /// What is wrong if the array's data was `bytes` long.
    pub fn check_length(&self, bytes: u64) -> Result<(), String> {
        let (found, claimed) = (bytes / self.row_bytes() as u64, plural(self.rows, "row"));
        if found < self.rows {
            Err(format!("its header claims {claimed} and it is cut off after {found}: copy or save the array again"))
        } else if found > self.rows || !bytes.is_multiple_of(self.row_bytes() as u64) {
            Err(format!("more data follows the {claimed} that its header claims: save each array to a file of its own"))
        } else {
            Ok(())
        }
    }

    pub fn describe(&self) -> String {
        format!("npy ({})", self.header)
    }
}
