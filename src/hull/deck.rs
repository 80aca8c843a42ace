//! A body's collision geometry for characters: the triangles that they walk on, with its ladders and stations.

use std::sync::Arc;

use glam::DVec3;

use super::body::check_position_aboard;
use super::enclosure::Enclosure;
use crate::error::{check, check_bearing, require};
use crate::hull::{box_around, checked_triangles};
use crate::{Hull, Result, Station};

/// A character refers to a ladder or a station by an index of one byte.
const MAX_LADDERS_OR_STATIONS: f64 = 255.0;
/// A landing must be this far to the side of its ladder, so that the ladder has a front and a back.
const MIN_LANDING_OFFSET_M: f64 = 0.05;

/// The triangles that characters collide with on one body, with its ladders and stations. Clones share the triangles.
///
/// Positions are along the body's axes from its centre of mass, or in the world for ground.
#[derive(Clone)]
#[doc(alias = "collision mesh", alias = "walkable mesh")]
pub struct Deck {
    pub(crate) mesh: Arc<DeckMesh>,
    ladders: Vec<Ladder>,
    stations: Vec<Station>,
    /// The hull that keeps the sea out, if this is a ship's.
    #[cfg_attr(not(feature = "world"), allow(dead_code, reason = "only a world reads it"))]
    pub(crate) enclosure: Option<Arc<Enclosure>>,
}

/// A deck's triangles, and the acceleration structures that are built from them when first needed.
pub(crate) struct DeckMesh {
    pub triangles_m: Arc<[[DVec3; 3]]>,
    pub bounds_m: [DVec3; 2],
    /// The bounding volume hierarchy, which is built when a character first comes near.
    #[cfg(feature = "character")]
    pub tree: std::sync::OnceLock<parry3d_f64::partitioning::Bvh>,
    /// What simple bodies collide with, which is built when a ship with this deck is first added to a world. It
    /// depends on the hull too, which is why [`Deck::inside`] keeps one mesh for each hull.
    #[cfg(feature = "world")]
    pub cargo_collider: std::sync::OnceLock<Option<rapier3d_f64::prelude::SharedShape>>,
}

impl DeckMesh {
    fn new(triangles_m: Arc<[[DVec3; 3]]>) -> Self {
        Self {
            bounds_m: box_around(triangles_m.as_flattened().iter().copied()),
            triangles_m,
            #[cfg(feature = "character")]
            tree: std::sync::OnceLock::new(),
            #[cfg(feature = "world")]
            cargo_collider: std::sync::OnceLock::new(),
        }
    }
}

impl Deck {
    /// Creates a deck from up to 4 million triangles, which include its floors, stairs, walls and rails.
    ///
    /// Both faces of a triangle are solid. The winding, anticlockwise from outside, serves only to tell a character
    /// who is buried in a solid from one who is in a room.
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    pub fn new(triangles_m: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        let names = ["a deck's number of triangles", "a corner of a deck (m)"];
        let triangles_m = checked_triangles(names, triangles_m)?;
        Ok(Self::of(triangles_m))
    }

    /// Creates a deck from triangles that are known to be valid.
    pub(crate) fn of(triangles_m: Arc<[[DVec3; 3]]>) -> Self {
        Self { mesh: DeckMesh::new(triangles_m).into(), ladders: Vec::new(), stations: Vec::new(), enclosure: None }
    }

    /// Makes it the deck of this hull. Equal decks of one hull then share one mesh.
    pub(crate) fn inside(self, hull: &Hull) -> Self {
        let triangles_m = &self.mesh.triangles_m;
        let is_equal =
            |mesh: &DeckMesh| Arc::ptr_eq(&mesh.triangles_m, triangles_m) || mesh.triangles_m == *triangles_m;
        let meshes = &hull.shared.deck_meshes;
        let mesh = meshes.find(is_equal).unwrap_or_else(|| meshes.insert(DeckMesh::new(triangles_m.clone())));
        Self { mesh, enclosure: Some(hull.shared.enclosure.clone()), ..self }
    }

    /// Adds a ladder.
    ///
    /// # Errors
    /// If it has 255 already, or the ladder is out of range, not upright, or has its landing straight above it.
    pub fn with_ladder(mut self, ladder: Ladder) -> Result<Self> {
        check("the number of ladders", self.ladders.len() as f64 + 1.0, 0.0..=MAX_LADDERS_OR_STATIONS)?;
        for point_m in [ladder.foot_m, ladder.head_m, ladder.landing_m] {
            check_position_aboard(point_m)?;
        }
        require(ladder.head_m.y > ladder.foot_m.y, "a ladder's head must be above its foot")?;
        let aside_m = (ladder.landing_m - ladder.head_m).with_y(0.0).length();
        require(aside_m > MIN_LANDING_OFFSET_M, "a ladder's landing must be to one side of its head")?;
        self.ladders.push(ladder);
        Ok(self)
    }

    /// Adds a station.
    ///
    /// # Errors
    /// If it has 255 already, or the station is out of range.
    pub fn with_station(mut self, station: Station) -> Result<Self> {
        check("the number of stations", self.stations.len() as f64 + 1.0, 0.0..=MAX_LADDERS_OR_STATIONS)?;
        check_position_aboard(station.position_m)?;
        check_position_aboard(station.tool_m)?;
        check_bearing("a station's facing (degrees)", station.facing_rad)?;
        check("a station's rate (1/s)", station.rate_per_s, 0.0..=1e3)?;
        self.stations.push(station);
        Ok(self)
    }

    /// Returns its triangles.
    pub fn triangles_m(&self) -> &[[DVec3; 3]] {
        &self.mesh.triangles_m
    }

    /// Returns the minimum and the maximum corner of its bounding box.
    pub fn bounds_m(&self) -> [DVec3; 2] {
        self.mesh.bounds_m
    }

    /// Returns its ladders, in the order added.
    pub fn ladders(&self) -> &[Ladder] {
        &self.ladders
    }

    /// Returns its stations, in the order added.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }
}

impl std::fmt::Debug for Deck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut deck = f.debug_struct("Deck");
        deck.field("triangles", &self.triangles_m().len()).field("stations", &self.stations).finish_non_exhaustive()
    }
}

/// A ladder up a ship's side or a quay. A climber hangs on the face away from the landing, and collides with nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ladder {
    /// The lowest rung. A swimmer's feet are 1.3 m under water, and reach one a metre higher.
    pub foot_m: DVec3,
    /// The highest rung, at the top of the rail.
    pub head_m: DVec3,
    /// Where the climber steps off.
    pub landing_m: DVec3,
}

impl Ladder {
    /// Creates a ladder that runs from its foot to its head, and leads over to a landing.
    pub fn new(foot_m: DVec3, head_m: DVec3, landing_m: DVec3) -> Self {
        Self { foot_m, head_m, landing_m }
    }
}
