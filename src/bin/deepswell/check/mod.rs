//! `deepswell check`: reads a file or a folder as the game would, and lists everything that is wrong.

mod mistake;
mod recovery;
mod source;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use deepswell::combat::{AbilityId, CombatData, EffectId, Loader, WeaponId};
use deepswell::import::ShipFile;
use deepswell::{Error, Scene, SeaSettings};
use toml::de::DeTable;

use crate::hull_flags::{HullFlags, has_extension, is_ship_file, warn_of};
use source::Source;

const MODEL_EXTENSIONS: [&str; 5] = ["obj", "stl", "gltf", "glb", "fbx"];
/// A file with any of these is a ship file, even if its `[hull]` is misspelt.
const SHIP_TABLES: [&str; 4] = ["hull", "propeller", "rudder", "sail"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a ship file, a combat file, a model, or a folder of them
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments) -> Result<()> {
    let mut report = Report::default();
    if path.is_dir() {
        report.check_folder(path)?;
    } else {
        report.check_file(path);
    }
    if let Some(last) = report.errors.pop() {
        report.errors.iter().for_each(|error| crate::output::report(error));
        bail!(last);
    }
    let mut out = std::io::stdout().lock();
    for (path, summary) in report.summaries {
        writeln!(out, "{}: {summary}", path.display().to_string().escape_debug())?;
    }
    Ok(())
}

#[derive(Default)]
struct Report {
    /// Each begins with its file.
    errors: Vec<String>,
    /// What each file holds. They are printed only if there is no error.
    summaries: Vec<(PathBuf, String)>,
    /// Whether each ship file that has been checked is sound. A folder and its scenes may name the same one.
    ships: HashMap<PathBuf, bool>,
}

impl Report {
    fn check_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = folder.read_dir().with_context(|| format!("{}: cannot list it", folder.display()))?;
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| (is_ship_file(path) || is_model(path)) && !is_hidden(path) && !path.is_dir());
        ensure!(!paths.is_empty(), "{}: there is no .toml file or model in it; give another folder", folder.display());
        paths.sort();

        let (models, texts): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_model(path));
        let sources: Vec<Source> = texts.iter().filter_map(|path| self.read(path)).collect();
        // A model that a scene or a ship file names is checked with that, since it may be land or a deck and no hull.
        let all_text: String = sources.iter().map(Source::text).collect();
        let is_named = |model: &PathBuf| {
            let name = model.file_name().unwrap_or_default().to_string_lossy();
            all_text.split(['"', '\'', '/', '\\']).any(|word| word == name)
        };

        let (combat, others): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|source| Loader::is_combat_file(&source.outline()));
        if !combat.is_empty() {
            let data = self.load(combat, |sources| {
                let texts: Vec<String> = sources.iter().map(Source::text).collect();
                Loader::default().parse(sources.iter().zip(&texts).map(|(source, text)| (&*source.path, &**text)))
            });
            self.summaries.extend(data.map(|data| (folder.to_owned(), describe_combat(&data))));
        }
        others.into_iter().for_each(|source| self.check_source(source));
        models.iter().filter(|model| !is_named(model)).for_each(|model| self.check_model(model));
        Ok(())
    }

    fn check_file(&mut self, path: &Path) {
        if is_model(path) {
            self.check_model(path);
        } else if let Some(source) = self.read(path) {
            self.check_source(source);
        }
    }

    fn check_source(&mut self, source: Source) {
        let (path, outline) = (source.path.clone(), source.outline());
        if Loader::is_combat_file(&outline) {
            let data = self.load(vec![source], |sources| load_in_its_folder(&path, &sources[0].text()));
            self.summaries.extend(data.map(|data| (path, describe_combat(&data))));
        } else if is_ship(&outline) {
            self.check_ship(&path);
        } else {
            self.check_scene(source);
        }
    }

    fn check_model(&mut self, path: &Path) {
        if let Some(loaded) = self.note_error(HullFlags::default().load(path, &SeaSettings::default())) {
            let (size_m, mass_kg) = (loaded.settings.hull.size_m(), loaded.settings.hull.mass().mass_kg);
            let summary = format!(
                "a sound model, whose hull is {:.1} m long and {:.1} m wide and floats {:.1} t",
                size_m.x,
                size_m.z,
                mass_kg / 1e3
            );
            self.summaries.push((path.to_owned(), summary));
        }
    }

    /// Says whether it is sound.
    fn check_ship(&mut self, path: &Path) -> bool {
        let key = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(&is_sound) = self.ships.get(&key) {
            return is_sound;
        }
        let errors_before = self.errors.len();
        let parse = |sources: &[Source]| {
            ShipFile::parse(&sources[0].text(), folder_of(path)).map_err(|error| Error::Invalid(error.to_string()))
        };
        let loaded = self.read(path).and_then(|source| self.load(vec![source], parse));
        let is_sound = self.errors.len() == errors_before;
        if let Some(ShipFile { settings, prepared, .. }) = loaded.filter(|_| is_sound) {
            warn_of(&prepared);
            let (mass_t, stations) = (settings.hull.mass().mass_kg / 1e3, settings.deck.stations().len());
            self.summaries.push((path.to_owned(), format!("a sound ship of {mass_t:.1} t, with {stations} stations")));
        }
        self.ships.insert(key, is_sound);
        is_sound
    }

    fn check_scene(&mut self, source: Source) {
        let (path, errors_before) = (source.path.clone(), self.errors.len());
        let Some(scene) = self.load(vec![source], |sources| Scene::parse(&sources[0].text())) else { return };
        let scene = scene.in_folder(folder_of(&path));
        let in_scene = |error: Error| anyhow!("{}: {error}", path.display());

        let mut are_ships_sound = true;
        for file in scene.ships.iter().filter_map(|ship| ship.file.as_ref()) {
            are_ships_sound &= self.check_ship(file);
        }
        #[cfg(feature = "render")]
        if let Some(file) = &scene.panorama {
            self.note_error(deepswell::render::Panorama::load(file).map_err(in_scene));
        }
        let site = scene.site().map_err(|first| errors_of_land(&scene, first));
        for error in site.as_ref().err().into_iter().flatten() {
            self.errors.push(format!("{}: {error}", path.display()));
        }

        // A repaired scene may have its bodies elsewhere, so only a sound one is launched.
        if let Some(site) = site.ok().filter(|_| are_ships_sound && self.errors.len() == errors_before)
            && let Some(launched) = self.note_error(scene.launch(&site, 0.0).map_err(in_scene))
        {
            self.errors.extend(launched.faults.iter().map(|fault| format!("{}: {fault}", path.display())));
            let (ships, bodies) = (launched.ships.len(), launched.bodies.len());
            self.summaries.push((path, format!("a sound scene, with {ships} ships and {bodies} other bodies")));
        }
    }

    fn read(&mut self, path: &Path) -> Option<Source> {
        self.note_error(read(path)).map(|text| Source::new(path.to_owned(), &text))
    }

    /// Notes every mistake, in the order of the lines, and gives what the files hold once those are repaired.
    fn load<T>(&mut self, sources: Vec<Source>, loader: impl Fn(&[Source]) -> deepswell::Result<T>) -> Option<T> {
        let mut recovered = recovery::load(sources, loader);
        recovered.mistakes.sort();
        self.errors.extend(recovered.mistakes.iter().map(ToString::to_string));
        recovered.loaded
    }

    fn note_error<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.errors.push(format!("{error:#}"))).ok()
    }
}

