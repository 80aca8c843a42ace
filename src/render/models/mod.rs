//! The built-in meshes, made by code.

mod cargo;
mod ship;

use glam::Vec4;

const OAK: Vec4 = Vec4::new(0.25, 0.135, 0.06, 0.0);
const PINE: Vec4 = Vec4::new(0.46, 0.31, 0.16, 0.0);
const TAR: Vec4 = Vec4::new(0.025, 0.022, 0.02, 0.0);

/// A colour made a little lighter or darker, differently for each plank.
fn weathered(colour: Vec4, plank: u32) -> Vec4 {
    colour * (0.8 + 0.35 * (plank as f32 * 0.618).fract())
}
