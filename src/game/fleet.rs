//! What happens to a game's ships between physics steps: they cast off, are patched, sink, and are reset for a round.

use glam::Vec3Swizzles;

use super::roster::unknown_ship;
use super::{Game, GameEvent, Vessel};
use crate::{Controls, Result, Water};

/// A ship is lost when it has been foundering for this long (s). A shorter spell may be just one wave.
const FOUNDERING_LIMIT_S: f64 = 5.0;
/// A ship is capsized when the cosine of its tilt is below this, which is a tilt of about 73°.
const CAPSIZED_TILT_COS: f64 = 0.3;
/// A ship is swamped when this share of its compartments' volume is water.
const SWAMPED_SHARE: f64 = 0.97;

impl Game {
    pub(super) fn update_ships(&mut self) -> Result<()> {
        for ship in 0..self.vessels.len() {
            self.cast_off_if_driven(ship);
            self.patch_holes(ship)?;
            self.sync_ship_from_world(ship)?;
            self.detect_sinking(ship);
        }
        Ok(())
    }

    /// Unties a moored ship as soon as a person, and not a bot, orders power or sail.
    fn cast_off_if_driven(&mut self, ship: usize) {
        let vessel = &mut self.vessels[ship];
        let mut people = self.players.iter().filter(|player| !player.is_bot);
        let is_driven = vessel.is_moored && people.any(|person| vessel.is_driven_by(&person.character));

        let mut lines = self.moorings.iter().filter(|&&(_, body)| body == vessel.id).map(|&(line, _)| line);
        if is_driven {
            for line in lines.clone() {
                self.world.untie(line);
            }
        }
        vessel.is_moored = lines.any(|line| self.world.tension_n(line).is_some());
    }

    /// Each player who is patching shrinks the nearest hole within reach. Reach is measured as seen from above, so that
    /// a hole below the waterline can be patched from the deck.
    fn patch_holes(&mut self, ship: usize) -> Result<()> {
        let cannon = self.arena.data().cannon();
        let patched_m2 = cannon.patch_m2_s * self.world.tick_s();
        let body = self.vessels[ship].id;
        let Some(ship) = self.world.ship_mut(body) else { return Ok(()) };
        if ship.holes().len() == 0 {
            return Ok(());
        }
        for player in &self.players {
            let is_aboard = player.is_up() && player.character.base() == Some(body);
            if !is_aboard || !player.seen.tags.has(self.ids.patching) {
                continue;
            }
            let nearest = ship
                .holes()
                .map(|(id, hole)| (id, hole.position_m.xz().distance(player.character.position_m.xz())))
                .filter(|&(_, distance_m)| distance_m <= cannon.patch_reach_m)
                .min_by(|(_, a_m), (_, b_m)| a_m.total_cmp(b_m));
            if let Some((hole, _)) = nearest {
                ship.patch(hole, patched_m2)?;
            }
        }
        Ok(())
    }

    fn sync_ship_from_world(&mut self, ship: usize) -> Result<()> {
        let vessel = &mut self.vessels[ship];
        let mut present = self.players.iter().filter(|player| !player.has_left);
        let is_manned = present.any(|player| player.character.base() == Some(vessel.id));
        vessel.sync_from_world(&mut self.world, is_manned)
    }

    fn detect_sinking(&mut self, ship: usize) {
        let vessel = &mut self.vessels[ship];
        if is_foundering(vessel, self.world.water()) {
            vessel.foundering_s += self.world.tick_s();
        } else {
            vessel.foundering_s = 0.0;
        }
        if vessel.foundering_s > FOUNDERING_LIMIT_S && !vessel.is_sunk {
            vessel.is_sunk = true;
            self.events.push(GameEvent::Sank { ship, by: vessel.holed_by });
        }
    }

    /// Resets a ship to where it began, whole, dry and stopped, with its guns loaded.
    ///
    /// # Errors
    /// [`UnknownId`](crate::ErrorKind::UnknownId) if there is no such ship.
    #[doc(alias = "reset_ship")]
    pub fn refit(&mut self, ship: usize) -> Result<()> {
        let vessel = self.vessels.get_mut(ship).ok_or_else(unknown_ship)?;
        let start = vessel.start_berth.state(&vessel.file.settings.hull, self.world.water())?;
        self.world.set_state(vessel.id, start)?;
        if let Some(ship) = self.world.ship_mut(vessel.id) {
            let holes: Vec<_> = ship.holes().map(|(id, _)| id).collect();
            for hole in holes {
                ship.patch(hole, f64::INFINITY)?;
            }
            let compartment_count = ship.floods().len();
            for compartment in 0..compartment_count {
                ship.set_flood(compartment, 0.0)?;
            }
            ship.set_controls(Controls::default())?;
        }
        for post in &mut vessel.posts {
            post.loading_s = 0.0;
        }
        vessel.is_sunk = false;
        vessel.foundering_s = 0.0;
        vessel.holed_by = None;
        let is_manned = false;
        vessel.sync_from_world(&mut self.world, is_manned)
    }
}

/// Whether a ship is capsized, is swamped, or has taken in water and lies deeper than its freeboard.
fn is_foundering(vessel: &Vessel, water: &Water) -> bool {
    if vessel.tilt_cos() < CAPSIZED_TILT_COS || vessel.flooded > SWAMPED_SHARE {
        return true;
    }
    if vessel.flooded <= 0.0 {
        return false;
    }
    let hull = &vessel.file.settings.hull;
    let freeboard_m = hull.size_m().y - hull.hydrostatics().draught_m;
    let depth_m = water.height_m(vessel.state.position_m.xz()) - vessel.state.position_m.y;
    depth_m > freeboard_m
}
