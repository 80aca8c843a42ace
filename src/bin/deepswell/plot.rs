//! Draws line plots as SVG files, with the `plotters` crate.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

const SIZE_PX: (u32, u32) = (760, 460);
const TITLE_FONT: (&str, u32) = ("sans-serif", 19);
const LABEL_FONT: (&str, u32) = ("sans-serif", 15);
/// The colours that the lines take in turn: blue, vermilion, green and purple.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(120, 90, 170)];
/// The room for the legend above the highest point, as a share of the lines' height.
const LEGEND_HEADROOM: f64 = 0.25;
/// The length of the sample of each line in the legend.
const LEGEND_LINE_PX: i32 = 18;
/// A line with this many points has no marker on each.
const MIN_UNMARKED_POINTS: usize = 20;

/// The title and the tick labels of one axis.
pub struct Axis<'a> {
    pub title: &'a str,
    /// Writes the label of a tick. An axis whose values are logarithms undoes them here.
    pub label: fn(&f64) -> String,
}

impl<'a> Axis<'a> {
    /// An axis that labels each tick with its value, rounded so that 0.3 is not shown as 0.30000000000000004.
    pub fn linear(title: &'a str) -> Self {
        Self { title, label: |value| format!("{}", (value * 1e9).round() / 1e9) }
    }
}

/// One curve, with its name in the legend.
pub struct Line {
    name: String,
    /// The (x, y) points, in the order in which they are joined.
    points: Vec<(f64, f64)>,
}

impl Line {
    pub fn new(name: impl Into<String>, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.into(), points }
    }
}

/// One plot, of which a file may hold several.
pub struct Plot<'a> {
    pub title: &'a str,
    pub x_axis: Axis<'a>,
    pub y_axis: Axis<'a>,
    pub lines: &'a [Line],
}

/// Writes a plot of the lines to an SVG file.
pub fn save(path: &Path, title: &str, x_axis: Axis, y_axis: Axis, lines: &[Line]) -> Result<()> {
    save_all(path, &[Plot { title, x_axis, y_axis, lines }])
}

/// Writes some plots to one SVG file, two to a row.
pub fn save_all(path: &Path, plots: &[Plot]) -> Result<()> {
    let (columns, rows) = (plots.len().min(2), plots.len().div_ceil(2));
    let mut svg = String::new();
    {
        let size_px = (SIZE_PX.0 * columns as u32, SIZE_PX.1 * rows as u32);
        let page = SVGBackend::with_string(&mut svg, size_px).into_drawing_area();
        page.fill(&WHITE)?;
        for (area, plot) in page.split_evenly((rows, columns)).iter().zip(plots) {
            draw(area, plot)?;
        }
        page.present()?;
    }
    crate::output::save(path, svg.as_bytes())
}

fn draw(area: &DrawingArea<SVGBackend, Shift>, plot: &Plot) -> Result<()> {
    let Plot { title, x_axis, y_axis, lines } = plot;
    let all_points = || lines.iter().flat_map(|line| &line.points);
    let x_range = range_of(all_points().map(|&(x, _)| x), 0.0);
    let y_range = range_of(all_points().map(|&(_, y)| y), LEGEND_HEADROOM);

    let mut chart = ChartBuilder::on(area)
        .caption(title, TITLE_FONT)
        .margin(20)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(x_range, y_range)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(LABEL_FONT)
        .x_desc(x_axis.title)
        .y_desc(y_axis.title)
        .x_label_formatter(&x_axis.label)
        .y_label_formatter(&y_axis.label)
        .draw()?;

    for (line, colour) in lines.iter().zip(COLOURS.into_iter().cycle()) {
        let stroke = colour.stroke_width(2);
        let marker_radius_px = if line.points.len() < MIN_UNMARKED_POINTS { 3 } else { 0 };
        let series = LineSeries::new(line.points.iter().copied(), stroke).point_size(marker_radius_px);
        let legend_sample = move |(x, y)| PathElement::new([(x, y), (x + LEGEND_LINE_PX, y)], stroke);
        chart.draw_series(series)?.label(&line.name).legend(legend_sample);
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(LABEL_FONT)
        .background_style(WHITE)
        .draw()?;
    Ok(())
}

/// The range that holds the values, with a share more at the top. It is never empty, so that a flat line can be drawn.
fn range_of(values: impl Iterator<Item = f64>, headroom: f64) -> Range<f64> {
    let mut low = f64::MAX;
    let mut high = f64::MIN;
    for value in values {
        low = low.min(value);
        high = high.max(value);
    }
    if low < high { low..high + headroom * (high - low) } else { low..low + 1.0 }
}
