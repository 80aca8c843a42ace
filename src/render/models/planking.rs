//! The brig's hull, decks and cabin, plank by plank.
//!
//! Points on the hull come from `crate::brig`, whose lines the physics uses too. `along` runs from 0 at the stern to 1
//! at the bow, `up` from 0 at the keel to 1 at the rail, and `across` from −1 to 1. A *strake* is one line of planks
//! from bow to stern.

use glam::Vec3;

use super::{IRON, OAK, OCHRE, PINE, RED, TALLOW, TAR, weathered};
use crate::brig::layout::{GUNS, SIDES, on_deck, on_quarterdeck, quarterdeck_rails, treads};
use crate::brig::{BREAK, main_deck, planking, quarterdeck};
use crate::render::Mesh;
use crate::render::finish::Finish;

const GLASS: Finish = Finish { glow: 0.5, ..Finish::new([0.03, 0.05, 0.07], 0.06) };
const CABIN_BLUE: Finish = Finish::new([0.02, 0.045, 0.09], 0.4);
const HULL_STRAKES: u32 = 26;

pub(super) fn add_hull_and_decks(mesh: &mut Mesh) {
    for strake in 0..HULL_STRAKES {
        add_strake(mesh, strake);
    }
    for side in SIDES {
        add_topsides_trim(mesh, side);
    }
    add_stem_and_keel(mesh);
    add_decks(mesh);
    add_cabin_walls(mesh);
    add_cabin_windows(mesh);
    add_quarterdeck_rails(mesh);
    add_stairs(mesh);
}

/// Adds one strake on both sides and across the transom. Each plank has a dark seam along its top.
fn add_strake(mesh: &mut Mesh, strake: u32) {
    let colour = match strake {
        ..=12 => TALLOW,
        14..=16 | 19 => OAK * 0.55,
        20..=23 => OCHRE,
        _ => TAR,
    };
    let up = |v: f32| (strake as f32 + v) / HULL_STRAKES as f32;
    // The joints between planks are staggered from one strake to the next.
    let stagger = 0.05 * (strake % 3) as f32;
    let joints = [0.0, 0.2 + stagger, 0.45 + stagger, 0.7 + stagger, 1.0];
    for side in SIDES {
        for (plank, &[aft, fore]) in (0..).zip(joints.array_windows()) {
            let point = |u: f32, v: f32| planking(aft + (fore - aft) * u, up(v), side);
            mesh.add_surface([8, 1], weathered(colour, 5 * strake + 2 * plank), |u, v| point(u, 0.93 * v));
            mesh.add_surface([8, 1], colour * 0.35, |u, v| point(u, 0.93 + 0.07 * v));
        }
    }
    mesh.add_surface([1, 1], weathered(colour, strake), |u, v| planking(0.0, up(v), 2.0 * u - 1.0));
}

/// Adds one side's rubbing strakes, its cap rail, the red inner face of its bulwark, and its gun ports.
fn add_topsides_trim(mesh: &mut Mesh, side: f32) {
    for up in [0.67, 0.72, 0.935] {
        mesh.add_beam(32, [0.06, 0.055], TAR, |along| planking(along, up, side));
    }
    mesh.add_beam(32, [0.17, 0.04], OAK, |along| planking(along, 1.0, 0.97 * side));
    mesh.add_surface([32, 1], RED, |along, v| {
        planking(along, main_deck(along) + (1.0 - main_deck(along)) * v, 0.95 * side)
    });
    for along in GUNS {
        let port = planking(along, 0.89, 0.975 * side).with_y(on_deck(along, 0.0).y + 0.42);
        let open_lid = port + Vec3::new(0.0, 0.27, 0.3 * side);
        mesh.add_centred_box(port, [0.27, 0.22, 0.16], IRON * 0.3);
        mesh.add_centred_box(open_lid, [0.29, 0.02, 0.2], RED);
    }
}

fn add_stem_and_keel(mesh: &mut Mesh) {
    let leading_edge = |up: f32| planking(1.0, 0.97 * up, 0.0) + Vec3::X * (0.25 + 1.7 * up.powi(4));
    for side in SIDES {
        mesh.add_surface([14, 1], OAK * 0.6, |up, v| planking(0.99, 0.97 * up, side).lerp(leading_edge(up), v));
    }
    mesh.add_beam(8, [0.12, 0.16], TALLOW, |along| planking(along, 0.0, 0.0));
}

