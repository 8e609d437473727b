//! Counting an input group by group.

use std::io::Write;
use std::sync::Mutex;

use foldhash::HashMap;
use tictally_formats::parallel::lock;
use tictally_formats::read::{Partition, Reader, Role};
use tictally_formats::report::Details;
use tictally_formats::write::{Writer, Written};
use tictally_rules::errors::{Diagnosis, Error, Problem, Result, Setting};
use tictally_rules::game::Player;

use super::counter::{Counted, Counter};
use super::counts::Counts;
use super::order::natural_key;
use crate::engine::{Parsed, Run, Worker};

const MAX_GROUPS: usize = 100_000;
/// So that long values cannot fill the memory either.
const MAX_VALUE_BYTES: usize = 1 << 28;

/// Counts for each value of the columns that [`Wants::by`](crate::Wants::by) names.
///
/// ```
/// use tictally::{Engine, Groups, Input, Reader, Rules, Wants};
///
/// let table = "model,board,move\nbig,XX.OO....,c1\nsmall,XX.OO....,c3\n";
/// let input = Input::text(table).wants(Wants::new().by(["model"]).grade("move"));
/// let mut groups = Groups::new();
/// Engine::new().job(Rules::Lines)?.count_groups(Reader::open(input)?, &mut groups)?;
///
/// let (values, counts) = groups.sorted()[1];
/// assert_eq!((&*values[0], counts.grades.unwrap().missed_win), ("small", 1));
/// # Ok::<(), tictally::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Groups {
    side: Option<Player>,
    by: Vec<String>,
    /// Those of `by` that were the same partition in every input.
    partitions: Vec<Partition>,
    /// The place in `counts` for each group's values.
    places: HashMap<Vec<String>, usize>,
    counts: Vec<Counts>,
    value_bytes: usize,
    total: Counts,
}

impl Groups {
    /// No group yet. Without columns to go by, all records will be in one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also counts each game from this side. [`Wants::side`](crate::Wants::side) names a column in its place.
    pub fn side(self, side: Player) -> Self {
        Self { side: Some(side), ..self }
    }

    /// The counts of all groups together.
    pub fn total(&self) -> Counts {
        self.total
    }

    /// Each group's values and counts, in the order of the values: `2` before `10`, and `step2` before `step10`.
    pub fn sorted(&self) -> Vec<(&[String], Counts)> {
        let mut groups: Vec<_> = self.places.iter().collect();
        groups.sort_by_cached_key(|(values, _)| natural_key(values));
        groups.into_iter().map(|(values, &place)| (&values[..], self.counts[place])).collect()
    }

    /// Writes a row for each group: its values, `boards`, and each count with the 95% Wilson interval of its share.
    ///
    /// The writer's target must be CSV, JSON Lines or Parquet.
    pub fn write<W: Write>(&self, writer: Writer<W>) -> Result<Written<W>> {
        writer.write_table(super::rows::table(&self.by, &self.partitions, &self.total, &self.sorted()))
    }

    /// Takes in what a counter has `counted`. `places` has the place for each of that counter's numbers.
    fn add(&mut self, counted: Counted, places: &mut Vec<usize>) -> Result<(), Diagnosis> {
        for values in counted.new {
            let bytes: usize = values.iter().map(String::len).sum();
            let new_group = || {
                self.value_bytes += bytes;
                self.counts.push(Counts::default());
                self.counts.len() - 1
            };
            places.push(*self.places.entry(values).or_insert_with(new_group));
            if self.counts.len() > MAX_GROUPS || self.value_bytes > MAX_VALUE_BYTES {
                let cause = "there are over 100,000 groups, or their values take over 256 MiB";
                return Err(Diagnosis::new(Problem::OverLimit, cause)
                    .offer("name a column with fewer values to", Setting::open("by")));
            }
        }
        if let Some(all) = counted.counts {
            for (place, counts) in places.drain(..).zip(&all) {
                self.counts[place].add(counts);
                self.total.add(counts);
            }
        }
        Ok(())
    }

    pub(crate) fn add_input(&mut self, run: &Run, reader: Reader) -> Result<()> {
        if !self.counts.is_empty() && self.by.len() != reader.layout.by.len() {
            return Err(Error::options("every input of some groups must go by as many columns"));
        }
        if self.counts.is_empty() {
            self.partitions.clone_from(&reader.layout.by_partitions);
        }
        self.partitions.retain(|partition| reader.layout.by_partitions.contains(partition));
        self.by = reader.layout.by.iter().map(|(_, name)| name.clone()).collect();
        let has_side = self.side.is_some() || reader.layout.has(Role::Side);
        let side = self.side;
        let keeps_moves = has_side || reader.has_proposals();
        // Even an input of no records shows what was asked for.
        let none = Counts {
            grades: reader.has_proposals().then(Default::default),
            side: has_side.then(Default::default),
            ..Counts::default()
        };
        self.total.add(&none);
        let counters: Vec<_> = (0..run.workers()).map(|_| Mutex::new(Counter::new(side, none))).collect();
        let count = |worker: &mut Worker, parsed: &Parsed| {
            let verdicts = run.judge(worker, &parsed.records, Details::new())?;
            Ok((worker.index, lock(&counters[worker.index]).count(parsed, &verdicts)))
        };
        let name = reader.name.clone();
        let mut places = vec![Vec::new(); counters.len()];
        let mut add = |worker: usize, counted: Counted, name: &str| {
            self.add(counted, &mut places[worker]).map_err(|refusal| Error::input(name, refusal))
        };
        run.read(reader, keeps_moves, count, |(worker, counted), input| add(worker, counted, input.name()))?;
        for (worker, counter) in counters.iter().enumerate() {
            add(worker, Counted { new: Vec::new(), counts: Some(lock(counter).take()) }, &name)?;
        }
        Ok(())
    }
}
