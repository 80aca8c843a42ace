//! Makes a ship keep the top speed and the turn rate that a game has set, and keeps it upright while it does.
//!
//! A governor finds the force that turns the acceleration which physics would give into a lag toward its aim. Lines and
//! collisions are added afterwards, so they still tell.

use glam::{DQuat, DVec3, FloatExt};

use super::Ship;
use super::handling::{heel_rad, pitch_rad};
use crate::hull::Wrench;
use crate::hull::equation::{Aim, Equation};
use crate::hull::situation::Situation;
use crate::hull::solve::{Inertia, Twist};

/// Between these Froude numbers a governed hull goes from floating as it is to running steadily as a planing one does.
const PLANING_FROUDE: [f64; 2] = [0.4, 0.9];
/// That hull's stiffness in roll, yaw and pitch, over its mass times its speed squared. It is about three times as long
/// as it is wide, so pitch is about nine times as stiff as roll.
const RUNNING_STIFFNESS: DVec3 = DVec3::new(0.15, 0.0, 1.35);
/// It runs this far bow up, and banks into a turn by up to this much.
const RUNNING_TRIM_RAD: f64 = 4_f64.to_radians();
const MOST_BANK_RAD: f64 = 12_f64.to_radians();

/// The governors of one ship, for one tick.
pub(super) struct Governor<'a> {
    ship: &'a Ship,
    now: &'a Situation<'a>,
    /// Level unit vectors.
    ahead: DVec3,
    abeam: DVec3,
    /// Through the water.
    relative_m_s: DVec3,
    /// The time that it takes to answer, which goes with its length.
    lag_s: f64,
}

impl<'a> Governor<'a> {
    pub fn new(ship: &'a Ship, now: &'a Situation<'a>) -> Self {
        let skin = &ship.hull().skin;
        let ahead = DVec3::X.reject_from_normalized(now.up).normalize_or_zero();
        Self {
            ship,
            now,
            ahead,
            abeam: ahead.cross(now.up),
            relative_m_s: now.velocity.linear_m_s - ship.wetting.velocity_m_s,
            lag_s: (skin.size_m.x / now.gravity_m_s2).sqrt().max(4.0 * now.seconds),
        }
    }

    fn way_m_s(&self) -> f64 {
        self.relative_m_s.dot(self.ahead)
    }

    /// The speed (m/s) at which its Froude number is 1.
    fn froude_speed_m_s(&self) -> f64 {
        (self.now.gravity_m_s2 * self.ship.hull().skin.size_m.x).sqrt()
    }

    /// The share of its turn rate that it has: all of it from a quarter of its speed, and negative astern.
    pub fn steerage(&self) -> f64 {
        let handling = &self.ship.settings.handling;
        let cruising_m_s = handling.top_speed_m_s.unwrap_or(0.2 * self.froude_speed_m_s());
        if handling.turn_rate_rad_s.is_some() { (4.0 * self.way_m_s() / cruising_m_s).clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// How far it is into planing, from 0 to 1.
    fn planing(&self) -> f64 {
        let froude = self.way_m_s().abs() / self.froude_speed_m_s();
        let is_governed = self.ship.settings.handling.top_speed_m_s.is_some();
        if is_governed { froude.smoothstep(PLANING_FROUDE[0], PLANING_FROUDE[1]) } else { 0.0 }
    }

    /// How far the governors have hold of it: wholly once a little of it is wet or while it skips along at speed, and
    /// not at all on its side.
    fn hold(&self) -> f64 {
        const WET_ENOUGH: f64 = 0.05;
        let afloat = (self.ship.wetting.grip(&self.ship.hull().skin) / WET_ENOUGH).min(1.0);
        afloat.max(self.planing()) * self.now.up.y.smoothstep(0.0, 0.3)
    }

    /// How far the governors are driving it beyond what its shape is made for, from 0 to 1.
    pub fn strain(&self) -> f64 {
        let turning = (self.steerage() * self.ship.controls.helm).abs();
        (4.0 * self.planing().max(turning)).min(1.0)
    }

    /// `drive` is the share of its top speed that the ship should make.
    pub fn apply(&self, drive: f64, equation: &mut Equation) {
        let (handling, now) = (&self.ship.settings.handling, self.now);
        let yaw_rad_s = now.velocity.angular_rad_s.dot(now.up);
        // In a turn, some of the acceleration is spent on bending the ship's path.
        let turn = DQuat::from_axis_angle(now.up, yaw_rad_s * now.seconds);
        let bending_m_s2 = (turn * self.relative_m_s - self.relative_m_s) / now.seconds;
        self.run_level(yaw_rad_s, equation);

        let (steerage, hold) = (self.steerage(), self.hold());
        let turn = handling.turn_rate_rad_s.map(|rate_rad_s| Aim {
            unit: Wrench::new(DVec3::ZERO, now.up),
            acceleration: (-self.ship.controls.helm * rate_rad_s * steerage - yaw_rad_s) / (0.5 * self.lag_s),
            share: hold * steerage.abs(),
        });
        // A hull that was left to skid round the turn would trip over its own keel.
        let grip = turn.map(|_| Aim {
            unit: Wrench::new(self.abeam, DVec3::ZERO),
            acceleration: (bending_m_s2 - self.relative_m_s / self.lag_s).dot(self.abeam),
            share: hold * self.strain(),
        });
        let speed = handling.top_speed_m_s.map(|top_m_s| {
            // A skid counts toward its speed.
            let skid_m_s = self.relative_m_s.dot(self.abeam);
            let wanted_m_s = ((drive * top_m_s).powi(2) - skid_m_s * skid_m_s).max(0.0).sqrt().copysign(drive);
            Aim {
                unit: Wrench::new(self.ahead, DVec3::ZERO),
                acceleration: bending_m_s2.dot(self.ahead) + (wanted_m_s - self.way_m_s()) / (2.0 * self.lag_s),
                share: hold * (10.0 * drive.abs()).min(1.0),
            }
        });
        // On its end a ship has no way ahead, but then it has no hold either.
        equation.impose([turn, grip, speed]);
    }

    /// A critically damped spring toward the running attitude. The forces that would upset the hull grow as the square
    /// of its speed, and so does this.
    fn run_level(&self, yaw_rad_s: f64, equation: &mut Equation) {
        let (now, mass, way_m_s) = (self.now, self.ship.hull().mass(), self.way_m_s());
        if self.planing() == 0.0 {
            return;
        }
        let spring = RUNNING_STIFFNESS * (mass.mass_kg * way_m_s * way_m_s * self.planing());
        let bank_rad = MOST_BANK_RAD * (-yaw_rad_s * way_m_s / now.gravity_m_s2).clamp(-1.0, 1.0);
        let trim_rad = RUNNING_TRIM_RAD.copysign(way_m_s);
        let error_rad = DVec3::new(bank_rad - heel_rad(now), 0.0, trim_rad - pitch_rad(now));
        let damping = 2.0 * (mass.inertia_kg_m2.diagonal() * spring).map(f64::sqrt);
        let tilting_rad_s = now.velocity.angular_rad_s - now.up * yaw_rad_s;
        equation
            .resist(Wrench::new(DVec3::ZERO, spring * error_rad), Inertia::diagonal(DVec3::ZERO, spring * now.seconds));
        equation
            .damp(Inertia::diagonal(DVec3::ZERO, damping), Twist { angular_rad_s: tilting_rad_s, ..Twist::default() });
    }
}