/// Adds the main deck, the raised quarterdeck aft, and the bulkhead and cabin door between them.
fn add_decks(mesh: &mut Mesh) {
    const PLANKS: u32 = 26;
    const SEAM_START: f32 = 0.92;
    for plank in 0..PLANKS {
        let across = |v: f32| 2.0 * (plank as f32 + v) / PLANKS as f32 - 1.0;
        for (colour, from, to) in [(weathered(PINE, plank), 0.0, SEAM_START), (TAR * 2.0, SEAM_START, 1.0)] {
            let across_strip = |v: f32| across(from + (to - from) * v);
            mesh.add_surface([20, 1], colour, |u, v| on_deck(BREAK + (1.0 - BREAK) * u, across_strip(v)));
            mesh.add_surface([6, 1], colour, |u, v| on_quarterdeck(BREAK * u, across_strip(v)));
        }
        mesh.add_surface([1, 1], weathered(RED, plank), |u, v| {
            on_deck(BREAK, across(u)).lerp(on_quarterdeck(BREAK, across(u)), v)
        });
    }
    let door = on_deck(BREAK, 0.0) + Vec3::Y * 0.6;
    mesh.add_centred_box(door, [0.04, 0.6, 0.4], OAK * 0.6);
}

/// Adds the sides and the stern of the cabin, from the hull's rail up to the quarterdeck.
fn add_cabin_walls(mesh: &mut Mesh) {
    const STRAKES: u32 = 5;
    for strake in 0..STRAKES {
        let up = |along: f32, v: f32| 1.0 + (quarterdeck(along) + 0.03 - 1.0) * (strake as f32 + v) / STRAKES as f32;
        let colour = weathered(if strake == STRAKES - 1 { OCHRE } else { CABIN_BLUE }, strake);
        for side in SIDES {
            mesh.add_surface([6, 1], colour, |u, v| planking(BREAK * u, up(BREAK * u, v), side));
        }
        mesh.add_surface([1, 1], colour, |u, v| planking(0.0, up(0.0, v), 2.0 * u - 1.0));
    }
}

fn add_cabin_windows(mesh: &mut Mesh) {
    // A window is a frame with a pane that stands proud of it. One of its half sizes is zero, by which way it faces.
    let mut add_window = |centre: Vec3, half_x: f32, half_z: f32| {
        mesh.add_centred_box(centre, [half_x + 0.09, 0.25, half_z + 0.09], OCHRE);
        mesh.add_centred_box(centre, [(half_x + 0.03).max(0.11), 0.19, (half_z + 0.03).max(0.11)], GLASS);
    };
    for across in [-0.68, -0.34, 0.0, 0.34, 0.68] {
        add_window(planking(0.0, 0.99, across), 0.0, 0.26);
    }
    for side in SIDES {
        for along in [0.07, 0.17] {
            add_window(planking(along, 1.055, side), 0.3, 0.0);
        }
    }
}

fn add_quarterdeck_rails(mesh: &mut Mesh) {
    const HEIGHT_M: f32 = 0.9;
    const MAX_POST_SPACING_M: f32 = 0.4;
    for [from, to] in quarterdeck_rails() {
        mesh.add_pole(from + Vec3::Y * HEIGHT_M, to + Vec3::Y * HEIGHT_M, [0.06; 2], OAK);
        let gaps = (from.distance(to) / MAX_POST_SPACING_M).ceil();
        for post in 0..=gaps as u8 {
            let foot = from.lerp(to, f32::from(post) / gaps);
            mesh.add_pole(foot, foot + Vec3::Y * HEIGHT_M, [0.045, 0.03], OAK * 1.3);
        }
    }
}

/// Adds each tread of the stairs to the quarterdeck, on a block that reaches down into the main deck.
fn add_stairs(mesh: &mut Mesh) {
    let deck_y = on_deck(BREAK, 0.0).y;
    let half_block = Vec3::new(0.135, 0.0, 0.5);
    for (step, tread) in (0..).zip(treads()) {
        mesh.add_centred_box(tread - Vec3::Y * 0.015, [0.155, 0.02, 0.52], weathered(PINE, step));
        mesh.add_box(tread.with_y(deck_y - 0.1) - half_block, tread + half_block, OAK * 0.7);
    }
}
