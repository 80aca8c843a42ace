//! What a crew walks on, climbs and works at.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

use super::enclosure::Enclosure;
use super::settings::check_aboard;
use crate::error::{check, check_bearing, require};
use crate::hull::{box_around, checked_triangles};
use crate::{Hull, Result};

/// The triangles that characters collide with on one body, with its ladders and stations. Clones share the triangles.
///
/// Positions are along the body's axes from its centre of mass, or in the world for ground.
#[derive(Clone)]
pub struct Deck {
    pub(crate) mesh: Arc<DeckMesh>,
    ladders: Vec<Ladder>,
    stations: Vec<Station>,
    /// The hull that keeps the sea out, if this is a ship's.
    pub(crate) enclosure: Option<Arc<Enclosure>>,
}

pub(crate) struct DeckMesh {
    pub triangles_m: Arc<[[DVec3; 3]]>,
    pub bounds_m: [DVec3; 2],
    /// Of the first hull that it was put in, for sister ships to share.
    first_enclosure: std::sync::OnceLock<Arc<Enclosure>>,
    /// Built when a character first comes near.
    #[cfg(feature = "character")]
    pub tree: std::sync::OnceLock<parry3d_f64::partitioning::Bvh>,
}

impl Deck {
    /// From up to 4 million triangles: floors, stairs, walls, rails and all. Either face of each is solid. Their
    /// winding, anticlockwise from outside, only tells a character who is buried in something from one in a room.
    ///
    /// # Errors
    /// If there are none or too many, or a corner is NaN.
    pub fn new(triangles_m: impl IntoIterator<Item = [DVec3; 3]>) -> Result<Self> {
        let names = ["a deck's number of triangles", "a corner of a deck (m)"];
        let triangles_m = checked_triangles(names, triangles_m)?;
        Ok(Self::of(triangles_m))
    }

    pub(crate) fn of(triangles_m: Arc<[[DVec3; 3]]>) -> Self {
        let mesh = DeckMesh {
            bounds_m: box_around(triangles_m.as_flattened().iter().copied()),
            triangles_m,
            first_enclosure: std::sync::OnceLock::new(),
            #[cfg(feature = "character")]
            tree: std::sync::OnceLock::new(),
        };
        Self { mesh: mesh.into(), ladders: Vec::new(), stations: Vec::new(), enclosure: None }
    }

    /// Makes it the deck of this hull.
    pub(crate) fn inside(mut self, hull: &Arc<Hull>) -> Self {
        let build = || Arc::new(Enclosure::new(hull));
        let first = self.mesh.first_enclosure.get_or_init(build);
        self.enclosure = Some(if Arc::ptr_eq(&first.hull, hull) { first.clone() } else { build() });
        self
    }

    /// The same deck with one more ladder.
    ///
    /// # Errors
    /// If it has 255 already, or the ladder is out of range, not upright, or has its landing straight above it.
    pub fn with_ladder(mut self, ladder: Ladder) -> Result<Self> {
        check("the number of ladders", self.ladders.len() as f64 + 1.0, 0.0..=255.0)?;
        [ladder.foot_m, ladder.head_m, ladder.landing_m].into_iter().try_for_each(check_aboard)?;
        require(ladder.head_m.y > ladder.foot_m.y, "a ladder's head must be above its foot")?;
        let aside_m = (ladder.landing_m - ladder.head_m).with_y(0.0).length();
        require(aside_m > 0.05, "a ladder's landing must be to one side of its head")?;
        self.ladders.push(ladder);
        Ok(self)
    }

    /// The same deck with one more station.
    ///
    /// # Errors
    /// If it has 255 already, or the station is out of range.
    pub fn with_station(mut self, station: Station) -> Result<Self> {
        check("the number of stations", self.stations.len() as f64 + 1.0, 0.0..=255.0)?;
        [station.position_m, station.tool_m].into_iter().try_for_each(check_aboard)?;
        check_bearing("a station's facing (degrees)", station.facing_rad)?;
        check("a station's rate (1/s)", station.rate_per_s, 0.0..=1e3)?;
        self.stations.push(station);
        Ok(self)
    }

