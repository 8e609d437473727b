//! What in a folder is no data.

use std::path::Path;

use tictally_rules::errors::{Diagnosis, Error, Problem, Result};

use crate::read::bytes::layers::{ByteOrigin, Bytes, Layers};

pub fn is_hidden(path: &Path) -> bool {
    match path.file_name().unwrap_or_default().as_encoded_bytes() {
        [b'.', ..] => true,
        // A partition's key may start so.
        [b'_', rest @ ..] => !(rest.contains(&b'=') && path.is_dir()),
        _ => false,
    }
}

/// Whether it tells of a data set, or is the copy that we kept of a file which we replaced.
pub fn is_beside_the_data(path: &Path) -> bool {
    const STARTS: [&str; 3] = ["readme", "license", "licence"];
    const ENDS: [&str; 4] = [".md5", ".sha1", ".sha256", ".sha512"];
    const STEMS: [&str; 6] = ["checksums", "md5sums", "sha1sums", "sha256sums", "sha512sums", "b2sums"];
    const NAMES: [&str; 4] = ["dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_copy = name.rsplit_once(".orig").is_some_and(|(original, number)| {
        let is_ours = number.is_empty() || number.strip_prefix('.').is_some_and(|digits| digits.parse::<u32>().is_ok());
        is_ours && path.with_file_name(original).is_file()
    });
    let name = name.to_ascii_lowercase();
    is_copy
        || STARTS.iter().any(|start| name.starts_with(start))
        || ENDS.iter().any(|end| name.ends_with(end))
        || STEMS.contains(&name.trim_end_matches(".txt"))
        || NAMES.contains(&name.as_str())
}

/// Whether it holds nothing but white space, under any compression.
pub fn is_blank(path: &Path) -> bool {
    const MOST_BYTES: u64 = 256;
    let has_no_text = |(bytes, _): (Bytes, _)| bytes.is_short() && bytes.head().trim_ascii().is_empty();
    path.metadata().is_ok_and(|metadata| metadata.len() <= MOST_BYTES)
        && Bytes::open(ByteOrigin::Path(path.into()), Layers::default()).is_ok_and(has_no_text)
}

/// Fails if `folder` is a table whose log says which of its files count.
pub fn refuse_logged_table(folder: &Path) -> Result<()> {
    let mut metadata = folder.join("metadata").read_dir().into_iter().flatten().flatten();
    let kind = if folder.join("_delta_log").is_dir() {
        "a Delta"
    } else if metadata.any(|entry| entry.file_name().to_string_lossy().contains(".metadata.json")) {
        "an Iceberg"
    } else {
        return Ok(());
    };
    let refusal =
        Diagnosis::new(Problem::Unsupported, format!("this is {kind} table, whose removed files would be counted"));
    Err(Error::input(
        &folder.to_string_lossy(),
        refusal.advise("export it to plain Parquet, or pass its rows to Python"),
    ))
}
