//! One chart, as SVG. Cases of one job make lines against length, and drawn ones make dots there. Other
//! jobs make rows of dots.

use anyhow::Result;
use perf_cycles::Ratio;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;

use super::axis::Axis;
use crate::record::HeatRecord;

/// Small enough that a phone shows the text at nearly its own size.
const WIDTH: u32 = 440;

pub struct Chart<'a> {
    pub heat: &'a HeatRecord,
    /// The first is drawn on top.
    pub series: Vec<Series>,
    pub logarithmic: bool,
    /// A value to draw a line at.
    pub rule: Option<f64>,
}

pub struct Series {
    pub colour: RGBColor,
    pub bold: bool,
    /// One for each case.
    pub marks: Vec<Option<Mark>>,
}

#[derive(Clone, Copy)]
pub struct Mark {
    value: f64,
    interval: Option<[f64; 2]>,
}

impl Mark {
    pub fn at(value: f64) -> Self {
        Self { value, interval: None }
    }
}

impl From<Ratio> for Mark {
    fn from(Ratio { median, low, high }: Ratio) -> Self {
        Self { value: median, interval: Some([low, high]) }
    }
}

impl Chart<'_> {
    /// `None` if there is nothing to show.
    pub fn draw(&self) -> Result<Option<String>> {
        let Some(values) = self.value_axis() else { return Ok(None) };
        let (cases, lines) = (&self.heat.cases, self.is_against_length());
        let (places, height) = match extremes(cases.iter().map(|case| case.size())) {
            Some((low, high)) if lines => (Axis::lengths(low, high, cases.len()), 260),
            _ => (Axis::names(self.heat.labels()), 40 + 34 * cases.len() as u32),
        };
        let ends = places.range();
        let point = |place, value| if lines { (place, value) } else { (value, place) };
        let (x, y) = if lines { (places, values) } else { (values, places) };

        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin_top(8)
                .margin_right(16)
                .x_label_area_size(if lines { 42 } else { 26 })
                .y_label_area_size(14 + 7 * y.label_width())
                .build_cartesian_2d(x, y)?;
            chart
                .configure_mesh()
                .label_style(("sans-serif", 15, &RGBColor(60, 60, 60)))
                .axis_style(RGBColor(150, 150, 150))
                .bold_line_style(RGBColor(232, 232, 232))
                .light_line_style(TRANSPARENT)
                .x_desc(if lines { "length" } else { "" })
                .draw()?;
            if let Some(rule) = self.rule {
                let line = [point(ends.start, rule), point(ends.end, rule)];
                chart.draw_series(LineSeries::new(line, BLACK))?;
            }
            for (index, Series { colour, bold, .. }) in self.series.iter().enumerate().rev() {
                let marks = self.placed_marks(index);
                let dots = || marks.iter().map(|&(place, mark)| point(place, mark.value));
                chart.draw_series(marks.iter().filter_map(|&(place, mark)| {
                    let ends = mark.interval?.map(|end| point(place, end));
                    Some(PathElement::new(ends, colour.mix(0.5)))
                }))?;
                if self.heat.one_job {
                    let stroke = colour.stroke_width(1 + u32::from(*bold && cases.len() < 32));
                    chart.draw_series(LineSeries::new(dots(), stroke))?;
                }
                let radius =
                    if cases.len() < 32 { 3 + i32::from(!lines) } else { 1 + i32::from(*bold) };
                chart.draw_series(dots().map(|dot| Circle::new(dot, radius, colour.filled())))?;
            }
            area.present()?;
        }
        Ok(Some(svg))
    }

    fn is_against_length(&self) -> bool {
        self.heat.one_job || self.heat.drawn
    }

    fn value_axis(&self) -> Option<Axis> {
        let marks = self.series.iter().flat_map(|series| series.marks.iter().flatten());
        let values = marks.flat_map(|mark| mark.interval.into_iter().flatten().chain([mark.value]));
        let (low, high) = extremes(values.filter(|&value| self.shows(value)))?;
        let (low, high) = self.rule.map_or((low, high), |rule| (low.min(rule), high.max(rule)));
        Some(if self.logarithmic { Axis::logarithmic(low, high) } else { Axis::linear(0.0, high) })
    }

    /// An exact result and an unbounded interval have no place on a logarithmic axis.
    fn shows(&self, value: f64) -> bool {
        value < 1e30 && (value > 1e-30 || !self.logarithmic)
    }

    /// The marks of one series, each with its place on the axis of cases, in that order.
    fn placed_marks(&self, series: usize) -> Vec<(f64, Mark)> {
        // In a row of dots each series has its own height, so that equal values both show.
        let offset = 0.6 * ((series as f64 + 0.5) / self.series.len() as f64 - 0.5);
        let marks = self.heat.cases.iter().zip(&self.series[series].marks).enumerate();
        let mut marks = Vec::from_iter(marks.filter_map(|(index, (case, mark))| {
            let place =
                if self.is_against_length() { case.size() } else { -(index as f64) - offset };
            Some((place, (*mark)?))
        }));
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        marks
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(low, high), (x, _)| (low.min(x), high.max(x)))
}
