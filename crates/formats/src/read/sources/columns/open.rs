//! Choosing the columns of a table, and their coding.

use std::sync::Arc;

use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::{DataType, Field, Schema};
use tictally_rules::errors::{Diagnosis, Problem, Remedy};
use tictally_rules::syntax::json::Path;

use super::collection::{collections, items};
use super::damage::{ArrayStream, encrypted, guard_each};
use super::parquet::ParquetFile;
use super::piece::Pieces;
use super::source::{ColumnSource, Stored, is_read};
use super::{ipc, sample};
use crate::read::bytes::layers::{ARROW, Bytes, Layers, PARQUET};
use crate::read::bytes::seekable::{self, Seekable, seekable, unreadable};
use crate::read::detect::{Detected, detect_columns};
use crate::read::layout::{Layout, Pace};
use crate::read::options::ReadOptions;
use crate::read::records::{Framing, RowStyle};
use crate::read::source::Opened;

/// While every column is decoded, few rows are at a time.
const SAMPLED_ROWS: usize = 512;

enum TableFile<'a> {
    Parquet(ParquetFile),
    ArrowFile(Box<dyn Seekable + 'a>),
    Arrays(ArrayStream<'a>),
}

/// `bytes` start as a file of this `kind` does.
pub fn of_file<'a>(
    kind: &'static str,
    bytes: Bytes<'a>,
    mut layers: Layers<'a>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Diagnosis> {
    let file = layers.file.take();
    let unreadable = |cause| unreadable(kind, cause);
    if bytes.head().starts_with(b"PARE") {
        return Err(encrypted("this Parquet file"));
    }
    let (schema, table) = if kind == PARQUET {
        let file = ParquetFile::open(seekable::owned(bytes, file).map_err(unreadable)?)?;
        (file.arrow_schema(), TableFile::Parquet(file))
    } else if bytes.head().starts_with(b"ARROW1") {
        let mut file = seekable(bytes, file).map_err(unreadable)?;
        (ipc::schema(&mut file)?, TableFile::ArrowFile(file))
    } else {
        ipc::stream(bytes).map(|(schema, arrays)| (schema, TableFile::Arrays(arrays)))?
    };
    let field = Field::new_struct("", schema.fields().clone(), false).with_metadata(schema.metadata().clone());
    open(field, table, layers, options)
}

/// The `arrays` of one column, or of a table if `field` is a struct.
pub fn of_arrays<'a>(
    field: Field,
    arrays: ArrayStream<'a, String>,
    layers: Layers<'a>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Diagnosis> {
    open(field, TableFile::Arrays(guard_each(ARROW, arrays)), layers, options)
}

fn open<'a>(
    field: Field,
    mut table: TableFile<'a>,
    layers: Layers<'a>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Diagnosis> {
    let (kind, stored) = match (&table, field.data_type()) {
        (TableFile::Parquet(file), _) => (PARQUET, Stored::Parquet(Arc::new(file.clone()))),
        (_, DataType::Struct(fields)) => {
            (ARROW, Stored::Arrow(Schema::new_with_metadata(fields.clone(), field.metadata().clone()).into()))
        }
        (_, kind) => (ARROW, Stored::Arrow(Schema::new([Arc::new(Field::new("row", kind.clone(), true))]).into())),
    };
    let (collection, Detected { reading, findings, .. }) = table.detect(field.data_type(), options)?;
    let Framing::Json(paths) = reading.framing else {
        return Err(Diagnosis::new(Problem::NoRecords, "no column holds boards or moves"));
    };
    // The other columns of Parquet are copied as they are stored.
    let is_wanted = |name: &str| (options.wants.rows && kind == ARROW) || is_read(&collection, &paths, name);
    let pieces = match table {
        TableFile::Parquet(file) => Pieces::of_groups(file.project(is_wanted)?),
        TableFile::ArrowFile(file) => Pieces::of_arrays(ipc::file(file, is_wanted)?),
        TableFile::Arrays(arrays) => Pieces::of_arrays(arrays),
    };
    let pieces = if options.wants.rows && options.has_move_rows() { pieces.rewindable()? } else { pieces };
    let framing = if paths.path_names.is_empty() { kind.into() } else { format!("{kind} ({})", paths.path_names) };
    let layout = Layout {
        layers: layers.names,
        rows: match collection.is_empty() {
            true => Ok(RowStyle::Columns),
            false => Err("its records are not the rows of the file, so those cannot be kept"),
        },
        pace: Pace::RowGroups,
        stored: Some(stored.clone()),
        ..Layout::new(framing, Some(reading.coding.clone()), findings, options)
    };
    let source = ColumnSource {
        name: layers.name,
        collection,
        paths,
        coding: reading.coding,
        stored,
        keeps_rows: options.wants.rows,
        pieces: pieces.into(),
    };
    Ok(Opened { layout, source: Box::new(source) })
}

impl TableFile<'_> {
    /// The reading of the rows or, if the options say so or those hold no records, of a collection within them.
    fn detect(&mut self, kind: &DataType, options: &ReadOptions) -> Result<(Path, Detected), Diagnosis> {
        let mut detect_in = |collection: Path| -> Result<_, Diagnosis> {
            let mut cells =
                sample::columns(items(new_empty_array(kind), &collection)?.data_type(), &collection, options);
            self.look_at(|array| Ok(sample::add(&mut cells, &items(array, &collection)?)))?;
            Ok((collection.clone(), detect_columns(&cells, &collection, options)?))
        };
        let named = options.collection();
        match detect_in(named.clone().unwrap_or_default()) {
            Err(refusal) if refusal.problem == Problem::NoRecords && options.columns.is_none() => {
                let mut found = Vec::new();
                let mut question = refusal;
                let is_offer = |remedy: &Remedy| !remedy.choices.is_empty();
                let mut has_other = false;
                for path in collections(kind, Path::new()) {
                    match detect_in(path) {
                        Ok(detected) => found.push(detected),
                        Err(other) if other.remedies.iter().any(is_offer) => {
                            has_other = true;
                            question.remedies.retain(is_offer);
                            question.remedies.extend(other.remedies);
                        }
                        Err(_) => {}
                    }
                }
                if found.len() == 1 && !has_other {
                    return Ok(found.remove(0));
                }
                for (_, detected) in found {
                    question.cause = "several lists hold records".into();
                    question.remedies.retain(is_offer);
                    question =
                        question.offer("if this one holds them all, give", detected.findings.settings[0].clone());
                }
                Err(question)
            }
            detected => detected,
        }
    }

    /// Shows the first arrays to `look`, for as long as it says, and leaves them to be read.
    fn look_at(&mut self, mut look: impl FnMut(ArrayRef) -> Result<bool, Diagnosis>) -> Result<(), Diagnosis> {
        let mut look_through = |arrays: &mut ArrayStream, mut seen: Option<&mut Vec<ArrayRef>>| {
            for array in arrays {
                let array = array?;
                if let Some(seen) = &mut seen {
                    seen.push(array.clone());
                }
                if !look(array)? {
                    break;
                }
            }
            Ok(())
        };
        match self {
            Self::Parquet(file) => look_through(&mut Pieces::of_groups(file.clone()).into_arrays(SAMPLED_ROWS), None),
            Self::ArrowFile(file) => look_through(&mut ipc::file(file, |_| true)?, None),
            Self::Arrays(arrays) => {
                let mut seen = Vec::new();
                let looked = look_through(arrays, Some(&mut seen));
                let rest = std::mem::replace(arrays, Box::new(std::iter::empty()));
                *arrays = Box::new(seen.into_iter().map(Ok).chain(rest));
                looked
            }
        }
    }
}
