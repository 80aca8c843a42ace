//! The debug views on F1 to F4: the wave spectrum, the ocean's textures, the forces that float things, and pass times.

mod buoyancy;
mod pass_timer;
mod spectrum;
mod textures;

use std::time::Duration;

use egui::{Key, Ui};

use super::live_scene::LiveScene;
use crate::SeaStatistics;
use crate::gpu::Gpu;
use crate::window::{FramePass, Overlay};
use pass_timer::PassTimer;
use spectrum::SpectrumPlot;
use textures::TextureInspector;

/// The width of each view's window, in egui's points.
const WINDOW_WIDTH: f32 = 256.0;

pub struct DebugViews {
    pub pass_timer: PassTimer,
    /// The CPU time that this frame's physics ticks took.
    pub physics_time: Duration,
    textures: TextureInspector,
    /// It is made when it is first shown, and again after the sea has changed.
    spectrum: Option<SpectrumPlot>,
    shows_spectrum: bool,
    shows_textures: bool,
    shows_buoyancy: bool,
}

/// The switch of one view.
struct Toggle<'a> {
    is_on: &'a mut bool,
    label: &'static str,
    key: Key,
}

impl DebugViews {
    pub fn new(gpu: &Gpu, overlay: &mut Overlay) -> Self {
        Self {
            pass_timer: PassTimer::new(gpu),
            physics_time: Duration::ZERO,
            textures: TextureInspector::new(&gpu.device, overlay),
            spectrum: None,
            shows_spectrum: false,
            shows_textures: false,
            shows_buoyancy: false,
        }
    }

    pub fn invalidate_spectrum(&mut self) {
        self.spectrum = None;
    }

    fn toggles(&mut self) -> [Toggle<'_>; 4] {
        [
            Toggle { is_on: &mut self.shows_spectrum, label: "Spectrum (F1)", key: Key::F1 },
            Toggle { is_on: &mut self.shows_textures, label: "Textures (F2)", key: Key::F2 },
            Toggle { is_on: &mut self.shows_buoyancy, label: "Floating (F3)", key: Key::F3 },
            Toggle { is_on: &mut self.pass_timer.is_enabled, label: "Pass times (F4)", key: Key::F4 },
        ]
    }

    /// Lays out a checkbox for each view, in the panel.
    pub fn checkboxes(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for toggle in self.toggles() {
                ui.checkbox(toggle.is_on, toggle.label);
            }
        });
    }

    /// Handles the views' keys, and lays out those that are open.
    pub fn show(&mut self, context: &egui::Context, live: &LiveScene, statistics: &SeaStatistics) {
        for toggle in self.toggles() {
            *toggle.is_on ^= context.input(|input| input.key_pressed(toggle.key));
        }
        let window = |title, left: f32| {
            egui::Window::new(title).default_pos([left, 8.0]).default_width(WINDOW_WIDTH).resizable(false)
        };

        window("Spectrum", 310.0).open(&mut self.shows_spectrum).show(context, |ui| {
            self.spectrum.get_or_insert_with(|| SpectrumPlot::new(&live.site.sea.at(live.time_s), statistics)).show(ui);
        });
        let right = context.content_rect().right();
        window("Textures", right - 290.0).open(&mut self.shows_textures).show(context, |ui| {
            self.textures.show(ui, &live.graphics.ocean);
        });
        let times_ms = self.pass_timer.times_ms();
        window("Pass times", 596.0).open(&mut self.pass_timer.is_enabled).show(context, |ui| {
            show_costs(ui, times_ms.as_ref().map(|times_ms| &times_ms[..]), self.physics_time, live);
        });
        if self.shows_buoyancy {
            buoyancy::draw(context, live);
        }
    }

    /// Records what the open views need from the GPU, after the frame's own passes.
    pub fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, live: &LiveScene) {
        if self.shows_textures {
            self.textures.record(&gpu.device, encoder, &live.graphics.ocean, &live.site.sea);
        }
    }
}

fn show_costs(ui: &mut Ui, pass_times_ms: Option<&[f64]>, physics_time: Duration, live: &LiveScene) {
    match pass_times_ms {
        Some(pass_times_ms) => {
            for (pass, time_ms) in FramePass::timed().zip(pass_times_ms) {
                ui.monospace(format!("{:<14}{time_ms:9.3} ms", pass.name()));
            }
        }
        None => _ = ui.label("No timestamps have come from this adapter."),
    }
    ui.monospace(format!("Physics (CPU) {:9.3} ms", physics_time.as_secs_f64() * 1e3));
    ui.monospace(format!("Ocean memory  {:9.1} MB", live.graphics.ocean.memory_bytes() as f64 / 1e6));
    ui.monospace(format!("Render memory {:9.1} MB", live.graphics.renderer.memory_bytes() as f64 / 1e6));
}
