//! Eventual consistency: whether each client ends up holding what the server holds.
//!
//! Both sides' states are turned into lines of text, called facts. They are read from the game itself and not from any
//! record, so a fault in the wire format cannot hide.

use std::collections::HashMap;
use std::sync::Arc;

use crate::combat::{AttributeId, CombatData, Fighter};
use crate::game::{Game, MatchState, Player, Vessel};
use crate::net::Client;
use crate::net::protocol::ship_record;

/// A match never stands quite still, so a client's fact counts if the server held it within this many ticks.
const MAX_AGE_TICKS: u64 = 240;

pub(super) struct ServerFacts {
    /// The last tick at which each fact was true.
    last_true_at: HashMap<String, u64>,
    data: Arc<CombatData>,
    tick: u64,
}

impl ServerFacts {
    pub fn new(game: &Game) -> Self {
        Self { last_true_at: HashMap::new(), data: game.arena().data().clone(), tick: 0 }
    }

    pub fn record(&mut self, game: &Game) {
        self.tick = game.tally().ticks;
        let mut facts = public_facts(game.match_state(), game.vessels(), game.players());
        for player in game.players() {
            facts.extend(game.arena().fighter(player.id.into()).map(|fighter| private_fact(fighter, &self.data)));
        }
        self.last_true_at.extend(facts.into_iter().map(|fact| (fact, self.tick)));
    }

    /// How many of a client's facts the server has not held lately. A client with no character counts as one.
    pub fn mismatches(&self, client: &Client) -> u64 {
        let (Some(view), Some(fighter)) = (client.view(), client.fighter()) else { return 1 };
        let mut facts = public_facts(&view.state, &view.vessels, &view.players);
        facts.push(private_fact(fighter, &self.data));
        let is_stale =
            |fact: &&String| self.last_true_at.get(*fact).is_none_or(|tick| tick + MAX_AGE_TICKS < self.tick);
        facts.iter().filter(is_stale).count() as u64
    }
}

/// What every client should know.
fn public_facts(state: &MatchState, vessels: &[Vessel], players: &[Player]) -> Vec<String> {
    let mut facts = vec![
        format!("match {:?}", (state.phase, state.round, &state.scores, state.winner)),
        format!("{} players", players.len()),
    ];
    for vessel in vessels {
        let holes = vessel.holes.len().min(ship_record::MAX_HOLES);
        let flooded = ship_record::SETTING.quantise(vessel.flooded);
        facts.push(format!("ship {:?}", (vessel.id, vessel.team, vessel.is_sunk, holes, flooded)));
    }
    for Player { id, name, team, score, kills, deaths, has_left, seen, .. } in players {
        facts.push(format!("player {:?}", (id, name, team, score, kills, deaths, has_left)));
        if !has_left {
            let tags: Vec<_> = seen.tags.iter().map(|(tag, _)| tag).collect();
            facts.push(format!("appearance {:?}", (id, seen.is_dead, seen.weapon, tags)));
        }
    }
    facts
}

/// What only a fighter's own client should know.
fn private_fact(fighter: &Fighter, data: &CombatData) -> String {
    let attributes: Vec<_> = data.all::<AttributeId>().map(|attribute| fighter.attribute(attribute)).collect();
    format!("fighter {:?}", (fighter.id(), attributes))
}
