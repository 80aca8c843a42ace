//! The panel of settings, with a section each for the ship, the sea, the sky, the simulation and the debug views.
//!
//! egui is an immediate-mode interface. In each frame a section copies its settings, lets the widgets change the copy,
//! and applies it if it differs.

mod sea;
mod ship;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{CollapsingHeader, Ui};

use super::camera::{self, CameraController, CameraMode};
use super::debug::DebugViews;
use super::live_scene::LiveScene;
use super::{handling_file, steering};
use crate::error::require;
use crate::gpu::{FftKernel, Gpu};
use crate::{Error, Result, SeaStatistics, WorldSnapshot};
use widgets::{angle_slider, number_slider};

/// A browser has no file system, so the panel has no buttons there that save.
const HAS_FILE_SYSTEM: bool = !cfg!(target_family = "wasm");
const NEEDS_A_SHIP_FILE: &str = "That needs a ship file. Make one with `deepswell hull MODEL --save SHIP.toml`.";
const FFT_SIZES: [u32; 4] = [128, 256, 512, 1024];
/// While the weather changes, the sea's statistics are computed again this often (s).
const STATISTICS_INTERVAL_S: f64 = 1.0;

pub struct Panel {
    pub is_open: bool,
    /// This is false while the ship is a bare model, which a scene cannot name.
    pub can_save: bool,
    statistics: SeaStatistics,
    /// The sea's time that the statistics are for.
    statistics_time_s: f64,
    /// A warning that stays at the top.
    notice: Option<String>,
    /// The message or the error that came of the last change or save.
    status: Option<Result<String>>,
    /// The file that the world is saved in and resumed from.
    pub snapshot_path: PathBuf,
    /// The text in the box beside the Save button.
    save_path: String,
    /// The file that Save may replace without asking.
    confirmed_path: Option<PathBuf>,
}

impl Panel {
    pub fn new(live: &LiveScene, save_path: &Path, notice: Option<String>) -> Self {
        Self {
            is_open: true,
            can_save: true,
            statistics: live.site.sea.at(live.time_s).statistics(),
            statistics_time_s: live.time_s,
            notice,
            status: None,
            save_path: save_path.display().to_string(),
            snapshot_path: PathBuf::new(),
            confirmed_path: None,
        }
    }

    /// The sea's wave height and periods, at most a second old.
    pub fn statistics(&self) -> &SeaStatistics {
        &self.statistics
    }

    pub fn show(
        &mut self,
        context: &egui::Context,
        gpu: &Gpu,
        live: &mut LiveScene,
        camera: &mut CameraController,
        debug_views: &mut DebugViews,
    ) {
        self.follow_weather(live, debug_views);
        if !self.is_open {
            return;
        }
        let window = egui::Window::new("deepswell").default_pos([8.0, 8.0]).default_size([270.0, 700.0]).vscroll(true);
        window.show(context, |ui| {
            if let Some(notice) = &self.notice {
                ui.colored_label(ui.visuals().warn_fg_color, notice);
            }
            let saved = if HAS_FILE_SYSTEM { ui.horizontal(|ui| self.save_row(ui, live)).inner } else { Ok(()) };
            if HAS_FILE_SYSTEM {
                ui.horizontal(|ui| self.snapshot_row(ui, live));
            }
            self.status_row(ui);
            let results = [
                saved,
                section(ui, "Ship", true, |ui| self.ship_section(ui, live)),
                section(ui, "Sea", true, |ui| self.sea_section(ui, live)),
                section(ui, "Sky", false, |ui| {
                    sky_section(ui, live);
                    Ok(())
                }),
                section(ui, "Simulation", true, |ui| simulation_section(ui, gpu, live, camera)),
            ];
            CollapsingHeader::new("Debug views").default_open(true).show(ui, |ui| debug_views.checkboxes(ui));
            ui.small(format!("{} {}", camera::HELP, steering::HELP));
            if let Some(error) = results.into_iter().find_map(Result::err) {
                self.status = Some(Err(error));
            }
        });
    }

