//! The brig's collision mesh, stations and ladders, which are what its crew walks on, works at and climbs.
//!
//! The mesh is a coarse copy of the picture, without the ropes and the trim. The dimensions here follow the picture's.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DVec3, Vec3};

use super::layout::{
    CAPSTAN, HATCHES, LADDERS, MASTS, PUMP, SIDES, TREAD_DEPTH_M, gun_ports, ladder, on_deck, on_quarterdeck,
    quarterdeck_rails, treads, wheel_hub,
};
use super::{BREAK, main_deck, planking, quad, quarterdeck};
use crate::{Deck, Ladder, Result, Station, StationKind};

/// The `across` of the bulwark's inner face.
const BULWARK_INSIDE: f32 = 0.94;
const RAIL_HEIGHT_M: f32 = 0.95;
/// A box is sunk this far into the deck, so that the deck's slope leaves no gap under it.
const BOX_SINK_M: f32 = 0.1;
/// The `across` of the place where a climber steps off a ladder.
const LADDER_LANDING: f32 = 0.78;
/// How far inboard of a gun port its gunner stands.
const GUNNER_INBOARD_M: f32 = 1.75;

/// The brig's deck, in the frame of its hull.
pub(crate) fn deck(hull_from_model: DAffine3) -> Result<Deck> {
    let in_hull = |point: Vec3| hull_from_model.transform_point3(point.as_dvec3());
    let mut mesh = CollisionMesh::default();
    mesh.add_hull();
    mesh.add_gear();
    let mut deck = Deck::new(mesh.triangles.into_iter().map(|corners| corners.map(in_hull)))?;

    for StationLayout { kind, feet, facing_rad, tool_m } in stations() {
        deck = deck.with_station(Station::new(kind, in_hull(feet)).facing(facing_rad.into()).with_tool(tool_m))?;
    }
    for side in SIDES {
        let [foot_m, head_m] = ladder(side).map(in_hull);
        let landing_m = in_hull(on_deck(LADDERS, LADDER_LANDING * side));
        deck = deck.with_ladder(Ladder::new(foot_m, head_m, landing_m))?;
    }
    Ok(deck)
}

struct StationLayout {
    kind: StationKind,
    /// Where the user stands.
    feet: Vec3,
    /// The way that the user faces, from the bow.
    facing_rad: f32,
    /// Where the wheel, gun or other tool is: ahead, up and right of the user's feet.
    tool_m: DVec3,
}

fn stations() -> Vec<StationLayout> {
    let station = |kind, feet, facing_rad, tool_ahead_m, tool_up_m| StationLayout {
        kind,
        feet,
        facing_rad,
        tool_m: DVec3::new(tool_ahead_m, tool_up_m, 0.0),
    };
    let [_, mainmast] = MASTS;
    let mut stations = vec![
        station(StationKind::Helm, on_quarterdeck(0.148, 0.0), 0.0, 0.5, 0.95),
        station(StationKind::Sails, on_deck(mainmast.along - 0.033, 0.0), 0.0, 0.5, 1.45),
        station(StationKind::Anchor, on_deck(CAPSTAN + 0.035, 0.0), PI, 0.5, 0.95),
        station(StationKind::Pump, on_deck(PUMP + 0.025, 0.0), PI, 0.55, 0.95),
    ];
    for (port, side) in gun_ports() {
        let feet = port - Vec3::Z * GUNNER_INBOARD_M * side;
        stations.push(station(StationKind::Cannon, feet, FRAC_PI_2 * side, 1.2, 0.43));
    }
    stations
}

#[derive(Default)]
struct CollisionMesh {
    triangles: Vec<[Vec3; 3]>,
}

