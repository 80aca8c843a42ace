//! The ships that come with the library. Each has a ship file in `assets/ships/`, and a hull that is lofted by code.

use std::sync::OnceLock;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::ShipFile;
use crate::boats::{Loft, sloop, speedboat, tug};

/// One of the ships that come with the library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BuiltInShip {
    /// A 24 m two-masted sailing ship with an auxiliary engine.
    #[default]
    Brig,
    /// A 6 m open planing boat with a 150 hp outboard, which is called `"engine"`.
    Speedboat,
    /// An 18 m tug with the screws `"port"` and `"starboard"`, the thruster `"bow"` and the winch `"tow"`.
    Tug,
    /// A 10 m yacht with the sails `"main"` and `"jib"`, and an auxiliary engine.
    Sloop,
}

impl BuiltInShip {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Brig, Self::Speedboat, Self::Tug, Self::Sloop];

    /// Returns its name, as files and the command spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brig => "brig",
            Self::Speedboat => "speedboat",
            Self::Tug => "tug",
            Self::Sloop => "sloop",
        }
    }

    /// Returns the one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|ship| ship.name() == name)
    }

    /// Returns a boat's lines. The brig has a module of its own.
    pub(crate) fn loft(self) -> Option<Loft> {
        match self {
            Self::Brig => None,
            Self::Speedboat => Some(speedboat::LOFT),
            Self::Tug => Some(tug::LOFT),
            Self::Sloop => Some(sloop::LOFT),
        }
    }

    pub(super) fn hull(self) -> Vec<[DVec3; 3]> {
        self.loft().map_or_else(crate::brig::hull, Loft::hull)
    }

    fn text(self) -> &'static str {
        match self {
            Self::Brig => include_str!("../../../assets/ships/brig.toml"),
            Self::Speedboat => include_str!("../../../assets/ships/speedboat.toml"),
            Self::Tug => include_str!("../../../assets/ships/tug.toml"),
            Self::Sloop => include_str!("../../../assets/ships/sloop.toml"),
        }
    }
}

impl ShipFile {
    /// Returns a built-in ship. The first call for each prepares its hull, which takes about a second.
    pub fn built_in(ship: BuiltInShip) -> Self {
        static FILES: [OnceLock<ShipFile>; BuiltInShip::ALL.len()] = [const { OnceLock::new() }; _];
        FILES[ship as usize].get_or_init(|| Self::parse(ship.text(), "").expect("a built-in ship is valid")).clone()
    }

    /// Returns the built-in brig.
    pub fn brig() -> Self {
        Self::built_in(BuiltInShip::Brig)
    }
}
