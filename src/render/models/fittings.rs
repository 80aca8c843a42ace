//! The brig's deck fittings: ladders, anchors, guns, hatches, capstan, pump, wheel, lantern and rudder.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{BRASS, HEMP, IRON, LANTERN_LIGHT, OAK, OCHRE, PINE, RED, TALLOW, TAR};
use crate::brig::layout::{CAPSTAN, HATCHES, PUMP, SIDES, gun_ports, ladder, on_deck, on_quarterdeck, wheel_hub};
use crate::brig::planking;
use crate::render::finish::Finish;
use crate::render::{Lamp, Mesh};

/// Adds every fitting that does not move.
pub(super) fn add_fixed_fittings(mesh: &mut Mesh) {
    for side in SIDES {
        add_ladder(mesh, ladder(side));
        add_anchor(mesh, planking(0.88, 0.98, 1.14 * side));
    }
    for (port, side) in gun_ports() {
        add_gun_carriage(mesh, port, side);
    }
    for (along, half_length) in HATCHES {
        add_hatch(mesh, on_deck(along, 0.0) + Vec3::Y * 0.1, half_length);
    }
    add_capstan(mesh, on_deck(CAPSTAN, 0.0));
    add_pump(mesh, on_deck(PUMP, 0.0));
    let wheel_post = wheel_hub() + Vec3::new(0.25, -0.42, 0.0);
    mesh.add_centred_box(wheel_post, [0.14, 0.53, 0.14], OAK);
    add_lantern(mesh, on_quarterdeck(0.0, 0.0));
    add_lantern(mesh, on_deck(PUMP, 0.0) + Vec3::Y * 0.85);
    let [port, starboard] = SIDES.map(|side| (planking(0.8, 1.0, 1.08 * side) + Vec3::Y * 0.9).as_dvec3());
    mesh.lamps.extend(&Lamp::navigation_lights(port, starboard, port)[..2]);
    for side in SIDES {
        for along in [0.335, 0.44, 0.545, 0.65, 0.76] {
            add_pin_rail(mesh, planking(along, 0.975, 0.89 * side), side);
        }
    }
}

fn add_ladder(mesh: &mut Mesh, [foot, head]: [Vec3; 2]) {
    const GAPS: u8 = 11;
    for side in SIDES {
        let offset = Vec3::X * 0.28 * side;
        mesh.add_pole(foot + offset, head + offset, [0.03; 2], HEMP);
    }
    for rung in 0..=GAPS {
        mesh.add_centred_box(foot.lerp(head, f32::from(rung) / f32::from(GAPS)), [0.33, 0.02, 0.06], PINE);
    }
}

/// Adds an anchor that hangs by its ring from a beam over the side.
fn add_anchor(mesh: &mut Mesh, ring: Vec3) {
    let crown = ring - Vec3::Y * 1.5;
    let [stock_aft, stock_fore] = [-0.5, 0.5].map(|x| ring + Vec3::new(x, -0.2, 0.0));
    mesh.add_pole(ring.with_z(0.6 * ring.z), ring, [0.1; 2], OAK);
    mesh.add_pole(ring, crown, [0.055; 2], IRON);
    mesh.add_pole(stock_aft, stock_fore, [0.06; 2], OAK);
    for side in SIDES {
        let fluke = crown + Vec3::new(0.55 * side, 0.4, 0.0);
        mesh.add_pole(crown, fluke, [0.07, 0.02], IRON);
    }
}

/// Adds a four-wheeled carriage that is run out to the ship's side at `port`.
fn add_gun_carriage(mesh: &mut Mesh, port: Vec3, side: f32) {
    const WHEEL_RADIUS_M: f32 = 0.13;
    let from_port = |inboard: f32, up: f32| port + Vec3::new(0.0, up, -side * inboard);
    mesh.add_centred_box(from_port(0.7, 0.24), [0.24, 0.12, 0.5], RED * 1.2);
    for inboard in [0.35, 1.05] {
        let axle = from_port(inboard, WHEEL_RADIUS_M);
        for to_wheel in [Vec3::X * -0.3, Vec3::X * 0.3] {
            mesh.add_pole(axle + to_wheel * 0.7, axle + to_wheel, [WHEEL_RADIUS_M; 2], OAK);
            mesh.add_pole(axle + to_wheel, axle + to_wheel * 1.1, [WHEEL_RADIUS_M, 0.0], OAK);
        }
    }
}

/// Adds a dark opening under a grating.
fn add_hatch(mesh: &mut Mesh, centre: Vec3, half_length: f32) {
    mesh.add_centred_box(centre, [half_length, 0.1, 0.75 * half_length], TAR);
    for bar in 0..=8_u8 {
        let offset = f32::from(bar) / 4.0 - 1.0;
        let crosswise = centre + Vec3::X * half_length * offset;
        let lengthwise = centre + Vec3::Z * 0.75 * half_length * offset;
        mesh.add_centred_box(crosswise, [0.05 * half_length, 0.125, 0.8 * half_length], OAK * 1.2);
        mesh.add_centred_box(lengthwise, [1.04 * half_length, 0.12, 0.04 * half_length], OAK * 1.2);
    }
}

