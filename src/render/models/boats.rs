//! The drawn models of the built-in speedboat, tug and sloop, with the parts that their fittings move.

use std::f32::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::{IRON, OAK, PINE, TAR};
use crate::boats::{Loft, Part, QUADS, sloop, speedboat, tug};
use crate::hull::steering_sense;
use crate::import::BuiltInShip;
use crate::render::finish::Finish;
use crate::render::{Instance, Lamp, Mesh, MeshId, Renderer};
use crate::{BodyState, FittingKind, Ship};

const WHITE: Finish = Finish::new([0.78, 0.78, 0.75], 0.2);
const GREY: Finish = Finish::new([0.33, 0.35, 0.36], 0.7);
const STEEL: Finish = Finish::metal([0.62, 0.63, 0.65], 0.25);
const CRIMSON: Finish = Finish::new([0.5, 0.025, 0.02], 0.16);
const NAVY: Finish = Finish::new([0.015, 0.04, 0.14], 0.25);
const ANTIFOULING: Finish = Finish::new([0.22, 0.04, 0.03], 0.7);
const GREEN: Finish = Finish::new([0.05, 0.16, 0.1], 0.6);
const ORANGE: Finish = Finish::new([0.8, 0.25, 0.02], 0.35);
const CREAM: Finish = Finish::new([0.68, 0.6, 0.45], 0.55);
const GLASS: Finish = Finish { glow: 0.5, ..Finish::new([0.02, 0.04, 0.055], 0.06) };
const SAILCLOTH: Finish = Finish::cloth([0.85, 0.85, 0.82]);
const SIDES: [f32; 2] = [-1.0, 1.0];
/// A furled or a flapping sail keeps this much of its size, so that its normals stay valid.
const MIN_SCALE: f64 = 0.04;

/// A mesh that a fitting turns about an axis.
struct MovingPart {
    mesh: Mesh,
    mount: Mount,
}

#[derive(Clone, Copy)]
struct Mount {
    kind: FittingKind,
    index: usize,
    pivot_m: Vec3,
    axis: Vec3,
    /// Whether it is cloth, which furls and fills.
    is_cloth: bool,
}

impl MovingPart {
    fn new(mesh: Mesh, kind: FittingKind, index: usize, pivot_m: Vec3) -> Self {
        Self { mesh, mount: Mount { kind, index, pivot_m, axis: Vec3::Y, is_cloth: false } }
    }
}

/// The drawn model of a built-in boat. Its engine, rudders, boom and sails follow the ship's fittings.
#[derive(Clone)]
pub struct Boat {
    hull: MeshId,
    parts: Vec<(MeshId, Mount)>,
}

impl Boat {
    /// Uploads a boat's meshes to a renderer. It returns `None` for the brig, which is a [`Brig`](super::Brig).
    pub fn new(renderer: &mut Renderer, boat: BuiltInShip) -> Option<Self> {
        let (mesh, parts) = match boat {
            BuiltInShip::Brig => return None,
            BuiltInShip::Speedboat => speedboat(),
            BuiltInShip::Tug => tug(),
            BuiltInShip::Sloop => sloop(),
        };
        let on_rail_m = |along, side| Some((boat.loft()?.point(along, 1.0, side) + Vec3::Y * 0.2).as_dvec3());
        let lights = Lamp::navigation_lights(on_rail_m(0.8, -1.0)?, on_rail_m(0.8, 1.0)?, on_rail_m(0.0, 0.0)?);
        let hull = renderer.add_mesh(&lights.into_iter().fold(mesh, Mesh::with_lamp).with_hull(boat.loft()?.hull()));
        Some(Self { hull, parts: parts.iter().map(|part| (renderer.add_mesh(&part.mesh), part.mount)).collect() })
    }

