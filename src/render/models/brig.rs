//! The built-in ship, put together: a hull, and the parts that turn, furl and fill.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::OAK;
use super::rigging::{BOWSPRIT_END, STEM_HEAD, YARDS};
use crate::brig::layout::{MASTS, gun_ports, wheel_hub};
use crate::brig::{self, SIZE};
use crate::render::{Instance, Mesh, MeshId, Renderer};
use crate::{BodyState, Ship};

/// How a part moves about its own origin. The numbers are indices of the brig's sails.
#[derive(Clone, Copy)]
enum Motion {
    Fixed,
    Gun,
    Wheel,
    Rudder,
    Pennant,
    Yard(usize),
    Square(usize),
    Boom(usize),
    ForeAndAft(usize),
}

#[derive(Clone, Copy)]
struct Mount {
    motion: Motion,
    origin_m: DVec3,
    /// Tilts the axis that it swings about.
    rake: DQuat,
}

struct Trim<'a> {
    helm: f64,
    set: f64,
    sheets_rad: &'a [f64],
    /// The ship's velocity (x, z) through the air.
    airspeed_m_s: DVec2,
}

impl Mount {
    fn pose(&self, trim: &Trim) -> (DQuat, DVec3) {
        let sheet_rad = |sail: usize| trim.sheets_rad.get(sail).copied().unwrap_or(FRAC_PI_2);
        // From −1 to 1, as the wind presses on one face or the other.
        let fill = |sail: usize| (trim.airspeed_m_s.perp_dot(DVec2::from_angle(sheet_rad(sail))) / 2.5).tanh();
        let slack = |fill: f64| fill.abs().max(0.12).copysign(fill) * (0.15 + 0.85 * trim.set);
        let braced = |sail: usize| DQuat::from_rotation_y(FRAC_PI_2.copysign(sheet_rad(sail)) - sheet_rad(sail));
        let (set, swung) =
            (trim.set.max(0.05), |sail: usize| DQuat::from_rotation_y(-sheet_rad(sail).clamp(-1.1, 1.1) * trim.set));
        let (turn, scale) = match self.motion {
            Motion::Fixed | Motion::Gun => (DQuat::IDENTITY, DVec3::ONE),
            Motion::Wheel => (DQuat::from_rotation_x(5.0 * trim.helm), DVec3::ONE),
            Motion::Rudder => (DQuat::from_rotation_y(0.6 * trim.helm), DVec3::ONE),
            Motion::Pennant => (DQuat::from_rotation_y(-trim.airspeed_m_s.to_angle()), DVec3::ONE),
            Motion::Yard(sail) => (braced(sail), DVec3::ONE),
            // A sail that is taken aback lies against its mast.
            Motion::Square(sail) => {
                (braced(sail), DVec3::new(slack(-fill(sail) * sheet_rad(sail).signum()).max(-0.2), set, 1.0))
            }
            Motion::Boom(sail) => (swung(sail), DVec3::ONE),
            Motion::ForeAndAft(sail) => (swung(sail), DVec3::new(set, 1.0, slack(fill(sail)))),
        };
        (self.rake * turn, scale)
    }
}

