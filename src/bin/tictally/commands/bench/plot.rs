//! Benchmarks as plots of throughput against size.

use plotters::prelude::*;
use tictally::bench::{Bench, Entrant, Lineup, Measurement};
use tictally_rules::errors::printable;

use super::lineup::{label, row_names};
use crate::numbers::scaled;

const PANELS_IN_A_ROW: usize = 3;

pub struct Panel {
    title: String,
    lines: Vec<Line>,
}

struct Line {
    label: String,
    /// Lines of the same number have the same colour.
    number: usize,
    /// Sizes and speeds.
    points: Vec<(f64, f64)>,
}

/// A panel for each adapter and one for the CPU, with a line for each row.
pub fn of_bench(bench: &Bench) -> Vec<Panel> {
    let point = |result: &Measurement| Some((result.boards as f64, result.boards_per_second?));
    let line = |(number, row): (usize, &[Measurement])| Line {
        label: row[0].name.name().into(),
        number,
        points: row.iter().filter_map(point).collect(),
    };
    let panel = |results: &[Measurement]| {
        let adapter = bench.adapters.iter().find(|adapter| Some(adapter.device.index) == results[0].adapter);
        let title = adapter.map_or_else(
            || format!("{} ({}, threads: {})", bench.machine.cpu, bench.simd, bench.threads),
            |adapter| adapter.device.to_string(),
        );
        Panel { title, lines: results.chunk_by(|a, b| a.name == b.name).enumerate().map(line).collect() }
    };
    bench.results.chunk_by(|a, b| a.adapter == b.adapter).map(panel).collect()
}

/// A panel for each row, with a line for each device.
pub fn of_lineup(lineup: &Lineup) -> Vec<Panel> {
    let mut panels = Vec::new();
    for (kind, entrants) in [("GPU", &lineup.gpus), ("CPU", &lineup.cpus)] {
        for name in row_names(entrants) {
            let line = |(number, entrant): (usize, &Entrant)| {
                let sweep = &entrant.rows.iter().find(|row| row.name == name)?.sweep;
                let label = printable(&format!("{}: {:.32}", label(kind, number, entrant), entrant.device));
                Some(Line { label, number, points: sweep.iter().map(|&(size, speed)| (size as f64, speed)).collect() })
            };
            panels
                .push(Panel { title: printable(name), lines: entrants.iter().enumerate().filter_map(line).collect() });
        }
    }
    panels
}

/// All `panels` have the same axes.
pub fn render(panels: &[Panel]) -> Result<String, Box<dyn std::error::Error>> {
    let range = |values: Vec<f64>| {
        let least = values.iter().copied().reduce(f64::min);
        let most = values.iter().copied().reduce(f64::max);
        least.unwrap_or(1.0) / 1.5..most.unwrap_or(1.0) * 1.5
    };
    let (sizes, speeds) = panels.iter().flat_map(|panel| &panel.lines).flat_map(|line| line.points.clone()).unzip();
    let sizes = range(sizes);
    let mut speeds = range(speeds);
    // Room for the legend, below the lines.
    speeds.start /= 4.0;

    let columns = panels.len().clamp(1, PANELS_IN_A_ROW);
    let rows = panels.len().div_ceil(columns).max(1);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (560 * columns as u32, 480 * rows as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, panel) in page.split_evenly((rows, columns)).iter().zip(panels) {
        let mut chart = ChartBuilder::on(area)
            .caption(&panel.title, ("sans-serif", 16))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(64)
            .build_cartesian_2d(sizes.clone().log_scale(), speeds.clone().log_scale())?;
        let label = |value: &f64| scaled(*value);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("boards").y_desc("boards per second").x_label_formatter(&label).y_label_formatter(&label);
        mesh.light_line_style(TRANSPARENT).draw()?;
        for line in &panel.lines {
            let style = Palette99::pick([0, 1, 3, 4, 5, 6, 7][line.number % 7]).filled().stroke_width(2);
            chart
                .draw_series(LineSeries::new(line.points.iter().copied(), style).point_size(2))?
                .label(&line.label)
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
