//! Detecting how an array is coded.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::Coding;

use super::fortran::Tiles;
use super::header::Header;
use super::npz;
use super::rows::ArrayReading;
use super::source::{ArraySource, Items};
use crate::read::bytes::chunks::{Chunk, Chunks};
use crate::read::bytes::layers::{Bytes, Layers, NPZ};
use crate::read::bytes::seekable::{seekable, unreadable};
use crate::read::detect::findings::Findings;
use crate::read::detect::{coding_settings, detect_rows, larger, no_player};
use crate::read::layout::{Layout, Pace};
use crate::read::options::{Format, Notation, ReadOptions};
use crate::read::source::Opened;
use crate::read::wants::Role;

/// How many rows are looked at first, and how many if those leave a doubt.
const SAMPLE_ROWS: [usize; 2] = [1000, 20_000];

/// The first tile of an array in Fortran order is its sample.
const SAMPLE_BYTES: usize = 1 << 20;

/// The array in an `.npz` archive that holds the records.
pub fn open_archive<'a>(
    bytes: Bytes<'a>,
    mut layers: Layers<'a>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Diagnosis> {
    let (name, bytes) = npz::open(bytes, layers.file.take(), options)?;
    layers.names.push(NPZ);
    let in_array = |refusal: Diagnosis| {
        let cause = format!("in the array `{name}`, {}", refusal.cause);
        refusal.because(cause)
    };
    let mut opened = open(bytes, layers, None, &ReadOptions { columns: None, ..options.clone() }).map_err(in_array)?;
    opened.layout.findings.notes.push(format!("the array `{name}`"));
    opened.layout.findings.settings.insert(0, Setting::text("columns", name));
    Ok(opened)
}

/// An array whose `header` is given, or else starts its `bytes`.
pub fn open<'a>(
    bytes: Bytes<'a>,
    layers: Layers<'a>,
    header: Option<&str>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Diagnosis> {
    if options.wants.has(Role::Policy) {
        return Err(no_player());
    }
    let unused = [
        (options.format.is_some_and(|format| format != Format::Npy), "format"),
        (options.columns.is_some(), "columns"),
        (options.side_option().is_some(), options.side_option().unwrap_or_default()),
        (options.game.is_some(), "game"),
        (options.ply.is_some(), "ply"),
        (options.extract, "extract"),
        (options.delimiter.is_some(), "delimiter"),
        (options.quoting.is_some(), "quoting"),
    ];
    if let Some((_, name)) = unused.into_iter().find(|(is_given, _)| *is_given) {
        let cause = "this is a NumPy array, which has no text and no named columns";
        return Err(Diagnosis::new(Problem::BadOptions, cause).offer("drop", Setting::open(name)));
    }
    let (header, start) = match header {
        Some(dictionary) => (Header::parse(dictionary)?, 0),
        None => Header::read(bytes.head())?,
    };
    let (rows, width) = header.rows_and_width(options).ok_or_else(|| wrong_shape(&header))?;
    let is_packed = header.is_packed(options);
    let mut array = ArrayReading { header, rows, width, coding: None };
    let mut findings = Findings { is_sound: true, has_records: rows > 0, ..Findings::default() };
    let is_short = bytes.is_short();
    let names = layers.names.clone();
    let mut detect = |array: &mut ArrayReading, sample: &[u8]| {
        if !is_packed {
            let (coding, found) = coding(array, sample, options, SAMPLE_ROWS[0])
                .or_else(|_| coding(array, sample, options, SAMPLE_ROWS[1]))?;
            array.coding = Some(coding);
            findings = Findings { has_records: rows > 0, ..found };
        }
        Ok::<_, Diagnosis>(())
    };
    let (items, pace) = if array.header.is_column_major {
        let unreadable = |cause| unreadable("NumPy", cause);
        let mut file = seekable(bytes, layers.file).map_err(unreadable)?;
        array.check_length(file.length().map_err(unreadable)?.saturating_sub(start as u64))?;
        let mut tiles = Tiles::new(&array, file, start as u64);
        let mut sample = Chunk::default();
        tiles.next(&mut sample, SAMPLE_BYTES).map_err(unreadable)?;
        tiles.next_row = 0;
        detect(&mut array, sample.bytes())?;
        (Items::ByColumn(tiles.into(), layers.name), Pace::Copied)
    } else {
        detect(&mut array, &bytes.head()[start..])?;
        let chunks = Chunks::new(bytes.skip(start), layers);
        let in_place = if is_packed { Pace::Bulk } else { Pace::InPlace };
        let pace = if chunks.is_in_place() { in_place } else { Pace::Copied };
        (Items::ByRow(chunks.into()), pace)
    };
    findings.settings = coding_settings(array.coding.as_ref(), options);
    let layout = Layout {
        layers: names,
        pace,
        is_short,
        ..Layout::new(array.describe(), array.coding.clone(), findings, options)
    };
    Ok(Opened { layout, source: Box::new(ArraySource { array, items, bytes_read: 0.into() }) })
}

fn coding(
    array: &ArrayReading,
    data: &[u8],
    options: &ReadOptions,
    rows: usize,
) -> Result<(Coding, Findings), Diagnosis> {
    let tile = array.tile(data);
    let texts: Vec<_> = (0..tile.rows.min(rows)).map(|row| array.format(tile, row)).collect();
    let records: Vec<Vec<_>> = texts.iter().map(|row| row.iter().map(String::as_bytes).collect()).collect();
    let is_boards = array.width > 9 || (array.width > 1 && array.header.shape.last() == Some(&3));
    let mut options = options.clone();
    // The shape says where the planes are, unless both axes could hold them.
    let side = match array.header.shape[..] {
        [.., 2, 3, 3] | [.., 2 | 3, 9] if array.width > 9 => Some("first"),
        [.., 3, 3, 2] | [.., 9, 2 | 3] if array.width > 9 => Some("last"),
        _ => None,
    };
    if let Some((planes, side)) = options.plane_order().filter(|planes| planes.are_last.is_none()).zip(side) {
        options.planes = Some(format!("{},{side}", planes.format_order()));
    }
    detect_rows(&records, options.wanted_notation().or(is_boards.then_some(Notation::Boards)), &options)
}

fn wrong_shape(header: &Header) -> Diagnosis {
    // Of more than two axes, the first counts the records.
    let axes = header.shape.iter().skip(usize::from(header.shape.len() > 2));
    let side = axes.clone().zip(axes.skip(1)).find(|&(a, b)| a == b && (4..=19).contains(a));
    let refusal = match side {
        Some((&side, _)) => larger::refusal(side as usize),
        None => Diagnosis::new(Problem::Unsupported, format!("this array is {header}")).advise(
            "use uint16 (N,2) for packed boards, (N,9) or (N,3,3) for cells, or 18 or 27 values a row for planes",
        ),
    };
    match header.shape[..] {
        [_, _] => refusal.offer("if each row is a whole game, give", Setting::text("notation", Notation::Moves)),
        _ => refusal,
    }
}
