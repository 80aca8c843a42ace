//! A baked cascade's foam, on a grid that the current carries across its tile.
//!
//! Advecting the foam from texel to texel at each step would blur it. Here the foam stays in its own texel while the
//! grid moves, and is resampled only once, when a map is asked for.

use glam::{DVec2, Vec2};

use crate::sea::{SeaSettings, Tile};

pub(super) struct DriftingFoam {
    /// The foam's cover (x) and how hard the water is breaking (y), row by row.
    pub texels: Vec<Vec2>,
    size: usize,
    /// The grid's velocity along the tile's axes.
    velocity_texels_s: DVec2,
}

impl DriftingFoam {
    pub fn new(tile: Tile, size: usize, settings: &SeaSettings) -> Self {
        let mut velocity_texels_s = tile.tile_from_world() * settings.current_m_s * size as f64;
        if let Some(loop_s) = settings.loop_s {
            // After a whole number of texels the grid lies as it did, so the foam repeats too.
            velocity_texels_s = (velocity_texels_s * loop_s).round() / loop_s;
        }
        Self { texels: vec![Vec2::ZERO; size * size], size, velocity_texels_s }
    }

    /// How far along the tile the grid has been carried, from 0 to its size.
    pub fn offset_texels(&self, time_s: f64) -> DVec2 {
        (self.velocity_texels_s * time_s).rem_euclid(DVec2::splat(self.size as f64))
    }

    /// The foam at each of the tile's own texels, row by row, by bilinear interpolation.
    pub fn resampled(&self, time_s: f64) -> impl Iterator<Item = Vec2> {
        let size = self.size;
        let tile_origin = size as f64 - self.offset_texels(time_s);
        let (whole, fraction) = (tile_origin.as_usizevec2(), tile_origin.fract().as_vec2());

        let texel =
            move |column: usize, row: usize| self.texels[(row + whole.y) % size * size + (column + whole.x) % size];
        let along_row = move |column: usize, row: usize| texel(column, row).lerp(texel(column + 1, row), fraction.x);
        let bilinear =
            move |column: usize, row: usize| along_row(column, row).lerp(along_row(column, row + 1), fraction.y);
        (0..size).flat_map(move |row| (0..size).map(move |column| bilinear(column, row)))
    }
}
