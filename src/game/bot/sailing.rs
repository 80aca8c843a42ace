//! How a bot sails a ship: it chooses a bearing, a throttle and a sail setting, and steers by a PD controller.
//!
//! With no enemy it cruises between random waypoints. With one, it steers for the tangent to a circle round the enemy,
//! which spirals it in until the enemy lies abeam, where the cannons bear. Either way it turns aside for land and ships.
//!
//! Distances are in ship lengths, so that boats of any size behave alike. They are tuned values.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Perception;
use super::perception::EnemyShip;
use crate::character::{level, wrapped};
use crate::game::{Player, Vessel};
use crate::{BodyState, Motion, Ray, StationKind};

/// A battle repeats in cycles of this length (s). Every skipper goes by the game's clock, so both sides close together.
const BATTLE_CYCLE_S: f64 = 110.0;
/// Each cycle starts with a cannonade of this length (s). For the rest of it the ships close to board.
const CANNONADE_S: f64 = 50.0;
const CANNONADE_RANGE_LENGTHS: f64 = 1.7;
const BOARDING_RANGE_LENGTHS: f64 = 0.45;
const ALONGSIDE_RANGE_LENGTHS: f64 = 1.1;
/// The throttle is full beyond this range from the enemy, and falls in proportion within it.
const FULL_THROTTLE_RANGE_LENGTHS: f64 = 4.0;
/// The throttle falls no lower than this in battle, so that the rudder still works.
const MIN_BATTLE_THROTTLE: f64 = 0.35;
/// A ship with an engine shortens sail within this range of the enemy.
const SHORTEN_SAIL_RANGE_LENGTHS: f64 = 5.0;
/// It makes sail again beyond this range. Between the two, the sails are left as they are.
const MAKE_SAIL_RANGE_LENGTHS: f64 = 8.0;
const SHORTENED_SAIL_SHARE: f64 = 0.3;
/// The strongest wind (m/s) in which a bot carries full sail: a fresh breeze.
const FULL_SAIL_WIND_M_S: f64 = 9.0;
/// The skipper leaves the helm for the sails only if they are further than this from the setting that it wants.
const SAIL_TOLERANCE: f64 = 0.05;

const CRUISE_THROTTLE: f64 = 0.7;
/// Waypoints lie this far from the game's first ship, which keeps the fleet together.
const WAYPOINT_RANGE_LENGTHS: f64 = 10.0;
const WAYPOINT_RADIUS_LENGTHS: f64 = 2.0;
/// A cruising ship stops while a person or a swimmer is within this range.
const WAITING_RANGE_LENGTHS: f64 = 6.0;

/// The helm for each radian of heading error.
const HEADING_GAIN: f64 = 2.5;
/// The helm for each rad/s of turn, which damps the turn.
const YAW_RATE_GAIN: f64 = 4.0;

/// A bearing is blocked by land within this range along it.
const LAND_LOOKAHEAD_LENGTHS: f64 = 4.0;
/// A bearing is blocked by a ship within this range along it, and within [`SHIP_CLEARANCE_LENGTHS`] to the side.
const SHIP_LOOKAHEAD_LENGTHS: f64 = 2.5;
const SHIP_CLEARANCE_LENGTHS: f64 = 0.8;
/// Land is looked for at a depth of this many draughts, plus [`SPARE_DEPTH_M`].
const SAFE_DEPTH_DRAUGHTS: f64 = 1.5;
const SPARE_DEPTH_M: f64 = 1.0;
/// Other bearings are tried in steps of this size (rad) to each side of a blocked one.
const AVOIDANCE_STEP_RAD: f64 = 0.4;
const AVOIDANCE_STEPS: u32 = 8;

pub(super) fn is_boarding_time(time_s: f64) -> bool {
    time_s % BATTLE_CYCLE_S > CANNONADE_S
}

pub(super) fn is_alongside(vessel: &Vessel, enemy: EnemyShip) -> bool {
    enemy.range_m < ALONGSIDE_RANGE_LENGTHS * vessel.length_m().max(enemy.vessel.length_m())
}

