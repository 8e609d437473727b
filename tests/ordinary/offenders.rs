//! Shows a file that failed, with enough to run it again.

use std::path::Path;

use crate::generate::OrdinaryFile;

const LINES_SHOWN: usize = 6;
const CHARACTERS_SHOWN: usize = 240;

pub struct Offender<'a> {
    pub file: &'a OrdinaryFile,
    /// One word, which starts the name of the saved file.
    pub fault: &'a str,
    pub text: &'a str,
    pub flags: &'a [String],
    pub details: &'a str,
}

impl Offender<'_> {
    /// Also saves the file, if `TICTALLY_OFFENDERS` names a folder.
    pub fn report(&self) -> String {
        let Self { file, fault, text, flags, details } = self;
        if let Some(folder) = std::env::var_os("TICTALLY_OFFENDERS") {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(Path::new(&folder).join(format!("{fault}-{}.txt", file.seed)), text).unwrap();
        }
        let (text, details) = (first_lines("  | ", text), first_lines("  > ", details));
        format!("{fault}, seed {}, flags {flags:?}: {}\n{text}{details}", file.seed, file.description())
    }
}

fn first_lines(margin: &str, text: &str) -> String {
    text.lines().take(LINES_SHOWN).map(|line| format!("{margin}{line:.CHARACTERS_SHOWN$}\n")).collect()
}

#[track_caller]
pub fn assert_none(reports: impl IntoIterator<Item = Option<String>>) {
    let reports: Vec<_> = reports.into_iter().flatten().collect();
    assert!(reports.is_empty(), "{}\n{} failed", reports.join("\n"), reports.len());
}
