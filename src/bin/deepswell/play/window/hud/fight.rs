//! Health and ammunition, the match's clock and score, the kill feed, the scoreboard and the debug view.

use deepswell::combat::{AttributeId, Fighter, Notice};
use deepswell::game::{Game, GameEvent, Phase, PlayerId};
use egui::{Align2, Color32, Context, ProgressBar, RichText, Ui};

use super::plate;

const TEAMS: [(&str, Color32); 4] = [
    ("Blue", Color32::from_rgb(120, 170, 255)),
    ("Red", Color32::from_rgb(255, 120, 105)),
    ("Green", Color32::from_rgb(120, 220, 130)),
    ("Gold", Color32::from_rgb(240, 200, 90)),
];

fn team(team: u8) -> (&'static str, Color32) {
    TEAMS[usize::from(team) % TEAMS.len()]
}

/// Its lines, each with when it goes.
#[derive(Default)]
pub struct Feed(Vec<(RichText, f64)>);

impl Feed {
    pub fn note_tick(&mut self, game: &Game) {
        let player = |id: PlayerId| &game.players()[id.index()];
        for event in game.events() {
            let (text, side) = match *event {
                GameEvent::Combat(Notice::Killed { victim, killer, kind, .. }) => {
                    let how = kind
                        .map_or("wounds", |it| game.arena().data().name(it).trim_start_matches("Damage."))
                        .to_lowercase();
                    match (player(victim.into()), killer.filter(|&it| it != victim).map(|it| player(it.into()))) {
                        (victim, Some(killer)) => {
                            (format!("{} killed {} ({how})", killer.name, victim.name), killer.team)
                        }
                        (victim, None) => (format!("{} died ({how})", victim.name), victim.team),
                    }
                }
                GameEvent::Boarded { player: id, ship, .. } => {
                    (format!("{} boarded ship {}", player(id).name, ship + 1), player(id).team)
                }
                GameEvent::Sank { ship, .. } => (format!("Ship {} has sunk", ship + 1), game.vessels()[ship].team),
                _ => continue,
            };
            self.0.push((RichText::new(text).color(team(side).1), game.world().time_s() + 7.0));
        }
        self.0.retain(|it| it.1 > game.world().time_s());
        self.0.drain(..self.0.len().saturating_sub(6));
    }

    pub fn show(&self, context: &Context) {
        if !self.0.is_empty() {
            plate(context, "feed", Align2::RIGHT_TOP, [-10.0, 10.0], |ui| {
                self.0.iter().for_each(|it| _ = ui.label(it.0.clone()))
            });
        }
    }
}

pub fn vitals(ui: &mut Ui, game: &Game, me: &Fighter) {
    let data = game.arena().data();
    let [health, most, ammo, most_ammo] =
        ["Health", "MaxHealth", "Ammo", "MaxAmmo"].map(|it| data.find(it).map_or(0.0, |id| me.attribute(id)));
    let bar = ProgressBar::new((health / most) as f32)
        .desired_width(170.0)
        .fill(Color32::from_rgb(170, 35, 30))
        .corner_radius(2);
    ui.add(bar.text(format!("{:.0}", health.ceil())));
    ui.label(format!("{}    pistol {ammo:.0} / {most_ammo:.0}", data.name(me.weapon())));
    let states = me
        .seen(data)
        .tags
        .iter()
        .map(|it| data.name(it.0).trim_start_matches("State.").to_lowercase())
        .collect::<Vec<_>>();
    if !states.is_empty() {
        ui.colored_label(Color32::YELLOW, if me.seen(data).is_dead { "dead".to_owned() } else { states.join(", ") });
    }
}

pub fn clock(ui: &mut Ui, game: &Game, clock_s: f64) {
    let state = game.match_state();
    let winner = state.winner.map_or("Nobody", |it| team(it).0);
    let phase = match state.phase {
        Phase::WarmUp => "Warm-up".to_owned(),
        Phase::Interval => format!("{winner} wins round {}", state.round),
        Phase::Over => format!("{winner} wins the match"),
        _ => format!("Round {}", state.round),
    };
    ui.horizontal(|ui| {
        ui.label(format!("{phase}  {}:{:02}", clock_s.ceil() as u32 / 60, clock_s.ceil() as u32 % 60));
        (0..=u8::MAX)
            .zip(&state.scores)
            .for_each(|(side, score)| _ = ui.colored_label(team(side).1, format!(" {} {score}", team(side).0)));
    });
}

pub fn scoreboard(ui: &mut Ui, game: &Game) {
    let mut players: Vec<_> = game.players().iter().filter(|it| !it.has_left).collect();
    players.sort_by_key(|it| std::cmp::Reverse(it.score));
    egui::Grid::new("scores").min_col_width(55.0).show(ui, |ui| {
        ["", "score", "kills", "deaths"].into_iter().for_each(|it| _ = ui.label(it));
        for player in players.into_iter().take(24) {
            ui.end_row();
            ui.colored_label(team(player.team).1, &player.name);
            [player.score, player.kills, player.deaths].into_iter().for_each(|it| _ = ui.label(it.to_string()));
        }
    });
}

pub fn debug(ui: &mut Ui, game: &Game, me: &Fighter) {
    let (data, mut lines) = (game.arena().data(), Vec::new());
    lines.extend(
        data.all()
            .map(|it: AttributeId| format!("{} {:.2} (base {:.2})", data.name(it), me.attribute(it), me.base(it))),
    );
    lines.extend(me.tags().iter().map(|(tag, count)| format!("tag {} ×{count}", data.name(tag))));
    lines.extend(me.effects().iter().map(|it| {
        format!(
            "effect {} ×{}{}",
            data.name(it.effect),
            it.stacks,
            it.ticks_left.map(|it| format!(", {it} ticks")).unwrap_or_default()
        )
    }));
    lines.extend(me.running().map(|it| format!("ability {}", data.name(it))));
    lines.push(format!("combo node {}", me.combo_node(data).unwrap_or("none")));
    lines.extend(me.seen(data).clip.map(|(clip, phase)| format!("clip {} at {phase:.2}", data.name(clip))));
    ui.monospace(lines.join("\n"));
}
