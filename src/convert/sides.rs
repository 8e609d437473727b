//! Writing every side of a split in one pass over some games.

use std::io::Write;

use tictally_formats::write::{Coming, Kept, Schema, Table, Target, Writer};
use tictally_rules::errors::{Diagnosis, Result};
use tictally_rules::game::Position;
use tictally_rules::play::Play;

use super::chunk_filter::ChunkFilter;
use super::filter::Filter;
use super::job::{needs, table_of_positions, write_games};
use super::source::{Needs, RecordSource};
use super::split::{Part, Split};
use crate::engine::Run;

/// Gives each of `writers` the records of `play` that `split` puts on its side. They all have one target.
pub fn write_sides(
    run: &Run,
    play: &Play,
    filter: &mut Filter,
    split: Split,
    writers: &mut [(Part, Writer<impl Write + Send>)],
) -> Result<()> {
    if let [(_, only)] = writers {
        return write_games(run, play, filter, only);
    }
    filter.memory.next_game = play.start;
    let coming = Coming {
        has_moves: true,
        has_positions: filter.steps.positions,
        has_images: filter.steps.symmetries,
        threads: run.threads,
        ..Coming::default()
    };
    let mut schema = Schema::Empty;
    let mut is_typed = false;
    let mut parts = Vec::new();
    let mut sinks = Vec::new();
    let mut outlets = Vec::new();
    for (part, writer) in writers {
        let open = writer.begin(coming)?;
        schema = open.schema;
        is_typed = open.target == Some(Target::Parquet);
        parts.push(*part);
        sinks.push(open.sink);
        outlets.push(open.outlet);
    }
    let encode = |chunk_filter: &mut ChunkFilter| {
        let tables = tabulate(chunk_filter, schema, split, &parts)?;
        let encoded =
            tables.into_iter().zip(&sinks).map(|(table, sink)| (table.rows, sink.encode(table, Kept::default())));
        Ok((encoded.collect::<Vec<_>>(), None))
    };
    RecordSource::Games(play).run(run, filter, Needs { is_typed, ..needs(schema) }, encode, |encoded| {
        for (outlet, (rows, bytes)) in outlets.iter_mut().zip(encoded) {
            outlet.append(rows, bytes)?;
        }
        Ok(())
    })
}

/// A table for each of `parts`. A record's images are of its class, so they stay together.
fn tabulate(
    chunk_filter: &mut ChunkFilter,
    schema: Schema,
    split: Split,
    parts: &[Part],
) -> Result<Vec<Table>, Diagnosis> {
    if chunk_filter.steps.positions {
        let side_of = |position: &Position| split.side_of(position.board, None);
        let sides = deal(chunk_filter.positions()?, parts, side_of);
        return Ok(sides.iter().map(|positions| table_of_positions(schema, positions)).collect());
    }
    let mut picked = chunk_filter.records(schema.has_moves())?;
    let indices = std::mem::take(&mut picked.indices);
    let source = picked.source(chunk_filter.records);
    let side_of =
        |&index: &usize| split.side_of(source.boards[index], source.moves(index).filter(|_| schema.has_moves()));
    let outcome_of = |index| chunk_filter.verdicts.outcomes[picked.original(index)];
    let table = |indices: &Vec<usize>| Table::of_records(schema, source.boards, source.moves, indices, outcome_of);
    Ok(deal(indices, parts, side_of).iter().map(table).collect())
}

/// The `items` of each of `parts`, in their order.
fn deal<T: Clone>(items: Vec<T>, parts: &[Part], side_of: impl Fn(&T) -> Part) -> Vec<Vec<T>> {
    let mut sides = vec![Vec::new(); parts.len()];
    for item in items {
        let side = side_of(&item);
        if let Some(index) = parts.iter().position(|&part| part == side) {
            sides[index].push(item);
        }
    }
    sides
}
