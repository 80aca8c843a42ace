//! An 18 m harbour tug, with a full round bilge, a high bow and a low working deck aft.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::Loft;

/// The casing, and the wheelhouse on top of it.
pub(crate) const HOUSES_M: [[Vec3; 2]; 2] =
    [[Vec3::new(-1.6, 0.7, -1.9), Vec3::new(4.2, 3.0, 1.9)], [Vec3::new(1.0, 3.0, -1.5), Vec3::new(3.9, 5.3, 1.5)]];

pub(crate) const LOFT: Loft = Loft { side, well: [0.03, 0.8], floor_y_m: 0.7, side_deck: 0.06, houses_m: &HOUSES_M };

fn side(along: f32, girth: f32) -> Vec3 {
    let fore = ((along - 0.55) / 0.45).max(0.0);
    let aft = ((0.42 - along) / 0.42).max(0.0);
    // The bottom rises aft, to leave room for the screws.
    let keel_y_m = -2.0 + 1.85 * aft * aft;
    let sheer_y_m = 1.35 + 1.5 * ((along - 0.25) / 0.75).max(0.0).powi(2);
    let bilge_rad = FRAC_PI_2 * (girth / 0.75).min(1.0);
    let up = 0.55 * (1.0 - bilge_rad.cos().max(0.0).powf(0.8)) + 0.45 * ((girth - 0.75) / 0.25).max(0.0);
    let plan = (1.0 - fore.powf(1.9 + 1.1 * up)).max(0.0).powf(0.95 - 0.35 * up) * (1.0 - 0.24 * aft.powi(4));
    let rake_m = 2.0 * fore * fore * (1.0 - up).powi(2);
    Vec3::new(
        18.0 * along - 9.0 - rake_m,
        keel_y_m + (sheer_y_m - keel_y_m) * up,
        3.2 * plan * bilge_rad.sin().powf(0.8),
    )
}
