//! A 6 m open speedboat, with hard chines and a V bottom of 18° deadrise.

use glam::Vec3;

use super::Loft;

/// The `girth` of the chine, where the bottom meets the side.
pub(crate) const CHINE: f32 = 0.5;

pub(crate) const LOFT: Loft = Loft { side, well: [0.1, 0.6], floor_y_m: 0.06, side_deck: 0.17, houses_m: &[] };

fn side(along: f32, girth: f32) -> Vec3 {
    // The after half of the bottom is a prism, and the forefoot sweeps up from there to the stem's head.
    let fore = ((along - 0.45) / 0.55).max(0.0);
    let x_m = 6.0 * along - 3.0;
    let sheer_y_m = 0.62 + 0.2 * along;
    let keel = Vec3::new(x_m, -0.33 + 1.15 * fore.powi(5), 0.0);
    let rise_m = (0.325 + 0.3 * fore * fore) * (1.0 - fore.powi(5));
    let chine = keel + Vec3::new(0.0, rise_m, 1.0 - fore.powf(2.4));
    let sheer = Vec3::new(x_m, sheer_y_m, 1.14 * (1.0 - fore.powi(3)).max(0.0).powf(0.8));
    if girth < CHINE { keel.lerp(chine, girth / CHINE) } else { chine.lerp(sheer, (girth - CHINE) / (1.0 - CHINE)) }
}
