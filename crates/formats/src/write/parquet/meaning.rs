//! What a table's metadata says that its values mean. Rows are refused, by the column's name, where keeping them would
//! change that.

use parquet::arrow::ARROW_SCHEMA_META_KEY;
use serde_json::Value;
use tictally_rules::errors::{Diagnosis, Error, Problem, Result};

use super::hints;
use crate::read::Reader;

pub struct Meaning {
    input_name: String,
    /// Arrow's types, such as the unit of a duration, and Hugging Face's, such as the names of classes.
    types: (Option<String>, Value),
    /// The name of an index that pandas has stored as a range, so that it holds only for all the rows.
    range_index: Option<String>,
}

impl Meaning {
    /// `metadata` gives the value of a key.
    pub fn of(input_name: &str, metadata: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let json = |key| metadata(key).and_then(|text| serde_json::from_str::<Value>(&text).ok()).unwrap_or_default();
        let message = metadata(ARROW_SCHEMA_META_KEY).and_then(|stored| hints::decode(&stored)).unwrap_or_default();
        let fields = arrow_ipc::root_as_message(&message).ok().and_then(|message| message.header_as_schema()?.fields());
        if let Some(name) = fields.into_iter().flatten().find(has_ordered_categories).and_then(|field| field.name()) {
            let cause = format!("column `{name}` has ordered categories, whose order would be lost");
            let refusal = Diagnosis::new(Problem::Unwritable, cause).advise("cast it to plain values, or drop it");
            return Err(Error::input(input_name, refusal));
        }
        let index = &json("pandas")["index_columns"][0];
        let numbers_rows = index["name"].is_null() && index["start"] == 0 && index["step"] == 1;
        Ok(Self {
            input_name: input_name.into(),
            types: (fields.map(|fields| format!("{fields:?}")), json("huggingface")["info"]["features"].take()),
            range_index: (index["kind"] == "range" && !numbers_rows)
                .then(|| index["name"].as_str().unwrap_or("index").into()),
        })
    }

    /// Becomes the `first`, or checks that the rows of its `reader` may follow those of the first.
    pub fn follow(self, first: &mut Option<Self>, reader: &Reader) -> Result<()> {
        let Some(first) = first else {
            *first = Some(self);
            return Ok(());
        };
        first.check_kept(&[false]).and(self.check_kept(&[false]))?;
        if self.types == first.types { Ok(()) } else { Err(reader.unlike_first_input()) }
    }

    /// `mask` says of some rows whether they are kept.
    pub fn check_kept(&self, mask: &[bool]) -> Result<()> {
        let Some(name) = self.range_index.as_ref().filter(|_| mask.contains(&false)) else { return Ok(()) };
        let cause =
            format!("pandas has stored `{name}` as a range, which would not fit if rows were left out or added");
        let refusal = Diagnosis::new(Problem::Unwritable, cause).advise("make it a column with reset_index()");
        Err(Error::input(&self.input_name, refusal))
    }
}

fn has_ordered_categories(field: &arrow_ipc::Field) -> bool {
    // Polars lists those of an `Enum` in the metadata, which is kept.
    let is_listed = field
        .custom_metadata()
        .into_iter()
        .flatten()
        .any(|pair| pair.key().is_some_and(|key| key.starts_with("_PL_ENUM")));
    field.dictionary().is_some_and(|dictionary| dictionary.isOrdered() && !is_listed)
        || field.children().into_iter().flatten().any(|child| has_ordered_categories(&child))
}
