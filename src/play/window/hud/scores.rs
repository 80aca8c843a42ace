//! The match's clock, the teams' scores and the scoreboard.

use std::cmp::Reverse;

use egui::{Color32, Ui};

use crate::game::{Game, Phase};

const MAX_SCOREBOARD_ROWS: usize = 24;

#[derive(Clone, Copy)]
pub struct TeamStyle {
    name: &'static str,
    pub colour: Color32,
}

const TEAM_STYLES: [TeamStyle; 4] = [
    TeamStyle { name: "Blue", colour: Color32::from_rgb(120, 170, 255) },
    TeamStyle { name: "Red", colour: Color32::from_rgb(255, 120, 105) },
    TeamStyle { name: "Green", colour: Color32::from_rgb(120, 220, 130) },
    TeamStyle { name: "Gold", colour: Color32::from_rgb(240, 200, 90) },
];

/// The styles repeat if there are more than four teams.
pub fn team_style(team: u8) -> TeamStyle {
    TEAM_STYLES[usize::from(team) % TEAM_STYLES.len()]
}

/// Shows the phase of the match, the time that is left of it, and each team's score.
pub fn show_clock(ui: &mut Ui, game: &Game, clock_s: f64) {
    let state = game.match_state();
    let winner = state.winner.map_or("Nobody", |team| team_style(team).name);
    let phase = match state.phase {
        Phase::WarmUp => "Warm-up".to_owned(),
        Phase::Interval => format!("{winner} wins round {}", state.round),
        Phase::Over => format!("{winner} wins the match"),
        _ => format!("Round {}", state.round),
    };
    let seconds = clock_s.ceil() as u32;
    ui.horizontal(|ui| {
        ui.label(format!("{phase}  {}:{:02}", seconds / 60, seconds % 60));
        for (team, score) in (0..=u8::MAX).zip(&state.scores) {
            let style = team_style(team);
            ui.colored_label(style.colour, format!(" {} {score}", style.name));
        }
    });
}

pub fn show_scoreboard(ui: &mut Ui, game: &Game) {
    let mut players: Vec<_> = game.players().iter().filter(|player| !player.has_left).collect();
    players.sort_by_key(|player| Reverse(player.score));
    egui::Grid::new("scores").min_col_width(55.0).show(ui, |ui| {
        for heading in ["", "score", "kills", "deaths"] {
            ui.label(heading);
        }
        for player in players.into_iter().take(MAX_SCOREBOARD_ROWS) {
            ui.end_row();
            ui.colored_label(team_style(player.team).colour, &player.name);
            for count in [player.score, player.kills, player.deaths] {
                ui.label(count.to_string());
            }
        }
    });
}