/// What a skipper wants its ship to do.
#[derive(Debug, Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct SailingPlan {
    /// The bearing to steer, or `None` while the ship is to lie stopped.
    bearing_rad: Option<f64>,
    throttle: f64,
    sail: f64,
    /// The world (x, z) that the ship is cruising to.
    waypoint_m: Option<DVec2>,
}

impl SailingPlan {
    pub fn update(&mut self, vessel: &Vessel, perception: &Perception, random: &mut fastrand::Rng) {
        // A sail's force grows with the square of the wind, so this keeps the force of full sail in a fresh breeze.
        let safe_sail = (FULL_SAIL_WIND_M_S / perception.air_m_s.length()).powi(2).min(1.0);
        match perception.nearest_enemy_ship(vessel) {
            Some(enemy) => self.engage(vessel, enemy, safe_sail, perception),
            None => self.cruise(vessel, safe_sail, perception, random),
        }
    }

    fn cruise(&mut self, vessel: &Vessel, safe_sail: f64, perception: &Perception, random: &mut fastrand::Rng) {
        let here_m = vessel.position_m();
        let length_m = vessel.length_m();
        let is_reached = |waypoint_m: DVec2| waypoint_m.distance(here_m) < WAYPOINT_RADIUS_LENGTHS * length_m;
        // One decision in 256 draws a new waypoint anyway, in case the present one cannot be reached.
        if self.waypoint_m.is_none_or(is_reached) || random.u8(..) == 0 {
            let direction = DVec2::from_angle(TAU * random.f64());
            self.waypoint_m = Some(perception.vessels[0].position_m() + direction * WAYPOINT_RANGE_LENGTHS * length_m);
        }

        let is_waited_for = |player: &Player| {
            let is_near = player.character.world_position_m().xz().distance(here_m) < WAITING_RANGE_LENGTHS * length_m;
            player.is_up() && is_near && (!player.is_bot || player.character.motion == Motion::Swimming)
        };
        if perception.players.iter().any(is_waited_for) {
            self.bearing_rad = None;
            self.throttle = 0.0;
            self.sail = 0.0;
        } else {
            let wanted_rad = self.waypoint_m.map(|waypoint_m| (waypoint_m - here_m).to_angle());
            self.bearing_rad =
                wanted_rad.map(|wanted_rad| nearest_clear_bearing_rad(wanted_rad, vessel, None, perception));
            self.throttle = CRUISE_THROTTLE;
            self.sail = safe_sail;
        }
    }

    fn engage(&mut self, vessel: &Vessel, enemy: EnemyShip, safe_sail: f64, perception: &Perception) {
        let length_m = vessel.length_m().max(enemy.vessel.length_m());
        let is_boarding = is_boarding_time(perception.time_s);
        let wanted_range_m = length_m * if is_boarding { BOARDING_RANGE_LENGTHS } else { CANNONADE_RANGE_LENGTHS };

        // Outside the circle the ship steers for its tangent. Inside, it turns further away the nearer it is.
        let enemy_bearing_rad = (enemy.vessel.position_m() - vessel.position_m()).to_angle();
        let tangent_rad = (wanted_range_m / enemy.range_m).min(1.0).asin();
        let retreat_rad = (1.0 - enemy.range_m / wanted_range_m).max(0.0);
        let side = wrapped(vessel.heading_rad() - enemy_bearing_rad).signum();
        let wanted_rad = enemy_bearing_rad + side * (tangent_rad + retreat_rad);
        self.bearing_rad = Some(nearest_clear_bearing_rad(wanted_rad, vessel, Some(enemy.vessel), perception));

        let is_stopping = is_boarding && is_alongside(vessel, enemy);
        self.throttle = if is_stopping {
            // The engine goes astern in proportion to the headway.
            let headway_m_s = vessel.state.to_body(vessel.state.position_m + vessel.state.velocity_m_s).x;
            (-headway_m_s).clamp(-1.0, 0.0)
        } else {
            (enemy.range_m / (FULL_THROTTLE_RANGE_LENGTHS * length_m)).clamp(MIN_BATTLE_THROTTLE, 1.0)
        };

        let range_lengths = enemy.range_m / length_m;
        if vessel.file.settings.propellers.is_empty() {
            self.sail = if is_stopping { 0.0 } else { safe_sail };
        } else if range_lengths < SHORTEN_SAIL_RANGE_LENGTHS {
            self.sail = SHORTENED_SAIL_SHARE * safe_sail;
        } else if range_lengths >= MAKE_SAIL_RANGE_LENGTHS {
            self.sail = safe_sail;
        }
    }