    /// The instances that draw a ship which was made from this boat's hull.
    pub fn instances(&self, ship: &Ship, state: BodyState) -> impl Iterator<Item = Instance> {
        let placed = move |point_m: Vec3, rotation: DQuat| BodyState {
            position_m: state.to_world(point_m.as_dvec3() - ship.hull().centre_in_model_m()),
            world_from_body: state.world_from_body * rotation,
            ..state
        };
        let parts = self.parts.iter().filter_map(move |&(mesh, mount)| {
            let fitting = ship.fittings().find(|fitting| (fitting.kind, fitting.index) == (mount.kind, mount.index))?;
            let sense = if mount.kind == FittingKind::Sail { 1.0 } else { steering_sense(fitting.position_m) };
            let rotation = DQuat::from_axis_angle(mount.axis.as_dvec3(), -sense * fitting.angle_rad);
            // A sail is modelled filling to starboard, and fills on whichever side its boom is.
            let belly = (-8.0 * fitting.angle_rad).tanh() * fitting.amount;
            let spread = fitting.amount.sqrt().max(MIN_SCALE);
            let cloth = DVec3::new(
                spread,
                if mount.axis == Vec3::Y { spread } else { 1.0 },
                belly.abs().max(MIN_SCALE).copysign(belly),
            );
            let upright = DQuat::from_rotation_arc(DVec3::Y, mount.axis.as_dvec3());
            Some(Instance::new(
                mesh,
                placed(mount.pivot_m, rotation * upright),
                if mount.is_cloth { cloth } else { DVec3::ONE },
            ))
        });
        [Instance::new(self.hull, placed(Vec3::ZERO, DQuat::IDENTITY), DVec3::ONE)].into_iter().chain(parts)
    }
}

impl std::fmt::Debug for Boat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Boat").finish_non_exhaustive()
    }
}

fn painted() -> Mesh {
    Mesh::empty(None)
}

/// An empty mesh, whose surfaces will be of tinted glass.
fn glazed() -> Mesh {
    let mut mesh = painted();
    mesh.materials[0].material.factors.transmission = 1.0;
    mesh
}

/// Paints the sides in bands, each of which goes up to a `girth`. The colours are those of the transom, the deck, and
/// the well's sides and floor.
fn hull(loft: Loft, bands: &[(f32, Finish)], [transom, deck, well_side, well_floor]: [Finish; 4]) -> Mesh {
    let mut mesh = painted();
    let mut from = 0.0;
    for &(to, colour) in bands {
        let quads = ((to - from) * QUADS[1] as f32).ceil() as u32;
        for side in SIDES {
            mesh.add_surface([QUADS[0], quads], colour, |u, v| loft.point(u, from + (to - from) * v, side));
        }
        from = to;
    }
    for (part, surface) in loft.upper_surfaces() {
        let (quads, colour) = match part {
            Part::Transom => ([1, QUADS[1]], transom),
            Part::Deck => ([QUADS[0] / 2, 1], deck),
            Part::WellSide => ([QUADS[0] / 2, 1], well_side),
            Part::WellFloor => ([QUADS[0] / 2, 1], well_floor),
        };
        mesh.add_surface(quads, colour, surface);
    }
    mesh
}

/// Adds a tube along a curve.
fn add_tube(mesh: &mut Mesh, segments: u8, radius_m: f32, colour: Finish, curve: impl Fn(f32) -> Vec3) {
    for segment in 0..segments {
        let [from, to] = [segment, segment + 1].map(|joint| curve(f32::from(joint) / f32::from(segments)));
        mesh.add_pole(from, to, [radius_m; 2], colour);
    }
}

/// Adds a box with rounded edges, as a superellipsoid.
fn add_rounded_box(mesh: &mut Mesh, centre: Vec3, half_extents: [f32; 3], colour: Finish) {
    let squared = |value: f32| value.abs().powf(0.4).copysign(value);
    mesh.add_surface([24, 12], colour, |u, v| {
        let ((round_sin, round_cos), (up_sin, up_cos)) = ((TAU * u).sin_cos(), (PI * (v - 0.5)).sin_cos());
        let direction =
            Vec3::new(squared(round_cos) * squared(up_cos), squared(up_sin), squared(round_sin) * squared(up_cos));
        centre + direction * Vec3::from(half_extents)
    });
}

/// Adds a blade that hangs from `root`, and tapers toward its tip.
fn add_blade(mesh: &mut Mesh, root: Vec3, [chord_m, span_m]: [f32; 2], colour: Finish) {
    mesh.add_surface([12, 3], colour, |u, v| {
        let (sin, cos) = (TAU * u).sin_cos();
        let half_chord_m = 0.5 * chord_m * (1.15 - 0.3 * v);
        root + Vec3::new(
            half_chord_m * cos - 0.12 * span_m * v,
            -span_m * v,
            0.1 * half_chord_m * sin * (1.0 + 0.4 * cos),
        )
    });
}

