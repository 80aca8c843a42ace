//! Compiles combat files into [`CombatData`].
//!
//! `source.rs` parses each file and keeps the position of every value. `compile.rs` interns the names, and then has
//! each definition read itself from its table through [`Fields`]. `combo_graph.rs` compiles the weapons, and
//! `cycles.rs` refuses effects that would never stop triggering each other. Only `folder.rs` uses the file system.

mod combo_graph;
mod compile;
mod cycles;
mod definitions;
mod fields;
mod folder;
mod source;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use fields::Fields;
use source::{Origin, Source};

use super::{CombatData, Condition, DamageStage, Task, conditions, damage, tasks};
use crate::Result;
use crate::error::check;

macro_rules! built_in_file {
    ($name:literal) => {
        (concat!("built-in ", $name), include_str!(concat!("../../../assets/combat/", $name)))
    };
}

/// The name and the text of each built-in file. Their order and every line of them, comments too, go into the
/// [fingerprint](CombatData::fingerprint) that servers and clients compare.
const BUILT_IN_FILES: [(&str, &str); 7] = [
    built_in_file!("core.toml"),
    built_in_file!("reactions.toml"),
    built_in_file!("abilities.toml"),
    built_in_file!("pistol.toml"),
    built_in_file!("cutlass.toml"),
    built_in_file!("axe.toml"),
    built_in_file!("match.toml"),
];

const DEFAULT_RATE_HZ: f64 = 60.0;

/// A function that makes a task, a condition or a damage stage from its table.
type Factory<T> = Arc<dyn Fn(&mut Fields) -> Result<Box<T>> + Send + Sync>;

/// The factories of one kind, by the names that files use for them.
type Registry<T> = BTreeMap<String, Factory<T>>;

/// Compiles combat files, on top of the built-in ones, into [`CombatData`].
///
/// A loader is also the registry of the tasks, conditions and damage stages that files can name. A game adds its own to
/// it. [`load`](Self::load) reads a folder, and [`parse`](Self::parse) takes text and needs no file system:
///
/// ```
/// use deepswell::combat::Loader;
///
/// let data = Loader::default().parse([("fast-guns.toml".as_ref(), "version = 1\n[cannon]\nreload = 1.5")])?;
/// assert_eq!(data.cannon().reload_s, 1.5);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader {
    tasks: Registry<dyn Task>,
    conditions: Registry<dyn Condition>,
    stages: Registry<dyn DamageStage>,
    rate_hz: f64,
}

impl Default for Loader {
    fn default() -> Self {
        let empty = Self {
            tasks: Registry::new(),
            conditions: Registry::new(),
            stages: Registry::new(),
            rate_hz: DEFAULT_RATE_HZ,
        };
        let loader = tasks::register_built_in(empty);
        let loader = conditions::register_built_in(loader);
        damage::register_built_in(loader)
    }
}

impl Loader {
    /// Registers a task, so that an action's `tasks` can have `{ do = "NAME", ... }`. `read` reads the other keys.
    #[must_use]
    pub fn with_task<T: Task + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.tasks.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// Registers a condition, so that `conditions` can have `{ is = "NAME", ... }`. `read` reads the other keys.
    #[must_use]
    pub fn with_condition<T: Condition + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.conditions.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// Registers a damage stage, so that `stages` can have `{ do = "NAME", ... }`. `read` reads the other keys.
    #[must_use]
    pub fn with_stage<T: DamageStage + 'static>(
        mut self,
        name: &str,
        read: impl Fn(&mut Fields) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.stages.insert(name.to_owned(), Arc::new(move |fields| Ok(Box::new(read(fields)?))));
        self
    }

    /// Sets the host's tick rate, from 10 to 1,000 Hz, at which the files' times become ticks. The default is 60 Hz.
    #[must_use]
    pub fn with_rate(self, rate_hz: f64) -> Self {
        Self { rate_hz, ..self }
    }

    /// Compiles files that are given as text. Each path is only a label for error messages, and is never opened.
    ///
    /// A definition in these files replaces any built-in one of the same name.
    ///
    /// # Errors
    /// The first mistake in the files, with its path, its line and a remedy. Its kind is
    /// [`Malformed`](crate::ErrorKind::Malformed), unless the file is of a [newer
    /// version](crate::ErrorKind::NewerVersion) or there are [too many](crate::ErrorKind::TooLarge) names. A bad tick
    /// rate is [`OutOfRange`](crate::ErrorKind::OutOfRange).
    pub fn parse<'a>(&self, files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Result<Arc<CombatData>> {
        check("the tick rate (Hz)", self.rate_hz, 10.0..=1e3)?;
        let mut sources = Vec::new();
        for (name, text) in BUILT_IN_FILES {
            sources.push(Source::parse(Path::new(name), text, Origin::BuiltIn)?);
        }
        for (path, text) in files {
            sources.push(Source::parse(path, text, Origin::User)?);
        }
        compile::compile(self, &sources).map(Arc::new)
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("tasks", &self.tasks.keys()).finish_non_exhaustive()
    }
}
