//! A game at one tick as records, made once for all who are sent them.

use glam::DVec3;

use super::wire::{self, Cue, Key, Kind, Record};
use super::{Level, Thing, Tick, Wire};
use crate::game::{Game, PlayerId, Subject, ThingId};

pub(super) struct Entry {
    pub key: Key,
    pub record: Record,
    /// Where it is, and what the rules know it as.
    pub place_m: Option<DVec3>,
    pub subject: Option<Subject>,
}

#[derive(Default)]
pub(super) struct Archive {
    pub tick: Tick,
    /// Ships come before their riders.
    pub entries: Vec<Entry>,
    /// Since the last snapshot, each with the player who has predicted it.
    pub cues: Vec<(Cue, Option<PlayerId>)>,
    scratch: Vec<i64>,
    filled: usize,
}

impl Archive {
    /// A record that has not changed keeps its allocation.
    fn add(&mut self, key: Key, place_m: Option<DVec3>, subject: Option<Subject>, write: impl FnOnce(&mut Vec<i64>)) {
        self.scratch.clear();
        write(&mut self.scratch);
        let kept = self.entries.get(self.filled).filter(|it| it.key == key && *it.record == *self.scratch);
        let entry = Entry {
            key,
            record: kept.map_or_else(|| self.scratch[..].into(), |it| it.record.clone()),
            place_m,
            subject,
        };
        match self.entries.get_mut(self.filled) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
        self.filled += 1;
    }

    pub fn fill<T: Wire>(
        &mut self,
        game: &Game,
        level: &Level,
        things: &[Option<Thing<T>>],
        things_m: &[(ThingId, DVec3)],
    ) {
        let tick = game.tally().ticks as Tick;
        (self.tick, self.filled) = (tick, 0);
        self.add(Key(Kind::Match, 0), None, None, |out| wire::put_match(out, game.match_state(), tick));
        for (index, solid) in (0..=u16::MAX).zip(&level.solids).filter(|it| it.1.is_dynamic()) {
            let (state, ship) = (game.world().state(solid.id), game.vessels().iter().position(|it| it.id == solid.id));
            self.add(Key(Kind::Body, index), state.map(|it| it.position_m), ship.map(Subject::Ship), |out| {
                state.iter().for_each(|it| wire::put_body(out, it))
            });
        }
        for (index, vessel) in (0..).zip(game.vessels()) {
            let subject = Some(Subject::Ship(index.into()));
            self.add(Key(Kind::Fittings, index), Some(vessel.state.position_m), subject, |out| {
                wire::put_fittings(out, vessel)
            });
        }
        for player in game.players().iter().take(wire::MOST_PLAYERS) {
            self.add(Key(Kind::Card, player.id.0), None, None, |out| wire::put_card(out, player));
            self.add(
                Key(Kind::Character, player.id.0),
                Some(player.character.world_position_m()),
                Some(Subject::Player(player.id)),
                |out| {
                    if !player.has_left {
                        wire::put_character(out, player, level);
                    }
                },
            );
        }
        for (id, thing) in (0..).map(ThingId).zip(things) {
            let place_m = things_m.binary_search_by_key(&id, |it| it.0).ok().map(|it| things_m[it].1);
            let subject = thing.as_ref().map(|it| Subject::Thing(id, it.owner));
            self.add(Key(Kind::Thing, id.0), place_m, subject, |out| {
                thing.iter().for_each(|it| wire::put_thing(out, it, level))
            });
        }
        self.entries.truncate(self.filled);
    }
}
