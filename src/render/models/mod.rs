//! The built-in meshes, made by code.

mod brig;
mod cargo;
mod gear;
mod harbour;
mod joinery;
mod planking;
mod rigging;

use glam::Vec4;

pub use brig::Brig;

const OAK: Vec4 = Vec4::new(0.25, 0.135, 0.06, 0.0);
const PINE: Vec4 = Vec4::new(0.52, 0.37, 0.21, 0.0);
const TAR: Vec4 = Vec4::new(0.025, 0.022, 0.02, 0.0);
const IRON: Vec4 = Vec4::new(0.035, 0.037, 0.04, 0.0);
const OCHRE: Vec4 = Vec4::new(0.62, 0.38, 0.09, 0.0);
const RED: Vec4 = Vec4::new(0.24, 0.04, 0.025, 0.0);
const TALLOW: Vec4 = Vec4::new(0.40, 0.39, 0.30, 0.0);
const CANVAS: Vec4 = Vec4::new(0.8, 0.73, 0.6, 0.45);

/// A colour made a little lighter or darker, differently for each plank.
fn weathered(colour: Vec4, plank: u32) -> Vec4 {
    colour * (0.8 + 0.35 * (plank as f32 * 0.618).fract())
}
