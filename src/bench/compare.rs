//! The figures that relate one measurement to another.

use super::adapter::Adapter;
use super::measurement::Measurement;
use super::row::Row;

/// Gives each result its share of the ceiling and of `peak`, and each adapter the sizes from which it wins.
pub fn fill_in(results: &mut [Measurement], adapters: &mut [Adapter], peak: Option<f64>) {
    let all = results.to_vec();
    let find =
        |name, adapter, boards| all.iter().find(|it| (it.name, it.adapter, it.boards) == (name, adapter, boards));
    for it in results {
        let ceiling = find(if it.name.is_on_gpu() { Row::GpuRead } else { Row::CpuRead }, it.adapter, it.boards);
        // A copy checks the ceiling, which it can do only by the same clock.
        let ceiling = ceiling.filter(|ceiling| it.name != Row::GpuCopy || ceiling.clock == it.clock);
        let share_of = |whole: Option<f64>| Some(it.gigabytes_per_second? / whole?);
        (it.share_of_ceiling, it.share_of_peak) =
            (share_of(ceiling.and_then(|it| it.gigabytes_per_second)), share_of(peak.filter(|_| it.name.is_on_gpu())));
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
            let on_gpu = all.iter().filter(|it| (it.name, it.adapter) == (gpu_row, Some(adapter.device.index)));
            let by_size: Vec<_> = on_gpu.map(speeds).collect::<Option<_>>()?;
            let wins = by_size.iter().rev().take_while(|(_, gpu, cpu)| gpu > cpu);
            (!by_size.is_empty()).then(|| wins.last().map(|&(boards, ..)| boards))
        };
        (adapter.beats_cpu_uploaded_from, adapter.beats_cpu_generated_from) =
            (wins_from(Row::GpuEndToEnd, Row::CpuTally), wins_from(Row::GpuSimulate, Row::CpuSimulate));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::bench::measurement::Trial;
    use crate::gpu::Device;

    fn measured(row: Row, milliseconds: u64, is_on_device_clock: bool) -> Measurement {
        let wall = Duration::from_millis(milliseconds);
        let trial = Trial { wall, device: is_on_device_clock.then_some(wall), is_correct: true };
        Measurement::of(row, row.is_on_gpu().then_some(0), 1000, Some(vec![trial]))
    }

    #[test]
    fn contention_withholds_the_conclusion() {
        for (contended, conclusion) in [(false, Some(Some(1000))), (true, None)] {
            let device = Device { index: 0, name: "".into(), api: "".into(), driver: "".into(), software: true };
            let mut adapters = [Adapter {
                device,
                startup_seconds: 0.0,
                beats_cpu_uploaded_from: None,
                beats_cpu_generated_from: None,
            }];
            let results = [measured(Row::GpuEndToEnd, 1, false), measured(Row::CpuTally, 2, false)];
            fill_in(&mut results.map(|result| Measurement { contended, ..result }), &mut adapters, None);
            assert_eq!(adapters[0].beats_cpu_uploaded_from, conclusion);
        }
    }

    #[test]
    fn a_copy_has_a_share_of_the_ceiling_only_by_the_same_clock() {
        for (is_on_device_clock, share) in [(true, Some(0.5)), (false, None)] {
            let mut results = [measured(Row::GpuRead, 1, true), measured(Row::GpuCopy, 4, is_on_device_clock)];
            fill_in(&mut results, &mut [], None);
            assert_eq!(results[1].share_of_ceiling, share);
        }
    }
}
