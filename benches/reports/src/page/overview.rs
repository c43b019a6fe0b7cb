//! The verdict as one chart that stands alone: a bar for each race against peers.

use anyhow::{Result, ensure};
use plotters::prelude::*;

use super::axis::Axis;
use super::colours::{LOSS, OURS};
use crate::ratios::is_loss;
use crate::record::Record;
use crate::standings::standings;

/// Each race's mean, from 1 on a logarithmic axis, as SVG.
pub fn overview(record: &Record) -> Result<String> {
    let mut races = standings(record);
    races.retain(|race| race.heat.is_some() && race.rivals == "peers");
    ensure!(!races.is_empty(), "there is nothing to chart: ours met no peer in this record");
    let means = || races.iter().map(|race| race.mean);
    let ratios = Axis::logarithmic(means().fold(1.0, f64::min), 1.2 * means().fold(1.0, f64::max));
    let names = races.iter().map(|race| format!("{}: {}", race.suite, race.detail));
    let names = Axis::names(names.collect());

    let mut svg = String::new();
    {
        let size = (720, 56 + 20 * races.len() as u32);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(40)
            .y_label_area_size(14 + 7 * names.label_width())
            .build_cartesian_2d(ratios, names)?;
        let (font, title) = (("sans-serif", 15), "the best peer's time over ours");
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(font)
            .x_desc(title)
            .draw()?;
        for (index, mean) in means().enumerate() {
            let (place, colour) = (-(index as f64), if is_loss(mean) { LOSS } else { OURS });
            let corners = [(1.0, place - 0.35), (mean, place + 0.35)];
            chart.draw_series([Rectangle::new(corners, colour.filled())])?;
            let figure = Text::new(format!("{mean:.2}"), (5, -5), font);
            chart.draw_series([EmptyElement::at((mean.max(1.0), place)) + figure])?;
        }
        area.present()?;
    }
    Ok(svg)
}