    /// Its triangles.
    pub fn triangles_m(&self) -> &[[DVec3; 3]] {
        &self.mesh.triangles_m
    }

    /// The least and the greatest corner of the box around them.
    pub fn bounds_m(&self) -> [DVec3; 2] {
        self.mesh.bounds_m
    }

    /// Its ladders, in the order added.
    pub fn ladders(&self) -> &[Ladder] {
        &self.ladders
    }

    /// Its stations, in the order added.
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

/// A way up a ship's side or a quay. A climber hangs on the face away from the landing, and collides with nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// The lowest rung. A swimmer's feet are 1.3 m under water, and reach one a metre higher.
    pub foot_m: DVec3,
    /// The highest, at the top of the rail.
    pub head_m: DVec3,
    /// Where the climber steps off.
    pub landing_m: DVec3,
}

impl Ladder {
    /// From its foot to its head, and over to a landing.
    pub fn new(foot_m: DVec3, head_m: DVec3, landing_m: DVec3) -> Self {
        Self { foot_m, head_m, landing_m }
    }
}

/// What a station works. Each has a setting of two numbers, which its user's `work` moves: x to the right, y forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "import", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum StationKind {
    /// x is the ship's helm and y its throttle.
    Helm,
    /// y is the share of the canvas that is set.
    Sails,
    /// y is how far the cable is hauled in. The anchor holds below one half.
    Anchor,
    /// y is how hard the pumps are worked. It drops to nothing when they are left.
    Pump,
    /// x is its traverse and y its elevation.
    Cannon,
    /// A game's own, which it knows by the station's name.
    Custom,
}

impl StationKind {
    /// The least and the greatest setting.
    pub fn range(self) -> [DVec2; 2] {
        match self {
            Self::Sails | Self::Anchor | Self::Pump => [DVec2::ZERO, DVec2::Y],
            Self::Helm | Self::Cannon | Self::Custom => [DVec2::NEG_ONE, DVec2::ONE],
        }
    }
}

/// A place where one character at a time works something.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Station {
    /// What it works.
    pub kind: StationKind,
    /// For people, and for a game to know its own by.
    pub name: String,
    /// Where its user's feet go.
    pub position_m: DVec3,
    /// Which way its user faces, clockwise from the bow.
    pub facing_rad: f64,
    /// Where the thing that is worked is, such as a wheel's hub or a cannon's pivot: ahead of its user's feet, above
    /// them and to their right.
    pub tool_m: DVec3,
    /// How fast its setting moves.
    pub rate_per_s: f64,
}

impl Station {
    /// Facing the bow, with no name.
    pub fn new(kind: StationKind, position_m: DVec3) -> Self {
        let rate_per_s = if matches!(kind, StationKind::Sails | StationKind::Anchor) { 0.5 } else { 1.0 };
        let tool_m = if kind == StationKind::Cannon { DVec3::new(1.2, 0.6, 0.0) } else { DVec3::new(0.55, 1.0, 0.0) };
        Self { kind, name: String::new(), position_m, facing_rad: 0.0, tool_m, rate_per_s }
    }

    /// The same station, facing another way.
    #[must_use]
    pub fn facing(self, facing_rad: f64) -> Self {
        Self { facing_rad, ..self }
    }

    /// The same station, with its tool elsewhere.
    #[must_use]
    pub fn with_tool(self, tool_m: DVec3) -> Self {
        Self { tool_m, ..self }
    }

    /// Where its tool is on the body.
    pub fn tool_aboard_m(&self) -> DVec3 {
        self.position_m + DQuat::from_rotation_y(-self.facing_rad) * self.tool_m
    }

    /// The same station, with a name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}