fn add_rubbing_strake(mesh: &mut Mesh, loft: Loft, girth: f32, radius_m: f32, colour: Finish) {
    for side in SIDES {
        add_tube(mesh, 32, radius_m, colour, |along| loft.point(along, girth, side));
    }
    mesh.add_pole(loft.point(0.0, girth, -1.0), loft.point(0.0, girth, 1.0), [radius_m; 2], colour);
}

fn speedboat() -> (Mesh, Vec<MovingPart>) {
    let loft = speedboat::LOFT;
    let bands = [(speedboat::CHINE, WHITE), (0.6, WHITE), (0.64, TAR), (0.9, CRIMSON), (1.0, WHITE)];
    let mut mesh = hull(loft, &bands, [WHITE, WHITE, CREAM, GREY]);
    add_rubbing_strake(&mut mesh, loft, 1.0, 0.025, TAR);
    // Two stripes run down the foredeck, and a raked windscreen curves round its after edge.
    for side in SIDES {
        mesh.add_surface([8, 1], CRIMSON, |u, v| {
            let centre = loft.point(0.66 + 0.28 * u, 1.0, 0.0);
            centre + Vec3::new(0.0, 0.004, side * (0.04 + 0.14 * v) * (1.0 - 0.5 * u))
        });
        mesh.add_pole(
            loft.point(0.03, 1.0, 0.85 * side),
            loft.point(0.07, 1.0, 0.85 * side) + Vec3::Y * 0.03,
            [0.025; 2],
            STEEL,
        );
        let seat = Vec3::new(-0.55, 0.36, 0.45 * side);
        add_rounded_box(&mut mesh, seat, [0.27, 0.1, 0.27], CREAM);
        add_rounded_box(&mut mesh, seat + Vec3::new(-0.27, 0.33, 0.0), [0.07, 0.32, 0.26], CREAM);
        mesh.add_pole(seat.with_y(loft.floor_y_m), seat, [0.06; 2], STEEL);
    }
    let screen = |u: f32, up: f32| {
        let across = 2.0 * u - 1.0;
        let foot = Vec3::new(1.0 - 0.75 * across.abs().powi(3), 0.74, 1.0 * across);
        foot + Vec3::new(-0.36, 0.36, -0.1 * across) * up
    };
    let mut windscreen = glazed();
    windscreen.add_surface([16, 1], Finish::new([0.5, 0.62, 0.68], 0.05), screen);
    add_tube(&mut mesh, 16, 0.016, STEEL, |u| screen(u, 1.0));
    add_rounded_box(&mut mesh, Vec3::new(-2.1, 0.28, 0.0), [0.28, 0.2, 0.85], CREAM);
    add_rounded_box(&mut mesh, Vec3::new(-2.37, 0.56, 0.0), [0.08, 0.2, 0.85], CREAM);
    add_tube(&mut mesh, 12, 0.016, TAR, |u| {
        Vec3::new(0.42 + 0.05 * (TAU * u).sin(), 0.72 + 0.16 * (TAU * u).sin(), 0.45 + 0.17 * (TAU * u).cos())
    });

    let mut outboard = painted();
    add_rounded_box(&mut outboard, Vec3::new(-0.22, 0.92, 0.0), [0.36, 0.27, 0.24], IRON);
    add_rounded_box(&mut outboard, Vec3::new(-0.22, 0.8, 0.0), [0.365, 0.03, 0.245], STEEL);
    add_blade(&mut outboard, Vec3::new(-0.16, 0.7, 0.0), [0.34, 1.35], IRON);
    add_rounded_box(&mut outboard, Vec3::new(-0.12, 0.4, 0.0), [0.16, 0.35, 0.08], IRON);
    add_rounded_box(&mut outboard, Vec3::new(-0.3, -0.5, 0.0), [0.26, 0.06, 0.06], IRON);
    (mesh.joined(&windscreen), vec![MovingPart::new(outboard, FittingKind::Propeller, 0, Vec3::new(-3.06, 0.0, 0.0))])
}

