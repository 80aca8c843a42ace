//! Assembles the built-in ship from a hull and rigid parts, and animates the parts by rotating and scaling them.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::rigging::{self, BOWSPRIT_END, BOWSPRIT_HEEL, CROSSTREES, INNER_JIB_TACK_SHARE, YARDS};
use super::{fittings, planking};
use crate::brig::layout::{MASTS, gun_ports, wheel_hub};
use crate::brig::{self, SIZE};
use crate::render::{Instance, Mesh, MeshId, Renderer};
use crate::{BodyState, FittingKind, Ship};

/// Indices in the ship's list of sails. The square sails of each mast come first, in the order of the masts.
const JIBS: usize = 2;
const SPANKER: usize = 3;

/// How far the wheel and the rudder turn at full helm.
const MAX_WHEEL_RAD: f64 = 5.0;
const MAX_RUDDER_RAD: f64 = 0.6;
/// The furthest that a fore-and-aft sail is drawn from the centreline.
const MAX_SWING_RAD: f64 = 1.1;
/// A sail is three quarters full when the air crosses it at this speed.
const FILLING_AIRSPEED_M_S: f64 = 2.5;
/// A sail never has less than this share of its belly, or a furled one of its size, so that its normals stay valid.
const MIN_BELLY: f64 = 0.12;
const MIN_SPREAD: f64 = 0.05;
/// A square sail with the wind on its front lies against its mast, with only this much belly.
const MAX_BELLY_ABACK: f64 = 0.2;

/// The drawn model of the built-in ship. Its wheel and rudder follow the helm, and its sails follow the controls and
/// the wind.
#[derive(Clone)]
pub struct Brig {
    parts: Vec<(MeshId, Mount)>,
}

impl Brig {
    /// Uploads the ship's meshes to a renderer.
    pub fn new(renderer: &mut Renderer) -> Self {
        Self { parts: parts().into_iter().map(|(mesh, mount)| (renderer.add_mesh(&mesh), mount)).collect() }
    }

    /// Aims the guns, in the order of their stations. Each rotation turns +X along a barrel, on the ship's axes.
    #[doc(alias = "aim")]
    pub fn train_guns(&mut self, trainings: impl IntoIterator<Item = DQuat>) {
        let guns = self.parts.iter_mut().map(|(_, mount)| mount).filter(|mount| matches!(mount.motion, Motion::Gun));
        for (gun, training) in guns.zip(trainings) {
            gun.rest_rotation = training;
        }
    }

    /// The instances that draw a ship which was made from the built-in hull, in air that moves at `air_m_s`.
    pub fn instances(&self, ship: &Ship, state: BodyState, air_m_s: DVec3) -> impl Iterator<Item = Instance> {
        let rudder = ship.fittings().find(|fitting| fitting.kind == FittingKind::Fin);
        let trim = Trim {
            // A turn rate takes the helm away from the rudder, which should still be seen to move.
            helm: match rudder.filter(|_| ship.settings().handling.turn_rate_rad_s.is_none()) {
                Some(rudder) => rudder.angle_rad / MAX_RUDDER_RAD,
                None => ship.controls().helm,
            },
            sail_set: ship.controls().sail,
            sheets_rad: ship.sheets_rad(),
            airspeed_m_s: (state.world_from_body.inverse() * (state.velocity_m_s - air_m_s)).xz(),
        };
        self.parts.iter().map(move |(mesh, mount)| {
            let position_m = state.to_world(mount.origin_m - ship.hull().loading.origin_m);
            let world_from_body = state.world_from_body * mount.rotation(&trim);
            Instance::new(*mesh, BodyState { position_m, world_from_body, ..state }, mount.scale(&trim))
        })
    }
}

impl std::fmt::Debug for Brig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Brig").finish_non_exhaustive()
    }
}

impl Mesh {
    /// The [`Brig`] as one static mesh, under full sail. Its hull fits a unit cube, and its rig stands above that.
    pub fn brig() -> Self {
        let airspeed_m_s = DVec2::new(-6.0, 8.0);
        let trim = Trim { helm: 0.0, sail_set: 1.0, sheets_rad: &[1.2, 1.2, 0.5, 0.5], airspeed_m_s };
        let mut whole = Self::wood_grained();
        for (mesh, mount) in parts() {
            let ship_from_part =
                DAffine3::from_scale_rotation_translation(mount.scale(&trim), mount.rotation(&trim), mount.origin_m);
            whole = whole.joined(&mesh.transformed(ship_from_part));
        }
        whole.transformed(DAffine3::from_scale(SIZE.as_dvec3().recip()))
    }
}

