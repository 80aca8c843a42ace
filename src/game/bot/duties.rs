//! What a bot should be doing. The hands aboard a ship share its work by their rank, and need no orders.

use glam::Vec3Swizzles;

use super::seamanship::is_time_to_board;
use super::{Bot, Errand, Sight, gunnery};
use crate::StationKind;
use crate::combat::Fighter;
use crate::game::{Player, Vessel};

/// A pistol is worth firing within this (m).
const PISTOL_M: f64 = 55.0;

impl Bot {
    pub(super) fn decide(&mut self, me: &Player, fighter: &Fighter, vessel: &Vessel, sight: &Sight) -> Errand {
        let is_aboard = |it: &&Player| it.character.base() == Some(vessel.id) && it.is_up();
        let hands =
            sight.players.iter().filter(is_aboard).filter(|it| it.team == me.team && (it.is_bot || it.id == me.id));
        let (rank, count) = (hands.clone().take_while(|it| it.id != me.id).count(), hands.count());
        let is_skipper = rank == 0 && vessel.team == me.team && !vessel.is_moored && !is_a_person_s(vessel, sight);

        let range_m = |it: &Player| it.character.world_position_m().distance(me.character.world_position_m());
        let foes = sight.players.iter().filter(|it| !sight.is_truce && it.team != me.team && it.is_up());
        let boarder = foes.clone().filter(is_aboard).min_by(|a, b| range_m(a).total_cmp(&range_m(b)));
        // Half of a crew stays at its work until a boarder is upon it.
        if let Some(foe) = boarder.filter(|it| range_m(it) < 3.0 || vessel.team != me.team || 2 * rank + 1 >= count) {
            return Errand::Fight(foe.id);
        }
        if let Some(station) = is_skipper.then(|| self.course.lay(vessel, sight, &mut self.random)).flatten() {
            return Errand::Work(station);
        }
        if fighter.attribute(sight.drill.health) < 0.45 * fighter.attribute(sight.drill.most_health) {
            return Errand::Heal;
        }
        let Some((enemy, off_m)) = sight.enemy_of(vessel).filter(|_| vessel.team == me.team) else {
            return self.idle(vessel);
        };
        let is_the_marine = rank + 1 == count && count >= 3;
        if is_the_marine && is_time_to_board(sight) && off_m < 1.1 * vessel.length_m().max(enemy.length_m()) {
            return Errand::Board(enemy.id);
        }
        if let Some(errand) =
            damage_control(me, vessel, sight).filter(|_| rank + 2 == count && count >= 4 || is_the_marine && count == 3)
        {
            return errand;
        }
        let marksman =
            foes.filter(|it| is_the_marine && range_m(it) < PISTOL_M).min_by(|a, b| range_m(a).total_cmp(&range_m(b)));
        match (marksman, self.errand) {
            (Some(foe), Errand::Snipe(_, place_m)) if self.patience_s > 0.0 => Errand::Snipe(foe.id, place_m),
            (Some(foe), _) => {
                self.patience_s = 4.0;
                Errand::Snipe(foe.id, vessel.somewhere_m(&mut self.random))
            }
            (None, _) => {
                gunnery::gun_for(me, rank, (vessel, enemy), sight).map_or_else(|| self.idle(vessel), Errand::Work)
            }
        }
    }

    fn idle(&mut self, vessel: &Vessel) -> Errand {
        match self.errand {
            Errand::Rest | Errand::Stroll(..) if self.patience_s > 0.0 => self.errand,
            Errand::Rest => {
                self.patience_s = 20.0;
                Errand::Stroll(vessel.somewhere_m(&mut self.random), self.random.u8(..4) == 0)
            }
            _ => {
                self.patience_s = 1.0 + 4.0 * self.random.f64();
                Errand::Rest
            }
        }
    }
}

/// In a truce a person has their ship to themselves. In a fight they have it while they are by its wheel.
fn is_a_person_s(vessel: &Vessel, sight: &Sight) -> bool {
    let mut wheels = vessel.deck.stations().iter().filter(|it| it.kind == StationKind::Helm);
    let people = sight.players.iter().filter(|it| !it.is_bot && it.team == vessel.team && it.is_up());
    let aboard = people.clone().filter(|it| it.character.base() == Some(vessel.id));
    wheels.any(|wheel| aboard.clone().any(|it| it.character.position_m.distance(wheel.position_m) < 2.5))
        || sight.is_truce
            && people.into_iter().any(|it| sight.vessels.get(it.home).is_some_and(|home| home.id == vessel.id))
}

/// The lowest holes first, and then the pump.
fn damage_control(me: &Player, vessel: &Vessel, sight: &Sight) -> Option<Errand> {
    let urgency = |hole_m: glam::DVec3| hole_m.y + 0.1 * hole_m.xz().distance(me.character.position_m.xz());
    let hole_m = vessel.holes.iter().map(|it| it.position_m).min_by(|a, b| urgency(*a).total_cmp(&urgency(*b)));
    let pump = || vessel.free_stations(StationKind::Pump, me, sight.players).next().map(|it| Errand::Work(it.0));
    hole_m.map(Errand::Patch).or_else(pump).filter(|_| vessel.flooded > 0.04)
}
