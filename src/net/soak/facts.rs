//! Whether what a client holds at the end is what the server holds. It reads the game itself, and no record.

use std::collections::HashMap;

use crate::combat::{AttributeId, CombatData, Fighter};
use crate::game::{Game, MatchState, Player, Vessel};
use crate::net::Client;

/// A match never stands quite still, so a fact counts if it was true within this many ticks.
const FRESH: u64 = 240;

/// Each as text, with when it was last true.
#[derive(Default)]
pub(super) struct Facts {
    all: HashMap<String, u64>,
    data: Option<std::sync::Arc<CombatData>>,
    tick: u64,
}

fn shared<'a>(state: &'a MatchState, vessels: &'a [Vessel], players: &'a [Player]) -> impl Iterator<Item = String> {
    let head = [
        format!("{:?}", (state.phase, state.round, &state.scores, state.winner)),
        format!("{} players", players.len()),
    ];
    let ships = vessels.iter().map(|it| {
        format!(
            "{:?}",
            (
                it.id,
                it.team,
                it.is_sunk,
                it.holes.len().min(crate::net::wire::MOST_HOLES),
                (it.flooded * 500.0).round()
            )
        )
    });
    let cards = players
        .iter()
        .map(|it| format!("{:?}", (it.id, &it.name, it.team, it.score, it.kills, it.deaths, it.has_left)));
    let looks = players.iter().filter(|it| !it.has_left).map(|it| {
        format!("{:?}", (it.id, it.seen.is_dead, it.seen.weapon, Vec::from_iter(it.seen.tags.iter().map(|it| it.0))))
    });
    head.into_iter().chain(ships).chain(cards).chain(looks)
}

fn own(fighter: &Fighter, data: &CombatData) -> String {
    format!("{:?}", (fighter.id(), Vec::from_iter(data.all::<AttributeId>().map(|it| fighter.attribute(it)))))
}

impl Facts {
    pub fn note(&mut self, game: &Game) {
        (self.tick, self.data) = (game.tally().ticks, Some(game.arena().data().clone()));
        let fighters = game
            .players()
            .iter()
            .filter_map(|it| game.arena().fighter(it.id.into()))
            .map(|it| own(it, game.arena().data()));
        self.all.extend(
            shared(game.match_state(), game.vessels(), game.players()).chain(fighters).map(|it| (it, self.tick)),
        );
    }

    pub fn mismatches(&self, client: &Client) -> u64 {
        let Some(((view, fighter), data)) = client.view().zip(client.fighter()).zip(self.data.as_ref()) else {
            return 1;
        };
        let facts = shared(&view.state, &view.vessels, &view.players).chain([own(fighter, data)]);
        facts.filter(|it| self.all.get(it).is_none_or(|last| last + FRESH < self.tick)).count() as u64
    }
}
