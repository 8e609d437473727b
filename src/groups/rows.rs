//! Groups as the rows of a table.

use tictally_formats::read::Partition;
use tictally_formats::write::{Column, Table, free_name};

use super::counts::Counts;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A row for each of `groups`, whose values are those of the columns `by`. It has the counts that `total` has.
pub fn table(by: &[String], partitions: &[Partition], total: &Counts, groups: &[(&[String], Counts)]) -> Table {
    let mut table = Table::of_no_columns(groups.len());
    table.add("boards", Column::Counts(groups.iter().map(|(_, counts)| counts.tally.boards()).collect()));
    let figures: Vec<_> = groups.iter().map(|(_, counts)| (counts.figures(), counts.tally.boards())).collect();
    for (name, _) in total.figures() {
        let count = |figures: &[(&str, u64)]| figures.iter().find(|(own, _)| *own == name).map_or(0, |figure| figure.1);
        let (low, high) = figures.iter().map(|(figures, boards)| wilson(count(figures), *boards)).unzip();
        table.add(name, Column::Counts(figures.iter().map(|(figures, _)| count(figures)).collect()));
        table.add(format!("{name}_low"), Column::Shares(low));
        table.add(format!("{name}_high"), Column::Shares(high));
    }
    for (index, name) in by.iter().enumerate() {
        let values = groups.iter().map(|(values, _)| values[index].clone()).collect();
        let column = match partitions.iter().find(|partition| partition.key == *name) {
            Some(partition) => Column::of_partition(partition, values),
            None => Column::Text(values),
        };
        let name = free_name(name, |name| table.names().any(|taken| taken == name));
        table.columns.insert(index, (name, column));
    }
    table
}

/// Wilson's 95% interval for the share that `count` is of `all`.
fn wilson(count: u64, all: u64) -> (f64, f64) {
    let count = count as f64;
    let all = all as f64;
    let middle = count + Z * Z / 2.0;
    let reach = Z * (count * (all - count) / all + Z * Z / 4.0).sqrt();
    (((middle - reach) / (all + Z * Z)).max(0.0), ((middle + reach) / (all + Z * Z)).min(1.0))
}
