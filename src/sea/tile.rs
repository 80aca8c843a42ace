//! The repeating squares that waves live on.

use glam::{DMat2, DVec2};

use crate::Result;
use crate::error::{check, check_bearing};

/// A square of sea that repeats without end. It holds only waves that fit it a whole number of times each way; those
/// two numbers are the wave's *bin*.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The side of the square, from 0.5 to 100,000.
    pub length_m: f64,
    /// The bearing of its first axis. Turning tiles against each other hides their repeats.
    pub bearing_rad: f64,
}

impl Tile {
    /// A tile with this side, whose first axis points along this bearing.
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

    /// Where in the tile a world position falls, from 0 to 1.
    pub(crate) fn wrap(self, position_m: DVec2) -> DVec2 {
        (self.tile_from_world() * position_m).fract_gl()
    }
}

/// Unrelated lengths and bearings, so that no two tiles ever line up.
pub(super) fn usual_tiles() -> Vec<Tile> {
    [(4001.0, 53.0), (1021.0, 0.0), (167.0, 31.0), (29.0, 67.0), (4.9, 13.0)]
        .map(|(length_m, degrees): (f64, f64)| Tile::new(length_m, degrees.to_radians()))
        .into()
}

pub(super) fn check_tiles(tiles: &[Tile]) -> Result<()> {
    check("the number of tiles", tiles.len() as f64, 1.0..=super::MAX_CASCADES as f64)?;
    for tile in tiles {
        check("a tile's length (m)", tile.length_m, 0.5..=100_000.0)?;
        check_bearing("a tile's bearing (degrees)", tile.bearing_rad)?;
    }
    // A tile's band ends at bin 6 of the next, and must fit the smallest FFT.
    let mut ratios = tiles.windows(2).map(|pair| pair[0].length_m / pair[1].length_m);
    ratios.try_for_each(|ratio| check("a tile's length over the next tile's", ratio, 2.0..=7.5))
}
