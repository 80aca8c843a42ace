//! A baked cascade's foam, on a grid that the current carries across its tile.
//!
//! Moving the foam from texel to texel at each step would blur it. Here it stays in its own texel, and is resampled only
//! once, when a map is asked for.

use glam::{DVec2, Vec2};

use crate::sea::{SeaSettings, Tile};

pub(super) struct DriftingFoam {
    /// Cover and breaking, row by row.
    pub texels: Vec<Vec2>,
    size: usize,
    /// Along the tile's axes.
    velocity_texels_s: DVec2,
}

impl DriftingFoam {
    pub fn new(tile: Tile, size: usize, sea: &SeaSettings) -> Self {
        let mut velocity_texels_s = tile.tile_from_world() * sea.current_m_s * size as f64;
        if let Some(loop_s) = sea.loop_s {
            // After a whole number of texels the grid lies as it did, so the foam repeats too.
            velocity_texels_s = (velocity_texels_s * loop_s).round() / loop_s;
        }
        Self { texels: vec![Vec2::ZERO; size * size], size, velocity_texels_s }
    }

    /// How far along the tile the grid has been carried, from 0 to its size.
    pub fn offset_texels(&self, time_s: f64) -> DVec2 {
        (self.velocity_texels_s * time_s).rem_euclid(DVec2::splat(self.size as f64))
    }

    /// Cover and breaking at each of the tile's own texels, row by row.
    pub fn in_the_tile(&self, time_s: f64) -> impl Iterator<Item = Vec2> {
        let first = self.size as f64 - self.offset_texels(time_s);
        let (whole, within) = (first.as_usizevec2(), first.fract().as_vec2());
        let texel =
            move |i: usize, j: usize| self.texels[(j + whole.y) % self.size * self.size + (i + whole.x) % self.size];
        let along_row = move |i: usize, j: usize| texel(i, j).lerp(texel(i + 1, j), within.x);
        let row = move |j: usize| (0..self.size).map(move |i| along_row(i, j).lerp(along_row(i, j + 1), within.y));
        (0..self.size).flat_map(row)
    }
}
