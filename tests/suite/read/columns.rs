//! Parquet and Arrow. The Python tests read what pyarrow, Polars and pandas write.

use std::sync::Arc;

use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    ArrayRef, DictionaryArray, Float32Array, LargeListArray, ListArray, RecordBatch, StringArray, StringViewArray,
};
use arrow_ipc::writer::{FileWriter, StreamWriter};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tictally::testing::Tuning;
use tictally::{Error, Input, Malformed, Problem, ReadOptions, SimdLevel};

use super::fast_paths::read_in_full;
use super::full_size::{GAMES, Played};
use super::properties::seeded;
use super::read_with;
use crate::support::{board, cpu};

const KINDS: usize = 7;

/// A table of one `kind`, and the options that it needs. Each of the `faults` is a row, which is null or else holds 12.
fn table(kind: usize, rows: usize, faults: &[(usize, bool)]) -> (RecordBatch, ReadOptions) {
    let games = || GAMES[..rows].iter().enumerate().map(|(id, cells)| Played { id, cells });
    fn or_fault<T>(faults: &[(usize, bool)], row: usize, sound: T, twelve: T) -> Option<T> {
        faults.iter().find(|it| it.0 == row).map_or(Some(sound), |&(_, is_null)| (!is_null).then_some(twelve))
    }
    let strings = |spell: fn(Played) -> String| -> Vec<_> {
        games().map(|it| or_fault(faults, it.id, spell(it), "12 12".into())).collect()
    };
    let moves = || {
        games().map(|it| or_fault(faults, it.id, it.cells.iter().map(|&it| Some(it as i8)).collect(), vec![Some(12)]))
    };
    let cell = |at: usize| {
        let number =
            |it: Played| f32::from(it.board().as_bytes()[at] == b'X') - f32::from(it.board().as_bytes()[at] == b'O');
        Arc::new(games().map(|it| or_fault(faults, it.id, number(it), 12.0)).collect::<Float32Array>()) as ArrayRef
    };
    let mark = |at: usize| {
        let marks = games().map(|it| or_fault(faults, it.id, it.board()[at..=at].into(), String::from("12")));
        Arc::new(marks.collect::<StringArray>()) as ArrayRef
    };
    let records: Vec<ArrayRef> = match kind {
        0 => vec![Arc::new(StringArray::from(strings(|it| it.board())))],
        1 => vec![Arc::new(strings(|it| it.list(", ")).into_iter().collect::<StringViewArray>())],
        2 => vec![Arc::new(
            strings(|it| it.list(" ")).iter().map(Option::as_deref).collect::<DictionaryArray<Int32Type>>(),
        )],
        3 => vec![Arc::new(ListArray::from_iter_primitive::<Int8Type, _, _>(moves()))],
        4 => vec![Arc::new(LargeListArray::from_iter_primitive::<Int8Type, _, _>(moves()))],
        5 => (0..9).map(cell).collect(),
        _ => (0..9).map(mark).collect(),
    };
    let labels: ArrayRef = Arc::new(games().map(|it| Some(["a", "b", "c"][it.id % 3])).collect::<StringArray>());
    let named = records.into_iter().enumerate().map(|(at, column)| (format!("c{at}"), column));
    let batch = RecordBatch::try_from_iter([("label".into(), labels)].into_iter().chain(named)).unwrap();
    let options = if batch.num_columns() == 2 { ReadOptions::new().columns("c0") } else { ReadOptions::new() };
    (batch, if kind == 5 { options.cells(1, -1, 0) } else { options })
}

/// As Parquet, an Arrow file and an Arrow stream, each in several parts.
fn files(batch: &RecordBatch) -> [Vec<u8>; 3] {
    let [mut parquet, mut file, mut stream] = [Vec::new(), Vec::new(), Vec::new()];
    let part = batch.num_rows() / 3;
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(part)).build();
    let mut writers = (
        ArrowWriter::try_new(&mut parquet, batch.schema(), Some(properties)).unwrap(),
        FileWriter::try_new(&mut file, &batch.schema()).unwrap(),
        StreamWriter::try_new(&mut stream, &batch.schema()).unwrap(),
    );
    for slice in [batch.slice(0, part), batch.slice(part, batch.num_rows() - part)] {
        writers.0.write(&slice).unwrap();
        writers.1.write(&slice).unwrap();
        writers.2.write(&slice).unwrap();
    }
    writers.0.finish().unwrap();
    writers.1.finish().unwrap();
    writers.2.finish().unwrap();
    drop(writers);
    [parquet, file, stream]
}

