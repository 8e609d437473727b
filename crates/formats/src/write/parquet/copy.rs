//! Keeping the rows of a Parquet file. They never pass through Arrow, whose types are not Parquet's, so every value, type
//! and piece of metadata stays as it is.

use std::sync::{Arc, Mutex};

use arrow_array::ArrayRef;
use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::schema::types::{Type, TypePtr};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};

use super::arrays::{arrays, fields};
use super::file::{File, GROUP_BYTES, GROUP_ROWS, encode, guarded, usual_properties};
use super::hints;
use super::leaf::{self, Leaf};
use super::meaning::Meaning;
use crate::parallel::{catch_quietly, lock, side_by_side};
use crate::read::{ParquetFile, Reader, Stored, checksums};
use crate::write::sink::{Encoded, Kept, Put, Sink};
use crate::write::table::Table;

/// However few rows are kept, no more than these are waiting to be read.
const MOST_WAITING_ROWS: usize = 1 << 22;

pub struct Copies {
    name: String,
    /// The columns of the inputs, and those that are added.
    own: Vec<TypePtr>,
    added: SchemaRef,
    /// That of the first input, once it has begun.
    meaning: Option<Meaning>,
    properties: WriterPropertiesPtr,
    threads: usize,
    /// How many rows of the current input make a row group.
    group_rows: usize,
    state: Mutex<CopyState>,
}

struct CopyState {
    file: File,
    input_name: String,
    leaves: Vec<(String, Box<dyn Leaf>)>,
    /// For each row that waits, whether it is kept; how many are; and their added columns.
    mask: Vec<bool>,
    kept_rows: usize,
    batches: Vec<Vec<ArrayRef>>,
}

impl Copies {
    pub fn new(first: &ParquetFile, added: &Table, name: &str, threads: usize) -> Result<Self> {
        let own = first.schema().root_schema().get_fields().to_vec();
        let taken: Vec<_> = own.iter().map(|field| field.name()).collect();
        let added = Arc::new(Schema::new(fields(added, added.names_beside(&taken), true)));
        let root = guarded(name, || {
            let added = ArrowSchemaConverter::new().convert(&added)?;
            let all = [&own[..], added.root_schema().get_fields()].concat();
            Type::group_type_builder(first.schema().name()).with_fields(all).build()
        })?;
        let extended = |pair: &KeyValue| match &pair.value {
            Some(own) if pair.key == ARROW_SCHEMA_META_KEY && !added.fields().is_empty() => {
                KeyValue::new(pair.key.clone(), hints::joined(own, &encode_arrow_schema(&added)).unwrap_or(own.clone()))
            }
            _ => pair.clone(),
        };
        let is_stale =
            |key: &str| key == checksums::KEY || (hints::is_foreign_schema(key) && !added.fields().is_empty());
        let metadata = first.key_values().iter().filter(|pair| !is_stale(&pair.key)).map(extended).collect();
        let properties = Arc::new(usual_properties().set_key_value_metadata(Some(metadata)).build());
        let state = Mutex::new(CopyState {
            file: File::new(name, root.into(), &properties)?,
            input_name: String::new(),
            leaves: Vec::new(),
            mask: Vec::new(),
            kept_rows: 0,
            batches: Vec::new(),
        });
        Ok(Self { name: name.into(), own, added, meaning: None, properties, threads, group_rows: GROUP_ROWS, state })
    }

    /// Reads the rows that wait, and writes those that are kept as a row group.
    fn flush(&self, state: &mut CopyState, put: Put) -> Result<()> {
        let mask = std::mem::take(&mut state.mask);
        let batches = std::mem::take(&mut state.batches);
        let copy = |(path, leaf): &mut (String, Box<dyn Leaf>)| {
            let copied = catch_quietly(|| leaf.copy(&mask, self.properties.clone()).map_err(|cause| cause.to_string()));
            copied.flatten().map_err(|cause| {
                let refusal = Diagnosis::new(Problem::CutOff, format!("column `{path}` cannot be copied ({cause})"));
                Error::input(&state.input_name, refusal.advise("copy or write the file again"))
            })
        };
        let share = state.leaves.len().div_ceil(self.threads.max(1)).max(1);
        let copied =
            side_by_side(state.leaves.chunks_mut(share), |leaves| leaves.iter_mut().map(copy).collect::<Vec<_>>());
        let copied: Vec<_> = copied.into_iter().flatten().collect::<Result<_>>()?;
        if std::mem::take(&mut state.kept_rows) == 0 {
            return Ok(());
        }
        let added = guarded(&self.name, || encode(&self.added, &self.properties, &batches))?;
        state.file.append(
            |group| {
                copied.into_iter().try_for_each(|(bytes, closed)| group.append_column(&bytes, closed))?;
                added.into_iter().try_for_each(|column| column.append_to_row_group(group))
            },
            put,
        )
    }
}

impl Sink for Copies {
    fn begin_input(&mut self, reader: &Reader, put: Put) -> Result<()> {
        reader.row_style(false)?;
        let file = match reader.stored() {
            Some(Stored::Parquet(file)) if file.schema().root_schema().get_fields() == self.own => file,
            _ => return Err(reader.unlike_first_input()),
        };
        let value = |key: &str| file.key_values().iter().find(|pair| pair.key == key)?.value.clone();
        Meaning::of(reader.name(), value)?.follow(&mut self.meaning, reader)?;
        let state = &mut *lock(&self.state);
        self.flush(state, put)?;
        let columns = file.schema().columns().iter().enumerate();
        state.leaves = columns.map(|(index, column)| (column.path().string(), leaf::open(file, index))).collect();
        state.input_name = reader.name().into();
        self.group_rows = (GROUP_BYTES / file.widest_row_bytes().max(1)).clamp(1, GROUP_ROWS);
        Ok(())
    }

    fn encode(&self, table: Table, kept: Kept) -> Encoded<'_> {
        let mask = kept.mask();
        let added = arrays(table);
        Box::new(move |put| {
            if let Some(meaning) = &self.meaning {
                meaning.check_kept(&mask)?;
            }
            let state = &mut *lock(&self.state);
            let mut first_kept = 0;
            for mask in mask.chunks(self.group_rows) {
                let kept_rows = mask.iter().filter(|&&is_kept| is_kept).count();
                if kept_rows > 0 {
                    state.batches.push(added.iter().map(|column| column.slice(first_kept, kept_rows)).collect());
                }
                state.mask.extend_from_slice(mask);
                state.kept_rows += kept_rows;
                first_kept += kept_rows;
                if state.kept_rows >= self.group_rows || state.mask.len() >= MOST_WAITING_ROWS {
                    self.flush(state, put)?;
                }
            }
            Ok(())
        })
    }

    fn finish(&mut self, put: Put) -> Result<()> {
        let state = &mut *lock(&self.state);
        self.flush(state, put)?;
        state.file.finish(put)
    }
}
