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

/// Reads a text file that is to be edited. Anything else, such as a pipe, is refused.
#[cfg(feature = "viewer")]
pub fn read(path: &std::path::Path) -> Result<String> {
    let is_something_else = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    anyhow::ensure!(!is_something_else, "{}: it is not a file; is it the right one?", path.display());
    anyhow::Context::context(crate::files::read_text(path), path.display().to_string())
}

/// Compiles one combat file by itself or, if it needs them, with the others in its folder.
#[cfg(feature = "viewer")]
pub fn load_in_its_folder(
    path: &std::path::Path,
    text: &str,
) -> deepswell::Result<std::sync::Arc<deepswell::combat::CombatData>> {
    use deepswell::Error;
    use deepswell::combat::Loader;
    use std::path::Path;

    Loader::default().parse([(path, text)]).or_else(|alone| {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let beside = Loader::read_folder(folder).unwrap_or_default();
        let others = beside.iter().filter(|(other, _)| other.file_name() != path.file_name());
        let files = others.map(|(other, text)| (other.as_path(), text.as_str())).chain([(path, text)]);
        let is_its_own = |error: &Error| matches!(error, Error::Line { path: at, .. } if at == path);
        Loader::default().parse(files).map_err(|error| if is_its_own(&error) { error } else { alone })
    })
}