#[test]
fn each_type_of_column_is_read_by_a_kernel() {
    for (batch, options) in (0..KINDS).map(|kind| table(kind, 9000, &[])) {
        for file in files(&batch) {
            let (records, report) =
                read_with(&cpu().threads(2), Input::bytes("in", &file).options(options.clone())).unwrap();
            let expected = GAMES[..9000].iter().map(|cells| board(&Played { id: 0, cells }.board()));
            assert!(records.iter().map(|(board, _)| *board).eq(expected), "{:?}", report.read_as);
            assert!(report.read_plainly < 100, "{} read plainly as {:?}", report.read_plainly, report.read_as);
        }
    }
}

#[test]
fn a_null_is_malformed_and_has_its_row() {
    for (batch, options) in (0..6).map(|kind| table(kind, 3000, &[(2500, true)])) {
        for file in files(&batch) {
            let error = read_with(&cpu(), Input::bytes("in", &file).options(options.clone())).unwrap_err();
            assert!(matches!(&error, Error::Record(it) if it.line == 2501 && it.text.starts_with("null")), "{error}");
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_by_name() {
    for file in files(&table(0, 30, &[]).0) {
        for length in 6..file.len() {
            let error = read_with(&cpu().threads(1), Input::bytes("in", &file[..length])).unwrap_err();
            assert_eq!(error.diagnosis().map(|it| it.problem), Some(Problem::CutOff), "at {length}: {error}");
            assert!(error.to_string().starts_with("in: "), "{error}");
        }
    }
}

#[test]
fn no_zeroed_byte_makes_a_short_count() {
    for file in files(&table(0, 30, &[]).0) {
        for at in 8..file.len() {
            let damaged = [&file[..at], &[0], &file[at + 1..]].concat();
            let read = read_with(&cpu().threads(1), Input::bytes("in", &damaged));
            let rows = read.map_or(30, |(records, _)| records.len());
            assert_eq!(rows, 30, "at {at} of {} from {:?}", file.len(), &file[..6]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn kernels_read_what_the_plain_code_does(
        kind in 0..KINDS,
        faults in prop::collection::vec((0..90usize, any::<bool>()), 0..8),
        malformed in select(Malformed::ALL),
        level in select(SimdLevel::available()),
    ) {
        let (batch, options) = table(kind, 90, &faults);
        for file in files(&batch) {
            let input = || Input::bytes("in", &file).options(options.clone().malformed(malformed)).wants(tictally::Wants::new().label("label"));
            let plain = read_in_full(level, Tuning { no_fast_path: true, ..Tuning::default() }, input());
            prop_assert_eq!(read_in_full(level, Tuning::default(), input()), plain);
        }
    }

    #[test]
    fn damage_never_panics_or_shortens_a_file(kind in 0..KINDS, edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let (batch, options) = table(kind, 90, &[]);
        for (index, mut file) in files(&batch).into_iter().enumerate() {
            edits.iter().for_each(|(place, byte)| *place.get_mut(&mut file[8..]) = *byte);
            if let Ok((records, _)) = read_with(&cpu(), Input::bytes("in", &file).options(options.clone())) {
                prop_assert!(records.len() == 90, "file {} gave {} records", index, records.len());
            }
        }
    }
}

#[test]
fn a_decimal_too_wide_for_arrow_is_passed_over_and_kept() {
    use parquet::data_type::{ByteArrayType, FixedLenByteArrayType};
    use parquet::file::reader::{FileReader, SerializedFileReader};

    let schema = "message m { required binary board (STRING); required fixed_len_byte_array(40) sum (DECIMAL(90,2)); }";
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let mut file = parquet::file::writer::SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&["XXXOO....".into()], None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<FixedLenByteArrayType>().write_batch(&[vec![1; 40].into()], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    let file = file.into_inner().unwrap();

    let reader = tictally::Reader::open(Input::bytes("in", &file).wants(tictally::Wants::new().rows(true))).unwrap();
    let mut writer = tictally::Writer::rows(Vec::new());
    cpu().job(tictally::Rules::Lines).unwrap().convert(reader, &mut tictally::Filter::new(), &mut writer).unwrap();
    let [before, after] = [file, writer.finish().unwrap().output].map(|file| {
        let file = SerializedFileReader::new(bytes::Bytes::from(file)).unwrap();
        (
            file.metadata().file_metadata().schema().clone(),
            file.get_row_iter(None).unwrap().map(Result::unwrap).collect::<Vec<_>>(),
        )
    });
    assert_eq!((before.1.len(), &before), (1, &after));
}
