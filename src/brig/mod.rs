//! The lines of the built-in ship, which both its picture and its physics are lofted from. They are in metres, with the
//! bow toward +X. `along` runs from 0 at the stern to 1 at the bow.

#[cfg(feature = "import")]
pub(crate) mod deck;
pub(crate) mod layout;

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

/// The hull's box, whose middle is the origin.
pub(crate) const SIZE: Vec3 = Vec3::new(24.0, 4.6, 6.8);
/// Where the quarterdeck ends.
pub(crate) const BREAK: f32 = 0.26;
const BULWARK: f32 = 0.8;
const CABIN_HEIGHT: f32 = 1.4;

/// The height of the rail, which rises toward both ends.
fn sheer(along: f32) -> f32 {
    0.5 * SIZE.y + 3.4 * (along - 0.45).powi(2)
}

/// How far up the planking the main deck is.
pub(crate) fn main_deck(along: f32) -> f32 {
    1.0 - BULWARK / (sheer(along) + 0.5 * SIZE.y)
}

/// The same for the quarterdeck, which lies above the rail.
pub(crate) fn quarterdeck(along: f32) -> f32 {
    1.0 + (CABIN_HEIGHT - BULWARK) / (sheer(along) + 0.5 * SIZE.y)
}

fn deck(along: f32) -> f32 {
    if along < BREAK { quarterdeck(along) } else { main_deck(along) }
}

/// A point of the planking, `up` from the keel (0) to the rail (1), on the side −1 or 1.
pub(crate) fn planking(along: f32, up: f32, side: f32) -> Vec3 {
    let (fore, aft) = (((along - 0.5) * 2.0).max(0.0), ((0.4 - along) / 0.4).max(0.0));
    let breadth = (1.0 - fore.powf(2.0 + 1.5 * up)) * (1.0 - aft * aft * (0.8 - 0.48 * up));
    let section = (FRAC_PI_2 * (1.5 * up).min(1.0)).sin().powf(0.7) - 0.5 * (up - 0.66).max(0.0).powi(2);
    let rake = (1.0 - up).max(0.0).powi(2) * (1.2 * aft - 3.2 * fore * fore);
    let y = -0.5 * SIZE.y + (sheer(along) + 0.5 * SIZE.y) * up;
    Vec3::new((along - 0.5) * SIZE.x + rake, y, side * 0.5 * SIZE.z * breadth * section)
}

/// The watertight hull: its planking up to the deck, the deck, and the transom.
pub(crate) fn hull() -> Vec<[glam::DVec3; 3]> {
    const STEPS: u8 = 24;
    let sheets: [&dyn Fn(f32, f32) -> Vec3; 4] = [
        &|u, v| planking(u, v * deck(u), 1.0),
        &|u, v| planking(v, u * deck(v), -1.0),
        &|u, v| planking(v, deck(v), 2.0 * u - 1.0),
        &|u, v| planking(0.0, v * deck(0.0), 2.0 * u - 1.0),
    ];
    let cells = (0..STEPS).flat_map(|i| (0..STEPS).map(move |j| (i, j)));
    let quads = cells.flat_map(|(i, j)| {
        let at = move |step: u8| f32::from(step) / f32::from(STEPS);
        sheets
            .map(|sheet| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| sheet(at(i), at(j)).as_dvec3()))
    });
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}
