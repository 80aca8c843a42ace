//! The panel of settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use deepswell::SeaStatistics;
use deepswell::gpu::{FftKernel, Gpu};
use egui::{CollapsingHeader, Ui};

use super::controls::{CameraMode, Controls, HELP};
use super::helm;
use super::inspector::Inspector;
use super::sea_editor::{self, angle, number};
use super::stage::Stage;
use crate::display::overlay::Overlay;
use crate::flags::OCEAN_SIZES;

const NEEDS_A_FILE: &str = "That needs a ship file. Make one with `deepswell hull MODEL --save SHIP.toml`.";

pub struct Panel {
    pub inspector: Inspector,
    /// Not while the ship is a bare model, which a scene cannot name.
    pub can_save: bool,
    /// The sea's, and the time that they are for.
    figures: SeaStatistics,
    figured_s: f64,
    notice: Option<String>,
    /// What came of the last change or save.
    status: Option<Result<String, String>>,
    path: String,
    /// The file that Save may replace without asking.
    confirmed: Option<PathBuf>,
}

impl Panel {
    pub fn new(gpu: &Gpu, overlay: &mut Overlay, stage: &Stage, loaded: Option<&Path>, notice: Option<String>) -> Self {
        Self {
            inspector: Inspector::new(gpu, overlay),
            can_save: true,
            figures: stage.site.sea.at(stage.time_s).statistics(),
            figured_s: stage.time_s,
            notice,
            status: None,
            path: loaded.filter(|path| path.is_file()).unwrap_or(Path::new("scene.toml")).display().to_string(),
            confirmed: None,
        }
    }

    pub fn show(&mut self, context: &egui::Context, gpu: &Gpu, stage: &mut Stage, controls: &mut Controls) {
        self.follow_the_weather(stage, controls.speed_of_time() == 0.0);
        if controls.shows_panel {
            let window =
                egui::Window::new("deepswell").default_pos([8.0, 8.0]).default_size([270.0, 700.0]).vscroll(true);
            window.show(context, |ui| {
                if let Err(error) = self.contents(ui, gpu, stage, controls) {
                    self.status = Some(Err(error.to_string()));
                }
            });
        }
        self.inspector.show(context, stage, &self.figures);
    }

    fn follow_the_weather(&mut self, stage: &mut Stage, is_stopped: bool) {
        let is_another = stage.follow_edits(is_stopped).unwrap_or_else(|error| {
            self.status = Some(Err(error.to_string()));
            false
        });
        let mut transitions = stage.site.sea.settings().weather.iter().map(|change| change.transition);
        let has_changed = transitions.any(|it| it.progress(stage.time_s) != it.progress(self.figured_s));
        if is_another || (has_changed && stage.time_s > self.figured_s + 1.0) {
            (self.figures, self.figured_s) = (stage.site.sea.at(stage.time_s).statistics(), stage.time_s);
            self.inspector.forget_the_sea();
        }
    }

    fn contents(&mut self, ui: &mut Ui, gpu: &Gpu, stage: &mut Stage, controls: &mut Controls) -> Result<()> {
        if let Some(notice) = &self.notice {
            ui.colored_label(ui.visuals().warn_fg_color, notice);
        }
        let saved = ui.horizontal(|ui| self.save_row(ui, stage)).inner;
        match &self.status {
            Some(Ok(done)) => drop(ui.label(done)),
            Some(Err(error)) => drop(ui.colored_label(ui.visuals().error_fg_color, error)),
            None => {}
        }
        let ship = section(ui, "Ship", true, |ui| self.ship(ui, stage));
        let sea = section(ui, "Sea", true, |ui| self.sea(ui, stage));
        let sky = section(ui, "Sky", false, |ui| {
            let before = stage.scene.sky_at(stage.time_s);
            let mut sky = before;
            angle(ui, &mut sky.sun_bearing_rad, 360.0, "sun's bearing");
            angle(ui, &mut sky.sun_elevation_rad, 90.0, "sun's elevation");
            number(ui, &mut sky.clouds, 0.0..=1.0, "clouds");
            number(ui, &mut sky.gloom, 0.0..=1.0, "gloom");
            number(ui, &mut sky.visibility_m, 500.0..=80e3, "visibility (m)");
            number(ui, &mut sky.exposure_stops, -3.0..=3.0, "exposure (stops)");
            if sky != before {
                (stage.scene.sky, stage.scene.skies) = (sky, Vec::new());
            }
            Ok(())
        });
        let simulation = section(ui, "Simulation", true, |ui| simulation(ui, gpu, stage, controls));
        let debug = section(ui, "Debug views", true, |ui| {
            self.inspector.switches(ui);
            Ok(())
        });
        ui.small(format!("{HELP} {}", helm::HELP));
        [saved, ship, sea, sky, simulation, debug].into_iter().collect()
    }

