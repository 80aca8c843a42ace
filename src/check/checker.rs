//! Walks a folder or a file and the files that it names, and gives each to its loader.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::diagnostic::Diagnostic;
use super::file_type::{TextType, is_checked_in_folder, is_model};
use super::source::Source;
use super::{Contents, Report, ValidFile, recovery};
use crate::combat::Loader;
use crate::error::{require, require_or};
use crate::import::{HullSettings, Model, ShipFile, Step};
use crate::{Error, ErrorKind, Result, Scene, Ship, ShipSettings, Site, text};

/// One run of the check, with the report so far.
pub(super) struct Checker<'a> {
    report: Report,
    /// Whether each ship file so far was valid, by its canonical path. A folder and its scenes may name the same one.
    ship_is_valid: HashMap<PathBuf, bool>,
    progress: &'a mut dyn FnMut(&Model, Step),
}

impl<'a> Checker<'a> {
    pub fn new(progress: &'a mut dyn FnMut(&Model, Step)) -> Self {
        Self { report: Report::default(), ship_is_valid: HashMap::new(), progress }
    }

    pub fn check(mut self, path: &Path) -> Report {
        if path.is_dir() {
            self.check_folder(path);
        } else if is_model(path) {
            self.check_model(path);
        } else if let Some(source) = self.read(path) {
            self.check_text(source);
        }
        self.report
    }

    fn check_folder(&mut self, folder: &Path) {
        let Some(paths) = self.keep_error(folder, list_files(folder)) else { return };
        let (mut models, text_paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_model(path));
        let sources: Vec<Source> = text_paths.iter().filter_map(|path| self.read(path)).collect();

        // A model that a scene or a ship file names is checked with that file, since it may be land or a deck.
        let all_text: String = sources.iter().map(Source::text).collect();
        models.retain(|model| !is_named_in(&all_text, model));

        let (combat_sources, other_sources): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|source| TextType::of(source) == TextType::Combat);
        if !combat_sources.is_empty() {
            self.check_combat_folder(folder, combat_sources);
        }
        for source in other_sources {
            self.check_text(source);
        }
        for model in models {
            self.check_model(&model);
        }
    }

    fn check_text(&mut self, source: Source) {
        match TextType::of(&source) {
            TextType::Combat => self.check_combat_file(source),
            TextType::Ship => _ = self.check_ship(&source.path),
            TextType::Scene => self.check_scene(source),
        }
    }

    /// Checks a folder's combat files together, since they refer to one another.
    fn check_combat_folder(&mut self, folder: &Path, sources: Vec<Source>) {
        self.check_sources(folder, sources, |sources| {
            let texts: Vec<String> = sources.iter().map(Source::text).collect();
            let files = sources.iter().zip(&texts).map(|(source, text)| (source.path.as_path(), text.as_str()));
            Loader::default().parse(files).map(Contents::Combat)
        });
    }

    fn check_combat_file(&mut self, source: Source) {
        let path = source.path.clone();
        self.check_sources(&path, vec![source], |sources| {
            Loader::default().parse_in_its_folder(&path, &sources[0].text()).map(Contents::Combat)
        });
    }

    /// Checks a ship file unless it has been checked already, and says whether it is valid.
    fn check_ship(&mut self, path: &Path) -> bool {
        let canonical_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(&is_valid) = self.ship_is_valid.get(&canonical_path) {
            return is_valid;
        }
        let load = |sources: &[Source]| match ShipFile::parse(&sources[0].text(), folder_of(path)) {
            Ok(ship) => Ok(Contents::Ship(Box::new(ship))),
            // An error in one of the ship's meshes is reported under the ship file that names it.
            Err(error) => Err(error.in_file(path)),
        };
        let is_valid = self.read(path).is_some_and(|source| self.check_sources(path, vec![source], load));
        self.ship_is_valid.insert(canonical_path, is_valid);
        is_valid
    }

    fn check_model(&mut self, path: &Path) {
        match prepare_hull(path, self.progress) {
            Ok(contents) => self.add_valid_file(path, contents),
            Err(error) => self.report.errors.push(error),
        }
    }

    fn check_scene(&mut self, source: Source) {
        let path = source.path.clone();
        let errors_before = self.report.errors.len();
        let Some(scene) = self.load_with_recovery(vec![source], |sources| Scene::parse(&sources[0].text())) else {
            return;
        };
        let scene = scene.in_folder(folder_of(&path));

        let mut are_ships_valid = true;
        for ship_path in scene.ships.iter().filter_map(|ship| ship.file.as_ref()) {
            are_ships_valid &= self.check_ship(ship_path);
        }
        #[cfg(feature = "render")]
        if let Some(panorama_path) = &scene.panorama {
            self.keep_error(&path, crate::render::Panorama::load(panorama_path));
        }
        let Some(site) = self.check_land(&path, &scene) else { return };

        // A repaired scene may have its bodies elsewhere, so only one with no error so far is launched.
        if !are_ships_valid || self.report.errors.len() > errors_before {
            return;
        }
        let Some(launched) = self.keep_error(&path, scene.launch(&site, 0.0)) else { return };
        if launched.faults.is_empty() {
            self.add_valid_file(&path, Contents::Scene(Box::new(scene)));
        }
        for fault in launched.faults {
            self.report.errors.push(Error::Invalid(fault).in_file(&path));
        }
    }

    /// Loads a scene's site. If that fails, each part of the land is loaded by itself to find the other errors.
    fn check_land(&mut self, path: &Path, scene: &Scene) -> Option<Site> {
        let mut errors = match scene.site() {
            Ok(site) => return Some(site),
            Err(first_error) => vec![first_error],
        };
        let land_parts = scene.land.iter().map(|part| Scene { land: vec![part.clone()], ..Scene::default() });
        let shelter = Scene { shelter: scene.shelter.clone(), ..Scene::default() };
        let flow = Scene { flow: scene.flow.clone(), sea: scene.sea.clone(), ..Scene::default() };
        for error in land_parts.chain([shelter, flow]).filter_map(|part| part.site().err()) {
            if !errors.iter().any(|known| known.to_string() == error.to_string()) {
                errors.push(error);
            }
        }
        self.report.errors.extend(errors.into_iter().map(|error| error.in_file(path)));
        None
    }

    /// Reports texts that belong together as valid under `path`, or reports their errors. It says which it did.
    fn check_sources(
        &mut self,
        path: &Path,
        sources: Vec<Source>,
        load: impl Fn(&[Source]) -> Result<Contents>,
    ) -> bool {
        let errors_before = self.report.errors.len();
        let contents = self.load_with_recovery(sources, load);
        let is_valid = self.report.errors.len() == errors_before;
        if is_valid && let Some(contents) = contents {
            self.add_valid_file(path, contents);
        }
        is_valid
    }

    /// Reports every error in the order of the lines, and gives what the texts hold once those are repaired.
    fn load_with_recovery<T>(&mut self, sources: Vec<Source>, load: impl Fn(&[Source]) -> Result<T>) -> Option<T> {
        let mut recovered = recovery::load(sources, load);
        recovered.diagnostics.sort_by(|first, second| first.sort_key().cmp(&second.sort_key()));
        self.report.errors.extend(recovered.diagnostics.into_iter().map(Diagnostic::into_error));
        recovered.loaded
    }

    fn read(&mut self, path: &Path) -> Option<Source> {
        let text = self.keep_error(path, read_plain_file(path))?;
        Some(Source::new(path.to_owned(), &text))
    }

    /// Gives a result's value, or adds its error to the report under this path.
    fn keep_error<T>(&mut self, path: &Path, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report.errors.push(error.in_file(path))).ok()
    }

    fn add_valid_file(&mut self, path: &Path, contents: Contents) {
        self.report.valid_files.push(ValidFile { path: path.to_owned(), contents });
    }
}

