//! Words for what the player is doing, and for the keys that matter just now.

use glam::Vec3Swizzles;

use super::HudView;
use crate::game::Game;
use crate::play::window::input::{Action, KeyBindings};
use crate::play::window::{station_of, vessel_of};
use crate::{Character, Handhold, Motion, Station, StationKind};

/// The gap between two hints on a line.
const GAP: &str = "    ";
const FIGHTING_HINTS: [(Action, &str); 7] = [
    (Action::Light, "cut"),
    (Action::Heavy, "heavy"),
    (Action::Dodge, "dodge"),
    (Action::Shield, "shield"),
    (Action::Fire, "pistol"),
    (Action::Reload, "reload"),
    (Action::Heal, "heal"),
];

/// What a character is doing and where, for the window's title: `on foot on ship 1 (-3.0, 0.5)`.
pub fn describe_activity(game: &Game, character: &Character) -> String {
    let activity = match (station_of(game, character), character.motion) {
        (Some(station), _) => format!("at the {}", station_name(station).escape_debug()),
        (None, Motion::Walking) => "on foot".to_owned(),
        (None, Motion::Climbing(_)) => "climbing".to_owned(),
        (None, motion) => format!("{motion:?}").to_lowercase(),
    };
    let ship_index = game.vessels().iter().position(|vessel| Some(vessel.id) == character.base());
    let on_ship = ship_index.map(|index| format!(" on ship {}", index + 1)).unwrap_or_default();
    format!("{activity}{on_ship} ({:.1}, {:.1})", character.position_m.x, character.position_m.z)
}

/// The line of hints at the foot of the window.
pub fn key_hint(view: &HudView, bindings: &KeyBindings) -> String {
    let game = view.session.game();
    let player = &game.players()[view.player.index()];
    if view.session.has_ended() {
        format!("The replay has ended{GAP}Esc: menu")
    } else if view.session.replay_warnings().is_some() {
        format!("Watching {}{GAP}{}: someone else", player.name, bindings.key_name(Action::Jump))
    } else if let Some(station) = station_of(game, &player.character) {
        format!(
            "{}{GAP}{}: leave",
            station_hint(game, &player.character, station, bindings),
            bindings.key_name(Action::Use)
        )
    } else {
        movement_hint(game, &player.character, bindings)
    }
}

fn station_hint(game: &Game, character: &Character, station: &Station, bindings: &KeyBindings) -> String {
    let [forward, back, left, right] =
        [Action::Forward, Action::Back, Action::Left, Action::Right].map(|action| bindings.key_name(action));
    match station.kind {
        StationKind::Helm => format!("{left} {right}: steer{GAP}{forward} {back}: engine"),
        StationKind::Sails => format!("{forward}: set sail{GAP}{back}: furl"),
        StationKind::Anchor => format!("{forward}: weigh anchor{GAP}{back}: let it go"),
        StationKind::Pump => format!("{forward}: pump"),
        StationKind::Cannon => {
            let readiness = match loading_left_s(game, character) {
                Some(loading_s) if loading_s > 0.0 => format!("loading, {loading_s:.0} s"),
                _ => format!("{}: fire", bindings.key_name(Action::Light)),
            };
            format!("{}: aim{GAP}{readiness}", movement_keys(bindings))
        }
        _ => format!("{}: work it", movement_keys(bindings)),
    }
}

fn movement_hint(game: &Game, character: &Character, bindings: &KeyBindings) -> String {
    let [run, jump, take, respawn, patch] = [Action::Run, Action::Jump, Action::Use, Action::Respawn, Action::Patch]
        .map(|action| bindings.key_name(action));
    let within_reach = game.controller().within_reach(character, &game.world().surroundings());
    match (within_reach, character.motion) {
        (Some(Handhold::Station(body, index)), _) => {
            let station = game.world().deck(body).and_then(|deck| deck.stations().get(usize::from(index)));
            format!("{take}: take the {}", station.map_or("station", station_name))
        }
        (Some(_), _) => format!("{take}: take the ladder"),
        (None, Motion::Climbing(_)) => format!("Toward the ladder: up{GAP}Away: down{GAP}{jump}: let go"),
        (None, Motion::Swimming) => {
            format!("Swim to the ladder amidships{GAP}{run}: dive{GAP}{respawn}: back aboard (alone)")
        }
        _ if can_reach_a_hole(game, character) => format!("Hold {patch}: patch the hole below"),
        _ if !game.match_state().is_truce => {
            let moves = FIGHTING_HINTS.map(|(action, name)| format!("{}: {name}", bindings.key_name(action)));
            format!("{}{GAP}Esc: keys", moves.join(GAP))
        }
        _ => format!("{}: walk{GAP}{run}: run{GAP}{jump}: jump{GAP}Mouse: look{GAP}Esc: keys", movement_keys(bindings)),
    }
}

/// The four keys in the order of W, A, S and D.
fn movement_keys(bindings: &KeyBindings) -> String {
    [Action::Forward, Action::Left, Action::Back, Action::Right].map(|action| bindings.key_name(action)).join(" ")
}

fn station_name(station: &Station) -> &str {
    match station.kind {
        StationKind::Helm => "wheel",
        StationKind::Sails => "halyards",
        StationKind::Anchor => "capstan",
        StationKind::Pump => "pump",
        StationKind::Cannon => "cannon",
        _ => &station.name,
    }
}

/// How much longer the cannon that a character is at will take to load.
fn loading_left_s(game: &Game, character: &Character) -> Option<f64> {
    let station_index = usize::from(character.animation().station?);
    Some(vessel_of(game, character)?.posts.get(station_index)?.loading_s)
}

fn can_reach_a_hole(game: &Game, character: &Character) -> bool {
    let Some(vessel) = vessel_of(game, character) else { return false };
    let reach_m = game.arena().data().cannon().patch_reach_m;
    vessel.holes.iter().any(|hole| hole.position_m.xz().distance(character.position_m.xz()) <= reach_m)
}
