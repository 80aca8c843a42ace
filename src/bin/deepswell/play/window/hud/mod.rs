//! What is written over the picture. This file has the hints and the ship's instruments.

mod fight;
mod marks;

use deepswell::game::{Game, Phase, PlayerId, Vessel};
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::{Camera, Character, Handhold, Motion, Station, StationKind};
use egui::{Align2, Color32, Context, RichText, Ui};

use super::super::session::Session;
use super::input::Input;
use super::keys::{Action, Keys};
use fight::Feed;
use marks::{Lens, Marks};

fn vessel<'a>(game: &'a Game, me: &Character) -> Option<&'a Vessel> {
    game.vessels().iter().find(|it| Some(it.id) == me.base())
}

pub fn station<'a>(game: &'a Game, me: &Character) -> Option<&'a Station> {
    vessel(game, me)?.station_of(me)
}

fn name(station: &Station) -> &str {
    match station.kind {
        StationKind::Helm => "wheel",
        StationKind::Sails => "halyards",
        StationKind::Anchor => "capstan",
        StationKind::Pump => "pump",
        StationKind::Cannon => "cannon",
        _ => &station.name,
    }
}

/// For the window's title.
pub fn whereabouts(game: &Game, me: &Character) -> String {
    let ship = game.vessels().iter().position(|it| Some(it.id) == me.base());
    let doing = match (me.motion, station(game, me)) {
        (_, Some(station)) => format!("at the {}", name(station).escape_debug()),
        (Motion::Walking, _) => "on foot".to_owned(),
        (Motion::Climbing(_), _) => "climbing".to_owned(),
        (motion, _) => format!("{motion:?}").to_lowercase(),
    };
    let DVec3 { x, z, .. } = me.position_m;
    format!("{doing}{} ({x:.1}, {z:.1})", ship.map(|index| format!(" on ship {}", index + 1)).unwrap_or_default())
}

/// A dark plate at an edge of the window.
pub fn plate(context: &Context, name: &str, align: Align2, offset: [f32; 2], contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(egui::Id::unique(name)).anchor(align, offset).interactable(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.visuals_mut().override_text_color = Some(Color32::from_gray(235));
        egui::Frame::new().fill(Color32::from_black_alpha(190)).corner_radius(5).inner_margin(7).show(ui, contents);
    });
}

#[derive(Default)]
pub struct Hud {
    feed: Feed,
    marks: Marks,
    pub is_debugging: bool,
}

impl Hud {
    pub fn note_tick(&mut self, game: &Game, me: PlayerId) {
        self.feed.note_tick(game);
        self.marks.note_tick(game, me);
    }

    pub fn show(
        &mut self,
        context: &Context,
        session: &Session,
        (me, time_s): (PlayerId, f64),
        camera: &Camera,
        input: &Input,
    ) {
        let game = session.game();
        let (character, state) = (&game.players()[me.index()].character, game.match_state());
        let painter = context.layer_painter(egui::LayerId::background());
        self.marks.show(&Lens { painter: &painter, camera }, game, (me, time_s), self.is_debugging);
        self.feed.show(context);
        let hint = match session {
            Session::Replay(playback) if playback.has_ended => "The replay has ended    Esc: menu".to_owned(),
            Session::Replay(..) => format!(
                "Watching {}    {}: someone else",
                game.players()[me.index()].name,
                input.keys.name(Action::Jump)
            ),
            _ => hint(game, character, &input.keys),
        };
        let hint = RichText::new(hint).size(13.0);
        if let Session::Online(online) = session {
            let link = online.client.link();
            let text = format!(
                "ping {:.0} ms   loss {:.0}%   corrections {}",
                1e3 * link.round_trip_s,
                100.0 * link.loss,
                link.corrections
            );
            plate(context, "link", Align2::LEFT_TOP, [10.0, 150.0], |ui| _ = ui.small(text));
        }
        plate(context, "hint", Align2::CENTER_BOTTOM, [0.0, -10.0], |ui| _ = ui.label(hint));
        if let Some(vessel) = vessel(game, character) {
            plate(context, "ship", Align2::LEFT_TOP, [10.0; 2], |ui| instruments(ui, game, vessel));
        }
        if let Some(clock_s) = state.clock_s {
            plate(context, "clock", Align2::CENTER_TOP, [0.0, 10.0], |ui| fight::clock(ui, game, clock_s));
        }
        if input.is_held(Action::Scores) || matches!(state.phase, Phase::Interval | Phase::Over) {
            plate(context, "scores", Align2::CENTER_TOP, [0.0, 55.0], |ui| fight::scoreboard(ui, game));
        }
        let Some(fighter) = game.arena().fighter(me.into()).filter(|_| !matches!(session, Session::Replay(..))) else {
            return;
        };
        if state.clock_s.is_some() || !state.is_truce {
            plate(context, "vitals", Align2::LEFT_BOTTOM, [10.0, -50.0], |ui| fight::vitals(ui, game, fighter));
        }
        if self.is_debugging {
            plate(context, "debug", Align2::RIGHT_BOTTOM, [-10.0, -50.0], |ui| fight::debug(ui, game, fighter));
        }
    }
}

