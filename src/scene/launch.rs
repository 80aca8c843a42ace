//! Turns a scene's description into a sea, land and a world of floating bodies.
//!
//! The work is in two steps, because reading the land is slow and its result can be launched many times.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Mooring, Scene, land};
use crate::import::{BuiltInShip, ShipFile};
use crate::{BodyId, Land, LineId, Result, Sea, Shelter, World};

/// A scene's static environment: its land, read from its files, and its sea as that land shelters it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "environment")]
pub struct Site {
    /// The sea, with its shelter.
    pub sea: Sea,
    /// The land, which may be empty.
    pub land: Land,
}

impl Site {
    /// [Bakes](Sea::bake_ahead) the coast for a span of time, and gives `log` a line of progress about once a second.
    ///
    /// # Errors
    /// If a time is NaN or more than 10¹⁰ s from zero.
    pub fn bake_ahead(&self, span_s: Range<f64>, log: impl Fn(&str)) -> Result<()> {
        let mut last_line = None;
        self.sea.bake_ahead(span_s, |share| {
            if last_line.get_or_insert_with(Instant::now).elapsed() >= Duration::from_secs(1) {
                log(&format!("Baking the coast: {:.0}%", 100.0 * share));
                last_line = None;
            }
        })
    }
}

/// An instance of a scene: a world with the scene's ships and bodies afloat in it, and their ids.
#[derive(Debug)]
#[non_exhaustive]
#[doc(alias = "scene instance")]
pub struct Launched {
    /// The world that they float in.
    pub world: World,
    /// The id and the ship file of each ship, in the scene's order.
    pub ships: Vec<(BodyId, Arc<ShipFile>)>,
    /// The id of each simple body, in the scene's order.
    pub bodies: Vec<BodyId>,
    /// The line of each mooring and the body that it holds, in the scene's order.
    pub lines: Vec<(LineId, BodyId)>,
    /// A warning for each thing that the scene misplaced, as one line that says what was done and gives a remedy.
    ///
    /// A body inside the land or another body is moved clear, and a mooring that is too short is let out.
    #[doc(alias = "warnings")]
    pub faults: Vec<String>,
}

/// A mooring with the ship or body that it names.
pub(super) struct MooredBody<'a> {
    pub mooring: &'a Mooring,
    /// The body's index in the scene, counting the ships first.
    pub index: usize,
    pub id: BodyId,
}

impl Scene {
    /// Reads the land's files, and makes the sea that the land shelters.
    ///
    /// # Errors
    /// If a setting is invalid, or a file cannot be used. A missing file is [`NotFound`](crate::ErrorKind::NotFound).
    pub fn site(&self) -> Result<Site> {
        self.check()?;
        let land = land::load(&self.land, &self.source)?;
        let mut settings = self.sea.clone();
        if let Some(map) = &self.shelter {
            settings.shelter = Some(Shelter::load_from(&self.source, &map.image, map.middle_m, map.size_m)?);
        }
        settings.flow_map = self.flow.as_ref().map(|flow| flow.load(&self.source)).transpose()?;
        Ok(Site { sea: Sea::new(&land.shelter(&settings)?)?, land })
    }

    /// Makes a world at `time_s`, and spawns the scene's ships, bodies and moorings in it.
    ///
    /// # Errors
    /// If a setting or the time is invalid, or a ship's file cannot be used. A missing file is
    /// [`NotFound`](crate::ErrorKind::NotFound).
    #[doc(alias = "spawn", alias = "instantiate")]
    pub fn launch(&self, site: &Site, time_s: f64) -> Result<Launched> {
        self.check()?;
        let mut world = World::new(&site.sea);
        world.add_land(&site.land)?;
        world.set_time(time_s)?;
        let ships = self.add_ships(&mut world)?;
        let bodies = self.bodies.iter().map(|body| world.add(body)).collect::<Result<_>>()?;

        let ids: Vec<BodyId> = world.bodies().collect();
        let moored_bodies = self.moored_bodies(&ids);

        // A mooring is judged where the scene put its body, but tied where the body ends up after it is moved clear.
        let mut faults = Vec::new();
        for (number, moored) in (1..).zip(&moored_bodies) {
            faults.extend(self.describe_short_mooring(number, moored, &world));
        }
        for separation in world.separate_bodies() {
            faults.push(self.describe_separation(&ids, &separation));
        }
        let mut lines = Vec::new();
        for moored in &moored_bodies {
            lines.push((moored.mooring.tie(&mut world, moored.id), moored.id));
        }
        Ok(Launched { world, ships, bodies, lines, faults })
    }

    /// Adds each ship with its first controls. A file that several ships name is read once.
    fn add_ships(&self, world: &mut World) -> Result<Vec<(BodyId, Arc<ShipFile>)>> {
        let mut files_by_path: HashMap<(Option<&Path>, BuiltInShip), Arc<ShipFile>> = HashMap::new();
        let mut ships = Vec::new();
        for ship in &self.ships {
            let path = (ship.file.as_deref(), ship.built_in);
            let file = match files_by_path.get(&path) {
                Some(file) => Arc::clone(file),
                None => Arc::new(ship.load_file(&self.source)?),
            };
            files_by_path.insert(path, Arc::clone(&file));

            let id = world.add_ship(&file.settings, ship.berth)?;
            if let Some(afloat) = world.ship_mut(id) {
                afloat.set_controls(ship.controls)?;
                afloat.set_autopilot(ship.autopilot.clone())?;
            }
            ships.push((id, file));
        }
        Ok(ships)
    }

    /// Finds the body of each mooring. `ids` are those of the scene's ships and then of its bodies.
    fn moored_bodies(&self, ids: &[BodyId]) -> Vec<MooredBody<'_>> {
        let mut moored_bodies = Vec::new();
        for mooring in &self.moorings {
            if let Some(index) = self.index_of(&mooring.body) {
                moored_bodies.push(MooredBody { mooring, index, id: ids[index] });
            }
        }
        moored_bodies
    }
}