impl CollisionMesh {
    fn add_hull(&mut self) {
        let main_deck_along = |u: f32| BREAK + (1.0 - BREAK) * u;
        let up_to_quarterdeck = |along: f32, v: f32| (1.2 * v).min(quarterdeck(along));
        for side in SIDES {
            let outside = |u, v| planking(main_deck_along(u), v, side);
            let bulwark_top = |u, v: f32| planking(main_deck_along(u), 1.0, side * (1.0 - 0.06 * v));
            let bulwark_inside = |u, v| {
                let along = main_deck_along(u);
                on_deck(along, BULWARK_INSIDE * side).lerp(planking(along, 1.0, BULWARK_INSIDE * side), v)
            };
            let cabin_side = |u: f32, v| planking(BREAK * u, up_to_quarterdeck(BREAK * u, v), side);
            self.add_surface([16, 5], side, outside);
            self.add_surface([16, 1], side, bulwark_top);
            self.add_surface([16, 1], -side, bulwark_inside);
            self.add_surface([4, 6], side, cabin_side);
        }

        let across = |parameter: f32| 2.0 * parameter - 1.0;
        let lower_deck = |u, v| on_deck(main_deck_along(u), across(v));
        let upper_deck = |u: f32, v| on_quarterdeck(BREAK * u, across(v));
        let transom = |u, v| planking(0.0, up_to_quarterdeck(0.0, v), across(u));
        let cabin_front =
            |u, v: f32| planking(BREAK, main_deck(BREAK) + (quarterdeck(BREAK) - main_deck(BREAK)) * v, across(u));
        self.add_surface([16, 1], -1.0, lower_deck);
        self.add_surface([4, 1], -1.0, upper_deck);
        self.add_surface([1, 6], 1.0, transom);
        self.add_surface([1, 2], -1.0, cabin_front);
    }

    fn add_gear(&mut self) {
        for [from, to] in quarterdeck_rails() {
            self.add_surface([1, 1], 1.0, |u, v| from.lerp(to, u) + Vec3::Y * RAIL_HEIGHT_M * v);
        }
        for tread in treads() {
            self.add_box(tread, 0.5 * TREAD_DEPTH_M, 0.5, tread.y - on_deck(BREAK, 0.0).y);
        }
        for (port, side) in gun_ports() {
            self.add_box(port + Vec3::new(0.0, 0.58, -0.6 * side), 0.3, 0.7, 0.58);
        }
        for (along, half_length_m) in HATCHES {
            self.add_box(on_deck(along, 0.0) + Vec3::Y * 0.22, half_length_m, 0.78 * half_length_m, 0.22);
        }
        for mast in MASTS {
            self.add_cylinder(mast.at(-0.01), mast.at(0.5), 0.27);
        }
        let capstan = on_deck(CAPSTAN, 0.0);
        self.add_cylinder(capstan, capstan + Vec3::Y, 0.42);
        let pump = on_deck(PUMP, 0.0);
        self.add_cylinder(pump, pump + Vec3::Y * 0.9, 0.17);
        let wheel_top = wheel_hub() + Vec3::new(0.17, 0.55, 0.0);
        self.add_box(wheel_top, 0.22, 0.5, 1.5);
    }

    /// Adds a parametric surface over the unit square, cut into a grid of quads.
    ///
    /// The surface faces along ∂u × ∂v if `facing` is positive, and the other way if it is negative.
    fn add_surface(&mut self, quad_counts: [u8; 2], facing: f32, surface: impl Fn(f32, f32) -> Vec3) {
        let [u_count, v_count] = quad_counts;
        for i in 0..u_count {
            for j in 0..v_count {
                let [a, b, c, d] = quad(quad_counts, [i, j], &surface);
                self.triangles.extend(if facing > 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
    }

    /// Adds a box with no bottom, given the middle of its top.
    fn add_box(&mut self, top: Vec3, half_length_m: f32, half_width_m: f32, height_m: f32) {
        const CORNER_SIGNS: [(f32, f32); 4] = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
        let walls = |u: f32, v: f32| {
            let (x_sign, z_sign) = CORNER_SIGNS[(4.0 * u) as usize % 4];
            top + Vec3::new(half_length_m * x_sign, (v - 1.0) * (height_m + BOX_SINK_M), half_width_m * z_sign)
        };
        let lid =
            |u: f32, v: f32| top + Vec3::new(half_length_m * (2.0 * u - 1.0), 0.0, half_width_m * (2.0 * v - 1.0));
        self.add_surface([4, 1], 1.0, walls);
        self.add_surface([1, 1], -1.0, lid);
    }

    /// Adds an eight-sided cylinder with no bottom.
    fn add_cylinder(&mut self, foot: Vec3, top: Vec3, radius_m: f32) {
        let rim = |turns: f32| radius_m * Vec3::new((TAU * turns).cos(), 0.0, -(TAU * turns).sin());
        self.add_surface([8, 1], 1.0, |u, v| foot.lerp(top, v) + rim(u));
        self.add_surface([8, 1], 1.0, |u, v| top + rim(u) * (1.0 - v));
    }
}
