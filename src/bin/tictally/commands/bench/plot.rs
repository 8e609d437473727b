//! A benchmark as a plot of throughput against size.

use plotters::prelude::*;
use tictally::bench::{Bench, Measurement};

use crate::numbers::scaled;

/// A panel for each adapter and one for the CPU, on the same axes.
pub fn render(bench: &Bench) -> Result<String, Box<dyn std::error::Error>> {
    let point = |result: &Measurement| Some((result.boards as f64, result.boards_per_second?));
    let range = |values: Vec<f64>| {
        let least = values.iter().copied().reduce(f64::min);
        let most = values.iter().copied().reduce(f64::max);
        least.unwrap_or(1.0) / 1.5..most.unwrap_or(1.0) * 1.5
    };
    let (sizes, speeds) = bench.results.iter().filter_map(point).unzip();
    let sizes = range(sizes);
    let mut speeds = range(speeds);
    // Room for the legend, below the lines.
    speeds.start /= 4.0;
    let devices: Vec<_> = bench.results.chunk_by(|a, b| a.adapter == b.adapter).collect();

    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (560 * devices.len().max(1) as u32, 480)).into_drawing_area();
    page.fill(&WHITE)?;
    for (panel, results) in page.split_evenly((1, devices.len().max(1))).iter().zip(devices) {
        let adapter = bench.adapters.iter().find(|adapter| Some(adapter.device.index) == results[0].adapter);
        let title = adapter.map_or_else(
            || format!("{} ({}, threads: {})", bench.machine.cpu, bench.simd, bench.threads),
            |adapter| adapter.device.to_string(),
        );
        let mut chart = ChartBuilder::on(panel)
            .caption(title, ("sans-serif", 16))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(64)
            .build_cartesian_2d(sizes.clone().log_scale(), speeds.clone().log_scale())?;
        let label = |value: &f64| scaled(*value);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("boards").y_desc("boards per second").x_label_formatter(&label).y_label_formatter(&label);
        mesh.light_line_style(TRANSPARENT).draw()?;
        for (index, row) in results.chunk_by(|a, b| a.name == b.name).enumerate() {
            let style = Palette99::pick([0, 1, 3, 4, 5, 6, 7][index % 7]).filled().stroke_width(2);
            chart
                .draw_series(LineSeries::new(row.iter().filter_map(point), style).point_size(2))?
                .label(row[0].name.name())
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}
