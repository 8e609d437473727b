//! From a reader or a generator, through a filter, to a writer or to memory.

use std::io::Write;

use tictally_formats::parallel::lock;
use tictally_formats::read::{Pace, Reader};
use tictally_formats::report::Details;
use tictally_formats::write::{Arrays, Column, Coming, Kept, OpenSink, Schema, Table, Target, Writer};
use tictally_rules::errors::{Diagnosis, Problem, Result, Setting};
use tictally_rules::game::Position;
use tictally_rules::play::{Plan, Play};

use super::chunk_filter::ChunkFilter;
use super::filter::Filter;
use super::source::{Needs, RecordSource, Refused};
use crate::engine::Run;

pub fn write_games(run: &Run, play: &Play, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
    let plan = Plan::new(play)?;
    filter.memory.next_game = plan.start;
    write(run, RecordSource::Games(play), filter.steps.changes_nothing().then_some(plan.games), filter, writer)
}

pub fn positions(
    run: &Run,
    source: RecordSource,
    filter: &mut Filter,
    mut sink: impl FnMut(&[Position]) -> Result<()> + Send,
) -> Result<()> {
    let was_set = std::mem::replace(&mut filter.steps.positions, true);
    let given = source.check(filter).and_then(|()| {
        let make = |chunk_filter: &mut ChunkFilter| Ok((chunk_filter.positions()?, None));
        source.run(run, filter, needs(Schema::Positions), make, |positions| sink(&positions))
    });
    filter.steps.positions = was_set;
    given
}

pub fn collect(run: &Run, reader: Reader, filter: &mut Filter, details: Details, arrays: &mut Arrays) -> Result<()> {
    let details = Details { grades: reader.has_proposals(), ..details };
    let schema = if filter.steps.positions { Schema::Positions } else { Schema::Verdicts(details) };
    let source = RecordSource::Input(reader.into());
    source.check(filter)?;
    arrays.append(Arrays::of(Table::empty(schema)))?;
    let make = |chunk_filter: &mut ChunkFilter| Ok((Arrays::of(tabulate(chunk_filter, schema, None)?.0), None));
    source.run(run, filter, needs(schema), make, |more| arrays.append(more))
}

/// `records` is how many there will be, if that is known.
pub fn write(
    run: &Run,
    source: RecordSource,
    records: Option<u64>,
    filter: &mut Filter,
    writer: &mut Writer<impl Write + Send>,
) -> Result<()> {
    source.check(filter)?;
    let reader = if let RecordSource::Input(reader) = &source { Some(&**reader) } else { None };
    let has_moves = source.has_moves();
    let has_positions = filter.steps.positions;
    let has_images = filter.steps.symmetries;
    let coming = Coming { reader, has_moves, has_positions, has_images, records, threads: run.threads };
    let OpenSink { schema, target, sink, outlet } = writer.begin(coming)?;
    if let Some((reader, target)) = reader.zip(target).filter(|_| has_moves && !has_positions)
        && let Some(loss) = lost_moves(schema, target, filter)
    {
        lock(&run.report).warn(Some(reader.name()), loss);
    }
    let is_typed =
        target.map_or(reader.is_some_and(|reader| reader.layout.pace == Pace::RowGroups), |it| it == Target::Parquet);
    // Every target can express a generated game.
    let checked = target.filter(|_| !matches!(source, RecordSource::Games(_)));
    let partitions =
        reader.filter(|_| target.is_none()).map(|reader| reader.layout.partitions.clone()).unwrap_or_default();
    let make = |chunk_filter: &mut ChunkFilter| {
        let (mut table, indices, refused) = tabulate(chunk_filter, schema, checked)?;
        for (column, partition) in &partitions {
            let value =
                |&index: &usize| String::from_utf8_lossy(chunk_filter.records.side_span(index, *column).text()).into();
            table.add(&partition.key, Column::of_partition(partition, indices.iter().map(value).collect()));
        }
        Ok(((table.rows, sink.encode(table, Kept { records: *chunk_filter.records, indices: &indices })), refused))
    };
    // Rows that are kept are told apart by their moves.
    let moves = needs(schema).moves || (target.is_none() && !filter.steps.changes_nothing());
    source.run(run, filter, Needs { moves, is_typed, ..needs(schema) }, make, |(rows, part)| outlet.append(rows, part))
}

/// A format that is no table holds only their boards.
pub(super) fn table_of_positions(schema: Schema, positions: &[Position]) -> Table {
    let mut table = Table::of_positions(positions);
    table.columns.retain(|(name, _)| schema == Schema::Positions || name == "board");
    table
}

pub(super) fn needs(schema: Schema) -> Needs {
    let (verdicts, moves) = match schema {
        Schema::Records { moves, outcome, .. } => (outcome.then(Details::new), moves),
        Schema::Verdicts(details) => (Some(details), details.why || details.best),
        Schema::Positions | Schema::Groups | Schema::Empty => (None, false),
    };
    Needs { verdicts, moves, is_typed: true }
}

/// What passes `chunk_filter` as a table of `schema`, up to the first record that `target` cannot express; and which those are.
fn tabulate(
    chunk_filter: &mut ChunkFilter,
    schema: Schema,
    target: Option<Target>,
) -> Result<(Table, Vec<usize>, Refused), Diagnosis> {
    if chunk_filter.steps.positions {
        return Ok((table_of_positions(schema, &chunk_filter.positions()?), Vec::new(), None));
    }
    let is_records = matches!(schema, Schema::Records { .. });
    let picked = chunk_filter.records(schema.has_moves() || !is_records)?;
    let source = picked.source(chunk_filter.records);
    let verdicts = chunk_filter.verdicts;
    let refusal = target.filter(|_| is_records).and_then(|target| {
        let check = |index: usize| target.check(schema.has_moves(), source.boards[index], source.moves(index));
        picked.indices.iter().enumerate().find_map(|(row, &index)| Some((row, check(index).err()?)))
    });
    let indices = &picked.indices[..refusal.as_ref().map_or(picked.indices.len(), |(row, _)| *row)];
    let table = match schema {
        Schema::Verdicts(details) => Table::of_verdicts(
            details,
            verdicts,
            &indices.iter().map(|&index| picked.original(index)).collect::<Vec<_>>(),
        ),
        Schema::Empty => Table::of_no_columns(indices.len()),
        _ => Table::of_records(schema, source.boards, source.moves, indices, |index| {
            verdicts.outcomes[picked.original(index)]
        }),
    };
    let refused = refusal.map(|(row, why)| (picked.original(picked.indices[row]), why));
    Ok((table, picked.indices, refused))
}

/// What to say of an input with moves, if `schema` has none and that could come as a surprise.
fn lost_moves(schema: Schema, target: Target, filter: &Filter) -> Option<Diagnosis> {
    let goes_by_board = filter.steps.unique || filter.steps.split.is_some();
    let consequence = if goes_by_board { ", and games that end on the same board count as one" } else { "" };
    let loss = |cause: &str| {
        Diagnosis::new(Problem::Unwritable, format!("its moves are left out, since {cause}{consequence}"))
    };
    let keep_with =
        |other| loss(&format!("{target} holds only boards")).offer("keep them with", Setting::text("to", other));
    match schema {
        Schema::Records { moves: false, .. } if target.is_table() => {
            Some(loss("the first input had none and so the output has no such column").advise("give this input first"))
        }
        Schema::Records { moves: false, .. } if target == Target::Npy => Some(keep_with(Target::NpyMoves)),
        Schema::Records { moves: false, .. } if goes_by_board => Some(keep_with(Target::Pairs)),
        _ => None,
    }
}
