//! How a bot sails a ship.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Sight;
use crate::character::{level, wrapped};
use crate::game::{Player, Vessel};
use crate::{BodyState, Motion, Ray, StationKind};

/// What its skipper wants of a ship.
#[derive(Debug, Default)]
pub(super) struct Course {
    bearing_rad: Option<f64>,
    throttle: f64,
    sail: f64,
    /// Where it is cruising to.
    mark_m: Option<DVec2>,
}

/// Every skipper goes by the same clock: a cannonade, and then close action.
pub(super) fn is_time_to_board(sight: &Sight) -> bool {
    sight.time_s % 110.0 > 50.0
}

impl Course {
    /// Chooses a course, and gives the station that most needs a hand.
    pub fn lay(&mut self, vessel: &Vessel, sight: &Sight, random: &mut fastrand::Rng) -> Option<u8> {
        // As much canvas as presses like full sail in a fresh breeze.
        let canvas = (9.0 / sight.air_m_s.length()).powi(2).min(1.0);
        match sight.enemy_of(vessel) {
            Some((enemy, off_m)) => self.engage(vessel, enemy, (off_m, canvas), sight),
            None => self.cruise(vessel, canvas, sight, random),
        }
        self.duty(vessel)
    }

    /// From mark to mark. It heaves to for a person or a swimmer.
    fn cruise(&mut self, vessel: &Vessel, canvas: f64, sight: &Sight, random: &mut fastrand::Rng) {
        let (here_m, length_m) = (vessel.state.position_m.xz(), vessel.length_m());
        let is_near =
            |it: &&Player| it.is_up() && it.character.world_position_m().xz().distance(here_m) < 6.0 * length_m;
        let waits =
            sight.players.iter().filter(is_near).any(|it| !it.is_bot || it.character.motion == Motion::Swimming);
        if self.mark_m.is_none_or(|mark_m| mark_m.distance(here_m) < 2.0 * length_m) || random.u8(..) == 0 {
            let way = DVec2::from_angle(std::f64::consts::TAU * random.f64());
            self.mark_m = Some(sight.vessels[0].state.position_m.xz() + way * 10.0 * length_m);
        }
        let mark_m = self.mark_m.filter(|_| !waits);
        self.bearing_rad = mark_m.map(|it| clear_of_danger((it - here_m).to_angle(), vessel, None, sight));
        (self.throttle, self.sail) = if waits { (0.0, 0.0) } else { (0.7, canvas) };
    }

    /// Spirals in to the range that it wants, where the enemy lies abeam.
    fn engage(&mut self, vessel: &Vessel, enemy: &Vessel, (off_m, canvas): (f64, f64), sight: &Sight) {
        let (length_m, is_boarding) = (vessel.length_m().max(enemy.length_m()), is_time_to_board(sight));
        let toward_rad = (enemy.state.position_m - vessel.state.position_m).xz().to_angle();
        let range_m = length_m * if is_boarding { 0.45 } else { 1.7 };
        let aside_rad = (range_m / off_m).min(1.0).asin() + (1.0 - off_m / range_m).max(0.0);
        let side = wrapped(vessel.heading_rad() - toward_rad).signum();
        self.bearing_rad = Some(clear_of_danger(toward_rad + side * aside_rad, vessel, Some(enemy), sight));

        let has_an_engine = !vessel.file.settings.propellers.is_empty();
        let is_alongside = is_boarding && off_m < 1.1 * length_m;
        self.throttle = match vessel.state.to_body(vessel.state.position_m + vessel.state.velocity_m_s).x {
            headway_m_s if is_alongside => (-headway_m_s).clamp(-1.0, 0.0),
            _ => (off_m / (4.0 * length_m)).clamp(0.35, 1.0),
        };
        self.sail = match off_m / length_m {
            _ if !has_an_engine => {
                if is_alongside {
                    0.0
                } else {
                    canvas
                }
            }
            ..5.0 => 0.3 * canvas,
            8.0.. => canvas,
            _ => self.sail,
        };
    }

    fn duty(&self, vessel: &Vessel) -> Option<u8> {
        let is_moving_the_sails =
            (vessel.controls.sail - self.sail).abs() > 0.05 && !vessel.file.settings.sails.is_empty();
        let needs = [
            (StationKind::Anchor, vessel.controls.anchor),
            (StationKind::Sails, is_moving_the_sails),
            (StationKind::Helm, true),
        ];
        let station = |kind| (0..=u8::MAX).zip(vessel.deck.stations()).find(|it| it.1.kind == kind).map(|it| it.0);
        needs.into_iter().filter(|it| it.1).find_map(|it| station(it.0))
    }

    /// Where it wants a station's setting.
    pub fn setting(&self, kind: StationKind, vessel: &Vessel) -> DVec2 {
        match kind {
            StationKind::Helm => {
                let error_rad = self.bearing_rad.map_or(0.0, |it| wrapped(it - vessel.heading_rad()));
                DVec2::new(2.5 * error_rad + 4.0 * vessel.state.angular_velocity_rad_s.y, self.throttle)
            }
            StationKind::Sails => DVec2::Y * self.sail,
            _ => DVec2::Y,
        }
    }
}

/// The bearing nearest to the one wanted that has no land close along it, and no ship but its prey.
fn clear_of_danger(wanted_rad: f64, vessel: &Vessel, prey: Option<&Vessel>, sight: &Sight) -> f64 {
    let (here_m, length_m) = (vessel.state.position_m.xz(), vessel.length_m());
    let keel_m = level(here_m) - DVec3::Y * (1.5 * vessel.file.settings.hull.hydrostatics().draught_m + 1.0);
    let is_clear = |&bearing_rad: &f64| {
        let way = DVec2::from_angle(bearing_rad);
        let mut others = sight
            .vessels
            .iter()
            .filter(|it| it.id != vessel.id && !it.is_sunk && prey.is_none_or(|prey| prey.id != it.id))
            .map(|it| it.state.position_m.xz() - here_m);
        let mut is_clear = others
            .all(|to_m| !(0.0..2.5 * length_m).contains(&to_m.dot(way)) || way.perp_dot(to_m).abs() > 0.8 * length_m);
        sight.around.bases_near(keel_m, 4.0 * length_m, &mut |base| {
            let is_afloat = base.state != BodyState::default();
            is_clear = is_clear
                && (is_afloat || base.cast(Ray::between(keel_m, keel_m + level(way) * 4.0 * length_m)).is_none());
        });
        is_clear
    };
    let mut tries = (0..8).flat_map(|step| [1.0, -1.0].map(|side| wanted_rad + 0.4 * side * f64::from(step)));
    tries.find(is_clear).unwrap_or(wanted_rad)
}
