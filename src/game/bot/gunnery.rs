//! How a bot chooses a gun, lays it, and waits for the roll.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Bot, Sight};
use crate::combat::Input;
use crate::game::{Player, Vessel};
use crate::{Character, Command, Motion, StationKind};

const FARTHEST_M: f64 = 250.0;

/// The one that it has, if that still faces the enemy, or else a free one that does.
pub(super) fn gun_for(me: &Player, rank: usize, (vessel, enemy): (&Vessel, &Vessel), sight: &Sight) -> Option<u8> {
    let way = vessel.state.to_body(enemy.state.position_m).xz().normalize_or_zero();
    let faces = |facing_rad: f64| DVec2::from_angle(facing_rad).dot(way);
    let guns = vessel.free_stations(StationKind::Cannon, me, sight.players);
    let own = guns.clone().find(|it| me.character.motion == Motion::Working(it.0) && faces(it.1.facing_rad) > -0.3);
    let all = (0..=u8::MAX).zip(vessel.deck.stations()).filter(|it| it.1.kind == StationKind::Cannon);
    let mut engaged =
        all.filter(|it| faces(it.1.facing_rad) >= 0.0).cycle().skip(rank).take(vessel.deck.stations().len());
    own.or_else(|| engaged.find(|it| guns.clone().any(|free| free.0 == it.0))).map(|it| it.0)
}

impl Bot {
    pub(super) fn lay_the_gun(&mut self, me: &Character, vessel: &Vessel, index: u8, sight: &Sight) -> Input {
        let Some((enemy, _)) = sight.enemy_of(vessel).filter(|it| it.1 < FARTHEST_M) else { return Input::default() };
        let (cannon, station) = (sight.data.cannon(), &vessel.deck.stations()[usize::from(index)]);
        if vessel.posts[usize::from(index)].loading_s > 0.9 * cannon.reload_s {
            self.mark = DVec2::new(0.6 * self.random.f64() - 0.3, 0.5 * self.random.f64().powi(2));
        }
        let (hull, pivot_m) = (&enemy.file.settings.hull, vessel.state.to_world(station.tool_aboard_m()));
        let (afloat, size_m) = (hull.hydrostatics(), hull.size_m());
        let up_m = 0.25 - afloat.height_m + self.mark.y * (size_m.y - afloat.draught_m);

        // The setting that puts a ball so far along the enemy. Drag matters little at such ranges.
        let setting = |along: f64| {
            let mark_m = enemy.state.to_world(DVec3::X * along * size_m.x) + DVec3::Y * up_m;
            let flight_s = mark_m.distance(pivot_m) / cannon.speed_m_s;
            let lead_m_s = enemy.state.velocity_m_s.with_y(0.0) - vessel.state.velocity_at(pivot_m);
            let thrown_m_s =
                (mark_m - pivot_m) / flight_s + lead_m_s + DVec3::Y * 0.5 * sight.around.gravity_m_s2() * flight_s;
            let way = DQuat::from_rotation_y(station.facing_rad) * vessel.state.world_from_body.inverse() * thrown_m_s;
            DVec2::new(way.xz().to_angle(), way.y.atan2(way.xz().length())) / cannon.arc_rad.max(DVec2::splat(1e-3))
        };
        let wanted = [self.mark.x, 0.0, 0.3, -0.3]
            .into_iter()
            .map(setting)
            .find(|it| it.x.abs() < 1.0)
            .unwrap_or_else(|| setting(0.0));
        let miss_m = (wanted - me.setting) * cannon.arc_rad * pivot_m.distance(enemy.state.position_m);
        let is_laid = miss_m.abs().cmplt(DVec2::new(1.5, 0.35)).all();
        Input::from(Command::default().with_work(30.0 * (wanted - me.setting))).holding(if is_laid {
            sight.drill.fire
        } else {
            0
        })
    }
}
