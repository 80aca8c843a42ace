//! Line plots as SVG files.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(120, 90, 170)];

pub struct Axis<'a> {
    pub title: &'a str,
    /// Words a value, for an axis whose values are logarithms.
    pub label: fn(&f64) -> String,
}

impl<'a> Axis<'a> {
    pub fn plain(title: &'a str) -> Self {
        Self { title, label: |value| format!("{}", (value * 1e9).round() / 1e9) }
    }
}

pub type Line = (String, Vec<(f64, f64)>);

pub fn save(path: &Path, title: &str, [x, y]: [Axis; 2], lines: &[Line]) -> Result<()> {
    let span = |pick: fn(&(f64, f64)) -> f64, headroom: f64| {
        let values = lines.iter().flat_map(|(_, points)| points).map(pick);
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        if low < high { low..high + headroom * (high - low) } else { low..low + 1.0 }
    };
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (760, 460)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 19))
            .margin(20)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(span(|it| it.0, 0.0), span(|it| it.1, 0.25))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 15))
            .x_desc(x.title)
            .y_desc(y.title)
            .x_label_formatter(&x.label)
            .y_label_formatter(&y.label)
            .draw()?;
        for ((name, points), colour) in lines.iter().zip(COLOURS.into_iter().cycle()) {
            let stroke = colour.stroke_width(2);
            let line =
                LineSeries::new(points.iter().copied(), stroke).point_size(if points.len() < 20 { 3 } else { 0 });
            chart.draw_series(line)?.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], stroke));
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 15))
            .background_style(WHITE)
            .draw()?;
        area.present()?;
    }
    crate::output::save(path, svg.as_bytes())
}
