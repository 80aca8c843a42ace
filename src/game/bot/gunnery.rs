//! How a bot chooses a cannon, aims it and fires.
//!
//! The aim is a ballistic solution with no drag, which matters little at these ranges. It leads the target, and allows
//! for the gun's own motion and for gravity's drop. The cannon turns too slowly to follow the ship's roll, so in effect
//! the bot waits for the roll to bring the gun on target, as real gunners did.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Bot, Perception};
use crate::combat::Input;
use crate::game::{Player, Vessel};
use crate::{Character, Command, Motion, Station, StationKind};

/// A bot does not fire at a ship beyond this range (m).
const MAX_RANGE_M: f64 = 250.0;
/// A bot stays at its cannon until the cosine of the angle to the enemy falls to this, which is about 107°. It takes up
/// a cannon only within 90°, and the gap keeps it from running back and forth.
const LEAVE_CANNON_COS: f64 = -0.3;
/// A new aim point is drawn while more than this share of the reload is left, which is just after each shot.
const JUST_FIRED_SHARE: f64 = 0.9;
/// Aim points lie within this share of the enemy's length from amidships.
const AIM_SPREAD_SHARE: f64 = 0.3;
/// Aim points lie up to this share of the enemy's freeboard above the lowest one. Most are low, where a hole floods.
const MAX_AIM_HEIGHT_SHARE: f64 = 0.5;
/// The lowest aim point is this far (m) above the enemy's waterline.
const MIN_AIM_HEIGHT_M: f64 = 0.25;
/// A bot fires when it would miss its aim point by less than this (m), sideways and in height.
const MAX_MISS_M: DVec2 = DVec2::new(1.5, 0.35);
/// The proportional gain with which a bot turns a cannon toward the setting that it wants.
const AIM_GAIN: f64 = 30.0;
/// This floor (rad) on a cannon's arc avoids dividing by zero for one that cannot turn.
const MIN_ARC_RAD: f64 = 1e-3;

/// The cannon that a bot is at, if that still faces the enemy, or else a free one that does. Each bot starts its search
/// at its own rank, so that a crew spreads out along the side.
pub(super) fn choose_cannon(
    me: &Player,
    rank: usize,
    vessel: &Vessel,
    enemy: &Vessel,
    perception: &Perception,
) -> Option<u8> {
    let toward_enemy = vessel.state.to_body(enemy.state.position_m).xz().normalize_or_zero();
    let facing_cos = |cannon: &Station| DVec2::from_angle(cannon.facing_rad).dot(toward_enemy);
    let is_free = |index: u8| vessel.is_station_free(index, me, perception.players);

    for (index, cannon) in vessel.stations(StationKind::Cannon) {
        if me.character.motion == Motion::Working(index) && is_free(index) && facing_cos(cannon) > LEAVE_CANNON_COS {
            return Some(index);
        }
    }
    let engaged = vessel.stations(StationKind::Cannon).filter(|(_, cannon)| facing_cos(cannon) >= 0.0);
    let from_own_rank = engaged.cycle().skip(rank).take(vessel.deck.stations().len());
    from_own_rank.map(|(index, _)| index).find(|&index| is_free(index))
}

impl Bot {
    /// Turns the cannon that the bot is at toward the nearest enemy ship, and fires when it is on target.
    pub(super) fn aim_cannon(&mut self, me: &Character, vessel: &Vessel, index: u8, perception: &Perception) -> Input {
        let enemy = match perception.nearest_enemy_ship(vessel) {
            Some(enemy) if enemy.range_m < MAX_RANGE_M => enemy.vessel,
            _ => return Input::default(),
        };
        let cannon = perception.data.cannon();
        let station = &vessel.deck.stations()[usize::from(index)];
        if vessel.posts[usize::from(index)].loading_s > JUST_FIRED_SHARE * cannon.reload_s {
            self.aim_point.x = 2.0 * AIM_SPREAD_SHARE * self.random.f64() - AIM_SPREAD_SHARE;
            self.aim_point.y = MAX_AIM_HEIGHT_SHARE * self.random.f64().powi(2);
        }

        // If the chosen point is outside the cannon's arc, the middle and the two ends are tried.
        let setting_for = |length_share: f64| {
            let target_m = aim_point_m(enemy, DVec2::new(length_share, self.aim_point.y));
            setting_to_hit(target_m, enemy.state.velocity_m_s.with_y(0.0), vessel, station, perception)
        };
        let mut settings = [self.aim_point.x, 0.0, AIM_SPREAD_SHARE, -AIM_SPREAD_SHARE].into_iter().map(setting_for);
        let wanted = settings.find(|setting| setting.x.abs() < 1.0).unwrap_or_else(|| setting_for(0.0));

        let error = wanted - me.setting;
        let range_m = vessel.state.to_world(station.tool_aboard_m()).distance(enemy.state.position_m);
        let miss_m = error * cannon.arc_rad * range_m;
        let is_on_target = miss_m.abs().cmplt(MAX_MISS_M).all();
        let held = if is_on_target { perception.ids.buttons.fire } else { 0 };
        Input::from(Command::default().with_work(AIM_GAIN * error)).holding(held)
    }
}

/// The world position of an aim point that is given as shares of a ship's length and freeboard.
fn aim_point_m(ship: &Vessel, shares: DVec2) -> DVec3 {
    let hull = &ship.file.settings.hull;
    let freeboard_m = hull.size_m().y - hull.hydrostatics().draught_m;
    let above_centre_m = MIN_AIM_HEIGHT_M - hull.hydrostatics().height_m + shares.y * freeboard_m;
    ship.state.to_world(DVec3::X * shares.x * hull.size_m().x) + DVec3::Y * above_centre_m
}

/// The traverse and elevation, as shares of the cannon's arc, at which a ball hits a moving target.
fn setting_to_hit(
    target_m: DVec3,
    target_velocity_m_s: DVec3,
    vessel: &Vessel,
    station: &Station,
    perception: &Perception,
) -> DVec2 {
    let cannon = perception.data.cannon();
    let pivot_m = vessel.state.to_world(station.tool_aboard_m());
    let flight_s = target_m.distance(pivot_m) / cannon.speed_m_s;

    let direct_m_s = (target_m - pivot_m) / flight_s;
    let lead_m_s = target_velocity_m_s - vessel.state.velocity_at(pivot_m);
    let against_gravity_m_s = DVec3::Y * 0.5 * perception.surroundings.gravity_m_s2() * flight_s;
    let muzzle_velocity_m_s = direct_m_s + lead_m_s + against_gravity_m_s;

    let station_from_world = DQuat::from_rotation_y(station.facing_rad) * vessel.state.world_from_body.inverse();
    let direction = station_from_world * muzzle_velocity_m_s;
    let traverse_rad = direction.xz().to_angle();
    let elevation_rad = direction.y.atan2(direction.xz().length());
    DVec2::new(traverse_rad, elevation_rad) / cannon.arc_rad.max(DVec2::splat(MIN_ARC_RAD))
}
