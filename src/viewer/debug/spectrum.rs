//! The debug view of the wave spectrum: variance density by frequency, a wave rose, and each cascade's share.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Sense, Stroke, Ui, Vec2, vec2};

use crate::{Sea, SeaStatistics};

const PLOT_SIZE: Vec2 = vec2(super::WINDOW_WIDTH, 120.0);
const PLOT_COLOUR: Color32 = Color32::from_rgb(110, 190, 255);
const CURVE_STEPS: u32 = 240;
/// The curve reaches this many times the mean frequency, beyond which little energy is left.
const CURVE_REACH: f64 = 3.0;
const ROSE_SECTORS: usize = 36;
const ROSE_RADIUS: f32 = 36.0;
/// The smallest number that a plot is scaled by, so that a flat calm divides nothing by zero.
const MIN_SCALE: f64 = 1e-12;

struct CurvePoint {
    frequency_hz: f64,
    density_m2_hz: f64,
}

pub struct SpectrumPlot {
    curve: Vec<CurvePoint>,
    /// The variance (m²) of the waves that come from each sector, clockwise from north.
    rose_m2: [f64; ROSE_SECTORS],
    cascade_lines: Vec<String>,
}

impl SpectrumPlot {
    pub fn new(sea: &Sea, statistics: &SeaStatistics) -> Self {
        let mut rose_m2 = [0.0; ROSE_SECTORS];
        for mode in sea.modes() {
            // A wave comes from the opposite way to its wavevector. A whole turn is added to keep the angle positive.
            let turns = (-mode.wavevector_rad_m).to_angle() as f32 / TAU + 1.0;
            rose_m2[(turns * ROSE_SECTORS as f32).round() as usize % ROSE_SECTORS] += mode.variance_m2();
        }
        let cascade_lines = sea.cascades().iter().map(|cascade| {
            let variance_m2: f64 = cascade.modes().iter().map(|mode| mode.variance_m2()).sum();
            format!("{:7.1} m tile  Hs {:6.3} m", cascade.tile().length_m, 4.0 * variance_m2.sqrt())
        });
        Self { curve: sample_curve(sea, statistics), rose_m2, cascade_lines: cascade_lines.collect() }
    }

    pub fn show(&self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(PLOT_SIZE, Sense::hover());
        let area = response.rect;
        painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);

        let max_frequency_hz = self.curve.last().map_or(0.0, |point| point.frequency_hz);
        let peak_m2_hz = self.curve.iter().map(|point| point.density_m2_hz).fold(MIN_SCALE, f64::max);
        let on_screen = |point: &CurvePoint| {
            let across = point.frequency_hz / max_frequency_hz;
            let down = 0.98 - 0.9 * point.density_m2_hz / peak_m2_hz;
            area.lerp_inside(vec2(across as f32, down as f32))
        };
        painter.line(self.curve.iter().map(on_screen).collect(), Stroke::new(1.5, PLOT_COLOUR));
        self.draw_rose(&painter, area.right_top() + vec2(-46.0, 52.0), ui.visuals().text_color());

        ui.label(format!("0 to {max_frequency_hz:.2} Hz, peak {peak_m2_hz:.2} m²/Hz"));
        for line in &self.cascade_lines {
            ui.monospace(line);
        }
    }

    /// Draws a spoke toward each bearing, as long as the waves from there are high. North is up.
    fn draw_rose(&self, painter: &Painter, centre: Pos2, text_colour: Color32) {
        painter.circle_stroke(centre, ROSE_RADIUS, Stroke::new(0.5, text_colour));
        let top = centre - vec2(0.0, ROSE_RADIUS + 1.0);
        painter.text(top, Align2::CENTER_BOTTOM, "N", FontId::proportional(11.0), text_colour);

        let max_variance_m2 = self.rose_m2.iter().copied().fold(MIN_SCALE, f64::max);
        for (sector, variance_m2) in self.rose_m2.iter().enumerate() {
            let direction = Vec2::angled(TAU * (sector as f32 / ROSE_SECTORS as f32 - 0.25));
            let length = ROSE_RADIUS * (variance_m2 / max_variance_m2).sqrt() as f32;
            painter.line_segment([centre, centre + direction * length], Stroke::new(2.0, PLOT_COLOUR));
        }
    }
}

/// Samples the spectrum at even steps, of which one falls on the peak.
fn sample_curve(sea: &Sea, statistics: &SeaStatistics) -> Vec<CurvePoint> {
    if statistics.hs_m == 0.0 {
        return [0.0, 1.0].map(|frequency_hz| CurvePoint { frequency_hz, density_m2_hz: 0.0 }).into();
    }
    let steps_to_peak = (f64::from(CURVE_STEPS) / CURVE_REACH * statistics.tm01_s / statistics.tp_s).ceil();
    (0..=CURVE_STEPS)
        .map(|step| f64::from(step) / steps_to_peak / statistics.tp_s)
        .map(|frequency_hz| CurvePoint { frequency_hz, density_m2_hz: sea.density_m2_hz(frequency_hz) })
        .collect()
}