    /// Applies any edit to the sea, and keeps the statistics and the spectrum's plot up with the weather.
    fn follow_weather(&mut self, live: &mut LiveScene, debug_views: &mut DebugViews) {
        let is_edited = live.apply_sea_edit().unwrap_or_else(|error| {
            self.status = Some(Err(error));
            false
        });
        let has_changed = live.site.sea.settings().weather.iter().any(|change| {
            change.transition.progress(live.time_s) != change.transition.progress(self.statistics_time_s)
        });
        let is_due = live.time_s > self.statistics_time_s + STATISTICS_INTERVAL_S;
        if is_edited || (has_changed && is_due) {
            self.statistics = live.site.sea.at(live.time_s).statistics();
            self.statistics_time_s = live.time_s;
            debug_views.invalidate_spectrum();
        }
    }

    fn save_row(&mut self, ui: &mut Ui, live: &LiveScene) -> Result<()> {
        let should_save = ui.button("Save scene").clicked()
            || ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        ui.text_edit_singleline(&mut self.save_path);
        if should_save { self.save_scene(live) } else { Ok(()) }
    }

    /// The first try at a file that exists only says so.
    fn save_scene(&mut self, live: &LiveScene) -> Result<()> {
        require(self.can_save, NEEDS_A_SHIP_FILE)?;
        let path = PathBuf::from(&self.save_path);
        let is_confirmed = self.confirmed_path.as_ref() == Some(&path);
        self.confirmed_path = Some(path.clone());
        require(is_confirmed || !path.exists(), &format!("{} exists. Save again to replace it.", self.save_path))?;
        live.to_scene().save(&path)?;
        self.status = Some(Ok(format!("Saved. Open it with --scene {}", self.save_path)));
        Ok(())
    }

    fn snapshot_row(&mut self, ui: &mut Ui, live: &mut LiveScene) {
        if ui.button("Save world (F6)").clicked() {
            self.save_world(live);
        }
        if ui.button("Resume (F7)").clicked() {
            self.resume_world(live);
        }
    }

    pub fn save_world(&mut self, live: &LiveScene) {
        let saved = require(self.can_save, NEEDS_A_SHIP_FILE).and_then(|()| live.snapshot()?.save(&self.snapshot_path));
        self.is_open |= saved.is_err();
        self.status =
            Some(saved.map(|()| format!("Saved. Go on later with --resume {}", self.snapshot_path.display())));
    }

    pub fn resume_world(&mut self, live: &mut LiveScene) {
        let resumed = WorldSnapshot::load(&self.snapshot_path).and_then(|snapshot| live.resume(&snapshot));
        self.is_open |= resumed.is_err();
        self.status = Some(resumed.map(|()| format!("Resumed {}", self.snapshot_path.display())));
        self.statistics_time_s = live.time_s;
        self.statistics = live.site.sea.at(live.time_s).statistics();
    }

    fn status_row(&self, ui: &mut Ui) {
        match &self.status {
            Some(Ok(message)) => _ = ui.label(message),
            Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            None => {}
        }
    }

    fn ship_section(&mut self, ui: &mut Ui, live: &mut LiveScene) -> Result<()> {
        let Some(id) = live.steered_ship() else { return Ok(()) };
        let (Some(state), Some(ship)) = (live.state(id), live.world.ship_mut(id)) else { return Ok(()) };
        ship::show_motion(ui, &state);
        let ordered = ship::edit_controls(ui, ship);
        let piloted = ship::edit_autopilot(ui, ship, &state);
        let fitted = ui.collapsing("Fittings", |ui| ship::edit_fittings(ui, ship)).body_returned.unwrap_or(Ok(()));
        let damaged = ui.horizontal(|ui| ship::edit_damage(ui, ship)).inner;

        let mut handling = ship.settings().handling;
        let mut should_save = false;
        ui.collapsing("Handling", |ui| {
            ship::edit_handling(ui, &mut handling);
            should_save = HAS_FILE_SYSTEM && ui.button("Save it in the ship's file").clicked();
        });
        ordered.and(piloted).and(fitted).and(ship.set_handling(handling)).and(damaged)?;

        if should_save {
            let path = live.ship_file(id).filter(|_| self.can_save);
            let path = path.ok_or_else(|| Error::Invalid(NEEDS_A_SHIP_FILE.to_owned()))?;
            handling_file::save(path, &handling)?;
            self.status = Some(Ok(format!("Saved the handling in {}", path.display())));
        }
        Ok(())
    }