    /// The station that the skipper should be at: the anchor if it is down, the sails if they need setting, and
    /// otherwise the helm.
    pub fn most_urgent_station(&self, vessel: &Vessel) -> Option<u8> {
        let has_sails = !vessel.file.settings.sails.is_empty();
        let sails_need_setting = has_sails && (vessel.controls.sail - self.sail).abs() > SAIL_TOLERANCE;
        let needs = [
            (StationKind::Anchor, vessel.controls.anchor),
            (StationKind::Sails, sails_need_setting),
            (StationKind::Helm, true),
        ];
        for (kind, is_needed) in needs {
            if is_needed && let Some((index, _)) = vessel.stations(kind).next() {
                return Some(index);
            }
        }
        None
    }

    /// The setting that the skipper wants at a station of this kind.
    pub fn wanted_setting(&self, kind: StationKind, vessel: &Vessel) -> DVec2 {
        match kind {
            StationKind::Helm => {
                let error_rad = self.bearing_rad.map_or(0.0, |bearing_rad| wrapped(bearing_rad - vessel.heading_rad()));
                // A turn to starboard is negative about +Y, so adding the yaw rate opposes the turn.
                let helm = HEADING_GAIN * error_rad + YAW_RATE_GAIN * vessel.state.angular_velocity_rad_s.y;
                DVec2::new(helm, self.throttle)
            }
            StationKind::Sails => DVec2::Y * self.sail,
            // An anchor is hauled up, and a pump is worked, by pushing forward.
            _ => DVec2::Y,
        }
    }
}

/// The bearing nearest to the wanted one that is clear of land, and of every ship but `target`.
fn nearest_clear_bearing_rad(
    wanted_rad: f64,
    vessel: &Vessel,
    target: Option<&Vessel>,
    perception: &Perception,
) -> f64 {
    for step in 0..AVOIDANCE_STEPS {
        for side in [1.0, -1.0] {
            let bearing_rad = wanted_rad + AVOIDANCE_STEP_RAD * side * f64::from(step);
            let direction = DVec2::from_angle(bearing_rad);
            if is_clear_of_ships(direction, vessel, target, perception)
                && is_clear_of_land(direction, vessel, perception)
            {
                return bearing_rad;
            }
        }
    }
    wanted_rad
}

fn is_clear_of_ships(direction: DVec2, vessel: &Vessel, target: Option<&Vessel>, perception: &Perception) -> bool {
    let length_m = vessel.length_m();
    let is_obstacle =
        |other: &&Vessel| other.id != vessel.id && !other.is_sunk && target.is_none_or(|target| target.id != other.id);
    perception.vessels.iter().filter(is_obstacle).all(|other| {
        let to_other_m = other.position_m() - vessel.position_m();
        let is_ahead = (0.0..SHIP_LOOKAHEAD_LENGTHS * length_m).contains(&to_other_m.dot(direction));
        !is_ahead || direction.perp_dot(to_other_m).abs() > SHIP_CLEARANCE_LENGTHS * length_m
    })
}

/// Casts a level ray below the keel.
fn is_clear_of_land(direction: DVec2, vessel: &Vessel, perception: &Perception) -> bool {
    let safe_depth_m = SAFE_DEPTH_DRAUGHTS * vessel.file.settings.hull.hydrostatics().draught_m + SPARE_DEPTH_M;
    let lookahead_m = LAND_LOOKAHEAD_LENGTHS * vessel.length_m();
    let start_m = level(vessel.position_m()) - DVec3::Y * safe_depth_m;
    let ray = Ray::between(start_m, start_m + level(direction) * lookahead_m);
    let mut is_clear = true;
    perception.surroundings.bases_near(start_m, lookahead_m, &mut |base| {
        // Land is fixed in the world's own frame, so its state is the identity.
        let is_land = base.state == BodyState::default();
        if is_clear && is_land && base.cast(ray).is_some() {
            is_clear = false;
        }
    });
    is_clear
}