fn parts() -> Vec<(Mesh, Mount)> {
    let mut hull = Mesh::empty();
    hull.plank_the_hull();
    hull.lay_the_decks();
    hull.fit_out();
    hull.rig();
    let at = |motion, origin_m: Vec3| Mount { motion, origin_m: origin_m.as_dvec3(), rake: DQuat::IDENTITY };
    let mut parts = vec![
        (hull.with_hull(brig::hull()), at(Motion::Fixed, Vec3::ZERO)),
        (Mesh::wheel(), at(Motion::Wheel, wheel_hub())),
        (Mesh::rudder(), at(Motion::Rudder, Vec3::X * -11.6)),
        (Mesh::pennant(), at(Motion::Pennant, MASTS[1].at(1.05))),
    ];
    parts.extend(gun_ports().map(|(port, side)| {
        let mount = at(Motion::Gun, port + Vec3::new(0.0, 0.43, -0.55 * side));
        (Mesh::gun_barrel(), Mount { rake: DQuat::from_rotation_y(-FRAC_PI_2 * f64::from(side)), ..mount })
    }));
    for (sail, mast) in MASTS.into_iter().enumerate() {
        for [(foot, foot_half), (head, half)] in YARDS.array_windows().copied() {
            let slings = mast.at(head) + Vec3::X * 0.35;
            parts.push((Mesh::yard(half), at(Motion::Yard(sail), slings)));
            parts.push((
                Mesh::square_sail(half, foot_half, (head - foot) * mast.height - 0.2),
                at(Motion::Square(sail), slings),
            ));
        }
    }

    let along = |motion, foot: Vec3, head: Vec3| Mount {
        rake: DQuat::from_rotation_arc(DVec3::Y, (head - foot).as_dvec3().normalize()),
        ..at(motion, foot)
    };
    for (tack, head) in [(BOWSPRIT_END, MASTS[0].at(1.0)), (STEM_HEAD.lerp(BOWSPRIT_END, 0.62), MASTS[0].at(0.79))] {
        let luff = 0.72 * tack.distance(head);
        let jib = Mesh::fore_and_aft_sail(luff, Vec3::new(-0.27, 0.33, 0.0) * luff, Vec3::Y * luff);
        parts.push((jib, along(Motion::ForeAndAft(2), tack.lerp(head, 0.03), head)));
    }
    let (jaws, throat) = (MASTS[1].at(0.19) - Vec3::X * 0.3, MASTS[1].at(0.45) - Vec3::X * 0.3);
    let (luff, clew, peak) = (jaws.distance(throat), Vec3::new(-8.8, 0.9, 0.0), Vec3::new(-5.6, 8.4, 0.0));
    let mut spars = Mesh::empty();
    spars.spar(Vec3::ZERO, 1.04 * clew, [0.12, 0.08], OAK * 0.5);
    spars.spar(Vec3::Y * luff, 1.02 * peak, [0.09, 0.06], OAK * 0.5);
    parts.push((spars, along(Motion::Boom(3), jaws, throat)));
    parts.push((Mesh::fore_and_aft_sail(luff, clew, peak), along(Motion::ForeAndAft(3), jaws, throat)));
    parts
}

/// The built-in ship, with a wheel and a rudder that follow its helm, and sails that follow its orders and the wind.
#[derive(Clone)]
pub struct Brig(Vec<(MeshId, Mount)>);

impl Brig {
    /// Uploads its parts.
    pub fn new(renderer: &mut Renderer) -> Self {
        Self(parts().into_iter().map(|(mesh, mount)| (renderer.add_mesh(&mesh), mount)).collect())
    }

    /// Points its guns, in the order of their stations. Each rotation turns +X along a barrel, on the ship's axes.
    pub fn train_guns(&mut self, trainings: impl IntoIterator<Item = DQuat>) {
        let guns = self.0.iter_mut().filter(|it| matches!(it.1.motion, Motion::Gun));
        guns.zip(trainings).for_each(|(gun, training)| gun.1.rake = training);
    }

    /// Its parts on a ship that was made from the built-in hull, in air that moves at `air_m_s`.
    pub fn instances(&self, ship: &Ship, state: BodyState, air_m_s: DVec3) -> impl Iterator<Item = Instance> {
        let airspeed_m_s = (state.world_from_body.inverse() * (state.velocity_m_s - air_m_s)).xz();
        let trim =
            Trim { helm: ship.controls().helm, set: ship.controls().sail, sheets_rad: ship.sheets_rad(), airspeed_m_s };
        self.0.iter().map(move |(mesh, mount)| {
            let ((turn, scale), position_m) =
                (mount.pose(&trim), state.to_world(mount.origin_m - ship.hull().afloat.origin_m));
            Instance::new(
                *mesh,
                BodyState { position_m, world_from_body: state.world_from_body * turn, ..state },
                scale,
            )
        })
    }
}

impl std::fmt::Debug for Brig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Brig").finish_non_exhaustive()
    }
}

impl Mesh {
    /// The [`Brig`] in one piece, under full sail. Its hull fits the body's size, and its rig stands above.
    pub fn brig() -> Self {
        let trim = Trim { helm: 0.0, set: 1.0, sheets_rad: &[1.2, 1.2, 0.5, 0.5], airspeed_m_s: DVec2::new(-6.0, 8.0) };
        let mut whole = Self::empty();
        for (mesh, mount) in parts() {
            let (turn, scale) = mount.pose(&trim);
            whole =
                whole.joined(&mesh.transformed(DAffine3::from_scale_rotation_translation(scale, turn, mount.origin_m)));
        }
        whole.normalised(SIZE)
    }
}
