//! A bot, which drives from what any player can see. It runs on a server, and in a client that has nobody at the keys.

use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{BodyState, Controls, World};

use super::course::grid_column;
use super::{Race, Racer};

/// These are tuned values: the helm for each radian of error and for each rad/s of turn.
const HEADING_GAIN: f64 = 1.6;
const TURN_GAIN_S: f64 = 0.5;
/// It steers in steps, as someone tapping keys does.
const HELM_STEPS: f64 = 5.0;
/// It eases the throttle to this when it is far off course.
const CORNERING_THROTTLE: f64 = 0.8;
const CORNERING_RAD: f64 = 0.7;
/// Each keeps to the lane that it started in, which is this fraction of a gate wide.
const LANE_WIDTH: f64 = 0.2;
/// It gives way to a boat that is within this many lengths of it, or will be in this time, by up to this angle.
const BERTH_LENGTHS: f64 = 2.0;
const LOOK_AHEAD_S: f64 = 0.6;
const SWERVE_RAD: f64 = 1.0;

pub(super) fn drive(race: &Race, racer: &Racer, world: &World) -> Controls {
    let Some(state) = world.state(racer.boat).filter(|_| racer.total_s.is_none()) else { return Controls::default() };
    let gate = race.course.gate(racer.gates_passed);
    let place = race.racers.iter().position(|other| other.boat == racer.boat).unwrap_or(0);
    let position_m = state.position_m.xz();
    let has_missed = (position_m - gate.middle_m).dot(gate.ahead) > 0.0;
    let aim_m = if has_missed {
        gate.middle_m - gate.ahead * gate.width_m
    } else {
        gate.middle_m + gate.ahead.perp() * grid_column(place) * LANE_WIDTH * gate.width_m
    };

    let error_rad =
        (state.world_from_body * DVec3::X).xz().angle_to(aim_m - position_m) + swerve_rad(race, racer, world, &state);
    let helm = HEADING_GAIN * error_rad + TURN_GAIN_S * state.angular_velocity_rad_s.y;
    let helm = if helm.is_finite() { (helm.clamp(-1.0, 1.0) * HELM_STEPS).round() / HELM_STEPS } else { 0.0 };
    Controls::default().with_helm(helm).with_throttle(if error_rad.abs() > CORNERING_RAD {
        CORNERING_THROTTLE
    } else {
        1.0
    })
}

/// Returns how far to starboard to turn, to keep clear of the other boats.
fn swerve_rad(race: &Race, racer: &Racer, world: &World, own: &BodyState) -> f64 {
    let berth_m = BERTH_LENGTHS * world.ship(racer.boat).map_or(1.0, |ship| ship.hull().size_m().x);
    let soon_m = |state: &BodyState| (state.position_m + state.velocity_m_s * LOOK_AHEAD_S).xz();
    let starboard = (own.world_from_body * DVec3::Z).xz();
    let others =
        race.racers.iter().filter(|other| other.boat != racer.boat).filter_map(|other| world.state(other.boat));
    let swerve_from = |other: BodyState| {
        let gap_m = soon_m(&other).distance(soon_m(own)).min(other.position_m.distance(own.position_m));
        let nearness = (1.0 - gap_m / berth_m).max(0.0);
        -SWERVE_RAD * nearness * (other.position_m - own.position_m).xz().dot(starboard).signum()
    };
    others.map(swerve_from).sum()
}