/// The errors of a scene whose site has failed with the `first`: each part of its land is read by itself.
fn errors_of_land(scene: &Scene, first: Error) -> Vec<String> {
    let mut parts = vec![Scene::default(); scene.land.len() + 1];
    for (part, land) in parts.iter_mut().zip(&scene.land) {
        part.land.push(land.clone());
    }
    parts[scene.land.len()].shelter = scene.shelter.clone();
    let mut errors = vec![first.to_string()];
    for error in parts.iter().filter_map(|part| part.site().err()).map(|error| error.to_string()) {
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    errors
}

fn is_ship(text: &str) -> bool {
    DeTable::parse(text).is_ok_and(|table| SHIP_TABLES.iter().any(|&key| table.get_ref().contains_key(key)))
}

fn is_model(path: &Path) -> bool {
    MODEL_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn read(path: &Path) -> Result<String> {
    let is_something_else = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    ensure!(!is_something_else, "{}: it is not a file; is it the right one?", path.display());
    crate::files::read_text(path).context(path.display().to_string())
}

fn describe_combat(data: &CombatData) -> String {
    let [weapons, abilities, effects] =
        [data.all::<WeaponId>().len(), data.all::<AbilityId>().len(), data.all::<EffectId>().len()];
    format!("sound combat data: {weapons} weapons, {abilities} abilities and {effects} effects, with the built-in ones")
}

/// One combat file by itself or, if it needs them, with the others beside it.
pub fn load_in_its_folder(path: &Path, text: &str) -> Result<Arc<CombatData>, Error> {
    Loader::default().parse([(path, text)]).or_else(|alone| {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let beside = Loader::read_folder(folder).unwrap_or_default();
        let others = beside.iter().filter(|(other, _)| other.file_name() != path.file_name());
        let files = others.map(|(other, text)| (other.as_path(), text.as_str())).chain([(path, text)]);
        let is_its_own = |error: &Error| matches!(error, Error::Line { path: at, .. } if at == path);
        Loader::default().parse(files).map_err(|error| if is_its_own(&error) { error } else { alone })
    })
}
