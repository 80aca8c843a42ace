//! Cannons in a game: loading, firing and recoil, and what a ball does to crews and hulls where it lands.
//!
//! A ball's flight is in [`Ball::fly`]. Recoil and impact conserve momentum: the ball's change of momentum is applied
//! to the body as a force for one tick.

use glam::{DVec3, Vec3Swizzles};
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;

use super::roster::unknown_player;
use super::{Game, GameEvent, Vessel};
use crate::combat::{Ball, Blow, Cannon, FighterId, Landing};
use crate::error::{check, check_position};
use crate::{Character, Hole, Hull, Motion, Result, SolidHit, StationKind};

/// A ball that strikes this near (m) to the watertight hull holes it. The margin is needed because the ball hits the
/// drawn model, which is never quite the surface that floats.
const HOLING_MARGIN_M: f64 = 0.35;
/// The fastest ball (m/s) that a host may launch.
const MAX_BALL_SPEED_M_S: f64 = 1e4;
/// Recoil acts at most this far (m) from a ship's centre, since the ship may have been teleported after its gunner saw
/// it.
const MAX_RECOIL_ARM_M: f64 = 1e3;
/// A ball pushes a floater as if it had at most this share of the floater's mass, so that a light body does not fly off
/// faster than the ball came.
const MAX_BALL_MASS_SHARE: f64 = 0.2;

/// Runs one tick of the cannon that `gunner` stands at, if there is one. It loads only while it is manned, and fires
/// when it is loaded and `is_firing`. A client predicts its own cannon with this same function.
pub(crate) fn operate_cannon(
    cannon: &Cannon,
    vessel: &Vessel,
    gunner: &Character,
    loading_s: &mut f64,
    is_firing: bool,
    tick_s: f64,
) -> Option<Ball> {
    let station = vessel.station_of(gunner).filter(|station| station.kind == StationKind::Cannon)?;
    // Less than half a tick counts as nothing, so that rounding error cannot add a tick to the reload.
    let remaining_s = *loading_s - tick_s;
    *loading_s = if remaining_s > 0.5 * tick_s { remaining_s } else { 0.0 };
    if *loading_s > 0.0 || !is_firing {
        return None;
    }
    *loading_s = cannon.reload_s;
    Some(cannon.fire(vessel.id, &gunner.frame(), station, gunner.setting))
}