fn tug() -> (Mesh, Vec<MovingPart>) {
    let loft = tug::LOFT;
    let bands = [(0.76, ANTIFOULING), (0.9, NAVY), (0.92, WHITE), (1.0, NAVY)];
    let mut mesh = hull(loft, &bands, [NAVY, GREEN, WHITE, GREEN]);
    add_rubbing_strake(&mut mesh, loft, 0.88, 0.13, TAR);
    add_rubbing_strake(&mut mesh, loft, 1.0, 0.07, TAR);
    let [casing, wheelhouse] = tug::HOUSES_M;
    mesh.add_box(casing[0], casing[1], WHITE);
    mesh.add_box(wheelhouse[0], wheelhouse[1], WHITE);
    let roof = wheelhouse[0].midpoint(wheelhouse[1]).with_y(wheelhouse[1].y);
    mesh.add_centred_box(roof, [1.7, 0.06, 1.7], ORANGE);
    for pane in [-1.0, 0.0, 1.0] {
        mesh.add_centred_box(roof + Vec3::new(0.0, -0.75, 0.95 * pane), [1.46, 0.42, 0.41], GLASS);
        mesh.add_centred_box(roof + Vec3::new(0.92 * pane, -0.75, 0.0), [0.4, 0.42, 1.51], GLASS);
        mesh.add_centred_box(Vec3::new(1.5 + 1.5 * pane, 2.25, 0.0), [0.2, 0.16, 1.91], GLASS);
    }
    mesh.add_pole(roof, roof + Vec3::new(-0.3, 2.8, 0.0), [0.09, 0.04], WHITE);
    mesh.add_centred_box(roof + Vec3::new(-0.2, 1.8, 0.0), [0.03, 0.03, 0.9], WHITE);
    mesh.add_centred_box(roof + Vec3::new(0.7, 0.35, 0.0), [0.08, 0.06, 0.7], WHITE);
    for side in SIDES {
        let funnel = Vec3::new(-0.6, 4.0, 1.1 * side);
        add_rounded_box(&mut mesh, funnel, [0.55, 1.2, 0.36], ORANGE);
        add_rounded_box(&mut mesh, funnel + Vec3::Y * 1.0, [0.56, 0.25, 0.37], TAR);
        for along in [0.12, 0.26, 0.4, 0.54, 0.68, 0.82] {
            let tyre = loft.point(along, 0.9, side) + Vec3::Z * 0.16 * side;
            add_tube(&mut mesh, 10, 0.13, TAR, |u| tyre + Vec3::new((TAU * u).cos(), (TAU * u).sin(), 0.0) * 0.36);
        }
        add_tube(&mut mesh, 6, 0.32, TAR, |u| loft.point(0.9 + 0.1 * u, 0.97, side));
        let rail = |u: f32| Vec3::new(-1.55 + 5.7 * u, 3.9, 1.85 * side);
        add_tube(&mut mesh, 1, 0.025, WHITE, rail);
        for post in 0..=5_u8 {
            let top = rail(f32::from(post) / 5.0);
            mesh.add_pole(top.with_y(casing[1].y), top, [0.02; 2], WHITE);
        }
        let cheek = Vec3::new(-2.6, 1.3, 0.75 * side);
        mesh.add_pole(cheek, cheek + Vec3::Z * 0.08 * side, [0.62, 0.0], ORANGE);
        mesh.add_pole(Vec3::new(-7.6, 0.7, 1.5 * side), Vec3::new(-7.6, 1.5, 1.5 * side), [0.14; 2], IRON);
    }
    mesh.add_pole(Vec3::new(-2.6, 1.3, -0.75), Vec3::new(-2.6, 1.3, 0.75), [0.42; 2], PINE);
    add_blade(&mut mesh, Vec3::new(-5.7, -0.9, 0.0), [2.3, 1.4], ANTIFOULING);

    let rudder = |(index, side): (usize, f32)| {
        let mut blade = painted();
        add_blade(&mut blade, Vec3::ZERO, [0.95, 1.7], ANTIFOULING);
        MovingPart::new(blade, FittingKind::Fin, index, Vec3::new(-8.1, -0.4, 1.5 * side))
    };
    (mesh, SIDES.into_iter().enumerate().map(rudder).collect())
}

/// A triangular sail whose luff runs up y from the origin, and which trails toward −x and fills toward +z.
fn bermudan_sail(luff_m: f32, clew: Vec3, roach_m: f32) -> Mesh {
    const PANELS: u8 = 7;
    let mut mesh = painted();
    for panel in 0..PANELS {
        mesh.add_surface([8, 2], SAILCLOTH * if panel % 2 == 0 { 1.0 } else { 0.95 }, |u, v| {
            let up = (f32::from(panel) + v) / f32::from(PANELS);
            let leech = clew.lerp(Vec3::Y * luff_m, up) - Vec3::X * roach_m * (PI * up).sin();
            let camber = 0.13 * (PI * u.powf(0.75)).sin() + 0.22 * u * up;
            (Vec3::Y * luff_m * up).lerp(leech, u) - Vec3::Z * leech.x * camber
        });
    }
    mesh
}

