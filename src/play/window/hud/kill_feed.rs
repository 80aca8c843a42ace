//! The kill feed: a few recent kills, boardings and sinkings, each in the colour of the team that it is about.

use egui::{Align2, Context, RichText};

use super::panel;
use super::scores::team_style;
use crate::combat::Notice;
use crate::game::{Game, GameEvent, PlayerId};

const LINE_LIFETIME_S: f64 = 7.0;
const MAX_LINES: usize = 6;

struct FeedLine {
    text: RichText,
    expires_at_s: f64,
}

#[derive(Default)]
pub struct KillFeed {
    /// The oldest is first.
    lines: Vec<FeedLine>,
}

impl KillFeed {
    pub fn on_tick(&mut self, game: &Game) {
        let time_s = game.world().time_s();
        for text in game.events().iter().filter_map(|event| describe(game, event)) {
            self.lines.push(FeedLine { text, expires_at_s: time_s + LINE_LIFETIME_S });
        }
        self.lines.retain(|line| line.expires_at_s > time_s);
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn show(&self, context: &Context) {
        if self.lines.is_empty() {
            return;
        }
        panel(context, "feed", Align2::RIGHT_TOP, [-10.0, 10.0], |ui| {
            for line in &self.lines {
                ui.label(line.text.clone());
            }
        });
    }
}

/// The line for an event, if it belongs in the feed.
fn describe(game: &Game, event: &GameEvent) -> Option<RichText> {
    let player = |id: PlayerId| &game.players()[id.index()];
    let (text, team) = match *event {
        GameEvent::Combat(Notice::Killed { victim, killer, kind, .. }) => {
            let cause = kind.map_or("wounds", |tag| game.arena().data().name(tag).trim_start_matches("Damage."));
            let cause = cause.to_lowercase();
            let killer = killer.filter(|&killer| killer != victim).map(|killer| player(killer.into()));
            let victim = player(victim.into());
            match killer {
                Some(killer) => (format!("{} killed {} ({cause})", killer.name, victim.name), killer.team),
                None => (format!("{} died ({cause})", victim.name), victim.team),
            }
        }
        GameEvent::Boarded { player: id, ship, .. } => {
            (format!("{} boarded ship {}", player(id).name, ship + 1), player(id).team)
        }
        GameEvent::Sank { ship, .. } => (format!("Ship {} has sunk", ship + 1), game.vessels()[ship].team),
        _ => return None,
    };
    Some(RichText::new(text).color(team_style(team).colour))
}
