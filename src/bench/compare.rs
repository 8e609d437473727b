//! The figures that relate one measurement to another.

use super::adapter::AdapterFacts;
use super::measurement::Measurement;
use super::row::Row;

/// Gives each result its share of the ceiling and of `peak`, and each adapter its two speeds and the sizes from which it wins.
pub fn fill_in(results: &mut [Measurement], adapters: &mut [AdapterFacts], peak: Option<f64>) {
    let all = results.to_vec();
    let find = |name, adapter, boards| {
        all.iter().find(|result| (result.name, result.adapter, result.boards) == (name, adapter, boards))
    };
    for result in results {
        let read =
            find(if result.name.is_on_gpu() { Row::GpuRead } else { Row::CpuRead }, result.adapter, result.boards);
        // A copy that outruns the reading kernel shows a higher ceiling, but only if the same clock timed both.
        let copy = find(Row::GpuCopy, result.adapter, result.boards)
            .filter(|copy| read.is_some_and(|read| read.clock == copy.clock));
        let ceiling = read.into_iter().chain(copy).filter_map(|row| row.gigabytes_per_second).reduce(f64::max);
        let ceiling = ceiling.filter(|_| result.name != Row::GpuCopy || copy.is_some());
        let share_of = |whole: Option<f64>| Some(result.gigabytes_per_second? / whole?);
        result.share_of_ceiling = share_of(ceiling);
        result.share_of_peak = share_of(peak.filter(|_| result.name.is_on_gpu()));
    }
    for adapter in adapters {
        let wins_from = |gpu_row, cpu_row| {
            let speeds = |gpu: &Measurement| {
                Some((
                    gpu.boards,
                    gpu.boards_per_second.filter(|_| !gpu.contended)?,
                    find(cpu_row, None, gpu.boards)?.boards_per_second?,
                ))
            };
            let on_gpu =
                all.iter().filter(|result| (result.name, result.adapter) == (gpu_row, Some(adapter.device.index)));
            let by_size: Vec<_> = on_gpu.map(speeds).collect::<Option<_>>()?;
            let wins = by_size.iter().rev().take_while(|(_, gpu, cpu)| gpu > cpu);
            (!by_size.is_empty()).then(|| wins.last().map(|&(boards, ..)| boards))
        };
        let at_largest = |row| {
            let sizes = all.iter().filter(|result| (result.name, result.adapter) == (row, Some(adapter.device.index)));
            sizes.max_by_key(|result| result.boards)?.boards_per_second
        };
        adapter.boards_per_second = at_largest(Row::GpuTally);
        adapter.games_per_second = at_largest(Row::GpuSimulate);
        adapter.beats_cpu_uploaded_from = wins_from(Row::GpuEndToEnd, Row::CpuTally);
        adapter.beats_cpu_generated_from = wins_from(Row::GpuSimulate, Row::CpuSimulate);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::bench::measurement::Trial;
    use tictally_formats::Device;

    fn measured(row: Row, milliseconds: u64, is_on_device_clock: bool) -> Measurement {
        let wall = Duration::from_millis(milliseconds);
        let trial = Trial { wall, device: is_on_device_clock.then_some(wall), is_correct: true };
        Measurement::of(row, row.is_on_gpu().then_some(0), 1000, Some(vec![trial]))
    }

    #[test]
    fn contention_withholds_the_conclusion() {
        for (contended, conclusion) in [(false, Some(Some(1000))), (true, None)] {
            let mut adapters = [AdapterFacts::new(Device::default(), Duration::ZERO)];
            let results = [measured(Row::GpuEndToEnd, 1, false), measured(Row::CpuTally, 2, false)];
            fill_in(&mut results.map(|result| Measurement { contended, ..result }), &mut adapters, None);
            assert_eq!(adapters[0].beats_cpu_uploaded_from, conclusion);
        }
    }

    #[test]
    fn a_faster_copy_raises_the_ceiling_but_only_by_the_same_clock() {
        for (is_on_device_clock, shares) in [(true, [Some(0.25), Some(1.0)]), (false, [Some(1.0), None])] {
            let mut results = [measured(Row::GpuRead, 2, true), measured(Row::GpuCopy, 1, is_on_device_clock)];
            fill_in(&mut results, &mut [], None);
            assert_eq!(results.map(|result| result.share_of_ceiling), shares);
        }
    }
}
