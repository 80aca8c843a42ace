//! Guns are loaded and fired, and their balls hurt crews, push ships and hole them.

use glam::DVec3;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;

use super::{Game, GameEvent, Vessel};
use crate::combat::{Ball, Blow, Cannon, FighterId, Landing};
use crate::error::{check, check_position};
use crate::{Character, Hole, Hull, Motion, Result, SolidHit, StationKind};

/// A ball that strikes this near (m) to the watertight hull holes it. What is drawn is never quite what floats.
const PLANKING_M: f64 = 0.35;

/// A gun loads while someone stands at it, and fires when it is loaded and their key is down.
pub(crate) fn serve_a_gun(
    cannon: &Cannon,
    (vessel, me): (&Vessel, &Character),
    loading_s: &mut f64,
    is_firing: bool,
    seconds: f64,
) -> Option<Ball> {
    let station = vessel.station_of(me).filter(|it| it.kind == StationKind::Cannon)?;
    // Rounding must not cost it a tick.
    *loading_s = Some(*loading_s - seconds).filter(|&it| it > 0.5 * seconds).unwrap_or(0.0);
    (*loading_s == 0.0 && is_firing).then(|| {
        *loading_s = cannon.reload_s;
        cannon.fire(vessel.id, &me.frame(), station, me.setting)
    })
}

impl Game {
    pub(super) fn work_the_guns(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            let (player, seat) = (&self.players[index], &self.seats[index]);
            let (me, Motion::Working(post)) = (&player.character, player.character.motion) else { continue };
            let vessel =
                self.vessels.iter_mut().find(|it| Some(it.id) == me.base() && player.is_up() && !seat.is_remote);
            let Some((mut loading_s, vessel)) =
                vessel.and_then(|it| Some((it.posts.get(usize::from(post))?.loading_s, it)))
            else {
                continue;
            };
            let is_firing = seat.input.buttons & self.drill.fires_a_gun() != 0;
            let ball =
                serve_a_gun(self.arena.data().cannon(), (vessel, me), &mut loading_s, is_firing, self.world.tick_s());
            vessel.posts[usize::from(post)].loading_s = loading_s;
            if let Some(ball) = ball.map(|it| Ball { gunner: Some(player.id.into()), ..it }) {
                self.recoil(&ball)?;
                self.balls.push(ball);
            }
        }
        Ok(())
    }

    /// Of a ball at the muzzle.
    pub(super) fn recoil(&mut self, ball: &Ball) -> Result<()> {
        self.events.push(GameEvent::Fired(*ball));
        let Some((ship, state)) = ball.ship.and_then(|id| Some((id, self.world.state(id)?))) else { return Ok(()) };
        let thrown_m_s = ball.velocity_m_s - state.velocity_at(ball.position_m);
        // The ship may have been put somewhere else since its gunner saw it.
        let muzzle_m = state.position_m + (ball.position_m - state.position_m).clamp_length_max(1e3);
        self.world.push(ship, muzzle_m, -self.arena.data().cannon().mass_kg * thrown_m_s / self.world.tick_s())
    }

    /// Puts a ball in the air, as from a fort.
    ///
    /// # Errors
    /// If its place is out of range, its speed is over 10 km/s, or its gunner is not a player.
    pub fn launch_ball(&mut self, ball: Ball) -> Result<()> {
        check_position("a ball's position (m)", &ball.position_m.to_array())?;
        check("a ball's speed (m/s)", ball.velocity_m_s.length(), 0.0..=1e4)?;
        ball.gunner.map(|it| self.players.get(it.index()).ok_or_else(super::roster::nobody)).transpose()?;
        self.events.push(GameEvent::Fired(ball));
        self.balls.push(ball);
        Ok(())
    }

    pub(super) fn fly_the_balls(&mut self) -> Result<()> {
        if !self.balls.is_empty() {
            self.gather_targets();
        }
        for index in (0..self.balls.len()).rev() {
            let (around, air_m_s) = (self.world.surroundings(), self.world.water().air_m_s());
            if let Some(landing) =
                self.balls[index].fly(self.arena.data(), air_m_s, &around, &self.targets, self.world.tick_s())
            {
                let ball = self.balls.remove(index);
                self.land(ball, landing)?;
            }
        }
        Ok(())
    }

    pub(super) fn land(&mut self, ball: Ball, landing: Landing) -> Result<()> {
        let (cannon, drill) = (*self.arena.data().cannon(), &self.drill);
        let blow = |victim: FighterId, damage: f64, kind, reaction| Blow {
            source: ball.gunner,
            kind: Some(kind),
            ..Blow::new(victim, damage).with_reaction(reaction)
        };
        let (mut ship, mut has_holed) = (None, false);
        match landing {
            Landing::Crew(victim) => {
                let (behind_m, character) =
                    (ball.position_m - ball.velocity_m_s, &self.players[victim.index()].character);
                self.arena.strike(
                    blow(victim, cannon.damage, drill.cannon, drill.knockdown).coming_from(behind_m, character),
                );
            }
            Landing::Solid(hit) => {
                let blow = |victim| blow(victim, cannon.blast_damage, drill.blast, drill.stagger);
                self.arena.blast(ball.position_m, cannon.blast_m, &self.targets, blow);
                if let Some(state) = self.world.state(hit.body) {
                    let lost_m_s = ball.velocity_m_s - state.velocity_at(hit.position_m);
                    // A body lighter than the ball goes off no faster than it came.
                    let mass_kg = self
                        .world
                        .floater(hit.body)
                        .map_or(cannon.mass_kg, |it| cannon.mass_kg.min(0.2 * it.mass().mass_kg));
                    self.world.push(hit.body, hit.position_m, mass_kg * lost_m_s / self.world.tick_s())?;
                }
                ship = self.vessels.iter().position(|it| it.id == hit.body && ball.ship != Some(it.id));
                has_holed = ship.is_some_and(|ship| self.hole(ship, &hit, ball.gunner, cannon.hole_m2));
            }
            _ => {}
        }
        self.events.push(GameEvent::Landed { ball, landing, ship, has_holed });
        Ok(())
    }

    /// Says whether it made one. A team cannot hole its own ships.
    fn hole(&mut self, ship: usize, hit: &SolidHit, gunner: Option<FighterId>, area_m2: f64) -> bool {
        let (vessel, gunner) = (&mut self.vessels[ship], gunner.and_then(|id| self.players.get(id.index())));
        let aboard_m = self.world.state(vessel.id).unwrap_or(vessel.state).to_body(hit.position_m);
        let is_hostile = !self.state.is_truce && gunner.is_none_or(|it| it.team != vessel.team);
        let ship =
            self.world.ship_mut(vessel.id).filter(|it| is_hostile && area_m2 > 0.0 && is_on(it.hull(), aboard_m));
        // A ship with as many holes as it can hold takes no more.
        let has_holed = ship.is_some_and(|ship| ship.add_hole(Hole::new(aboard_m, area_m2)).is_ok());
        vessel.holed_by = gunner.filter(|_| has_holed).map(|it| it.id).or(vessel.holed_by);
        has_holed
    }
}

fn is_on(hull: &Hull, point_m: DVec3) -> bool {
    hull.panels().any(|[a, b, c]| Triangle::new(a, b, c).distance_to_local_point(point_m, true) < PLANKING_M)
}