/// Prepares a model as a hull, with the axes that its shape suggests and the default for every other setting.
fn prepare_hull(path: &Path, progress: &mut dyn FnMut(&Model, Step)) -> Result<Contents> {
    let in_file = |error: Error| error.in_file(path);
    // Choosing no node by name keeps them all, but for the markers that are not part of the ship.
    let no_names: &[&str] = &[];
    let model = Model::load(path)?.only(no_names).map_err(in_file)?;
    let axes = model.find_axes(None, None, 1.0);
    let settings = HullSettings::default().with_axes(axes.up, axes.bow);
    let prepared = model.prepare_with_progress(&settings, |step| progress(&model, step)).map_err(in_file)?;
    Ship::new(&ShipSettings::new(prepared.hull.clone())).map_err(in_file)?;
    Ok(Contents::Model { axes, prepared })
}

/// The files to check in a folder, in the order of their names.
fn list_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let cannot_list = |error: io::Error| Error::new(ErrorKind::Io, format!("cannot list it: {error}"));
    let entries = folder.read_dir().map_err(cannot_list)?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| is_checked_in_folder(path));
    require(!paths.is_empty(), "there is no .toml file or model in it; give another folder")?;
    paths.sort();
    Ok(paths)
}

/// Reads a text file. Anything else, such as a pipe, is refused, since reading it could wait for ever.
fn read_plain_file(path: &Path) -> Result<String> {
    let is_something_else = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    require_or(!is_something_else, ErrorKind::Io, "it is not a file; is it the right one?")?;
    text::read(path)
}

/// Whether a model's file name ends some quoted path in the text.
fn is_named_in(text: &str, model: &Path) -> bool {
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    text.split(['"', '\'', '/', '\\']).any(|word| word == name)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