    fn sea_section(&mut self, ui: &mut Ui, live: &mut LiveScene) -> Result<()> {
        ui.strong(format!("Hs {:.2} m, Tp {:.1} s", self.statistics.hs_m, self.statistics.tp_s));
        // The sliders show the sea that the weather is heading for. Touching one calls off the scene's later changes.
        let mut with_begun_changes = live.scene.sea.clone();
        with_begun_changes.weather.retain(|change| change.transition.start_s <= live.time_s);
        let shown = with_begun_changes.since(f64::INFINITY);

        let mut edited = shown.clone();
        sea::edit(ui, &mut edited, &self.statistics, live.world.water().air_m_s().length());
        if edited != shown {
            live.edit_sea(edited)?;
            self.status = None;
        }
        Ok(())
    }
}

/// Lays out `contents` under a header that folds it away.
fn section(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui) -> Result<()>) -> Result<()> {
    CollapsingHeader::new(title).default_open(starts_open).show(ui, contents).body_returned.unwrap_or(Ok(()))
}

/// Touching a slider calls off the scene's changes of sky.
fn sky_section(ui: &mut Ui, live: &mut LiveScene) {
    let shown = live.scene.sky_at(live.time_s);
    let mut sky = shown;
    angle_slider(ui, &mut sky.sun_bearing_rad, 360.0, "sun's bearing");
    let mut elevation_deg = sky.sun_elevation_rad.to_degrees();
    number_slider(ui, &mut elevation_deg, -20.0..=90.0, "sun's elevation");
    if elevation_deg != sky.sun_elevation_rad.to_degrees() {
        sky.sun_elevation_rad = elevation_deg.to_radians();
    }
    number_slider(ui, &mut sky.rain_mm_h, 0.0..=100.0, "rain (mm/h)");
    number_slider(ui, &mut sky.clouds, 0.0..=1.0, "clouds");
    number_slider(ui, &mut sky.gloom, 0.0..=1.0, "gloom");
    number_slider(ui, &mut sky.visibility_m, 500.0..=80e3, "visibility (m)");
    number_slider(ui, &mut sky.exposure_stops, -3.0..=3.0, "exposure (stops)");
    if sky != shown {
        live.scene.sky = sky;
        live.scene.skies.clear();
    }
}

fn simulation_section(ui: &mut Ui, gpu: &Gpu, live: &mut LiveScene, camera: &mut CameraController) -> Result<()> {
    let mut ocean_settings = live.graphics.ocean.settings();
    ui.horizontal(|ui| {
        ui.label("FFT size");
        for size in FFT_SIZES {
            ui.selectable_value(&mut ocean_settings.size, size, size.to_string());
        }
    });
    ui.horizontal(|ui| {
        ui.label("Kernel");
        ui.selectable_value(&mut ocean_settings.kernel, FftKernel::Fused, "fused");
        ui.selectable_value(&mut ocean_settings.kernel, FftKernel::Butterfly, "butterfly");
    });
    ui.horizontal(|ui| {
        ui.label("Camera");
        ui.selectable_value(&mut camera.mode, CameraMode::Orbit, "orbit");
        ui.selectable_value(&mut camera.mode, CameraMode::Fly, "fly");
        ui.selectable_value(&mut camera.mode, CameraMode::Chase, "chase");
    });
    number_slider(ui, &mut live.clock.time_scale, 0.0..=4.0, "time scale");
    let mut should_relaunch = false;
    ui.horizontal(|ui| {
        ui.checkbox(&mut live.clock.is_paused, "Pause");
        should_relaunch = ui.button("Put the bodies back").clicked();
    });

    if should_relaunch {
        live.relaunch()?;
    }
    if ocean_settings != live.graphics.ocean.settings() {
        live.set_ocean_settings(gpu, ocean_settings)?;
    }
    Ok(())
}
