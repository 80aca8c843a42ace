//! The instruments of the ship that the player is aboard: speed, heading, wind, controls and damage.

use egui::{Color32, RichText, Ui};
use glam::{DVec3, Vec3Swizzles};

use crate::game::{Game, Vessel};

/// A helm that is within this share of hard over reads as amidships.
const HELM_DEAD_ZONE: f64 = 0.04;

pub fn show(ui: &mut Ui, game: &Game, vessel: &Vessel) {
    let speed_m_s = vessel.state.velocity_m_s.xz().length();
    let bow = vessel.state.world_from_body * DVec3::X;
    let wind_m_s = game.world().water().air_m_s();
    let controls = vessel.controls;
    ui.monospace(format!("{speed_m_s:4.1} m/s on {:03.0}°", bearing_deg(bow)));
    ui.monospace(format!("wind {:.0} m/s from {:03.0}°", wind_m_s.length(), bearing_deg(-wind_m_s)));
    ui.monospace(format!("sail {:3.0}%  engine {:+.0}%", 100.0 * controls.sail, 100.0 * controls.throttle));
    ui.monospace(describe_helm(controls.helm));
    if let Some(offset_m) = offset_to_nearest_ship_m(game, vessel) {
        ui.monospace(format!("ship {:.0} m on {:03.0}°", offset_m.length(), bearing_deg(offset_m)));
    }
    if vessel.flooded > 0.0 || !vessel.holes.is_empty() {
        let damage = format!("{} holes, {:.0}% flooded", vessel.holes.len(), 100.0 * vessel.flooded);
        ui.monospace(RichText::new(damage).color(Color32::YELLOW));
    }
    if controls.anchor {
        ui.monospace("at anchor");
    }
    if vessel.is_moored {
        ui.monospace("moored: drive to cast off");
    }
}

/// The compass bearing of a direction, in whole degrees from 0 to 359.
fn bearing_deg(direction: DVec3) -> f64 {
    (direction.xz().to_angle().to_degrees().round() + 360.0) % 360.0
}

fn describe_helm(helm: f64) -> String {
    if helm.abs() < HELM_DEAD_ZONE {
        return "helm amidships".to_owned();
    }
    let side = if helm < 0.0 { "port" } else { "starboard" };
    format!("helm {:.0}% {side}", 100.0 * helm.abs())
}

fn offset_to_nearest_ship_m(game: &Game, vessel: &Vessel) -> Option<DVec3> {
    let others = game.vessels().iter().filter(|other| other.id != vessel.id);
    let offsets_m = others.map(|other| other.state.position_m - vessel.state.position_m);
    offsets_m.min_by(|a, b| a.length().total_cmp(&b.length()))
}
