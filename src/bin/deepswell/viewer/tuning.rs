//! A ship's handling: its sliders, and saving it in the ship's file.

use std::path::Path;

use anyhow::Result;
use deepswell::Handling;
use egui::Ui;
use toml_edit::InlineTable;

use super::sea_editor::number;
use crate::editing;

pub fn sliders(ui: &mut Ui, handling: &mut Handling) {
    number(ui, &mut handling.wave_response, 0.0..=2.0, "wave response");
    number(ui, &mut handling.self_righting, 0.0..=2.0, "self-righting");
    number(ui, &mut handling.flood_rate, 0.0..=20.0, "flood rate");
    let damping = &mut handling.damping;
    for (rate_per_s, name) in [
        (&mut damping.surge_per_s, "surge damping"),
        (&mut damping.sway_per_s, "sway damping"),
        (&mut damping.heave_per_s, "heave damping"),
        (&mut damping.roll_per_s, "roll damping"),
        (&mut damping.pitch_per_s, "pitch damping"),
        (&mut damping.yaw_per_s, "yaw damping"),
    ] {
        number(ui, rate_per_s, 0.0..=5.0, name);
    }
    let degree = 1_f64.to_radians();
    for (setting, unit, first, most, name) in [
        (&mut handling.heel_limit_rad, degree, 25.0, 89.0, "heel limit (°)"),
        (&mut handling.top_speed_m_s, 1.0, 8.0, 40.0, "top speed (m/s)"),
        (&mut handling.turn_rate_rad_s, degree, 10.0, 60.0, "turn rate (°/s)"),
    ] {
        let (mut is_set, mut value) = (setting.is_some(), setting.map_or(first, |it| it / unit));
        ui.horizontal(|ui| {
            ui.checkbox(&mut is_set, "");
            ui.add_enabled_ui(is_set, |ui| number(ui, &mut value, 1.0..=most, name));
        });
        *setting = is_set.then_some(value * unit);
    }
}

/// Changes the file's `[handling]` table, and nothing else in it.
pub fn save(path: &Path, handling: &Handling) -> Result<()> {
    let before = crate::check::read(path)?;
    let mut toml = editing::parse(path, &before)?;
    let (table, damping) = (toml.entry("handling").or_insert_with(toml_edit::table), handling.damping);
    let tidy = |number: f64| (number * 1e6).round() / 1e6;
    for (key, setting) in [
        ("wave_response", Some(handling.wave_response)),
        ("self_righting", Some(handling.self_righting)),
        ("flood_rate", Some(handling.flood_rate)),
        ("heel_limit", handling.heel_limit_rad.map(f64::to_degrees)),
        ("top_speed", handling.top_speed_m_s),
        ("turn_rate", handling.turn_rate_rad_s.map(f64::to_degrees)),
    ] {
        match setting {
            Some(number) => editing::set(table, key, tidy(number)),
            None => _ = table.as_table_like_mut().map(|it| it.remove(key)),
        }
    }
    let rates_per_s = [
        ("surge", damping.surge_per_s),
        ("sway", damping.sway_per_s),
        ("heave", damping.heave_per_s),
        ("roll", damping.roll_per_s),
        ("pitch", damping.pitch_per_s),
        ("yaw", damping.yaw_per_s),
    ];
    if table.get("damping").is_none() {
        editing::set(table, "damping", InlineTable::new());
    }
    if let Some(damping) = table.get_mut("damping") {
        rates_per_s.into_iter().for_each(|(key, rate_per_s)| editing::set(damping, key, tidy(rate_per_s)));
    }
    crate::output::save(path, editing::text_like(&toml, &before).as_bytes())
}

#[cfg(test)]
mod tests {
    use deepswell::import::ShipFile;

    use super::*;

    #[test]
    fn saved_handling_is_read_back_and_the_rest_of_the_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ship.toml");
        std::fs::write(folder.path().join("ship-v1.hull"), include_bytes!("../../../../tests/files/ship-v1.hull"))
            .unwrap();
        let whole = include_str!("../../../../tests/files/ship-v1.toml").replace('\n', "\r\n");
        let head = whole.split("[handling]").next().unwrap();
        let mut handling = Handling::default();
        (handling.top_speed_m_s, handling.heel_limit_rad) = (Some(9.5), Some(30_f64.to_radians()));
        handling.damping.roll_per_s = 1.25;
        for text in [&whole[..], head] {
            std::fs::write(&path, text).unwrap();
            save(&path, &handling).unwrap();
            assert_eq!(ShipFile::load(&path).unwrap().settings.handling, handling);
            assert!(std::fs::read_to_string(&path).unwrap().starts_with(head.trim_end()));
        }
    }
}
