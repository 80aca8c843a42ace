//! A body in the portable part of a snapshot: its design, and what it carries from tick to tick.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::assets::{AssetId, LoadedAssets, WrittenAssets};
use super::body::BodyMemory;
use crate::world::World;
use crate::world::body::{Body, Dynamics};
use crate::world::collision::Properties;
use crate::world::design::BodyDesign;
use crate::{
    Anchor, BodyId, BodySettings, BodyState, Cargo, Compartment, Deck, Fin, Handling, Ladder, Probe, Propeller, Result,
    Sail, ShipSettings, Station, Tank, Winch,
};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedBody {
    pub id: BodyId,
    design: SavedDesign,
    properties: Properties,
    /// A deck that has replaced the design's.
    own_deck: Option<SavedDeck>,
    memory: BodyMemory,
}

#[derive(Serialize, Deserialize)]
enum SavedDesign {
    Simple { settings: BodySettings, solid: Option<AssetId> },
    Kinematic { solid: AssetId },
    Ship(SavedShip),
    Hulk(SavedShip),
}

#[derive(Serialize, Deserialize)]
struct SavedShip {
    hull: AssetId,
    /// The model that the hull was prepared from.
    model: Option<AssetId>,
    deck: SavedDeck,
    roll_damping: f64,
    propellers: Vec<Propeller>,
    fins: Vec<Fin>,
    sails: Vec<Sail>,
    tanks: Vec<Tank>,
    cargo: Vec<Cargo>,
    winches: Vec<Winch>,
    anchor: Option<Anchor>,
    compartments: Vec<Compartment>,
    handling: Handling,
    probes: Vec<Probe>,
    collision_m: Vec<Vec<DVec3>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedDeck {
    mesh: AssetId,
    ladders: Vec<Ladder>,
    stations: Vec<Station>,
}

impl SavedBody {
    pub fn of(id: BodyId, body: &Body, latest: BodyState, assets: &mut WrittenAssets) -> Self {
        let design = match (&*body.design, &body.dynamics) {
            // A ship's own settings have its present handling.
            (_, Dynamics::Ship(ship)) => SavedDesign::Ship(SavedShip::of(ship.settings(), assets)),
            (BodyDesign::Ship(settings) | BodyDesign::Hulk(settings), _) => {
                SavedDesign::Hulk(SavedShip::of(settings, assets))
            }
            (BodyDesign::Kinematic(solid), _) => SavedDesign::Kinematic { solid: assets.solid(solid) },
            (BodyDesign::Simple(settings), _) => SavedDesign::Simple {
                solid: settings.solid.as_ref().map(|solid| assets.solid(solid)),
                settings: settings.clone(),
            },
        };
        let own_deck = body.has_own_deck.then(|| SavedDeck::of(&body.deck, assets));
        Self { id, design, properties: body.properties, own_deck, memory: BodyMemory::of(body, latest) }
    }

    /// Adds it to a world that has nothing with its id.
    pub fn load(self, world: &mut World, assets: &LoadedAssets) -> Result<()> {
        let design = match self.design {
            SavedDesign::Simple { settings, solid } => {
                BodyDesign::Simple(BodySettings { solid: solid.map(|id| assets.solid(id)).transpose()?, ..settings })
            }
            SavedDesign::Kinematic { solid } => BodyDesign::Kinematic(assets.solid(solid)?),
            SavedDesign::Ship(ship) => BodyDesign::Ship(ship.load(assets)?),
            SavedDesign::Hulk(ship) => BodyDesign::Hulk(ship.load(assets)?),
        };
        self.memory.latest.check()?;
        let parts = world.build(design)?;
        let body = world.insert_parts(self.id, parts, self.memory.latest);
        self.memory.restore(body)?;
        body.previous.check()?;
        match &mut body.dynamics {
            Dynamics::Ship(ship) => ship.check_state()?,
            Dynamics::Kinematic(Some(order)) => order.check()?,
            _ => {}
        }
        if let Some(deck) = self.own_deck {
            body.set_deck(deck.load(assets)?);
        }
        world.set_collision(self.id, self.properties.collision)?;
        world.set_user_data(self.id, self.properties.user_data)
    }
}

impl SavedShip {
    fn of(settings: &ShipSettings, assets: &mut WrittenAssets) -> Self {
        // Naming every field makes the compiler point here when the settings gain one.
        let ShipSettings {
            hull,
            deck,
            roll_damping,
            propellers,
            fins,
            sails,
            tanks,
            cargo,
            winches,
            anchor,
            compartments,
            handling,
            probes,
            collision_m,
        } = settings.clone();
        let model = hull.model_m.as_ref().map(|model_m| assets.mesh(model_m));
        let (hull, deck) = (assets.hull(&hull), SavedDeck::of(&deck, assets));
        Self {
            hull,
            model,
            deck,
            roll_damping,
            propellers,
            fins,
            sails,
            tanks,
            cargo,
            winches,
            anchor,
            compartments,
            handling,
            probes,
            collision_m,
        }
    }

    fn load(self, assets: &LoadedAssets) -> Result<ShipSettings> {
        let Self {
            hull,
            model,
            deck,
            roll_damping,
            propellers,
            fins,
            sails,
            tanks,
            cargo,
            winches,
            anchor,
            compartments,
            handling,
            probes,
            collision_m,
        } = self;
        let mut hull = assets.hull(hull)?;
        hull.model_m = model.map(|id| assets.mesh(id)).transpose()?;
        let (deck, hull) = (deck.load(assets)?.inside(&hull), Arc::new(hull));
        Ok(ShipSettings {
            hull,
            deck,
            roll_damping,
            propellers,
            fins,
            sails,
            tanks,
            cargo,
            winches,
            anchor,
            compartments,
            handling,
            probes,
            collision_m,
        })
    }
}

impl SavedDeck {
    pub fn of(deck: &Deck, assets: &mut WrittenAssets) -> Self {
        let mesh = assets.mesh(&deck.mesh.triangles_m);
        Self { mesh, ladders: deck.ladders().to_vec(), stations: deck.stations().to_vec() }
    }

    pub fn load(self, assets: &LoadedAssets) -> Result<Deck> {
        let deck = self.ladders.into_iter().try_fold(Deck::of(assets.mesh(self.mesh)?), Deck::with_ladder)?;
        self.stations.into_iter().try_fold(deck, Deck::with_station)
    }
}
