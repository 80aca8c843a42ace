//! The repeating squares that hold the waves.
//!
//! An FFT gives a surface that repeats. One tile cannot hold both swell and ripples at a usable resolution, and its
//! repeats would show, so a sea has several tiles of unrelated lengths and bearings.

use glam::{DMat2, DVec2};

use super::MAX_CASCADES;
use crate::Result;
use crate::error::{check, check_bearing};

/// The length (m) and the bearing (degrees) of each default tile. They are unrelated, so that no two tiles line up.
const DEFAULT_TILES: [(f64, f64); 5] = [(4001.0, 53.0), (1021.0, 0.0), (167.0, 31.0), (29.0, 67.0), (4.9, 13.0)];

/// A tile's band of waves ends at bin 6 of the next tile. At a greater ratio of their lengths, that band would not fit
/// the smallest FFT.
const MAX_LENGTH_RATIO: f64 = 7.5;
const MIN_LENGTH_RATIO: f64 = 2.0;

/// An FFT patch: a square of sea that repeats without end.
///
/// It holds only waves that fit it a whole number of times along each axis. Those two numbers are the wave's *bin*.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "patch", alias = "length scale")]
pub struct Tile {
    /// The side of the square, from 0.5 to 100,000.
    pub length_m: f64,
    /// The bearing of its first axis. Turning tiles against each other hides their repeats.
    pub bearing_rad: f64,
}

impl Tile {
    /// Makes a tile with this side, whose first axis points along this bearing.
    pub fn new(length_m: f64, bearing_rad: f64) -> Self {
        Self { length_m, bearing_rad }
    }

    /// Turns a vector along the tile's axes into world (x, z).
    pub(crate) fn world_from_axes(self) -> DMat2 {
        DMat2::from_angle(self.bearing_rad)
    }

    /// Turns world (x, z) in metres into tile coordinates, which repeat at 1.
    pub(crate) fn tile_from_world(self) -> DMat2 {
        self.world_from_axes().transpose() / self.length_m
    }

    /// Where in the tile a world position falls, from 0 to 1 along each axis.
    pub(crate) fn wrap(self, position_m: DVec2) -> DVec2 {
        (self.tile_from_world() * position_m).fract_gl()
    }
}

pub(super) fn default_tiles() -> Vec<Tile> {
    DEFAULT_TILES.map(|(length_m, bearing_deg)| Tile::new(length_m, bearing_deg.to_radians())).into()
}

pub(super) fn check_tiles(tiles: &[Tile]) -> Result<()> {
    check("the number of tiles", tiles.len() as f64, 1.0..=MAX_CASCADES as f64)?;
    for tile in tiles {
        check("a tile's length (m)", tile.length_m, 0.5..=100_000.0)?;
        check_bearing("a tile's bearing (degrees)", tile.bearing_rad)?;
    }
    for (tile, next) in tiles.iter().zip(&tiles[1..]) {
        let ratio = tile.length_m / next.length_m;
        check("a tile's length over the next tile's", ratio, MIN_LENGTH_RATIO..=MAX_LENGTH_RATIO)?;
    }
    Ok(())
}
