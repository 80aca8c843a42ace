//! The brig's masts, spars, standing rigging and sails.
//!
//! A *yard* is the horizontal spar that a square sail hangs from. *Shrouds* hold a mast from the sides, and *stays*
//! hold it fore and aft. A fore-and-aft sail's front edge is its *luff*, and its two aft corners are its *clew*, below,
//! and its *peak*, above.

use std::f32::consts::PI;

use glam::Vec3;

use super::{CANVAS, HEMP, OAK, PINE, TAR, weathered};
use crate::brig::layout::{MASTS, Mast, SIDES, on_quarterdeck};
use crate::brig::planking;
use crate::render::Mesh;
use crate::render::finish::Finish;

#[derive(Clone, Copy)]
pub(super) struct Yard {
    /// Its height as a share of its mast's.
    pub height_share: f32,
    pub half_length_m: f32,
}

/// The yards of each mast, from the deck up. The first is not drawn: it only marks the foot of the lowest sail.
pub(super) const YARDS: [Yard; 4] = [
    Yard { height_share: 0.19, half_length_m: 5.2 },
    Yard { height_share: 0.46, half_length_m: 5.2 },
    Yard { height_share: 0.75, half_length_m: 3.9 },
    Yard { height_share: 0.96, half_length_m: 2.6 },
];
/// The heights of a mast's two platforms, the *top* and the *crosstrees*, as shares of its own.
const TOP: f32 = 0.5;
pub(super) const CROSSTREES: f32 = 0.79;
/// The two ends of the bowsprit, which is the spar that points forward from the bow.
pub(super) const BOWSPRIT_HEEL: Vec3 = Vec3::new(10.3, 3.0, 0.0);
pub(super) const BOWSPRIT_END: Vec3 = Vec3::new(19.0, 5.9, 0.0);
/// How far out along the bowsprit the inner jib's stay is fixed.
pub(super) const INNER_JIB_TACK_SHARE: f32 = 0.62;
const PENNANT_RED: Finish = Finish::cloth([0.55, 0.03, 0.02]);

/// Adds the masts, the bowsprit and the ropes that hold them up.
pub(super) fn add_standing_rig(mesh: &mut Mesh) {
    for mast in MASTS {
        add_mast(mesh, mast);
        for side in SIDES {
            add_side_rigging(mesh, mast, side);
        }
    }
    add_bowsprit_and_stays(mesh);
}

fn add_rope(mesh: &mut Mesh, from: Vec3, to: Vec3, radius: f32) {
    mesh.add_pole(from, to, [radius; 2], TAR);
}

/// Adds a lower mast and a topmast, with their platforms and the bands round the lower one.
fn add_mast(mesh: &mut Mesh, mast: Mast) {
    mesh.add_pole(mast.at(-0.02), mast.at(0.56), [0.27, 0.19], PINE * 0.75);
    mesh.add_pole(mast.at(TOP), mast.at(1.07), [0.16, 0.045], PINE * 0.65);
    mesh.add_centred_box(mast.at(TOP) - Vec3::X * 0.35, [0.6, 0.05, 1.0], TAR * 1.5);
    mesh.add_centred_box(mast.at(CROSSTREES), [0.3, 0.04, 0.55], TAR * 1.5);
    for band in [0.1, 0.2, 0.3, 0.4] {
        mesh.add_pole(mast.at(band), mast.at(band + 0.012), [0.285 - 0.13 * band; 2], TAR);
    }
}

