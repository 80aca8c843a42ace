//! The menu that Esc opens, where the keys are rebound and the game is quit.

use egui::{Align2, Color32, Slider, SliderClamping, Ui};

use super::input::{DEFAULT_BINDINGS, PlayerInput};

/// The actions are listed this many to a row.
const COLUMNS: usize = 2;

#[derive(Default)]
pub struct Menu {
    pub is_open: bool,
    pub wants_to_quit: bool,
    /// Why the bindings could not be saved the last time.
    save_error: Option<String>,
}

impl Menu {
    /// Saves the bindings if they have changed, and lays out the menu if it is open.
    pub fn show(&mut self, context: &egui::Context, input: &mut PlayerInput) {
        if std::mem::take(&mut input.has_unsaved_bindings) {
            self.save_error = input.bindings.save().err().map(|error| error.to_string());
        }
        if !self.is_open {
            return;
        }
        let window =
            egui::Window::new("Menu").anchor(Align2::CENTER_CENTER, [0.0; 2]).collapsible(false).resizable(false);
        window.show(context, |ui| {
            ui.horizontal(|ui| self.show_buttons(ui, input));
            ui.separator();
            egui::Grid::new("keys").show(ui, |ui| edit_bindings(ui, input));
            edit_mouse_settings(ui, input);
            if let Some(error) = &self.save_error {
                ui.colored_label(Color32::LIGHT_RED, error);
            }
        });
    }

    fn show_buttons(&mut self, ui: &mut Ui, input: &mut PlayerInput) {
        if ui.button("Go on").clicked() {
            self.is_open = false;
        }
        let is_q_pressed = !input.is_rebinding() && ui.input(|keys| keys.key_pressed(egui::Key::Q));
        if ui.button("Quit (Q)").clicked() || is_q_pressed {
            self.wants_to_quit = true;
        }
        if ui.button("Usual keys").clicked() {
            input.bindings.reset();
            input.has_unsaved_bindings = true;
        }
    }
}

fn edit_bindings(ui: &mut Ui, input: &mut PlayerInput) {
    let was_rebinding = input.is_rebinding();
    for row in DEFAULT_BINDINGS.chunks(COLUMNS) {
        for binding in row {
            ui.label(binding.label);
            let is_awaited = input.awaiting_key_for == Some(binding.action);
            let key_name =
                if is_awaited { "press a key…".to_owned() } else { input.bindings.key_name(binding.action) };
            if ui.button(key_name).clicked() && !was_rebinding {
                input.awaiting_key_for = Some(binding.action);
            }
        }
        ui.end_row();
    }
}

fn edit_mouse_settings(ui: &mut Ui, input: &mut PlayerInput) {
    let slider = Slider::new(&mut input.bindings.sensitivity, 0.2..=5.0).clamping(SliderClamping::Edits);
    let response = ui.add(slider.logarithmic(true).text("mouse speed"));
    // The file is written when a drag ends, and not in every frame of it.
    input.has_unsaved_bindings |= response.drag_stopped() || (response.changed() && !response.dragged());
    input.has_unsaved_bindings |= ui.checkbox(&mut input.bindings.invert_look, "Invert up and down").changed();
}
