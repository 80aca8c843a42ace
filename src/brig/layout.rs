//! Where things stand on the brig's decks, for its picture and for its crew.

use glam::Vec3;

use super::{BREAK, main_deck, planking, quarterdeck};

pub(crate) const SIDES: [f32; 2] = [-1.0, 1.0];
/// How far along the ship each of these is.
pub(crate) const GUNS: [f32; 5] = [0.4, 0.49, 0.58, 0.67, 0.77];
pub(crate) const CAPSTAN: f32 = 0.45;
pub(crate) const PUMP: f32 = 0.635;
pub(crate) const LADDERS: f32 = 0.535;
/// Each with half its length.
pub(crate) const HATCHES: [(f32, f32); 2] = [(0.55, 1.1), (0.8, 0.6)];

#[derive(Clone, Copy)]
pub(crate) struct Mast {
    pub along: f32,
    pub height: f32,
}

/// Fore, then main.
pub(crate) const MASTS: [Mast; 2] = [Mast { along: 0.71, height: 17.0 }, Mast { along: 0.37, height: 19.0 }];

impl Mast {
    pub fn at(self, share: f32) -> Vec3 {
        on_deck(self.along, 0.0) + Vec3::new(-0.035, 1.0, 0.0) * self.height * share
    }
}

/// A point of the main deck, `across` from −1 to 1.
pub(crate) fn on_deck(along: f32, across: f32) -> Vec3 {
    planking(along, main_deck(along), across)
}

pub(crate) fn on_quarterdeck(along: f32, across: f32) -> Vec3 {
    planking(along, quarterdeck(along), across)
}

pub(crate) fn wheel_hub() -> Vec3 {
    on_quarterdeck(0.17, 0.0) + Vec3::Y * 0.95
}

/// The deck under each gun's port, and its side.
pub(crate) fn gun_ports() -> impl Iterator<Item = (Vec3, f32)> {
    SIDES.into_iter().flat_map(|side| GUNS.map(|along| (on_deck(along, 0.95 * side), side)))
}

/// The foot and the head of one side's ladder.
pub(crate) fn ladder(side: f32) -> [Vec3; 2] {
    let head = planking(LADDERS, 1.0, 1.06 * side);
    [Vec3::new(head.x, -1.0, 3.55 * side), head]
}

/// The deck at the ends of each run of the rail. The stairs come up through the gaps on either side.
pub(crate) fn quarterdeck_rails() -> impl Iterator<Item = [Vec3; 2]> {
    let corners = [
        (BREAK, -0.55),
        (BREAK, 0.55),
        (BREAK, 0.97),
        (0.13, 0.97),
        (0.005, 0.97),
        (0.005, -0.97),
        (0.13, -0.97),
        (BREAK, -0.97),
    ];
    let runs = [0, 2, 3, 4, 5, 6].into_iter();
    runs.map(move |run| [corners[run], corners[run + 1]].map(|(along, across)| on_quarterdeck(along, across)))
}

/// The middle of each tread of both stairs. One is 27 cm deep and a metre wide.
pub(crate) fn treads() -> impl Iterator<Item = Vec3> {
    SIDES.into_iter().flat_map(|side| {
        let (top, floor) = (on_quarterdeck(BREAK, 0.76 * side), on_deck(BREAK, 0.0).y);
        let steps = (1..7_u8).map(f32::from);
        steps.map(move |step| top.with_y(top.y + (floor - top.y) * step / 7.0) + Vec3::X * (0.27 * step - 0.135))
    })
}
