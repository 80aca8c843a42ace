//! The menu that Esc opens, where keys are changed.

use egui::{Align2, Color32, Slider};

use super::input::Input;
use super::keys::Action;

#[derive(Default)]
pub struct Menu {
    pub is_open: bool,
    pub wants_to_quit: bool,
    fault: Option<String>,
}

impl Menu {
    pub fn show(&mut self, context: &egui::Context, input: &mut Input) {
        if std::mem::take(&mut input.has_new_keys) {
            self.fault = input.keys.save().err().map(|error| format!("{error:#}"));
        }
        if !self.is_open {
            return;
        }
        let window =
            egui::Window::new("Menu").anchor(Align2::CENTER_CENTER, [0.0; 2]).collapsible(false).resizable(false);
        window.show(context, |ui| {
            ui.horizontal(|ui| {
                self.is_open &= !ui.button("Go on").clicked();
                self.wants_to_quit |= ui.button("Quit (Q)").clicked();
                if ui.button("Usual keys").clicked() {
                    input.keys.reset();
                    input.has_new_keys = true;
                }
            });
            let is_binding = input.rebinding.is_some() || input.has_just_bound();
            self.wants_to_quit |= !is_binding && ui.input(|it| it.key_pressed(egui::Key::Q));
            ui.separator();
            egui::Grid::new("keys").show(ui, |ui| {
                for (index, (action, name)) in Action::all().enumerate() {
                    ui.label(name);
                    let key = if input.rebinding == Some(action) {
                        "press a key…".to_owned()
                    } else {
                        input.keys.name(action)
                    };
                    if ui.button(key).clicked() && !is_binding {
                        input.rebinding = Some(action);
                    }
                    if index % 2 == 1 {
                        ui.end_row();
                    }
                }
            });
            let slider = Slider::new(&mut input.keys.sensitivity, 0.2..=5.0).clamping(egui::SliderClamping::Edits);
            let slider = ui.add(slider.logarithmic(true).text("mouse speed"));
            input.has_new_keys |= slider.drag_stopped() || slider.changed() && !slider.dragged();
            input.has_new_keys |= ui.checkbox(&mut input.keys.invert_look, "Invert up and down").changed();
            self.fault.iter().for_each(|fault| _ = ui.colored_label(Color32::LIGHT_RED, fault));
        });
    }
}