/// Adds one side's shrouds and backstays, and the ledge outside the hull that they lead down to.
fn add_side_rigging(mesh: &mut Mesh, mast: Mast, side: f32) {
    let on_ledge = |aft: f32| planking(mast.along - 0.015 - 0.085 * aft, 0.96, 1.1 * side);
    let on_rim_of_top = |aft: f32| mast.at(TOP) + Vec3::new(-0.8 * aft, 0.0, 0.95 * side);
    mesh.add_beam(2, [0.25, 0.04], TAR, |u| on_ledge(1.2 * u - 0.1));
    add_shrouds(mesh, on_ledge, 5, mast.at(TOP) + Vec3::Z * 0.2 * side);
    add_shrouds(mesh, on_rim_of_top, 3, mast.at(CROSSTREES));
    // Each shroud is set up with a deadeye, which is a round block.
    for shroud in 0..5_u8 {
        let deadeye = on_ledge(f32::from(shroud) / 4.0).lerp(mast.at(TOP), 0.035);
        mesh.add_pole(deadeye - Vec3::Y * 0.13, deadeye, [0.03, 0.09], OAK * 0.5);
        mesh.add_pole(deadeye, deadeye + Vec3::Y * 0.13, [0.09, 0.03], OAK * 0.5);
    }
    // The running rigging comes down to the rail from each yard.
    for (line, yard) in (0_u8..).zip(&YARDS[1..]) {
        for lead in [0.0, 0.012] {
            let pin = planking(mast.along + 0.03 - 0.035 * f32::from(line) + lead, 1.0, 0.9 * side);
            mesh.add_pole(pin, mast.at(yard.height_share) + Vec3::Z * (0.25 + 30.0 * lead) * side, [0.011; 2], HEMP);
        }
    }
    add_rope(mesh, on_ledge(1.15), mast.at(CROSSTREES), 0.018);
    add_rope(mesh, on_ledge(1.4), mast.at(1.0), 0.014);
}

/// Adds a fan of ropes from `foot(0)` to `foot(1)` up to one head, with ratlines across them as a ladder.
fn add_shrouds(mesh: &mut Mesh, foot: impl Fn(f32) -> Vec3, count: u8, head: Vec3) {
    const RATLINE_SPACING_M: f32 = 0.42;
    for shroud in 0..count {
        add_rope(mesh, foot(f32::from(shroud) / f32::from(count - 1)), head, 0.02);
    }
    let gaps = (foot(0.0).distance(head) / RATLINE_SPACING_M) as u8;
    for ratline in 2..gaps - 1 {
        let up = f32::from(ratline) / f32::from(gaps);
        add_rope(mesh, foot(0.0).lerp(head, up), foot(1.0).lerp(head, up), 0.011);
    }
}

fn add_bowsprit_and_stays(mesh: &mut Mesh) {
    let [fore, main] = MASTS;
    let bowsprit_cap = BOWSPRIT_HEEL.lerp(BOWSPRIT_END, 0.6);
    mesh.add_pole(BOWSPRIT_HEEL, bowsprit_cap, [0.22, 0.15], PINE * 0.7);
    mesh.add_pole(BOWSPRIT_HEEL, BOWSPRIT_END, [0.14, 0.05], PINE * 0.7);
    // A strut under the bowsprit, the dolphin striker, spreads the stay that holds it down.
    let striker_end = bowsprit_cap - Vec3::Y * 1.6;
    for (from, to) in [
        (bowsprit_cap, striker_end),
        (BOWSPRIT_END, striker_end),
        (striker_end, planking(1.0, 0.6, 0.0)),
        (BOWSPRIT_END, fore.at(1.0)),
        (BOWSPRIT_HEEL.lerp(BOWSPRIT_END, INNER_JIB_TACK_SHARE), fore.at(CROSSTREES)),
        (BOWSPRIT_HEEL, fore.at(TOP)),
        (main.at(TOP), fore.at(0.05)),
        (main.at(CROSSTREES), fore.at(TOP)),
        (main.at(1.0), fore.at(CROSSTREES)),
        (main.at(CROSSTREES), on_quarterdeck(0.0, 0.0) + Vec3::Y * 0.9),
    ] {
        add_rope(mesh, from, to, 0.022);
    }
}

/// A yard that lies along z, with a rope from each end up to the mast.
pub(super) fn yard(half_length_m: f32) -> Mesh {
    let mut mesh = Mesh::wood_grained();
    for side in SIDES {
        let end = Vec3::Z * side * (half_length_m + 0.4);
        mesh.add_pole(Vec3::ZERO, end, [0.022 * half_length_m + 0.02, 0.05], OAK * 0.4);
        add_rope(&mut mesh, end, Vec3::new(-0.35, 0.3 * half_length_m, 0.0), 0.012);
        // The crew stand on a footrope, which hangs in bights behind the yard.
        mesh.add_surface([12, 3], TAR, |u, v| {
            let (sin, cos) = (2.0 * PI * v).sin_cos();
            end * u + Vec3::new(0.012 * cos - 0.15, 0.012 * sin - 0.55 * (2.0 * PI * u).sin().abs().sqrt(), 0.0)
        });
    }
    mesh
}

