//! Saves a ship's handling, as it has been tuned in the panel, in the `[handling]` table of its ship file.

use std::path::Path;

use toml_edit::{InlineTable, Item};

use crate::window::toml_file;
use crate::{Damping, Handling, Result, text};

/// Changes the file's `[handling]` table, and nothing else in it.
pub fn save(path: &Path, handling: &Handling) -> Result<()> {
    let original = toml_file::read(path)?;
    let mut document = toml_file::parse(path, &original)?;
    let table = document.entry("handling").or_insert_with(toml_edit::table);
    let settings = [
        ("wave_response", Some(handling.wave_response)),
        ("self_righting", Some(handling.self_righting)),
        ("flood_rate", Some(handling.flood_rate)),
        ("heel_limit", handling.heel_limit_rad.map(f64::to_degrees)),
        ("top_speed", handling.top_speed_m_s),
        ("turn_rate", handling.turn_rate_rad_s.map(f64::to_degrees)),
    ];
    for (key, setting) in settings {
        match setting {
            Some(number) => toml_file::set(table, key, round_for_file(number)),
            None => toml_file::remove(table, key),
        }
    }
    set_damping(table, &handling.damping);
    text::write(path, toml_file::to_text_like(&document, &original).as_bytes())
}

fn set_damping(handling_table: &mut Item, damping: &Damping) {
    if handling_table.get("damping").is_none() {
        toml_file::set(handling_table, "damping", InlineTable::new());
    }
    let Some(table) = handling_table.get_mut("damping") else { return };
    let rates_per_s = [
        ("surge", damping.surge_per_s),
        ("sway", damping.sway_per_s),
        ("heave", damping.heave_per_s),
        ("roll", damping.roll_per_s),
        ("pitch", damping.pitch_per_s),
        ("yaw", damping.yaw_per_s),
    ];
    for (key, rate_per_s) in rates_per_s {
        toml_file::set(table, key, round_for_file(rate_per_s));
    }
}

/// Rounds to six decimals, so that 30° is not written as 29.999999999999996 after its trip through radians.
fn round_for_file(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::import::ShipFile;

    #[test]
    fn saved_handling_is_read_back_and_the_rest_of_the_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ship.toml");
        fs::write(folder.path().join("ship-v1.hull"), include_bytes!("../../tests/files/ship-v1.hull")).unwrap();
        let with_handling = include_str!("../../tests/files/ship-v1.toml").replace('\n', "\r\n");
        let without_handling = with_handling.split("[handling]").next().unwrap();
        let handling = Handling {
            top_speed_m_s: Some(9.5),
            heel_limit_rad: Some(30_f64.to_radians()),
            damping: Damping { roll_per_s: 1.25, ..Handling::default().damping },
            ..Handling::default()
        };

        for text in [&with_handling[..], without_handling] {
            fs::write(&path, text).unwrap();
            save(&path, &handling).unwrap();
            assert_eq!(ShipFile::load(&path).unwrap().settings.handling, handling);
            assert!(fs::read_to_string(&path).unwrap().starts_with(without_handling.trim_end()));
        }
    }
}