fn sloop() -> (Mesh, Vec<MovingPart>) {
    let loft = sloop::LOFT;
    let bands = [(0.6, NAVY), (0.92, WHITE), (0.945, NAVY), (1.0, WHITE)];
    let mut mesh = hull(loft, &bands, [WHITE, CREAM, WHITE, OAK * 1.6]);
    add_rubbing_strake(&mut mesh, loft, 1.0, 0.025, OAK);
    let roof = sloop::COACHROOF_M[0].midpoint(sloop::COACHROOF_M[1]).with_y(1.05);
    add_rounded_box(&mut mesh, roof, [1.85, 0.39, 0.92], WHITE);
    for window in [-0.9, 0.0, 0.9] {
        add_rounded_box(&mut mesh, roof + Vec3::new(window, 0.16, 0.0), [0.36, 0.07, 0.92], GLASS);
    }
    mesh.add_centred_box(roof + Vec3::new(-1.8, 0.0, 0.0), [0.06, 0.33, 0.3], OAK);
    add_blade(&mut mesh, Vec3::new(0.25, -0.4, 0.0), [1.1, 1.45], NAVY);
    add_tube(&mut mesh, 14, 0.018, STEEL, |u| Vec3::new(-3.3, 1.2 + 0.4 * (TAU * u).sin(), 0.4 * (TAU * u).cos()));
    mesh.add_pole(Vec3::new(-3.22, 0.5, 0.0), Vec3::new(-3.22, 1.25, 0.0), [0.07; 2], WHITE);

    let (gooseneck, masthead, stemhead) =
        (Vec3::new(0.85, 2.2, 0.0), Vec3::new(0.85, 13.4, 0.0), loft.point(0.99, 1.0, 0.0));
    mesh.add_pole(gooseneck.with_y(1.3), masthead, [0.085, 0.055], STEEL);
    for stay_foot in [stemhead, loft.point(0.0, 1.0, 0.0)] {
        mesh.add_pole(stay_foot, masthead, [0.008; 2], STEEL);
    }
    for side in SIDES {
        let spreader = Vec3::new(0.75, 7.4, 0.95 * side);
        mesh.add_pole(gooseneck.with_y(7.3), spreader, [0.025; 2], STEEL);
        for end in [loft.point(0.56, 1.0, 0.93 * side), masthead] {
            mesh.add_pole(spreader, end, [0.007; 2], STEEL);
        }
        let lifeline = |along: f32| loft.point(0.02 + 0.96 * along, 1.0, 0.96 * side) + Vec3::Y * 0.6;
        add_tube(&mut mesh, 8, 0.006, STEEL, lifeline);
        for stanchion in 0..=8_u8 {
            let top = lifeline(f32::from(stanchion) / 8.0);
            mesh.add_pole(top - Vec3::Y * 0.6, top, [0.012; 2], STEEL);
        }
    }

    let mut boom = painted();
    boom.add_pole(Vec3::ZERO, Vec3::X * -4.1, [0.07; 2], STEEL);
    let mut rudder = painted();
    add_blade(&mut rudder, Vec3::ZERO, [0.46, 1.35], NAVY);
    let mut main = MovingPart::new(bermudan_sail(11.0, Vec3::X * -4.0, 0.45), FittingKind::Sail, 0, gooseneck);
    main.mount.is_cloth = true;
    // The jib is modelled in the frame of its stay, which leans aft.
    let (axis, stay_m) = (masthead - stemhead).normalize_and_length();
    let stay_from_boat = DAffine3::from_quat(DQuat::from_rotation_arc(axis.as_dvec3(), DVec3::Y));
    let clew = stay_from_boat.transform_vector3(DVec3::new(-4.3, 0.7, 0.0)).as_vec3();
    let mut jib = MovingPart::new(bermudan_sail(0.95 * stay_m, clew, -0.1), FittingKind::Sail, 1, stemhead);
    jib.mount = Mount { axis, is_cloth: true, ..jib.mount };
    let boom = MovingPart::new(boom, FittingKind::Sail, 0, gooseneck);
    (mesh, vec![main, jib, boom, MovingPart::new(rudder, FittingKind::Fin, 0, Vec3::new(-4.0, -0.05, 0.0))])
}