    fn ship(&mut self, ui: &mut Ui, stage: &mut Stage) -> Result<()> {
        let Some(id) = stage.steered() else { return Ok(()) };
        let file = stage.file_of(id).filter(|_| self.can_save).map(Path::to_owned);
        let Some((state, ship)) = stage.state(id).zip(stage.world.ship_mut(id)) else { return Ok(()) };
        if helm::show(ui, ship, &state)? {
            let path = file.context(NEEDS_A_FILE)?;
            super::tuning::save(&path, &ship.settings().handling)?;
            self.status = Some(Ok(format!("Saved the handling in {}", path.display())));
        }
        Ok(())
    }

    fn sea(&mut self, ui: &mut Ui, stage: &mut Stage) -> Result<()> {
        ui.strong(format!("Hs {:.2} m, Tp {:.1} s", self.figures.hs_m, self.figures.tp_s));
        // The sliders show what the weather is heading for, and touching one takes over from the scene.
        let mut before = stage.scene.sea.clone();
        before.weather.retain(|change| change.transition.start_s <= stage.time_s);
        let before = before.since(f64::INFINITY);
        let mut settings = before.clone();
        sea_editor::edit(ui, &mut settings, &self.figures, stage.world.water().air_m_s().length());
        if settings != before {
            stage.edit_sea(settings)?;
            self.status = None;
        }
        Ok(())
    }

    fn save_row(&mut self, ui: &mut Ui, stage: &Stage) -> Result<()> {
        let clicked = ui.button("Save scene").clicked()
            || ui.input_mut(|it| it.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        ui.text_edit_singleline(&mut self.path);
        if clicked {
            anyhow::ensure!(self.can_save, NEEDS_A_FILE);
            let path = PathBuf::from(&self.path);
            if self.confirmed.replace(path.clone()).as_ref() != Some(&path) && path.exists() {
                anyhow::bail!("{} exists. Save again to replace it.", self.path);
            }
            stage.snapshot().save(&path)?;
            self.status = Some(Ok(format!("Saved. Open it with --scene {}", self.path)));
        }
        Ok(())
    }
}

fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
    CollapsingHeader::new(title).default_open(is_open).show(ui, contents).body_returned.unwrap_or(Ok(()))
}

fn simulation(ui: &mut Ui, gpu: &Gpu, stage: &mut Stage, controls: &mut Controls) -> Result<()> {
    let mut settings = stage.picture.ocean.settings();
    ui.horizontal(|ui| {
        ui.label("FFT size");
        for size in OCEAN_SIZES {
            ui.selectable_value(&mut settings.size, size, size.to_string());
        }
    });
    ui.horizontal(|ui| {
        ui.label("Kernel");
        ui.selectable_value(&mut settings.kernel, FftKernel::Fused, "fused");
        ui.selectable_value(&mut settings.kernel, FftKernel::Butterfly, "butterfly");
    });
    ui.horizontal(|ui| {
        ui.label("Camera");
        ui.selectable_value(&mut controls.mode, CameraMode::Orbit, "orbit");
        ui.selectable_value(&mut controls.mode, CameraMode::Fly, "fly");
    });
    number(ui, &mut controls.time_scale, 0.0..=4.0, "time scale");
    let relaunch = ui.horizontal(|ui| {
        ui.checkbox(&mut controls.is_paused, "Pause");
        ui.button("Put the bodies back").clicked()
    });
    if relaunch.inner {
        stage.relaunch()?;
    }
    if settings != stage.picture.ocean.settings() {
        stage.set_ocean(gpu, settings)?;
    }
    Ok(())
}
