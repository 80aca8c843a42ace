//! The governor, which makes a ship keep the top speed and the turn rate that a game has set.
//!
//! It is an inverse-dynamics controller: it finds the force that turns the physical acceleration into a first-order lag
//! toward the target. Lines and collisions are added afterwards, so they still act. A hull is not shaped for the speeds
//! and turns that a game may ask of it, so the governor also keeps it from skidding and holds it upright.
//!
//! Every constant here is tuned for feel.

use glam::{DQuat, DVec3, FloatExt};

use super::context::ForceContext;
use super::handling::Handling;
use crate::hull::Wrench;
use crate::hull::equation::{AccelerationTarget, MotionEquation};
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};

/// The Froude number from which a hull with a top speed begins to take up a planing attitude.
const PLANING_START_FROUDE: f64 = 0.4;
/// The Froude number at which it has fully done so.
const PLANING_FULL_FROUDE: f64 = 0.9;
/// A planing hull's stiffness in roll, yaw and pitch, over its mass times its speed squared. It is about three times as
/// long as it is wide, so pitch is about nine times as stiff as roll.
const PLANING_STIFFNESS: DVec3 = DVec3::new(0.15, 0.0, 1.35);
/// A planing hull runs with its bow this far up.
const PLANING_TRIM_RAD: f64 = 4_f64.to_radians();
/// A planing hull banks into a turn by up to this much.
const MAX_BANK_RAD: f64 = 12_f64.to_radians();
/// A ship with no top speed is taken to cruise at this Froude number.
const CRUISING_FROUDE: f64 = 0.2;
/// A ship has its whole turn rate from this fraction of its top or cruising speed.
const FULL_STEERAGE_SPEED: f64 = 0.25;
/// The stability assist is fully on from this fraction of planing, or of the turn rate.
const FULL_ASSIST: f64 = 0.25;
/// The governor has full authority once this fraction of the resting wetted area is wet.
const FULL_AUTHORITY_IMMERSION: f64 = 0.05;
/// It loses that authority as the cosine of the ship's tilt falls from this to zero.
const FULL_AUTHORITY_COS_TILT: f64 = 0.3;
/// The speed is fully governed from a tenth of full drive, so that a ship with none coasts.
const SPEED_WEIGHT_PER_DRIVE: f64 = 10.0;
/// How far a ship with no turn rate turns in its own length, when it is driven fast astern with the helm hard over.
const ASTERN_TURN_RAD_PER_LENGTH: f64 = 0.1;
/// The time constant is never shorter than this many ticks.
const MIN_LAG_TICKS: f64 = 4.0;

/// One ship's governor, for one tick.
pub(in crate::hull) struct Governor<'a> {
    context: &'a ForceContext<'a>,
    handling: &'a Handling,
    helm: f64,
    /// The level unit vector toward the bow.
    ahead: DVec3,
    /// The ship's velocity through the water.
    relative_m_s: DVec3,
    /// The part of that velocity which is ahead.
    headway_m_s: f64,
    /// The fraction of its turn rate that the ship has at this speed. It is negative going astern.
    steerage: f64,
    /// How far the ship is into planing, from 0 to 1.
    planing: f64,
}

impl<'a> Governor<'a> {
    /// Returns `None` if the handling sets neither a top speed nor a turn rate.
    pub fn new(context: &'a ForceContext<'a>, handling: &'a Handling, helm: f64) -> Option<Self> {
        let (has_top_speed, has_turn_rate) = (handling.top_speed_m_s.is_some(), handling.turn_rate_rad_s.is_some());
        if !has_top_speed && !has_turn_rate {
            return None;
        }
        let ahead = context.level_ahead();
        let relative_m_s = context.velocity_through_water().linear_m_s;
        let headway_m_s = relative_m_s.dot(ahead);
        let cruising_m_s = handling.top_speed_m_s.unwrap_or(CRUISING_FROUDE * context.unit_froude_speed_m_s());
        let steerage = (headway_m_s / FULL_STEERAGE_SPEED / cruising_m_s).clamp(-1.0, 1.0);
        let froude = headway_m_s.abs() / context.unit_froude_speed_m_s();
        Some(Self {
            context,
            handling,
            helm,
            ahead,
            relative_m_s,
            headway_m_s,
            steerage: if has_turn_rate { steerage } else { 0.0 },
            planing: if has_top_speed { froude.smoothstep(PLANING_START_FROUDE, PLANING_FULL_FROUDE) } else { 0.0 },
        })
    }

    /// Returns the helm that is left for the rudders. A turn rate takes over from them as the ship gathers way.
    pub fn rudder_helm(&self) -> f64 {
        self.helm * (1.0 - self.steerage.abs())
    }

    /// Returns how strongly the ship must be kept from skidding and from turning over, from 0 to 1. It rises as the
    /// governor drives the ship beyond what its shape is made for.
    pub fn stability_assist(&self) -> f64 {
        let turning = (self.steerage * self.helm).abs();
        (self.planing.max(turning) / FULL_ASSIST).min(1.0)
    }

