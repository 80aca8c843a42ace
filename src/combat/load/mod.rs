//! Files become [`CombatData`].

mod compile;
mod fields;
mod graph;
mod loops;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use fields::Fields;
use source::Source;

use super::{CombatData, Condition, DamageStage, Task};
use crate::Result;
use crate::error::check;
use crate::text::{in_file, read};

macro_rules! built_in {
    ($($name:literal),*) => { [$((concat!("built-in ", $name), include_str!(concat!("../../../assets/combat/", $name)))),*] };
}
const BUILT_IN: [(&str, &str); 7] =
    built_in!("core.toml", "reactions.toml", "abilities.toml", "pistol.toml", "cutlass.toml", "axe.toml", "match.toml");
const MOST_FILES: usize = 256;

type Reader<T> = Arc<dyn Fn(&mut Fields) -> Result<Box<T>> + Send + Sync>;

/// Reads combat files over the built-in ones. It knows the tasks, conditions and damage stages that they may name, and
/// a game can add its own.
#[derive(Clone)]
pub struct Loader {
    tasks: BTreeMap<String, Reader<dyn Task>>,
    conditions: BTreeMap<String, Reader<dyn Condition>>,
    stages: BTreeMap<String, Reader<dyn DamageStage>>,
    rate_hz: f64,
}

impl Default for Loader {
    fn default() -> Self {
        let bare = Self { tasks: BTreeMap::new(), conditions: BTreeMap::new(), stages: BTreeMap::new(), rate_hz: 60.0 };
        super::damage::with_built_in(super::conditions::with_built_in(super::tasks::with_built_in(bare)))
    }
}

impl Loader {
    /// The same, knowing `{ do = "NAME", ... }` in a timeline.
    #[must_use]
    pub fn with_task<T: Task + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.tasks.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// The same, knowing `{ is = "NAME", ... }` among conditions.
    #[must_use]
    pub fn with_condition<T: Condition + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.conditions.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// The same, knowing `{ do = "NAME", ... }` among damage stages.
    #[must_use]
    pub fn with_stage<T: DamageStage + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.stages.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// The same, for a host that ticks at 10 to 1,000 Hz. The default is 60.
    #[must_use]
    pub fn with_rate(self, rate_hz: f64) -> Self {
        Self { rate_hz, ..self }
    }

    /// Reads every combat file in a folder.
    ///
    /// # Errors
    /// As [`read_folder`](Self::read_folder) and [`parse`](Self::parse).
    pub fn load(&self, folder: impl AsRef<Path>) -> Result<Arc<CombatData>> {
        self.parse(Self::read_folder(folder)?.iter().map(|(path, text)| (path.as_path(), text.as_str())))
    }

    /// The path and text of each `.toml` file in a folder, but for hidden ones, scenes and ship files.
    ///
    /// # Errors
    /// If the folder or a file cannot be read, or there are over 256.
    pub fn read_folder(folder: impl AsRef<Path>) -> Result<Vec<(PathBuf, String)>> {
        let folder = folder.as_ref();
        let entries = std::fs::read_dir(folder)
            .map_err(|error| in_file(folder, &format_args!("cannot list it ({error}); give a folder")))?;
        let is_meant = |path: &PathBuf| {
            let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && !is_hidden && path.is_file()
        };
        let mut paths: Vec<_> = entries.flatten().map(|it| it.path()).filter(is_meant).take(MOST_FILES + 1).collect();
        check("the number of combat files", paths.len() as f64, 0.0..=MOST_FILES as f64)?;
        paths.sort();
        let files =
            paths.into_iter().map(|path| Ok((path.clone(), read(&path).map_err(|error| in_file(&path, &error))?)));
        files.filter(|it| it.as_ref().map_or(true, |it| Self::is_combat_file(&it.1))).collect()
    }

    /// Whether a TOML text is not plainly a scene or a ship file.
    #[doc(hidden)]
    pub fn is_combat_file(text: &str) -> bool {
        source::is_combat(text)
    }

    /// Compiles these paths and texts. What they define takes the place of anything built in of the same name.
    ///
    /// # Errors
    /// If a file is wrong in any way. The error has its path, its line and a remedy.
    pub fn parse<'a>(&self, files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Result<Arc<CombatData>> {
        check("the tick rate (Hz)", self.rate_hz, 10.0..=1e3)?;
        let built_in = BUILT_IN.into_iter().map(|(name, text)| Source::parse(Path::new(name), text, true));
        let sources = built_in.chain(files.into_iter().map(|(path, text)| Source::parse(path, text, false)));
        compile::compile(self, &sources.collect::<Result<Vec<_>>>()?).map(Arc::new)
    }

    /// Compiles one file by itself or, if it needs them, with the other combat files in its folder.
    #[allow(dead_code, reason = "the file checker and the combo editor use it")]
    pub(crate) fn parse_in_its_folder(&self, path: &Path, text: &str) -> Result<Arc<CombatData>> {
        let error_alone = match self.parse([(path, text)]) {
            Ok(data) => return Ok(data),
            Err(error) => error,
        };
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let neighbours = Self::read_folder(folder).unwrap_or_default();
        let others = neighbours.iter().filter(|(other, _)| other.file_name() != path.file_name());
        let files = others.map(|(other, text)| (other.as_path(), text.as_str())).chain([(path, text)]);
        self.parse(files).map_err(|error| match &error {
            crate::Error::Line { path: faulty, .. } if faulty == path => error,
            _ => error_alone,
        })
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("tasks", &self.tasks.keys()).finish_non_exhaustive()
    }
}