fn hint(game: &Game, me: &Character, keys: &Keys) -> String {
    let [forward, back, left, right, run, jump, grip, respawn] = [
        Action::Forward,
        Action::Back,
        Action::Left,
        Action::Right,
        Action::Run,
        Action::Jump,
        Action::Use,
        Action::Respawn,
    ]
    .map(|it| keys.name(it));
    if let Some(station) = station(game, me) {
        let work = match station.kind {
            StationKind::Helm => format!("{left} {right}: steer    {forward} {back}: engine"),
            StationKind::Sails => format!("{forward}: set sail    {back}: furl"),
            StationKind::Anchor => format!("{forward}: weigh anchor    {back}: let it go"),
            StationKind::Pump => format!("{forward}: pump"),
            StationKind::Cannon => {
                let post = vessel(game, me)
                    .zip(me.animation().station)
                    .and_then(|(it, index)| it.posts.get(usize::from(index)));
                let state = match post.map(|it| it.loading_s).filter(|&it| it > 0.0) {
                    Some(loading_s) => format!("loading, {loading_s:.0} s"),
                    None => format!("{}: fire", keys.name(Action::Light)),
                };
                format!("{forward} {left} {back} {right}: aim    {state}")
            }
            _ => format!("{forward} {left} {back} {right}: work it"),
        };
        return format!("{work}    {grip}: leave");
    }
    match (game.controller().within_reach(me, &game.world().surroundings()), me.motion) {
        (Some(Handhold::Station(body, index)), _) => {
            let station = game.world().deck(body).and_then(|deck| deck.stations().get(usize::from(index)));
            format!("{grip}: take the {}", station.map_or("station", name))
        }
        (Some(_), _) => format!("{grip}: take the ladder"),
        (_, Motion::Climbing(_)) => format!("Toward the ladder: up    Away: down    {jump}: let go"),
        (_, Motion::Swimming) => {
            format!("Swim to the ladder amidships    {run}: dive    {respawn}: back aboard (alone)")
        }
        _ if is_by_a_hole(game, me) => format!("Hold {}: patch the hole below", keys.name(Action::Patch)),
        _ if !game.match_state().is_truce => {
            let moves = [
                (Action::Light, "cut"),
                (Action::Heavy, "heavy"),
                (Action::Dodge, "dodge"),
                (Action::Shield, "shield"),
                (Action::Fire, "pistol"),
                (Action::Reload, "reload"),
                (Action::Heal, "heal"),
            ];
            format!(
                "{}    Esc: keys",
                moves.map(|(action, name)| format!("{}: {name}", keys.name(action))).join("    ")
            )
        }
        _ => format!("{forward} {left} {back} {right}: walk    {run}: run    {jump}: jump    Mouse: look    Esc: keys"),
    }
}

fn is_by_a_hole(game: &Game, me: &Character) -> bool {
    let mut holes = vessel(game, me).into_iter().flat_map(|it| &it.holes);
    holes.any(|it| it.position_m.xz().distance(me.position_m.xz()) <= game.arena().data().cannon().patch_reach_m)
}

fn instruments(ui: &mut Ui, game: &Game, vessel: &Vessel) {
    let (bow, controls, air_m_s) =
        (vessel.state.world_from_body * DVec3::X, vessel.controls, game.world().water().air_m_s());
    let bearing = |way: DVec3| (way.xz().to_angle().to_degrees().round() + 360.0) % 360.0;
    ui.monospace(format!("{:4.1} m/s on {:03.0}°", vessel.state.velocity_m_s.xz().length(), bearing(bow)));
    ui.monospace(format!("wind {:.0} m/s from {:03.0}°", air_m_s.length(), bearing(-air_m_s)));
    ui.monospace(format!("sail {:3.0}%  engine {:+.0}%", 100.0 * controls.sail, 100.0 * controls.throttle));
    let side = if controls.helm < 0.0 { "port" } else { "starboard" };
    ui.monospace(if controls.helm.abs() < 0.04 {
        "helm amidships".to_owned()
    } else {
        format!("helm {:.0}% {side}", 100.0 * controls.helm.abs())
    });
    let others =
        game.vessels().iter().filter(|it| it.id != vessel.id).map(|it| it.state.position_m - vessel.state.position_m);
    if let Some(to_m) = others.min_by(|a, b| a.length().total_cmp(&b.length())) {
        ui.monospace(format!("ship {:.0} m on {:03.0}°", to_m.length(), bearing(to_m)));
    }
    if vessel.flooded > 0.0 || !vessel.holes.is_empty() {
        ui.monospace(
            RichText::new(format!("{} holes, {:.0}% flooded", vessel.holes.len(), 100.0 * vessel.flooded))
                .color(Color32::YELLOW),
        );
    }
    for (_, state) in
        [(controls.anchor, "at anchor"), (vessel.is_moored, "moored: drive to cast off")].iter().filter(|it| it.0)
    {
        ui.monospace(*state);
    }
}
