//! The head-up display (HUD): the panels at the window's edges, and the markers at places in the picture.

mod hints;
mod instruments;
mod kill_feed;
mod markers;
mod scores;
mod vitals;

use egui::{Align2, Color32, Context, RichText, Ui};

pub use hints::describe_activity;
use kill_feed::KillFeed;
use markers::Markers;

use super::input::{Action, PlayerInput};
use super::vessel_of;
use crate::Camera;
use crate::game::{Game, Phase, PlayerId};
use crate::net::Client;
use crate::play::Session;

/// What the HUD is about in this frame.
pub struct HudView<'a> {
    pub session: &'a Session,
    pub player: PlayerId,
    /// The time that is drawn.
    pub time_s: f64,
    pub camera: &'a Camera,
}

#[derive(Default)]
pub struct Hud {
    kill_feed: KillFeed,
    markers: Markers,
    pub shows_debug: bool,
}

impl Hud {
    /// Notes the latest tick's events.
    pub fn on_tick(&mut self, game: &Game, player: PlayerId) {
        self.kill_feed.on_tick(game);
        self.markers.on_tick(game, player);
    }

    pub fn show(&mut self, context: &Context, view: &HudView, input: &PlayerInput) {
        let game = view.session.game();
        let match_state = game.match_state();
        self.markers.show(context, view, self.shows_debug);
        self.kill_feed.show(context);
        if let Some((client, _)) = view.session.client() {
            panel(context, "link", Align2::LEFT_TOP, [10.0, 150.0], |ui| show_link(ui, client));
        }
        panel(context, "hint", Align2::CENTER_BOTTOM, [0.0, -10.0], |ui| {
            ui.label(RichText::new(hints::key_hint(view, &input.bindings)).size(13.0));
        });
        if let Some(vessel) = vessel_of(game, &game.players()[view.player.index()].character) {
            panel(context, "ship", Align2::LEFT_TOP, [10.0; 2], |ui| instruments::show(ui, game, vessel));
        }
        if let Some(clock_s) = match_state.clock_s {
            panel(context, "clock", Align2::CENTER_TOP, [0.0, 10.0], |ui| scores::show_clock(ui, game, clock_s));
        }
        if input.actions.is_held(Action::Scores) || matches!(match_state.phase, Phase::Interval | Phase::Over) {
            panel(context, "scores", Align2::CENTER_TOP, [0.0, 55.0], |ui| scores::show_scoreboard(ui, game));
        }

        let is_replay = view.session.replay_warnings().is_some();
        if !is_replay && let Some(fighter) = game.arena().fighter(view.player.into()) {
            let data = game.arena().data();
            if match_state.clock_s.is_some() || !match_state.is_truce {
                panel(context, "vitals", Align2::LEFT_BOTTOM, [10.0, -50.0], |ui| vitals::show(ui, data, fighter));
            }
            if self.shows_debug {
                panel(context, "debug", Align2::RIGHT_BOTTOM, [-10.0, -50.0], |ui| {
                    vitals::show_debug(ui, data, fighter)
                });
            }
        }
    }
}

/// Shows an error above the hint.
pub fn show_error(context: &Context, message: &str) {
    panel(context, "fault", Align2::CENTER_BOTTOM, [0.0, -130.0], |ui| {
        ui.set_max_width(600.0);
        ui.add(egui::Label::new(RichText::new(message).color(Color32::LIGHT_RED)).wrap());
    });
}

fn show_link(ui: &mut Ui, client: &Client) {
    let link = client.link();
    let (ping_ms, loss_percent) = (1e3 * link.round_trip_s, 100.0 * link.loss);
    ui.small(format!("ping {ping_ms:.0} ms   loss {loss_percent:.0}%   corrections {}", link.corrections));
}

/// Lays out `contents` on a dark panel that is anchored to an edge of the window, and that the mouse passes through.
fn panel(context: &Context, id: &str, anchor: Align2, offset: [f32; 2], contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(egui::Id::unique(id)).anchor(anchor, offset).interactable(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.visuals_mut().override_text_color = Some(Color32::from_gray(235));
        egui::Frame::new().fill(Color32::from_black_alpha(190)).corner_radius(5).inner_margin(7).show(ui, contents);
    });
}
