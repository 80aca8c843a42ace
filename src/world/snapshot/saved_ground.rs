//! A piece of ground in the portable part of a snapshot.

use serde::{Deserialize, Serialize};

use super::assets::{AssetId, LoadedAssets, WrittenAssets};
use super::saved_body::SavedDeck;
use crate::error::check_position;
use crate::world::World;
use crate::world::collision::Properties;
use crate::world::ground::{Geometry, Ground, GroundDesign, GroundShapes};
use crate::{BodyId, Chart, Heightfield, Result};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGround {
    pub id: BodyId,
    design: SavedDesign,
    properties: Properties,
    /// What characters meet, unless that is the terrain itself.
    deck: Option<SavedDeck>,
}

#[derive(Serialize, Deserialize)]
enum SavedDesign {
    Plane { height_m: f64 },
    Mesh(AssetId),
    Terrain { chart: Chart, heights_m: Vec<f32> },
}

impl SavedGround {
    pub fn of(id: BodyId, ground: &Ground, assets: &mut WrittenAssets) -> Self {
        let design = match &ground.design {
            GroundDesign::Plane { height_m } => SavedDesign::Plane { height_m: *height_m },
            GroundDesign::Mesh(triangles_m) => SavedDesign::Mesh(assets.mesh(triangles_m)),
            GroundDesign::Terrain(field) => {
                SavedDesign::Terrain { chart: field.chart(), heights_m: field.heights_m.to_vec() }
            }
        };
        let deck = match &ground.geometry {
            Geometry::Deck(deck) => Some(SavedDeck::of(deck, assets)),
            Geometry::Terrain(_) => None,
        };
        Self { id, design, properties: ground.properties, deck }
    }

    /// Adds it to a world that has nothing with its id.
    pub fn load(self, world: &mut World, assets: &LoadedAssets) -> Result<()> {
        let shapes = match self.design {
            SavedDesign::Plane { height_m } => {
                check_position("the seabed's height (m)", &[height_m])?;
                GroundShapes::plane(height_m)
            }
            SavedDesign::Mesh(id) => GroundShapes::of_mesh(&assets.mesh(id)?)?,
            SavedDesign::Terrain { chart, heights_m } => {
                GroundShapes::of_heightfield(&Heightfield::new(chart, heights_m)?)
            }
        };
        world.insert_ground_with_id(self.id, shapes);
        if let Some(deck) = self.deck {
            world.set_deck(self.id, deck.load(assets)?)?;
        }
        world.set_collision(self.id, self.properties.collision)?;
        world.set_user_data(self.id, self.properties.user_data)
    }
}
