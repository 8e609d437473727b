//! The columns that a file's path gives: `filename`, and each folder named `key=value`.

use tictally_rules::errors::Result;
use tictally_rules::syntax::names::{self, Turn};

use crate::read::batch::Buffers;
use crate::read::files::{Files, ListedFile};
use crate::read::input::Input;
use crate::read::layout::Partition;
use crate::read::records::RowStyle;
use crate::read::source::Opened;
use crate::read::turns;
use crate::read::wants::Role;

pub type OpenInput = fn(Input) -> Result<Opened>;

/// Opens `input`, which is `file`, and gives the names of the side fields that come from its path. They follow its own.
pub fn open<'a>(
    input: Input<'a>,
    files: &Files,
    file: &ListedFile,
    open_one: OpenInput,
) -> Result<(Opened<'a>, Vec<String>)> {
    let options = input.options.clone();
    let is_offered =
        |(role, name): &(Role, &String)| !matches!(role, Role::Grade | Role::Policy) && file.column(name).is_some();
    let named = options.side_fields().chain(options.game.iter().map(|name| (Role::Game, name)));
    let mut wanted: Vec<_> = named.filter(is_offered).map(|(role, name)| (role, name.clone())).collect();
    let has = |opened: &Opened, name: &str| {
        opened.layout.findings.columns.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    };

    // A column in the file itself goes before one of its path, and only opening it shows which it has.
    let spare = input.again(options.clone()).filter(|_| !wanted.is_empty());
    let mut opened = match (open_one(Input { options: options.without(&wanted), ..input }), spare) {
        (Ok(opened), Some(spare)) if wanted.iter().any(|(_, name)| has(&opened, name)) => {
            wanted.retain(|(_, name)| !has(&opened, name));
            open_one(Input { options: options.without(&wanted), ..spare })?
        }
        (Err(refusal), Some(spare)) => open_one(spare).inspect(|_| wanted.clear()).map_err(|_| refusal)?,
        (opened, _) => opened?,
    };

    // Rows that are kept would lose their partitions with their folders.
    let takes_columns =
        matches!(opened.layout.rows, Ok(RowStyle::Table { .. } | RowStyle::Json { .. } | RowStyle::Columns));
    let kept: Vec<_> =
        file.found_keys().into_iter().filter(|key| options.wants.rows && takes_columns && !has(&opened, key)).collect();
    let layout = &mut opened.layout;
    let first = layout.findings.roles.len();
    let own = std::mem::take(&mut layout.by);
    let of_path = |name: &String| {
        wanted.iter().position(|(role, own)| *role == Role::By && own == name).map(|at| (first + at, name.clone()))
    };
    let by = options.side_fields().filter(|(role, _)| *role == Role::By);
    layout.by =
        by.filter_map(|(_, name)| of_path(name).or_else(|| own.iter().find(|(_, own)| own == name).cloned())).collect();
    if let Some((_, name)) = wanted.iter().find(|(role, _)| *role == Role::Label) {
        layout.label = Some(name.clone());
    }
    let partition = |key: &String| Partition { key: key.clone(), has_integers: files.has_integers(key) };
    let groups = wanted.iter().filter(|(role, key)| *role == Role::By && file.has_partition(key));
    layout.by_partitions = groups.map(|(_, key)| partition(key)).collect();
    layout.partitions = (first + wanted.len()..).zip(kept.iter().map(partition)).collect();
    wanted.extend(kept.into_iter().map(|key| (Role::By, key)));
    if turns::could_matter(layout.coding.as_ref(), &options) {
        let is_watched = |key: &String| {
            let holds_player = file.column(key).is_some_and(|value| turns::letter(value.as_bytes()).is_some());
            let is_named = options.named_columns().any(|name| name == key);
            (holds_player || names::turn(key).is_some()) && !is_named && !names::is_result_name(key)
        };
        for key in file.found_keys().into_iter().filter(is_watched) {
            let role = if let Some(Turn::Mover) = names::turn(&key) { Role::Mover } else { Role::Opener };
            layout.findings.watched.push((first + wanted.len(), role, key.clone()));
            wanted.push((Role::Watched, key));
        }
    }
    layout.findings.roles.extend(wanted.iter().map(|&(role, _)| role));
    Ok((opened, wanted.into_iter().map(|(_, name)| name).collect()))
}

/// Gives each record of `batch` these `values`, after its `own` side fields, which lie in `text` if there is any.
pub fn add(values: &[String], own: Vec<std::ops::Range<usize>>, text: &[u8], batch: &mut Buffers) {
    let mut append = |field: &[u8]| {
        batch.side_text.extend_from_slice(field);
        batch.side_text.len() - field.len()..batch.side_text.len()
    };
    let shared: Vec<_> = values.iter().map(|value| append(value.as_bytes())).collect();
    let each = own.len() / batch.boards.len().max(1);
    let mut all = Vec::new();
    for record in 0..batch.boards.len() {
        let fields = own[record * each..][..each].iter().cloned();
        all.extend(fields.map(|field| if text.is_empty() { field } else { append(&text[field]) }));
        all.extend_from_slice(&shared);
    }
    // So that a vector can be loaded from the last.
    append(&[0; 32]);
    batch.side_fields = Some(all);
}
