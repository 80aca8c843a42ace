//! What the brig's crew collides with, climbs and works at: its picture, without the ropes and the trim.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DVec3, Vec3};

use super::layout::{
    CAPSTAN, HATCHES, LADDERS, MASTS, PUMP, SIDES, gun_ports, ladder, on_deck, on_quarterdeck, quarterdeck_rails,
    treads, wheel_hub,
};
use super::{BREAK, main_deck, planking, quarterdeck};
use crate::{Deck, Ladder, Result, Station, StationKind};

#[derive(Default)]
struct Solids(Vec<[Vec3; 3]>);

impl Solids {
    /// `point` over the unit square. It faces along ∂u × ∂v, or against that if `side` is negative.
    fn sheet(&mut self, [along, across]: [u8; 2], side: f32, point: impl Fn(f32, f32) -> Vec3) {
        for (i, j) in (0..along).flat_map(|i| (0..across).map(move |j| (i, j))) {
            let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
            let [a, b, c, d] =
                corners.map(|(i, j)| point(f32::from(i) / f32::from(along), f32::from(j) / f32::from(across)));
            self.0.extend(if side > 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }

    /// A box with no bottom, from the middle of its top down to the deck or a little way into it.
    fn block(&mut self, top: Vec3, [x, depth, z]: [f32; 3]) {
        let corner = |turn: f32| [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)][(4.0 * turn) as usize % 4];
        self.sheet([4, 1], 1.0, |u, v| top + Vec3::new(x * corner(u).0, (v - 1.0) * (depth + 0.1), z * corner(u).1));
        self.sheet([1, 1], -1.0, |u, v| top + Vec3::new(x * (2.0 * u - 1.0), 0.0, z * (2.0 * v - 1.0)));
    }

    fn post(&mut self, foot: Vec3, top: Vec3, radius: f32) {
        let round = |turn: f32| radius * Vec3::new((TAU * turn).cos(), 0.0, -(TAU * turn).sin());
        self.sheet([8, 1], 1.0, |u, v| foot.lerp(top, v) + round(u));
        self.sheet([8, 1], 1.0, |u, v| top + round(u) * (1.0 - v));
    }

    fn build_the_hull(&mut self) {
        let waist = |u: f32| BREAK + (1.0 - BREAK) * u;
        for side in SIDES {
            self.sheet([16, 5], side, |u, v| planking(waist(u), v, side));
            self.sheet([16, 1], side, |u, v| planking(waist(u), 1.0, side * (1.0 - 0.06 * v)));
            self.sheet([16, 1], -side, |u, v| {
                on_deck(waist(u), 0.94 * side).lerp(planking(waist(u), 1.0, 0.94 * side), v)
            });
            self.sheet([4, 6], side, |u, v| planking(BREAK * u, (1.2 * v).min(quarterdeck(BREAK * u)), side));
        }
        self.sheet([16, 1], -1.0, |u, v| on_deck(waist(u), 2.0 * v - 1.0));
        self.sheet([4, 1], -1.0, |u, v| on_quarterdeck(BREAK * u, 2.0 * v - 1.0));
        self.sheet([1, 6], 1.0, |u, v| planking(0.0, (1.2 * v).min(quarterdeck(0.0)), 2.0 * u - 1.0));
        let cabin = |v: f32| main_deck(BREAK) + (quarterdeck(BREAK) - main_deck(BREAK)) * v;
        self.sheet([1, 2], -1.0, |u, v| planking(BREAK, cabin(v), 2.0 * u - 1.0));
    }

    fn fit_out(&mut self) {
        quarterdeck_rails()
            .for_each(|[from, to]| self.sheet([1, 1], 1.0, |u, v| from.lerp(to, u) + Vec3::Y * 0.95 * v));
        treads().for_each(|tread| self.block(tread, [0.135, tread.y - on_deck(BREAK, 0.0).y, 0.5]));
        gun_ports().for_each(|(port, side)| self.block(port + Vec3::new(0.0, 0.58, -0.6 * side), [0.3, 0.58, 0.7]));
        for (along, half) in HATCHES {
            self.block(on_deck(along, 0.0) + Vec3::Y * 0.22, [half, 0.22, 0.78 * half]);
        }
        MASTS.into_iter().for_each(|mast| self.post(mast.at(-0.01), mast.at(0.5), 0.27));
        for (foot, height, radius) in [(on_deck(CAPSTAN, 0.0), 1.0, 0.42), (on_deck(PUMP, 0.0), 0.9, 0.17)] {
            self.post(foot, foot + Vec3::Y * height, radius);
        }
        self.block(wheel_hub() + Vec3::new(0.17, 0.55, 0.0), [0.22, 1.5, 0.5]);
    }
}

/// Each station's kind, where its user stands and faces, and where its tool is from there.
fn stations() -> impl Iterator<Item = (StationKind, Vec3, f32, [f64; 3])> {
    let guns = gun_ports()
        .map(|(port, side)| (StationKind::Cannon, port - Vec3::Z * 1.75 * side, FRAC_PI_2 * side, [1.2, 0.43, 0.0]));
    let others = [
        (StationKind::Helm, on_quarterdeck(0.148, 0.0), 0.0, [0.5, 0.95, 0.0]),
        (StationKind::Sails, on_deck(MASTS[1].along - 0.033, 0.0), 0.0, [0.5, 1.45, 0.0]),
        (StationKind::Anchor, on_deck(CAPSTAN + 0.035, 0.0), PI, [0.5, 0.95, 0.0]),
        (StationKind::Pump, on_deck(PUMP + 0.025, 0.0), PI, [0.55, 0.95, 0.0]),
    ];
    others.into_iter().chain(guns)
}

pub(crate) fn deck(hull_from_model: DAffine3) -> Result<Deck> {
    let aboard = |point: Vec3| hull_from_model.transform_point3(point.as_dvec3());
    let mut solids = Solids::default();
    solids.build_the_hull();
    solids.fit_out();
    let mut deck = Deck::new(solids.0.into_iter().map(|corners| corners.map(aboard)))?;
    for (kind, feet, facing_rad, tool_m) in stations() {
        deck = deck
            .with_station(Station::new(kind, aboard(feet)).facing(facing_rad.into()).with_tool(DVec3::from(tool_m)))?;
    }
    SIDES.into_iter().try_fold(deck, |deck, side| {
        let [foot_m, head_m] = ladder(side).map(aboard);
        deck.with_ladder(Ladder::new(foot_m, head_m, aboard(on_deck(LADDERS, 0.78 * side))))
    })
}
