//! `deepswell check`: prints the library's report on a file or a folder.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use deepswell::check::{Contents, Report, ValidFile, check_path};
use deepswell::combat::{AbilityId, EffectId, WeaponId};

use crate::hull_flags::{ProgressNotes, axis_warnings, note_axes, unit_warning};
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a ship file, a combat file, a model, or a folder of them
    path: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut progress = ProgressNotes::new();
    let Report { mut errors, valid_files, .. } =
        check_path(&arguments.path, |model, step| progress.begin(step, model.triangle_count()));
    for file in &valid_files {
        print_warnings(file);
    }

    // `main` prints the last error, and sets the exit status.
    if let Some(last_error) = errors.pop() {
        for error in errors {
            output::report(&error.to_string());
        }
        return Err(last_error.into());
    }
    let mut out = std::io::stdout().lock();
    for ValidFile { path, contents, .. } in &valid_files {
        writeln!(out, "{}: {}", path.display().to_string().escape_debug(), summary(contents))?;
    }
    Ok(())
}

fn print_warnings(file: &ValidFile) {
    match &file.contents {
        Contents::Ship(ship) => output::warn_of_each(&ship.prepared.warnings),
        Contents::Model { axes, prepared, .. } => {
            output::warn_of_each(&prepared.warnings);
            output::warn_of_each(unit_warning(axes).as_slice());
            output::warn_of_each(&axis_warnings(axes));
            note_axes(&file.path, axes);
        }
        _ => {}
    }
}

fn summary(contents: &Contents) -> String {
    match contents {
        Contents::Scene(scene) => {
            format!("a sound scene, with {} ships and {} other bodies", scene.ships.len(), scene.bodies.len())
        }
        Contents::Ship(ship) => {
            let mass_t = ship.settings.hull.mass().mass_kg / 1e3;
            format!("a sound ship of {mass_t:.1} t, with {} stations", ship.settings.deck.stations().len())
        }
        Contents::Combat(data) => format!(
            "sound combat data: {} weapons, {} abilities and {} effects, with the built-in ones",
            data.all::<WeaponId>().len(),
            data.all::<AbilityId>().len(),
            data.all::<EffectId>().len()
        ),
        Contents::Model { prepared, .. } => {
            let size_m = prepared.hull.size_m();
            let mass_t = prepared.hull.mass().mass_kg / 1e3;
            format!(
                "a sound model, whose hull is {:.1} m long and {:.1} m wide and floats {mass_t:.1} t",
                size_m.x, size_m.z
            )
        }
        _ => "a sound file".to_owned(),
    }
}
