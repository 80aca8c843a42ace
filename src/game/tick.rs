//! One tick of a game: input, then physics, then damage, then the rules.

use super::{Game, GameEvent, Perception, Player, Rules};
use crate::Result;
use crate::combat::Turn;

impl Game {
    /// Advances the game by one tick.
    ///
    /// # Errors
    /// If [`World::step`](crate::World::step) fails, or the rules do.
    pub fn step(&mut self) -> Result<()> {
        self.begin_tick()?;
        self.finish_tick()
    }

    /// The first half of [`step`](Self::step). A server applies its clients' inputs between the two halves.
    pub(crate) fn begin_tick(&mut self) -> Result<()> {
        self.drop_reported_events();
        self.check_fighters_are_players()
    }

    /// The second half of [`step`](Self::step).
    pub(crate) fn finish_tick(&mut self) -> Result<()> {
        self.update_bots();
        self.apply_inputs()?;
        self.operate_cannons()?;
        self.world.step()?;
        self.sync_players_from_world();
        self.advance_balls()?;
        self.resolve_damage()?;
        self.update_ships()?;
        self.call_rules(|rules, game| rules.tick(game)).transpose()?;
        self.tally_events();
        self.reported_event_count = self.events.len();
        Ok(())
    }

    pub(super) fn drop_reported_events(&mut self) {
        self.events.drain(..self.reported_event_count);
        self.reported_event_count = 0;
    }

    /// Asks each bot for its input.
    fn update_bots(&mut self) {
        let perception = Perception {
            surroundings: &self.world.surroundings(),
            data: self.arena.data(),
            ids: &self.ids,
            vessels: &self.vessels,
            players: &self.players,
            is_truce: self.state.is_truce,
            air_m_s: self.world.water().air_m_s(),
            time_s: self.world.time_s(),
            tick_s: self.world.tick_s(),
        };
        for (control, player) in self.controls.iter_mut().zip(&self.players) {
            if let Some(bot) = &mut control.bot
                && let Some(fighter) = self.arena.fighter(player.id.into())
            {
                control.input = bot.think(player, fighter, &perception);
            }
        }
    }

    /// Runs each local player's input through their abilities, and hands the resulting movement command to the world.
    fn apply_inputs(&mut self) -> Result<()> {
        self.gather_targets();
        for (control, player) in self.controls.iter_mut().zip(&self.players) {
            if control.is_remote || player.has_left {
                continue;
            }
            let surroundings = self.world.surroundings();
            let turn = Turn::new(control.input, &surroundings, &self.targets);
            let mut character = player.character;
            control.command = self.arena.act(player.id.into(), &turn, &mut character);
            control.is_moved_by_ability = character != player.character;
            if control.is_moved_by_ability {
                self.world.set_character(player.character_id, character)?;
            }
            self.world.command(player.character_id, control.command)?;
        }
        Ok(())
    }

    pub(super) fn gather_targets(&mut self) {
        self.targets.clear();
        self.targets.extend(self.players.iter().filter_map(Player::target));
    }

    /// Applies the hits that were queued in this tick, or discards them during a truce.
    fn resolve_damage(&mut self) -> Result<()> {
        if self.state.is_truce {
            self.arena.forgive();
        } else {
            self.arena.resolve();
        }
        self.events.extend(self.arena.take_notices().map(GameEvent::Combat));
        self.refresh_players()
    }

    /// Calls the rules, which may change the game. It gives `None` if the rules are being called already, as when they
    /// add a player themselves.
    pub(super) fn call_rules<T>(&mut self, call: impl FnOnce(&mut dyn Rules, &mut Self) -> T) -> Option<T> {
        let mut rules = self.rules.take()?;
        let result = call(&mut *rules, self);
        self.rules = Some(rules);
        Some(result)
    }
}
