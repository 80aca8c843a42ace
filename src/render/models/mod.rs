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

use super::finish::Finish;

#[cfg(feature = "import")]
pub use boats::Boat;
pub use brig::Brig;
pub(super) use harbour::harbour;

const OAK: Finish = Finish::new([0.25, 0.135, 0.06], 0.55);
const PINE: Finish = Finish::new([0.52, 0.37, 0.21], 0.7);
const TAR: Finish = Finish::new([0.025, 0.022, 0.02], 0.45);
const IRON: Finish = Finish::new([0.035, 0.037, 0.04], 0.38);
const OCHRE: Finish = Finish::new([0.62, 0.38, 0.09], 0.45);
const RED: Finish = Finish::new([0.24, 0.04, 0.025], 0.5);
/// The pale coating of a wooden ship's bottom.
const TALLOW: Finish = Finish::new([0.40, 0.39, 0.30], 0.6);
const CANVAS: Finish = Finish::cloth([0.88, 0.8, 0.66]);

const BRASS: Finish = Finish::metal([0.8, 0.58, 0.25], 0.3);
const HEMP: Finish = Finish::new([0.3, 0.22, 0.12], 0.9);
const LANTERN_LIGHT: glam::Vec3 = glam::Vec3::new(1.0, 0.56, 0.2);

/// The fractional parts of this number's multiples are evenly spread, and no two neighbours are alike.
const GOLDEN_RATIO_CONJUGATE: f32 = 0.618;

/// Makes a colour a little lighter or darker, by a different amount for each plank.
fn weathered(colour: Finish, plank: u32) -> Finish {
    colour * (0.8 + 0.35 * (plank as f32 * GOLDEN_RATIO_CONJUGATE).fract())
}