/// What the moving parts respond to.
struct Trim<'a> {
    helm: f64,
    /// From 0 for furled sails to 1 for full sail.
    sail_set: f64,
    /// Each sail's angle from the centreline.
    sheets_rad: &'a [f64],
    /// The ship's velocity (x, z) through the air, on its own axes.
    airspeed_m_s: DVec2,
}

impl Trim<'_> {
    fn sheet_rad(&self, sail: usize) -> f64 {
        self.sheets_rad.get(sail).copied().unwrap_or(FRAC_PI_2)
    }

    /// How full a sail is, from −1 to 1 as the wind presses on one face or the other.
    fn fill(&self, sail: usize) -> f64 {
        (self.airspeed_m_s.perp_dot(DVec2::from_angle(self.sheet_rad(sail))) / FILLING_AIRSPEED_M_S).tanh()
    }

    /// The signed scale of a sail's belly, which shrinks as it is furled.
    fn belly(&self, fill: f64) -> f64 {
        fill.abs().max(MIN_BELLY).copysign(fill) * (0.15 + 0.85 * self.sail_set)
    }
}

/// How a part moves about its own origin.
#[derive(Clone, Copy)]
enum Motion {
    Fixed,
    Gun,
    Wheel,
    Rudder,
    Pennant,
    Yard { sail: usize },
    SquareSail { sail: usize },
    Boom { sail: usize },
    ForeAndAftSail { sail: usize },
}

/// Where a part is attached to the ship, and how it moves there.
#[derive(Clone, Copy)]
struct Mount {
    motion: Motion,
    origin_m: DVec3,
    /// The rotation that follows the part's own motion. It tilts the axis that a sail swings about, or aims a gun.
    rest_rotation: DQuat,
}

impl Mount {
    fn at(motion: Motion, origin_m: Vec3) -> Self {
        Self { motion, origin_m: origin_m.as_dvec3(), rest_rotation: DQuat::IDENTITY }
    }

    /// Mounts a part at `foot`, with its y axis toward `head`.
    fn along(motion: Motion, foot: Vec3, head: Vec3) -> Self {
        let rest_rotation = DQuat::from_rotation_arc(DVec3::Y, (head - foot).as_dvec3().normalize());
        Self { rest_rotation, ..Self::at(motion, foot) }
    }

    fn rotation(&self, trim: &Trim) -> DQuat {
        let own_rotation = match self.motion {
            Motion::Fixed | Motion::Gun => DQuat::IDENTITY,
            Motion::Wheel => DQuat::from_rotation_x(MAX_WHEEL_RAD * trim.helm),
            Motion::Rudder => DQuat::from_rotation_y(MAX_RUDDER_RAD * trim.helm),
            Motion::Pennant => DQuat::from_rotation_y(-trim.airspeed_m_s.to_angle()),
            // A yard is modelled square across the ship, which is a right angle from the centreline.
            Motion::Yard { sail } | Motion::SquareSail { sail } => {
                DQuat::from_rotation_y(FRAC_PI_2.copysign(trim.sheet_rad(sail)) - trim.sheet_rad(sail))
            }
            Motion::Boom { sail } | Motion::ForeAndAftSail { sail } => {
                DQuat::from_rotation_y(-trim.sheet_rad(sail).clamp(-MAX_SWING_RAD, MAX_SWING_RAD) * trim.sail_set)
            }
        };
        self.rest_rotation * own_rotation
    }

    /// A sail furls and fills by being scaled along two of its axes.
    fn scale(&self, trim: &Trim) -> DVec3 {
        let spread = trim.sail_set.max(MIN_SPREAD);
        match self.motion {
            Motion::SquareSail { sail } => {
                let forward_fill = -trim.fill(sail) * trim.sheet_rad(sail).signum();
                DVec3::new(trim.belly(forward_fill).max(-MAX_BELLY_ABACK), spread, 1.0)
            }
            Motion::ForeAndAftSail { sail } => DVec3::new(spread, 1.0, trim.belly(trim.fill(sail))),
            _ => DVec3::ONE,
        }
    }
}