fn add_capstan(mesh: &mut Mesh, foot: Vec3) {
    let rings = [
        (0.0, 0.46, OAK),
        (0.1, 0.46, OAK),
        (0.101, 0.3, RED),
        (0.72, 0.22, OAK),
        (0.721, 0.42, OAK),
        (0.9, 0.42, BRASS),
        (0.94, 0.42, OAK),
    ];
    for &[(bottom, bottom_radius, finish), (top, top_radius, _)] in rings.array_windows() {
        mesh.add_pole(foot + Vec3::Y * bottom, foot + Vec3::Y * top, [bottom_radius, top_radius], finish);
    }
    mesh.add_pole(foot + Vec3::Y * 0.94, foot + Vec3::Y, [0.42, 0.0], OAK * 1.3);
    // The upright ribs are the whelps, which grip the cable. Above each is the socket for a bar.
    for whelp in 0..8_u8 {
        let (sin, cos) = (TAU * f32::from(whelp) / 8.0).sin_cos();
        let outward = Vec3::new(cos, 0.0, sin);
        mesh.add_pole(
            foot + outward * 0.34 + Vec3::Y * 0.1,
            foot + outward * 0.24 + Vec3::Y * 0.72,
            [0.07, 0.05],
            RED * 1.3,
        );
        mesh.add_centred_box(foot + outward * 0.39 + Vec3::Y * 0.81, [0.04; 3], TAR);
    }
}

fn add_pump(mesh: &mut Mesh, foot: Vec3) {
    let [handle_port, handle_starboard] = [-0.45, 0.45].map(|z| foot + Vec3::new(0.0, 0.95, z));
    mesh.add_pole(foot, foot + Vec3::Y * 0.85, [0.17, 0.14], OAK);
    mesh.add_pole(foot + Vec3::Y * 0.85, foot + Vec3::Y * 0.9, [0.16, 0.0], IRON);
    mesh.add_pole(handle_port, handle_starboard, [0.03; 2], IRON);
}

/// Adds a rail of belaying pins inside the bulwark, with a coil of rope hanging from every other pin.
fn add_pin_rail(mesh: &mut Mesh, middle: Vec3, side: f32) {
    mesh.add_centred_box(middle, [0.45, 0.025, 0.09], OAK);
    for pin in -2..=2_i8 {
        let hole = middle + Vec3::new(0.18 * f32::from(pin), 0.0, -0.04 * side);
        mesh.add_pole(hole - Vec3::Y * 0.12, hole + Vec3::Y * 0.16, [0.012, 0.024], OAK * 1.5);
        if pin % 2 != 0 {
            mesh.add_surface([12, 4], HEMP, |u, v| {
                let (round_coil, round_rope) =
                    (glam::Vec2::from_angle(TAU * u), glam::Vec2::from_angle(TAU * v) * 0.035);
                let on_coil = round_coil * (glam::Vec2::new(0.09, 0.22) + round_rope.x);
                hole + Vec3::new(on_coil.x, on_coil.y - 0.17, round_rope.y - 0.09 * side)
            });
        }
    }
}

fn add_lantern(mesh: &mut Mesh, foot: Vec3) {
    let base = foot + Vec3::new(-0.3, 1.3, 0.0);
    mesh.add_pole(foot, base, [0.03; 2], IRON);
    mesh.add_pole(base, base + Vec3::Y * 0.5, [0.13, 0.2], Finish { glow: 1.0, ..OCHRE });
    mesh.lamps.push(Lamp::new((base + Vec3::Y * 0.25).as_dvec3(), LANTERN_LIGHT));
    mesh.add_pole(base + Vec3::Y * 0.5, base + Vec3::Y * 0.75, [0.23, 0.0], IRON);
}

/// A gun's barrel, with its origin at its pivot and its muzzle toward +X.
pub(super) fn gun_barrel() -> Mesh {
    // Each point is a distance along the barrel and a radius. The last one turns back into the bore.
    let profile = [
        (-0.82, 0.0),
        (-0.8, 0.05),
        (-0.73, 0.055),
        (-0.69, 0.03),
        (-0.64, 0.12),
        (-0.6, 0.175),
        (-0.55, 0.175),
        (-0.54, 0.155),
        (0.1, 0.135),
        (0.11, 0.15),
        (0.17, 0.15),
        (0.18, 0.125),
        (1.15, 0.095),
        (1.25, 0.125),
        (1.27, 0.06),
        (0.95, 0.0),
    ];
    let mut mesh = Mesh::wood_grained();
    for &[(from_x, from_radius), (to_x, to_radius)] in profile.array_windows() {
        mesh.add_pole(Vec3::X * from_x, Vec3::X * to_x, [from_radius, to_radius], IRON);
    }
    mesh
}

/// The ship's wheel, with its origin at its hub and its axle along x.
pub(super) fn wheel() -> Mesh {
    const RIM_SEGMENTS: u8 = 16;
    const SPOKES: u8 = 8;
    let outward = |step: u8, steps: u8| {
        let angle_rad = TAU * (f32::from(step) / f32::from(steps));
        Vec3::new(0.0, angle_rad.cos(), angle_rad.sin())
    };
    let mut mesh = Mesh::wood_grained();
    for segment in 0..RIM_SEGMENTS {
        let [from, to] = [segment, segment + 1].map(|joint| 0.52 * outward(joint, RIM_SEGMENTS));
        mesh.add_pole(from, to, [0.05; 2], OAK * 1.4);
    }
    for spoke in 0..SPOKES {
        mesh.add_pole(Vec3::ZERO, 0.72 * outward(spoke, SPOKES), [0.028; 2], OAK * 1.4);
    }
    mesh.add_pole(Vec3::X * 0.2, Vec3::X * -0.1, [0.12, 0.05], BRASS);
    mesh
}

/// The rudder, with its origin where its stock crosses the waterline.
pub(super) fn rudder() -> Mesh {
    let mut mesh = Mesh::wood_grained();
    mesh.add_box(Vec3::new(-1.0, -2.2, -0.08), Vec3::new(0.3, -0.1, 0.08), TALLOW);
    mesh.add_box(Vec3::new(-0.55, -0.1, -0.09), Vec3::new(0.1, 1.5, 0.09), OAK * 0.5);
    mesh
}
