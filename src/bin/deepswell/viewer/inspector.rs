//! The debug views: the spectrum, the textures, what floats things and the pass times.

use std::f32::consts::TAU;
use std::time::Duration;

use deepswell::gpu::Gpu;
use deepswell::{Sea, SeaStatistics, wgpu};
use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, Vec2, vec2};

use super::map_view::MapView;
use super::pass_timer::PassTimer;
use super::stage::Stage;
use crate::display::overlay::Overlay;
use crate::display::picture::Pass;

const INK: Color32 = Color32::from_rgb(110, 190, 255);
const SECTORS: usize = 36;

pub struct Inspector {
    pub timer: PassTimer,
    /// What this frame's ticks took.
    pub physics: Duration,
    maps: MapView,
    spectrum: Option<SpectrumPlot>,
    shows_spectrum: bool,
    shows_maps: bool,
    shows_floating: bool,
}

impl Inspector {
    pub fn new(gpu: &Gpu, overlay: &mut Overlay) -> Self {
        Self {
            timer: PassTimer::new(gpu),
            physics: Duration::ZERO,
            maps: MapView::new(gpu, overlay),
            spectrum: None,
            shows_spectrum: false,
            shows_maps: false,
            shows_floating: false,
        }
    }

    pub fn forget_the_sea(&mut self) {
        self.spectrum = None;
    }

    fn views(&mut self) -> [(&mut bool, &'static str, egui::Key); 4] {
        [
            (&mut self.shows_spectrum, "Spectrum (F1)", egui::Key::F1),
            (&mut self.shows_maps, "Textures (F2)", egui::Key::F2),
            (&mut self.shows_floating, "Floating (F3)", egui::Key::F3),
            (&mut self.timer.is_wanted, "Pass times (F4)", egui::Key::F4),
        ]
    }

    pub fn switches(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| self.views().map(|(shown, label, _)| ui.checkbox(shown, label)));
    }

    pub fn show(&mut self, context: &egui::Context, stage: &Stage, figures: &SeaStatistics) {
        for (shown, _, key) in self.views() {
            *shown ^= context.input(|input| input.key_pressed(key));
        }
        let right = context.content_rect().right();
        let window = |title, position: [f32; 2]| {
            egui::Window::new(title).default_pos(position).default_width(256.0).resizable(false)
        };
        window("Spectrum", [310.0, 8.0]).open(&mut self.shows_spectrum).show(context, |ui| {
            self.spectrum.get_or_insert_with(|| SpectrumPlot::new(&stage.site.sea.at(stage.time_s), figures)).show(ui);
        });
        window("Textures", [right - 290.0, 8.0])
            .open(&mut self.shows_maps)
            .show(context, |ui| self.maps.show(ui, stage));
        let times_ms = self.timer.times_ms();
        window("Pass times", [596.0, 8.0]).open(&mut self.timer.is_wanted).show(context, |ui| {
            match times_ms {
                Some(times_ms) => Pass::timed().zip(times_ms).for_each(|(pass, ms)| {
                    ui.monospace(format!("{:<14}{ms:9.3} ms", pass.name()));
                }),
                None => drop(ui.label("No timestamps have come from this adapter.")),
            }
            ui.monospace(format!("Physics (CPU) {:9.3} ms", self.physics.as_secs_f64() * 1e3));
            ui.monospace(format!("Ocean memory  {:9.1} MB", stage.picture.ocean.memory_bytes() as f64 / 1e6));
            ui.monospace(format!("Render memory {:9.1} MB", stage.picture.renderer.memory_bytes() as f64 / 1e6));
        });
        if self.shows_floating {
            super::float_view::draw(context, stage);
        }
    }

    /// Records what the open views need from the GPU.
    pub fn record(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, stage: &Stage) {
        self.timer.resolve(encoder);
        if self.shows_maps {
            self.maps.record(gpu, encoder, stage);
        }
    }
}

/// Energy by frequency, and by the bearing that it comes from.
struct SpectrumPlot {
    curve: Vec<(f64, f64)>,
    rose: [f64; SECTORS],
    cascades: Vec<String>,
}

impl SpectrumPlot {
    fn new(sea: &Sea, figures: &SeaStatistics) -> Self {
        let mut rose = [0.0; SECTORS];
        for mode in sea.modes() {
            let turns = (-mode.wavevector_rad_m).to_angle() as f32 / TAU + 1.0;
            rose[(turns * SECTORS as f32).round() as usize % SECTORS] += mode.variance_m2();
        }
        let cascades = sea.cascades().iter().map(|cascade| {
            let hs_m = 4.0 * cascade.modes().iter().map(|mode| mode.variance_m2()).sum::<f64>().sqrt();
            format!("{:7.1} m tile  Hs {hs_m:6.3} m", cascade.tile().length_m)
        });
        Self { curve: crate::sea::spectrum_curve(sea, figures), rose, cascades: cascades.collect() }
    }

    fn show(&self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(vec2(256.0, 120.0), Sense::hover());
        let (area, text) = (response.rect, ui.visuals().text_color());
        painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
        let (most_hz, top) = self.curve.iter().fold((0.0, 1e-12), |(_, top), &(hz, it)| (hz, f64::max(top, it)));
        let point =
            |&(hz, it): &(f64, f64)| area.lerp_inside(vec2((hz / most_hz) as f32, (0.98 - 0.9 * it / top) as f32));
        painter.line(self.curve.iter().map(point).collect(), Stroke::new(1.5, INK));

        let (centre, most) = (area.right_top() + vec2(-46.0, 52.0), self.rose.iter().copied().fold(1e-12, f64::max));
        painter.circle_stroke(centre, 36.0, Stroke::new(0.5, text));
        painter.text(centre - vec2(0.0, 37.0), Align2::CENTER_BOTTOM, "N", FontId::proportional(11.0), text);
        for (sector, energy) in self.rose.iter().enumerate() {
            let spoke =
                Vec2::angled(TAU * (sector as f32 / SECTORS as f32 - 0.25)) * 36.0 * (energy / most).sqrt() as f32;
            painter.line_segment([centre, centre + spoke], Stroke::new(2.0, INK));
        }
        ui.label(format!("0 to {most_hz:.2} Hz, peak {top:.2} m²/Hz"));
        self.cascades.iter().for_each(|line| drop(ui.monospace(line)));
    }
}