/// Every part of the ship, the hull first.
fn parts() -> Vec<(Mesh, Mount)> {
    let [_, mainmast] = MASTS;
    let mut parts = vec![
        (hull(), Mount::at(Motion::Fixed, Vec3::ZERO)),
        (fittings::wheel(), Mount::at(Motion::Wheel, wheel_hub())),
        (fittings::rudder(), Mount::at(Motion::Rudder, Vec3::X * -11.6)),
        (rigging::pennant(), Mount::at(Motion::Pennant, mainmast.at(1.05))),
    ];
    add_guns(&mut parts);
    add_square_sails(&mut parts);
    add_jibs(&mut parts);
    add_spanker(&mut parts);
    parts
}

/// Everything that does not move, as one mesh.
fn hull() -> Mesh {
    let mut mesh = Mesh::wood_grained();
    planking::add_hull_and_decks(&mut mesh);
    fittings::add_fixed_fittings(&mut mesh);
    rigging::add_standing_rig(&mut mesh);
    mesh.with_hull(brig::hull())
}

fn add_guns(parts: &mut Vec<(Mesh, Mount)>) {
    for (port, side) in gun_ports() {
        let pivot = port + Vec3::new(0.0, 0.43, -0.55 * side);
        let rest_rotation = DQuat::from_rotation_y(-FRAC_PI_2 * f64::from(side));
        parts.push((fittings::gun_barrel(), Mount { rest_rotation, ..Mount::at(Motion::Gun, pivot) }));
    }
}

/// Each square sail hangs from its own yard down to the one below.
fn add_square_sails(parts: &mut Vec<(Mesh, Mount)>) {
    for (sail, mast) in MASTS.into_iter().enumerate() {
        for [below, yard] in YARDS.array_windows() {
            let pivot = mast.at(yard.height_share) + Vec3::X * 0.35;
            let drop_m = (yard.height_share - below.height_share) * mast.height - 0.2;
            let canvas = rigging::square_sail(yard.half_length_m, below.half_length_m, drop_m);
            parts.push((rigging::yard(yard.half_length_m), Mount::at(Motion::Yard { sail }, pivot)));
            parts.push((canvas, Mount::at(Motion::SquareSail { sail }, pivot)));
        }
    }
}

/// The jibs are the triangular sails on the stays from the bowsprit to the foremast.
fn add_jibs(parts: &mut Vec<(Mesh, Mount)>) {
    let [foremast, _] = MASTS;
    let inner_tack = BOWSPRIT_HEEL.lerp(BOWSPRIT_END, INNER_JIB_TACK_SHARE);
    for (tack, head) in [(BOWSPRIT_END, foremast.at(1.0)), (inner_tack, foremast.at(CROSSTREES))] {
        let luff_m = 0.72 * tack.distance(head);
        let jib = rigging::fore_and_aft_sail(luff_m, Vec3::new(-0.27, 0.33, 0.0) * luff_m, Vec3::Y * luff_m);
        parts.push((jib, Mount::along(Motion::ForeAndAftSail { sail: JIBS }, tack.lerp(head, 0.03), head)));
    }
}

/// The spanker is the four-sided fore-and-aft sail behind the mainmast.
fn add_spanker(parts: &mut Vec<(Mesh, Mount)>) {
    let [_, mainmast] = MASTS;
    let [tack, throat] = [0.19, 0.45].map(|height_share| mainmast.at(height_share) - Vec3::X * 0.3);
    let luff_m = tack.distance(throat);
    let (clew, peak) = (Vec3::new(-8.8, 0.9, 0.0), Vec3::new(-5.6, 8.4, 0.0));
    let spars = rigging::boom_and_gaff(luff_m, clew, peak);
    let canvas = rigging::fore_and_aft_sail(luff_m, clew, peak);
    parts.push((spars, Mount::along(Motion::Boom { sail: SPANKER }, tack, throat)));
    parts.push((canvas, Mount::along(Motion::ForeAndAftSail { sail: SPANKER }, tack, throat)));
}
