//! One chunk's way through a filter.

use tictally_formats::parallel::Ticket;
use tictally_formats::read::Records;
use tictally_formats::report::Verdicts;
use tictally_rules::errors::Diagnosis;
use tictally_rules::game::symmetry::Symmetry;
use tictally_rules::game::{Board, Move, MoveLists, Outcome, Position, RecordKey};

use super::filter::{Account, FilterMemory, Steps};
use super::seen::Seen;

pub struct ChunkFilter<'a, 'm> {
    pub steps: &'a Steps,
    pub records: &'a Records<'a>,
    /// Empty if nothing needs them.
    pub verdicts: &'a Verdicts,
    /// Given if the steps need the memory.
    pub ticket: Option<Ticket<'a, &'m mut FilterMemory>>,
    pub account: Account,
}

/// The records that are to be written, by their indices.
pub struct Picked {
    pub indices: Vec<usize>,
    /// If set, the indices are into these: eight images of each record that `originals` lists.
    images: Option<(Vec<Board>, Option<MoveLists>)>,
    originals: Vec<usize>,
}

impl Picked {
    /// What the indices point into.
    pub fn source<'a>(&'a self, records: &Records<'a>) -> Records<'a> {
        self.images.as_ref().map_or(*records, |(boards, moves)| Records::new(boards, moves.as_ref()))
    }

    /// The index of the record that was read, for one of the indices.
    #[inline]
    pub fn original(&self, index: usize) -> usize {
        if self.images.is_some() { self.originals[index / Symmetry::ALL.len()] } else { index }
    }
}

impl ChunkFilter<'_, '_> {
    /// The indices of the records that `only` lets through.
    fn wanted(&mut self) -> Vec<usize> {
        let all = self.records.boards.len();
        let only = self.steps.only.as_ref();
        let mut wanted: Vec<_> = (0..all).collect();
        if let Some(only) = only {
            wanted.retain(|&index| self.verdicts.is_among(index, only));
        }
        self.account.read = all as u64;
        self.account.left_out.other_outcome = (all - wanted.len()) as u64;
        wanted
    }

    /// Keeps the `items` on the wanted side of the split. `describe` gives each one's board, moves and outcome.
    fn split<'r, T>(&mut self, items: &mut Vec<T>, describe: impl Fn(&T) -> (Board, Option<&'r [Move]>, Outcome)) {
        let Some(split) = self.steps.split else { return };
        items.retain(|item| {
            let (board, moves, outcome) = describe(item);
            let is_kept = split.contains(board, moves);
            self.account.before_split[outcome] += 1;
            self.account.after_split[outcome] += u64::from(is_kept);
            self.account.left_out.other_side += u64::from(!is_kept);
            is_kept
        });
    }

    /// Takes this chunk's turn at the memory: drops the `items` that repeat, and gives the number of its first game.
    fn in_order<'r, T>(
        &mut self,
        items: &mut Vec<T>,
        identify: impl Fn(&T) -> (Board, Option<&'r [Move]>),
        game_of: impl Fn(&T) -> Option<u32>,
    ) -> Result<u64, Diagnosis> {
        let Some(ticket) = &mut self.ticket else { return Ok(0) };
        // Keys are worked out before the turn, for which other threads may be waiting.
        let keys: Vec<_> = items
            .iter()
            .filter(|_| self.steps.unique)
            .map(&identify)
            .map(|(board, moves)| RecordKey::of(board, moves))
            .collect();
        let step = |memory: &mut &mut FilterMemory| {
            let first_game = memory.next_game;
            memory.next_game = first_game.wrapping_add(self.records.boards.len() as u64);
            let is_new = |(item, key)| {
                let (board, moves) = identify(item);
                let is_new = memory.seen.get_or_insert_with(Seen::new).insert(key, board, moves)?;
                // The later rows of a game go with its first.
                Ok(game_of(item).map_or(is_new, |game| {
                    if is_new { memory.kept_games.insert(game) } else { memory.kept_games.contains(game) }
                }))
            };
            Ok((first_game, items.iter().zip(keys).map(is_new).collect::<Result<Vec<_>, _>>()?))
        };
        let (first_game, are_new) = ticket.pass(step).transpose()?.unwrap_or_default();
        self.account.left_out.repeats = are_new.iter().filter(|&&is_new| !is_new).count() as u64;
        let mut are_new = are_new.into_iter();
        items.retain(|_| are_new.next().unwrap_or(true));
        Ok(first_game)
    }

    /// The records to write. They go by their moves if `by_game`.
    pub fn records(&mut self, by_game: bool) -> Result<Picked, Diagnosis> {
        let records = self.records;
        let verdicts = self.verdicts;
        let mut indices = self.wanted();
        self.split(&mut indices, |&index| {
            (records.boards[index], records.moves(index).filter(|_| by_game), verdicts.outcomes[index])
        });
        let mut picked = Picked { indices: Vec::new(), images: None, originals: Vec::new() };
        if self.steps.symmetries {
            picked.images = Some(images(records, &indices));
            picked.originals = std::mem::take(&mut indices);
            indices.extend(0..picked.originals.len() * Symmetry::ALL.len());
        }
        let source = picked.source(records);
        self.in_order(
            &mut indices,
            |&index| (source.boards[index], source.moves(index).filter(|_| by_game)),
            |&index| source.games.get(index).copied(),
        )?;
        Ok(Picked { indices, ..picked })
    }

    /// The positions to write.
    pub fn positions(&mut self) -> Result<Vec<Position>, Diagnosis> {
        let mut positions = Vec::with_capacity(8 * self.records.boards.len());
        for index in self.wanted() {
            match (self.records.moves(index).unwrap_or_default(), self.verdicts.outcomes[index]) {
                ([], _) | (_, Outcome::Invalid) => self.account.left_out.no_positions += 1,
                (moves, _) if moves.windows(2).any(|pair| pair[0].player() == pair[1].player()) => {
                    self.account.left_out.no_positions += 1;
                }
                (moves, result) => positions.extend(Position::all_of(index as u64, moves, result)),
            }
        }
        self.split(&mut positions, |position| (position.board, None, position.value));
        if self.steps.symmetries {
            positions = positions
                .iter()
                .flat_map(|position| Symmetry::ALL.iter().map(|&symmetry| position.under(symmetry)))
                .collect();
        }
        let first_game = self.in_order(&mut positions, |position| (position.board, None), |_| None)?;
        for position in positions.iter_mut() {
            position.game = position.game.wrapping_add(first_game);
        }
        Ok(positions)
    }
}

fn images(records: &Records, indices: &[usize]) -> (Vec<Board>, Option<MoveLists>) {
    let mut boards = Vec::new();
    let mut lists = records.moves.map(|_| MoveLists::default());
    let mut turned = Vec::new();
    for (&index, &symmetry) in
        indices.iter().flat_map(|index| Symmetry::ALL.iter().map(move |symmetry| (index, symmetry)))
    {
        boards.push(symmetry.board(records.boards[index]));
        if let Some(lists) = &mut lists {
            let moves = records.moves(index).unwrap_or_default();
            turned.clear();
            turned.extend(moves.iter().map(|played| Move::new(played.player(), symmetry.cell(played.cell()))));
            lists.push(&turned);
        }
    }
    (boards, lists)
}
