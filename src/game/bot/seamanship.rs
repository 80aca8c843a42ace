//! How a bot sails a ship.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Sight;
use crate::character::{level, wrapped};
use crate::game::{Player, Vessel};
use crate::{Motion, Ray, StationKind};

/// What its skipper wants of a ship.
#[derive(Debug, Default)]
pub(super) struct Course {
    bearing_rad: Option<f64>,
    throttle: f64,
    sail: f64,
    /// Where it is cruising to.
    mark_m: Option<DVec2>,
}

/// The first bot aboard its own ship, unless that ship is a person's.
pub(super) fn is_skipper(me: &Player, vessel: &Vessel, sight: &Sight) -> bool {
    let crew = sight.players.iter().filter(|it| sight.vessels[it.home].id == vessel.id);
    let first = crew.clone().find(|it| it.character.base() == Some(vessel.id));
    first.is_some_and(|it| it.id == me.id) && !vessel.is_moored && crew.into_iter().all(|it| it.is_bot)
}

impl Course {
    /// Chooses a course, and gives the station that most needs a hand.
    pub fn lay(&mut self, vessel: &Vessel, sight: &Sight, random: &mut fastrand::Rng) -> Option<u8> {
        let (here_m, length_m) = (vessel.state.position_m.xz(), vessel.length_m());
        let is_near = |it: &&Player| it.character.world_position_m().xz().distance(here_m) < 6.0 * length_m;
        let waits =
            sight.players.iter().filter(is_near).any(|it| !it.is_bot || it.character.motion == Motion::Swimming);
        if self.mark_m.is_none_or(|mark_m| mark_m.distance(here_m) < 2.0 * length_m) || random.u8(..) == 0 {
            let way = DVec2::from_angle(std::f64::consts::TAU * random.f64());
            self.mark_m = Some(sight.vessels[0].state.position_m.xz() + way * 10.0 * length_m);
        }
        self.bearing_rad =
            self.mark_m.filter(|_| !waits).map(|mark_m| clear_of_danger((mark_m - here_m).to_angle(), vessel, sight));
        // As much canvas as presses like full sail in a fresh breeze.
        (self.throttle, self.sail) =
            if waits { (0.0, 0.0) } else { (0.7, (9.0 / sight.air_m_s.length()).powi(2).min(1.0)) };
        self.duty(vessel)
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
                let heading_rad = (vessel.state.world_from_body * DVec3::X).xz().to_angle();
                let error_rad = self.bearing_rad.map_or(0.0, |it| wrapped(it - heading_rad));
                DVec2::new(2.5 * error_rad + 4.0 * vessel.state.angular_velocity_rad_s.y, self.throttle)
            }
            StationKind::Sails => DVec2::Y * self.sail,
            _ => DVec2::Y,
        }
    }
}

/// The bearing nearest to the one wanted that has no land or ship close along it.
fn clear_of_danger(wanted_rad: f64, vessel: &Vessel, sight: &Sight) -> f64 {
    let (here_m, length_m) = (vessel.state.position_m.xz(), vessel.length_m());
    let keel_m = level(here_m) - DVec3::Y * (1.5 * vessel.file.settings.hull.hydrostatics().draught_m + 1.0);
    let is_clear = |&bearing_rad: &f64| {
        let way = DVec2::from_angle(bearing_rad);
        let mut others =
            sight.vessels.iter().filter(|it| it.id != vessel.id).map(|it| it.state.position_m.xz() - here_m);
        let mut is_clear = others
            .all(|to_m| !(0.0..2.5 * length_m).contains(&to_m.dot(way)) || way.perp_dot(to_m).abs() > 0.8 * length_m);
        sight.around.bases_near(keel_m, 4.0 * length_m, &mut |base| {
            let is_afloat = base.state.velocity_m_s != DVec3::ZERO;
            is_clear = is_clear
                && (is_afloat || base.cast(Ray::between(keel_m, keel_m + level(way) * 4.0 * length_m)).is_none());
        });
        is_clear
    };
    let mut tries = (0..8).flat_map(|step| [1.0, -1.0].map(|side| wanted_rad + 0.4 * side * f64::from(step)));
    tries.find(is_clear).unwrap_or(wanted_rad)
}