    /// Adds its forces. `drive` is the fraction of its top speed that the ship should make, from −1 to 1.
    pub fn apply(&self, drive: f64, equation: &mut MotionEquation) {
        let ForceContext { mesh, up, gravity_m_s2, seconds, .. } = *self.context;
        let yaw_rad_s = self.context.velocity.angular_rad_s.dot(up);
        if self.planing != 0.0 {
            self.hold_planing_attitude(yaw_rad_s, equation);
        }

        // A longer ship takes longer to respond.
        let lag_s = (mesh.size_m.x / gravity_m_s2).sqrt().max(MIN_LAG_TICKS * seconds);
        let turned_m_s = DQuat::from_axis_angle(up, yaw_rad_s * seconds) * self.relative_m_s;
        let centripetal_m_s2 = (turned_m_s - self.relative_m_s) / seconds;
        let (abeam, authority) = (self.ahead.cross(up), self.authority());

        let turn_target = |turning_rad_s: f64, weight: f64| AccelerationTarget {
            axis: Wrench::new(DVec3::ZERO, up),
            acceleration: (-self.helm * turning_rad_s - yaw_rad_s) / (0.5 * lag_s),
            weight: authority * weight,
        };
        let turn = match self.handling.turn_rate_rad_s {
            Some(rate_rad_s) => Some(turn_target(rate_rad_s * self.steerage, self.steerage.abs())),
            // A hull is unstable on course going astern, and at a governed speed it would spin.
            None if self.headway_m_s < 0.0 => Some(turn_target(
                ASTERN_TURN_RAD_PER_LENGTH * self.headway_m_s / mesh.size_m.x,
                self.stability_assist(),
            )),
            None => None,
        };
        // A hull that was left to skid round the turn would trip over its own keel.
        let no_sideslip = turn.map(|_| AccelerationTarget {
            axis: Wrench::new(abeam, DVec3::ZERO),
            acceleration: (centripetal_m_s2 - self.relative_m_s / lag_s).dot(abeam),
            weight: authority * self.stability_assist(),
        });
        let speed = self.handling.top_speed_m_s.map(|top_m_s| {
            // Sideslip counts toward the speed.
            let sideslip_m_s = self.relative_m_s.dot(abeam);
            let target_m_s = ((drive * top_m_s).powi(2) - sideslip_m_s * sideslip_m_s).max(0.0).sqrt().copysign(drive);
            AccelerationTarget {
                axis: Wrench::new(self.ahead, DVec3::ZERO),
                acceleration: centripetal_m_s2.dot(self.ahead) + (target_m_s - self.headway_m_s) / (2.0 * lag_s),
                weight: authority * (SPEED_WEIGHT_PER_DRIVE * drive.abs()).min(1.0),
            }
        });
        // A ship on its end has no level direction ahead, but then the authority is zero too.
        equation.impose([turn, no_sideslip, speed]);
    }

    /// Returns its control authority, from 0 to 1. It is full once a little of the hull is wet or while the hull skips
    /// along at speed, and zero when the ship is on its side.
    fn authority(&self) -> f64 {
        let afloat = (self.context.wetted.immersion / FULL_AUTHORITY_IMMERSION).min(1.0);
        afloat.max(self.planing) * self.context.up.y.smoothstep(0.0, FULL_AUTHORITY_COS_TILT)
    }

    /// Adds a critically damped spring toward the planing attitude. The forces that would upset the hull grow as the
    /// square of its speed, and so does the spring.
    fn hold_planing_attitude(&self, yaw_rad_s: f64, equation: &mut MotionEquation) {
        let (context, headway_m_s) = (self.context, self.headway_m_s);
        let bank_rad = MAX_BANK_RAD * (-yaw_rad_s * headway_m_s / context.gravity_m_s2).clamp(-1.0, 1.0);
        let trim_rad = PLANING_TRIM_RAD.copysign(headway_m_s);
        let error_rad = DVec3::new(bank_rad - context.heel_rad(), 0.0, trim_rad - context.pitch_rad());
        let stiffness_n_m = PLANING_STIFFNESS * (context.mass.mass_kg * headway_m_s * headway_m_s * self.planing);
        let spring = Wrench::new(DVec3::ZERO, stiffness_n_m * error_rad);
        equation.add_implicit_wrench(spring, SpatialMatrix::diagonal(DVec3::ZERO, stiffness_n_m * context.seconds));

        let critical = 2.0 * (context.mass.inertia_kg_m2.diagonal() * stiffness_n_m).map(f64::sqrt);
        let tilting =
            Twist { angular_rad_s: context.velocity.angular_rad_s - context.up * yaw_rad_s, ..Twist::default() };
        equation.add_damping(SpatialMatrix::diagonal(DVec3::ZERO, critical), tilting);
    }
}
