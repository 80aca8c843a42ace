//! A 10 m cruising sloop, with a shallow canoe body, a fin keel and a spade rudder.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::Loft;

/// The coachroof over the cabin.
pub(crate) const COACHROOF_M: [Vec3; 2] = [Vec3::new(-1.6, 0.95, -0.85), Vec3::new(1.9, 1.42, 0.85)];

pub(crate) const LOFT: Loft =
    Loft { side, well: [0.06, 0.335], floor_y_m: 0.5, side_deck: 0.45, houses_m: &[COACHROOF_M] };

fn side(along: f32, girth: f32) -> Vec3 {
    let fore = ((along - 0.42) / 0.58).max(0.0);
    let aft = ((0.42 - along) / 0.42).max(0.0);
    let keel_y_m = -0.48 + 0.58 * aft * aft + 0.42 * fore.powi(3);
    let sheer_y_m = 0.95 + 0.25 * along * along;
    let round_rad = FRAC_PI_2 * girth;
    let up = 1.0 - round_rad.cos().max(0.0).powf(0.75);
    let half_breadth_m = 1.65 * (1.0 - fore.powf(1.9)) * (1.0 - 0.24 * aft * aft);
    // The stem rakes forward, and the transom leans in.
    let rake_m = 0.7 * fore * fore * (1.0 - up) - 0.3 * aft * aft * up;
    let out = round_rad.sin().powf(0.75 + 0.4 * fore);
    Vec3::new(10.0 * along - 5.0 - rake_m, keel_y_m + (sheer_y_m - keel_y_m) * up, half_breadth_m * out)
}
