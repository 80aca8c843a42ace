//! The lines of the built-in ship, a two-masted brig. Both its picture and its physics are lofted from them.
//!
//! The hull is one parametric surface, [`planking`]. [`layout`] places the gear on it, and `deck` makes the mesh that
//! the crew walks on. Lengths are in metres, with the bow toward +X. The numbers in the formulas were chosen for the
//! look.
//!
//! Three parameters recur. `along` runs from 0 at the stern to 1 at the bow, `up` from 0 at the keel to 1 at the rail,
//! and `across` from −1 at the port side to 1 at the starboard side.

#[cfg(feature = "import")]
pub(crate) mod deck;
pub(crate) mod layout;

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Vec3};

/// The hull's length, depth and beam. The middle of that box is the origin.
pub(crate) const SIZE: Vec3 = Vec3::new(24.0, 4.6, 6.8);
/// How far along the ship the raised quarterdeck ends, and steps down to the main deck.
pub(crate) const BREAK: f32 = 0.26;
/// The height of the rail above the main deck.
const BULWARK_HEIGHT_M: f32 = 0.8;
/// The height of the quarterdeck above the main deck.
const CABIN_HEIGHT_M: f32 = 1.4;
/// The number of quads along each side of each of the hull's four surfaces.
const HULL_QUADS: u8 = 24;

/// The height from the keel to the rail. The rail's curve, which rises toward both ends, is the sheer.
fn depth_m(along: f32) -> f32 {
    let rail_y_m = 0.5 * SIZE.y + 3.4 * (along - 0.45).powi(2);
    rail_y_m + 0.5 * SIZE.y
}

/// The `up` of the main deck.
pub(crate) fn main_deck(along: f32) -> f32 {
    1.0 - BULWARK_HEIGHT_M / depth_m(along)
}

/// The `up` of the quarterdeck, which is more than 1 because it lies above the rail.
pub(crate) fn quarterdeck(along: f32) -> f32 {
    1.0 + (CABIN_HEIGHT_M - BULWARK_HEIGHT_M) / depth_m(along)
}

/// The `up` of whichever deck is open to the sky.
fn weather_deck(along: f32) -> f32 {
    if along < BREAK { quarterdeck(along) } else { main_deck(along) }
}

/// A point of the hull. It is on the planking if `across` is −1 or 1, and inboard if it lies between them.
pub(crate) fn planking(along: f32, up: f32, across: f32) -> Vec3 {
    // These rise from 0 amidships to 1 at the bow and at the stern.
    let fore = ((along - 0.5) * 2.0).max(0.0);
    let aft = ((0.4 - along) / 0.4).max(0.0);
    // In plan the hull narrows to a stem and to a transom, and is finer at both toward the keel.
    let plan_fullness = (1.0 - fore.powf(2.0 + 1.5 * up)) * (1.0 - aft * aft * (0.8 - 0.48 * up));
    // In section it has a round bilge, and leans inward above its widest point.
    let bilge = (FRAC_PI_2 * (1.5 * up).min(1.0)).sin().powf(0.7);
    let tumblehome = 0.5 * (up - 0.66).max(0.0).powi(2);
    // In profile both ends are drawn in toward the keel.
    let rake_m = (1.0 - up).max(0.0).powi(2) * (1.2 * aft - 3.2 * fore * fore);
    Vec3::new(
        (along - 0.5) * SIZE.x + rake_m,
        -0.5 * SIZE.y + depth_m(along) * up,
        across * 0.5 * SIZE.z * plan_fullness * (bilge - tumblehome),
    )
}

/// The triangles of the watertight hull: its two sides up to the deck, the deck, and the transom.
pub(crate) fn hull() -> Vec<[DVec3; 3]> {
    let starboard_side = |u: f32, v: f32| planking(u, v * weather_deck(u), 1.0);
    let port_side = |u: f32, v: f32| planking(v, u * weather_deck(v), -1.0);
    let deck = |u: f32, v: f32| planking(v, weather_deck(v), 2.0 * u - 1.0);
    let transom = |u: f32, v: f32| planking(0.0, v * weather_deck(0.0), 2.0 * u - 1.0);
    let surfaces: [&dyn Fn(f32, f32) -> Vec3; 4] = [&starboard_side, &port_side, &deck, &transom];

    let mut triangles = Vec::new();
    for i in 0..HULL_QUADS {
        for j in 0..HULL_QUADS {
            for surface in surfaces {
                let [a, b, c, d] = quad([HULL_QUADS; 2], [i, j], surface).map(|corner| corner.as_dvec3());
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    triangles
}

/// The corners of one quad of a parametric surface, whose unit square of (u, v) is cut into a grid.
fn quad([u_count, v_count]: [u8; 2], [i, j]: [u8; 2], surface: impl Fn(f32, f32) -> Vec3) -> [Vec3; 4] {
    let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
    corners.map(|(i, j)| surface(f32::from(i) / f32::from(u_count), f32::from(j) / f32::from(v_count)))
}
