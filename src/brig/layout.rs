//! Where the gear stands on the brig's decks. Its picture and its collision mesh both follow this layout.

use glam::Vec3;

use super::{BREAK, main_deck, planking, quarterdeck};

/// The `across` of the port side and of the starboard side.
pub(crate) const SIDES: [f32; 2] = [-1.0, 1.0];

// Each of these is an `along`, from 0 at the stern to 1 at the bow.
pub(crate) const GUNS: [f32; 5] = [0.4, 0.49, 0.58, 0.67, 0.77];
pub(crate) const CAPSTAN: f32 = 0.45;
pub(crate) const PUMP: f32 = 0.635;
pub(crate) const LADDERS: f32 = 0.535;
const WHEEL: f32 = 0.17;

/// Each hatch's `along`, and half its length (m).
pub(crate) const HATCHES: [(f32, f32); 2] = [(0.55, 1.1), (0.8, 0.6)];
/// The foremast, and then the mainmast.
pub(crate) const MASTS: [Mast; 2] = [Mast { along: 0.71, height: 17.0 }, Mast { along: 0.37, height: 19.0 }];

/// How far a mast leans aft for each metre of its height.
const MAST_RAKE: f32 = 0.035;
const WHEEL_HUB_HEIGHT_M: f32 = 0.95;
/// The number of risers in each stair to the quarterdeck. There is one tread fewer.
const STAIR_RISERS: u8 = 7;
/// The depth of a tread from front to back. A tread is a metre wide.
pub(super) const TREAD_DEPTH_M: f32 = 0.27;

#[derive(Clone, Copy)]
pub(crate) struct Mast {
    pub along: f32,
    /// The height (m) above the deck.
    pub height: f32,
}

impl Mast {
    /// The point on the mast at a fraction of its height.
    pub fn at(self, fraction: f32) -> Vec3 {
        on_deck(self.along, 0.0) + Vec3::new(-MAST_RAKE, 1.0, 0.0) * self.height * fraction
    }
}

/// A point on the main deck.
pub(crate) fn on_deck(along: f32, across: f32) -> Vec3 {
    planking(along, main_deck(along), across)
}

/// A point on the quarterdeck.
pub(crate) fn on_quarterdeck(along: f32, across: f32) -> Vec3 {
    planking(along, quarterdeck(along), across)
}

pub(crate) fn wheel_hub() -> Vec3 {
    on_quarterdeck(WHEEL, 0.0) + Vec3::Y * WHEEL_HUB_HEIGHT_M
}

/// The point on deck under each gun port, with the port's side.
pub(crate) fn gun_ports() -> impl Iterator<Item = (Vec3, f32)> {
    SIDES.into_iter().flat_map(|side| GUNS.map(|along| (on_deck(along, 0.95 * side), side)))
}

/// The foot and the head of one side's boarding ladder, which hangs just outside the planking.
pub(crate) fn ladder(side: f32) -> [Vec3; 2] {
    let head = planking(LADDERS, 1.0, 1.06 * side);
    [Vec3::new(head.x, -1.0, 3.55 * side), head]
}

/// The points on deck at the two ends of each straight run of the quarterdeck's rail.
pub(crate) fn quarterdeck_rails() -> impl Iterator<Item = [Vec3; 2]> {
    // The stairs come up through the gaps at either end of the front rail.
    let front = [on_quarterdeck(BREAK, -0.55), on_quarterdeck(BREAK, 0.55)];
    let posts_round_the_stern =
        [(BREAK, 0.97), (0.13, 0.97), (0.005, 0.97), (0.005, -0.97), (0.13, -0.97), (BREAK, -0.97)]
            .map(|(along, across)| on_quarterdeck(along, across));
    let mut runs = vec![front];
    runs.extend(posts_round_the_stern.array_windows::<2>());
    runs.into_iter()
}

/// The middle of each tread of both stairs, from the top down.
pub(crate) fn treads() -> impl Iterator<Item = Vec3> {
    let main_deck_y_m = on_deck(BREAK, 0.0).y;
    SIDES.into_iter().flat_map(move |side| {
        let top = on_quarterdeck(BREAK, 0.76 * side);
        (1..STAIR_RISERS).map(f32::from).map(move |step| {
            let y_m = top.y + (main_deck_y_m - top.y) * step / f32::from(STAIR_RISERS);
            top.with_y(y_m) + Vec3::X * (TREAD_DEPTH_M * step - 0.5 * TREAD_DEPTH_M)
        })
    })
}
