//! The sliders and drop-down lists that the panel's sections share.

use std::ops::RangeInclusive;

use egui::{ComboBox, Slider, SliderClamping, Ui};

/// A slider that leaves a value from outside its range alone until it is touched. A scene file may give such a value.
pub fn slider<'a>(value: &'a mut f64, range: RangeInclusive<f64>, label: &str) -> Slider<'a> {
    Slider::new(value, range).text(label).clamping(SliderClamping::Edits)
}

pub fn number_slider(ui: &mut Ui, value: &mut f64, range: RangeInclusive<f64>, label: &str) {
    ui.add(slider(value, range, label));
}

/// Edits an angle in whole degrees.
pub fn angle_slider(ui: &mut Ui, angle_rad: &mut f64, max_deg: f64, label: &str) {
    // The modulus is a little over a turn, so that a slider at 360° does not jump back to 0°.
    let mut angle_deg = angle_rad.to_degrees().rem_euclid(360.0 + 1e-9);
    if ui.add(slider(&mut angle_deg, 0.0..=max_deg, label).suffix("°").max_decimals(0)).changed() {
        *angle_rad = angle_deg.to_radians();
    }
}

/// Shows a drop-down list of named `options`, and returns the one that has just been chosen in place of `current`.
pub fn drop_down<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    options: &[(T, &str)],
    current: Option<T>,
) -> Option<T> {
    let current_name = options.iter().find(|&&(value, _)| Some(value) == current).map_or("usual", |&(_, name)| name);
    let mut chosen = current;
    ComboBox::from_label(label).selected_text(current_name).show_ui(ui, |ui| {
        for &(value, name) in options {
            ui.selectable_value(&mut chosen, Some(value), name);
        }
    });
    if chosen == current { None } else { chosen }
}
