//! The built-in meshes, which are generated procedurally: the brig, the boats, some cargo, and the island's harbour.
//!
//! Everything is made from the few primitives in `shapes.rs`. The bare numbers in these files are the models'
//! dimensions in metres, and factors that lighten or darken a colour. They were all chosen by eye.

#[cfg(feature = "import")]
mod boats;
mod brig;
mod cargo;
mod fittings;
mod harbour;
mod planking;
mod rigging;
mod shapes;

use glam::Vec4;

#[cfg(feature = "import")]
pub use boats::Boat;
pub use brig::Brig;
pub(super) use harbour::harbour;

// Each colour is linear red, green and blue, and then translucency: the share of light that shines through.
const OAK: Vec4 = Vec4::new(0.25, 0.135, 0.06, 0.0);
const PINE: Vec4 = Vec4::new(0.52, 0.37, 0.21, 0.0);
const TAR: Vec4 = Vec4::new(0.025, 0.022, 0.02, 0.0);
const IRON: Vec4 = Vec4::new(0.035, 0.037, 0.04, 0.0);
const OCHRE: Vec4 = Vec4::new(0.62, 0.38, 0.09, 0.0);
const RED: Vec4 = Vec4::new(0.24, 0.04, 0.025, 0.0);
/// The pale coating of a wooden ship's bottom.
const TALLOW: Vec4 = Vec4::new(0.40, 0.39, 0.30, 0.0);
const CANVAS: Vec4 = Vec4::new(0.8, 0.73, 0.6, 0.45);

/// The fractional parts of this number's multiples are evenly spread, and no two neighbours are alike.
const GOLDEN_RATIO_CONJUGATE: f32 = 0.618;

/// Makes a colour a little lighter or darker, by a different amount for each plank.
fn weathered(colour: Vec4, plank: u32) -> Vec4 {
    colour * (0.8 + 0.35 * (plank as f32 * GOLDEN_RATIO_CONJUGATE).fract())
}
