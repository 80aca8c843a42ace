//! What becomes of the ships: they cast off, heave to, are patched, founder and are refitted.

use glam::{DVec3, Vec3Swizzles};

use super::{Game, GameEvent};
use crate::{Controls, Result};

/// A ship is lost when it has been under water or on its beam ends for this long (s).
const FOUNDERS_S: f64 = 5.0;

impl Game {
    pub(super) fn tend_the_ships(&mut self) -> Result<()> {
        for ship in 0..self.vessels.len() {
            self.mind_the_lines(ship);
            self.patch(ship)?;
            let vessel = &mut self.vessels[ship];
            let is_manned = self.players.iter().any(|it| !it.has_left && it.character.base() == Some(vessel.id));
            vessel.follow(&mut self.world, is_manned)?;
            self.watch_for_foundering(ship);
        }
        Ok(())
    }

    /// A ship that a person drives casts off.
    fn mind_the_lines(&mut self, ship: usize) {
        let vessel = &mut self.vessels[ship];
        let is_driven =
            vessel.is_moored && self.players.iter().any(|it| !it.is_bot && vessel.is_driven_by(&it.character));
        let mut lines = self.moorings.iter().filter(|it| it.1 == vessel.id).map(|it| it.0);
        lines.clone().filter(|_| is_driven).for_each(|line| _ = self.world.untie(line));
        vessel.is_moored = lines.any(|line| self.world.tension_n(line).is_some());
    }

    /// Each hand who is patching works on the nearest hole in reach, as seen from above.
    fn patch(&mut self, ship: usize) -> Result<()> {
        let (cannon, id, seconds) = (self.arena.data().cannon(), self.vessels[ship].id, self.world.tick_s());
        let Some(ship) = self.world.ship_mut(id).filter(|it| it.holes().len() > 0) else { return Ok(()) };
        for hand in self
            .players
            .iter()
            .filter(|it| it.is_up() && it.character.base() == Some(id) && it.seen.tags.has(self.drill.patching))
        {
            let holes =
                ship.holes().map(|(id, hole)| (id, hole.position_m.xz().distance(hand.character.position_m.xz())));
            let nearest = holes.filter(|it| it.1 <= cannon.patch_reach_m).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.map(|it| ship.patch(it.0, cannon.patch_m2_s * seconds)).transpose()?;
        }
        Ok(())
    }

    fn watch_for_foundering(&mut self, ship: usize) {
        let vessel = &mut self.vessels[ship];
        let is_under = || {
            let depth_m = self.world.water().height_m(vessel.state.position_m.xz()) - vessel.state.position_m.y;
            depth_m > vessel.file.settings.hull.size_m().y - vessel.file.settings.hull.hydrostatics().draught_m
        };
        let is_failing = (vessel.state.world_from_body * DVec3::Y).y < 0.3
            || vessel.flooded > 0.97
            || vessel.flooded > 0.0 && is_under();
        vessel.foundering_s = if is_failing { vessel.foundering_s + self.world.tick_s() } else { 0.0 };
        if vessel.foundering_s > FOUNDERS_S && !std::mem::replace(&mut vessel.is_sunk, true) {
            self.events.push(GameEvent::Sank { ship, by: vessel.holed_by });
        }
    }

    /// Puts a ship back where it began, whole, dry and stopped, with its guns loaded.
    ///
    /// # Errors
    /// If there is no such ship.
    pub fn refit(&mut self, ship: usize) -> Result<()> {
        let vessel = self.vessels.get_mut(ship).ok_or_else(super::roster::no_ship)?;
        self.world.set_state(vessel.id, vessel.berth.state(&vessel.file.settings.hull, self.world.water())?)?;
        if let Some(ship) = self.world.ship_mut(vessel.id) {
            let (holes, rooms) = (Vec::from_iter(ship.holes()), ship.floods().len());
            holes.into_iter().try_for_each(|(id, _)| ship.patch(id, f64::INFINITY))?;
            (0..rooms).try_for_each(|room| ship.set_flood(room, 0.0))?;
            ship.set_controls(Controls::default())?;
        }
        vessel.posts.iter_mut().for_each(|post| post.loading_s = 0.0);
        (vessel.is_sunk, vessel.foundering_s, vessel.holed_by) = (false, 0.0, None);
        vessel.follow(&mut self.world, false)
    }
}