impl Game {
    /// Loads and fires the cannons that local players stand at.
    pub(super) fn operate_cannons(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            if let Some(ball) = self.operate_cannon_of(index) {
                self.apply_recoil(&ball)?;
                self.balls.push(ball);
            }
        }
        Ok(())
    }

    /// Gives the ball that one player fires in this tick, if they fire one.
    fn operate_cannon_of(&mut self, player_index: usize) -> Option<Ball> {
        let player = &self.players[player_index];
        let control = &self.controls[player_index];
        let Motion::Working(station) = player.character.motion else { return None };
        if !player.is_up() || control.is_remote {
            return None;
        }
        let vessel = self.vessels.iter_mut().find(|vessel| Some(vessel.id) == player.character.base())?;
        let mut loading_s = vessel.posts.get(usize::from(station))?.loading_s;
        let is_firing = control.input.buttons & self.ids.cannon_buttons() != 0;
        let cannon = self.arena.data().cannon();
        let ball = operate_cannon(cannon, vessel, &player.character, &mut loading_s, is_firing, self.world.tick_s());
        vessel.posts[usize::from(station)].loading_s = loading_s;
        Some(Ball { gunner: Some(player.id.into()), ..ball? })
    }

    /// Reports a ball that is leaving the muzzle, and pushes its ship the other way.
    pub(super) fn apply_recoil(&mut self, ball: &Ball) -> Result<()> {
        self.events.push(GameEvent::Fired(*ball));
        let Some(ship) = ball.ship else { return Ok(()) };
        let Some(state) = self.world.state(ship) else { return Ok(()) };
        let muzzle_velocity_m_s = ball.velocity_m_s - state.velocity_at(ball.position_m);
        let muzzle_m = state.position_m + (ball.position_m - state.position_m).clamp_length_max(MAX_RECOIL_ARM_M);
        let force_n = -self.arena.data().cannon().mass_kg * muzzle_velocity_m_s / self.world.tick_s();
        self.world.push(ship, muzzle_m, force_n)
    }

    /// Puts a ball in the air that no ship's cannon has fired, such as one from a fort.
    ///
    /// # Errors
    /// If its position is out of range, its speed is over 10 km/s, or its gunner is not a player.
    #[doc(alias = "spawn_projectile")]
    pub fn launch_ball(&mut self, ball: Ball) -> Result<()> {
        check_position("a ball's position (m)", &ball.position_m.to_array())?;
        check("a ball's speed (m/s)", ball.velocity_m_s.length(), 0.0..=MAX_BALL_SPEED_M_S)?;
        if ball.gunner.is_some_and(|gunner| gunner.index() >= self.players.len()) {
            return Err(unknown_player());
        }
        self.events.push(GameEvent::Fired(ball));
        self.balls.push(ball);
        Ok(())
    }

    /// Moves every ball through one tick, and resolves those that hit something.
    pub(super) fn advance_balls(&mut self) -> Result<()> {
        if !self.balls.is_empty() {
            self.gather_targets();
        }
        // Going backward keeps the remaining indices valid when a ball is removed.
        for index in (0..self.balls.len()).rev() {
            let surroundings = self.world.surroundings();
            let air_m_s = self.world.water().air_m_s();
            let tick_s = self.world.tick_s();
            let landing = self.balls[index].fly(self.arena.data(), air_m_s, &surroundings, &self.targets, tick_s);
            if let Some(landing) = landing {
                let ball = self.balls.remove(index);
                self.resolve_landing(ball, landing)?;
            }
        }
        Ok(())
    }

    pub(super) fn resolve_landing(&mut self, ball: Ball, landing: Landing) -> Result<()> {
        let mut ship = None;
        let mut has_holed = false;
        match landing {
            Landing::Crew(victim) => self.strike_player(&ball, victim),
            Landing::Solid(hit) => {
                self.apply_blast(&ball);
                self.apply_impact(&ball, &hit)?;
                ship = self.vessels.iter().position(|vessel| vessel.id == hit.body && ball.ship != Some(vessel.id));
                has_holed = ship.is_some_and(|ship| self.try_hole(ship, &hit, ball.gunner));
            }
            Landing::Splash => {
                let (mass_kg, speed_m_s) = (self.arena.data().cannon().mass_kg, ball.velocity_m_s.length());
                self.world.add_entry_ring(None, ball.position_m.xz(), mass_kg, 0.0, speed_m_s);
            }
            _ => {}
        }
        self.events.push(GameEvent::Landed { ball, landing, ship, has_holed });
        Ok(())
    }

    /// Queues the damage of a direct hit, which knocks its victim down.
    fn strike_player(&mut self, ball: &Ball, victim: FighterId) {
        let blow = Blow::new(victim, self.arena.data().cannon().damage).with_reaction(self.ids.knockdown);
        let blow = Blow { source: ball.gunner, kind: Some(self.ids.cannon_damage), ..blow };
        let behind_ball_m = ball.position_m - ball.velocity_m_s;
        self.arena.strike(blow.coming_from(behind_ball_m, &self.players[victim.index()].character));
    }

    /// Queues area damage to everyone near a ball that has struck something solid.
    fn apply_blast(&mut self, ball: &Ball) {
        let cannon = *self.arena.data().cannon();
        let blow_on = |victim| Blow {
            source: ball.gunner,
            kind: Some(self.ids.blast_damage),
            ..Blow::new(victim, cannon.blast_damage).with_reaction(self.ids.stagger)
        };
        self.arena.blast(ball.position_m, cannon.blast_m, &self.targets, blow_on);
    }

    /// Gives a ball's momentum to the body that has stopped it.
    fn apply_impact(&mut self, ball: &Ball, hit: &SolidHit) -> Result<()> {
        let Some(state) = self.world.state(hit.body) else { return Ok(()) };
        let lost_velocity_m_s = ball.velocity_m_s - state.velocity_at(hit.position_m);
        let mut mass_kg = self.arena.data().cannon().mass_kg;
        if let Some(floater) = self.world.floater(hit.body) {
            mass_kg = mass_kg.min(MAX_BALL_MASS_SHARE * floater.mass().mass_kg);
        }
        self.world.push(hit.body, hit.position_m, mass_kg * lost_velocity_m_s / self.world.tick_s())
    }

    /// Holes a ship where a ball struck it, and says whether it did. A team cannot hole its own ships.
    fn try_hole(&mut self, ship: usize, hit: &SolidHit, gunner: Option<FighterId>) -> bool {
        let vessel = &mut self.vessels[ship];
        let gunner = gunner.and_then(|id| self.players.get(id.index()));
        let is_hostile = !self.state.is_truce && gunner.is_none_or(|gunner| gunner.team != vessel.team);
        let area_m2 = self.arena.data().cannon().hole_m2;
        let hit_aboard_m = self.world.state(vessel.id).unwrap_or(vessel.state).to_body(hit.position_m);
        let Some(ship) = self.world.ship_mut(vessel.id) else { return false };

        let can_hole = is_hostile && area_m2 > 0.0 && is_on_hull(ship.hull(), hit_aboard_m);
        // Adding a hole fails once the ship has as many as it can hold.
        let has_holed = can_hole && ship.add_hole(Hole::new(hit_aboard_m, area_m2)).is_ok();
        if has_holed && let Some(gunner) = gunner {
            vessel.holed_by = Some(gunner.id);
        }
        has_holed
    }
}

fn is_on_hull(hull: &Hull, point_aboard_m: DVec3) -> bool {
    hull.panels()
        .any(|[a, b, c]| Triangle::new(a, b, c).distance_to_local_point(point_aboard_m, true) < HOLING_MARGIN_M)
}
