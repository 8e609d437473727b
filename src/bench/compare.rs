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
        let share_of = |whole: Option<f64>| Some(it.gigabytes_per_second? / whole?);
        (it.share_of_ceiling, it.share_of_peak) =
            (share_of(ceiling.and_then(|it| it.gigabytes_per_second)), share_of(peak.filter(|_| it.name.is_on_gpu())));
    }
    for adapter in adapters {
        let wins_from = |gpu_row, cpu_row| {
            let speeds = |gpu: &Measurement| {
                Some((gpu.boards, gpu.boards_per_second?, find(cpu_row, None, gpu.boards)?.boards_per_second?))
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