/// A sail of the shape `point(u, v)`, sewn from strips of cloth that differ a little in shade, with a dark reef band.
fn sail(cloths: u32, point: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let mut mesh = Mesh::empty(None);
    for cloth in 0..cloths {
        let colour = CANVAS.lerp(weathered(CANVAS, cloth), 0.3);
        for (quads, from_v, to_v, shade) in [(2, 0.0, 0.2, 1.0), (1, 0.2, 0.22, 0.8), (7, 0.22, 1.0, 1.0)] {
            mesh.add_surface([1, quads], colour * shade, |u, v| {
                point((cloth as f32 + 0.93 * u) / cloths as f32, from_v + (to_v - from_v) * v)
            });
            // A seam is two layers thick, and so shows dark against the light.
            mesh.add_surface([1, quads], Finish { translucency: 0.2, ..colour * 0.86 }, |u, v| {
                point((cloth as f32 + 0.93 + 0.07 * u) / cloths as f32, from_v + (to_v - from_v) * v)
            });
        }
    }
    mesh
}

/// A square sail that hangs from the origin, and fills toward +x.
pub(super) fn square_sail(head_half_width_m: f32, foot_half_width_m: f32, drop_m: f32) -> Mesh {
    sail(14, |u, v| {
        let belly = (PI * (0.13 + 0.74 * u)).sin() * (PI * v * (0.97 - 0.25 * (PI * u).sin())).sin() * 0.27 * drop_m;
        let creases = 0.035 * (PI * v).sin() * (40.0 * (u - 0.5).abs().atan2(1.1 - v)).sin();
        let arch_of_foot = 0.13 * drop_m * (PI * u).sin() * v * v;
        let half_width_m = head_half_width_m + (foot_half_width_m - head_half_width_m) * v - 0.2 * (PI * v).sin();
        Vec3::new(belly + creases, -drop_m * v + arch_of_foot, (2.0 * u - 1.0) * half_width_m)
    })
}

/// A sail whose luff runs up y from the origin, and which trails toward −x and fills toward +z. A triangular sail has
/// its peak at the top of its luff.
pub(super) fn fore_and_aft_sail(luff_m: f32, clew: Vec3, peak: Vec3) -> Mesh {
    sail(8, |u, v| {
        let flat = (clew * u).lerp((Vec3::Y * luff_m).lerp(peak, u), v);
        let leech_x = clew.x + (peak.x - clew.x) * v;
        let camber = 0.15 * (PI * u.powf(0.75)).sin() * (PI * (0.15 + 0.75 * v)).sin();
        let twist = 0.1 * u * (PI * v).sin();
        flat - Vec3::Z * leech_x * (camber + twist)
    })
}

/// The boom and the gaff, which are the spars along the foot and the head of a four-sided fore-and-aft sail.
pub(super) fn boom_and_gaff(luff_m: f32, clew: Vec3, peak: Vec3) -> Mesh {
    let mut mesh = Mesh::wood_grained();
    mesh.add_pole(Vec3::ZERO, 1.04 * clew, [0.12, 0.08], OAK * 0.5);
    mesh.add_pole(Vec3::Y * luff_m, 1.02 * peak, [0.09, 0.06], OAK * 0.5);
    mesh
}

/// A long, narrow flag that streams from the origin toward −x.
pub(super) fn pennant() -> Mesh {
    let mut mesh = Mesh::wood_grained();
    mesh.add_surface([14, 1], PENNANT_RED, |u, v| {
        Vec3::new(-3.4 * u, (v - 0.5) * 0.6 * (1.0 - u) - 0.3 * u * u, 0.3 * u * (10.0 * u).sin())
    });
    mesh
}
