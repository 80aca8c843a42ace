//! `deepswell check`: reads a file or a folder as the game would, and says what is wrong.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use deepswell::combat::{AbilityId, CombatData, EffectId, Loader, WeaponId};
use deepswell::import::ShipFile;
use deepswell::{Error, Scene};

use crate::hull_flags::{is_ship_file, warn_of};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a ship file, a combat file, or a folder of them
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let mut say = |path: &Path, found: String| writeln!(out, "{}: {found}", path.display().to_string().escape_debug());
    if !path.is_dir() {
        return Ok(say(path, file(path)?)?);
    }
    let combat = Loader::read_folder(path)?;
    let mut others: Vec<_> = path.read_dir()?.flatten().map(|it| it.path()).filter(|it| is_ship_file(it)).collect();
    others.retain(|it| {
        combat.iter().all(|file| file.0 != *it)
            && !it.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    });
    ensure!(combat.len() + others.len() > 0, "{}: there is no .toml file in it; give another folder", path.display());
    if !combat.is_empty() {
        say(path, describe(&Loader::default().load(path)?))?;
    }
    others.sort();
    others.iter().try_for_each(|path| Ok(say(path, file(path)?)?))
}

fn file(path: &Path) -> Result<String> {
    let text = read(path)?;
    if Loader::is_combat_file(&text) {
        return Ok(describe(&load_in_its_folder(path, &text)?));
    }
    if text.parse::<toml::Table>().is_ok_and(|it| it.contains_key("hull")) {
        let ShipFile { settings: ship, prepared, .. } = ShipFile::load(path)?;
        warn_of(&prepared);
        return Ok(format!(
            "a sound ship of {:.1} t, with {} stations",
            ship.hull.mass().mass_kg / 1e3,
            ship.deck.stations().len()
        ));
    }
    let scene = Scene::load(path)?;
    scene.site().and_then(|site| scene.launch(&site, 0.0)).context(path.display().to_string())?;
    #[cfg(feature = "render")]
    scene.panorama.as_ref().map(deepswell::render::Panorama::load).transpose()?;
    Ok(format!("a sound scene, with {} ships and {} other bodies", scene.ships.len(), scene.bodies.len()))
}

pub fn read(path: &Path) -> Result<String> {
    ensure!(
        !path.metadata().is_ok_and(|it| !it.is_file()),
        "{}: it is not a file; is it the right one?",
        path.display()
    );
    crate::files::read_text(path).context(path.display().to_string())
}

fn describe(data: &Arc<CombatData>) -> String {
    let counts = [data.all::<WeaponId>().len(), data.all::<AbilityId>().len(), data.all::<EffectId>().len()];
    format!(
        "sound combat data: {} weapons, {} abilities and {} effects, with the built-in ones",
        counts[0], counts[1], counts[2]
    )
}

/// One combat file by itself or, if it needs them, with the others beside it.
pub fn load_in_its_folder(path: &Path, text: &str) -> Result<Arc<CombatData>, Error> {
    Loader::default().parse([(path, text)]).or_else(|alone| {
        let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let beside = Loader::read_folder(folder).unwrap_or_default();
        let others =
            beside.iter().filter(|it| it.0.file_name() != path.file_name()).map(|it| (it.0.as_path(), it.1.as_str()));
        let is_its_own = |error: &Error| matches!(error, Error::Line { path: at, .. } if at == path);
        Loader::default()
            .parse(others.chain([(path, text)]))
            .map_err(|error| if is_its_own(&error) { error } else { alone })
    })
}
