//! A game at one tick as a list of entities. It is captured once, and then shared by every client's snapshot.

use glam::DVec3;

use super::{Entity, EntityKey, EntityKind, MAX_PLAYERS, character_record, match_record, ship_record, thing_record};
use crate::game::{Game, Subject, ThingId};
use crate::net::interpolation::write_body;
use crate::net::{Level, Thing, Tick, Wire};
use crate::netcode::replication::RecordWriter;

#[derive(Default)]
pub(crate) struct ReplicatedState {
    pub tick: Tick,
    pub entities: Vec<Entity>,
    /// The record that is being written, and how many entities the present capture has so far.
    writer: RecordWriter,
    captured: usize,
}

impl ReplicatedState {
    /// Replaces the entities with those of a game and its things. `thing_positions_m` is sorted by id.
    pub fn capture<T: Wire>(
        &mut self,
        game: &Game,
        level: &Level,
        things: &[Option<Thing<T>>],
        thing_positions_m: &[(ThingId, DVec3)],
    ) {
        self.tick = game.tally().ticks as Tick;
        self.captured = 0;
        match_record::write_match(&mut self.writer, game.match_state(), self.tick);
        self.finish_entity(EntityKind::Match.key(0), None, None);
        self.capture_bodies(game, level);
        self.capture_ships(game);
        self.capture_players(game, level);
        self.capture_things(things, thing_positions_m, level);
        self.entities.truncate(self.captured);
    }

    fn capture_bodies(&mut self, game: &Game, level: &Level) {
        for (index, base) in (0..=u16::MAX).zip(&level.bases).filter(|(_, base)| base.is_dynamic()) {
            let state = game.world().state(base.id);
            if let Some(state) = &state {
                write_body(&mut self.writer, state);
            }
            let ship = game.vessels().iter().position(|vessel| vessel.id == base.id);
            self.finish_entity(
                EntityKind::Body.key(index),
                state.map(|state| state.position_m),
                ship.map(Subject::Ship),
            );
        }
    }

    fn capture_ships(&mut self, game: &Game) {
        for (index, vessel) in (0..).zip(game.vessels()) {
            ship_record::write(&mut self.writer, vessel);
            let subject = Subject::Ship(index.into());
            self.finish_entity(EntityKind::ShipStatus.key(index), Some(vessel.state.position_m), Some(subject));
        }
    }

    fn capture_players(&mut self, game: &Game, level: &Level) {
        for player in game.players().iter().take(MAX_PLAYERS) {
            match_record::write_player_info(&mut self.writer, player);
            self.finish_entity(EntityKind::PlayerInfo.key(player.id.0), None, None);

            if !player.has_left {
                character_record::write_other_player(&mut self.writer, player, level);
            }
            let position_m = player.character.world_position_m();
            self.finish_entity(
                EntityKind::Character.key(player.id.0),
                Some(position_m),
                Some(Subject::Player(player.id)),
            );
        }
    }

    fn capture_things<T: Wire>(
        &mut self,
        things: &[Option<Thing<T>>],
        positions_m: &[(ThingId, DVec3)],
        level: &Level,
    ) {
        for (id, thing) in (0..).map(ThingId).zip(things) {
            if let Some(thing) = thing {
                thing_record::write(&mut self.writer, thing, level);
            }
            let found = positions_m.binary_search_by_key(&id, |&(id, _)| id);
            let position_m = found.ok().map(|index| positions_m[index].1);
            let subject = thing.as_ref().map(|thing| Subject::Thing(id, thing.owner));
            self.finish_entity(EntityKind::Thing.key(id.0), position_m, subject);
        }
    }

    /// Makes the next entity of what has been written since the last one. An unchanged record keeps its allocation.
    fn finish_entity(&mut self, key: EntityKey, position_m: Option<DVec3>, subject: Option<Subject>) {
        let words = &self.writer.words[..];
        let record = match self.entities.get(self.captured) {
            Some(old) if old.key == key && *old.record == *words => old.record.clone(),
            _ => words.into(),
        };
        let entity = Entity { key, record, position_m, subject };
        match self.entities.get_mut(self.captured) {
            Some(old) => *old = entity,
            None => self.entities.push(entity),
        }
        self.captured += 1;
        self.writer.words.clear();
    }
}
