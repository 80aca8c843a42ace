//! The player's own fighter: health, weapon and ammunition, and a debug view of its whole combat state.

use egui::{Color32, ProgressBar, Ui};

use crate::combat::{AttributeId, CombatData, Fighter};

const HEALTH_COLOUR: Color32 = Color32::from_rgb(170, 35, 30);

pub fn show(ui: &mut Ui, data: &CombatData, fighter: &Fighter) {
    let attribute = |name| data.find(name).map_or(0.0, |id| fighter.attribute(id));
    let health = attribute("Health");
    let bar = ProgressBar::new((health / attribute("MaxHealth")) as f32).desired_width(170.0).corner_radius(2);
    ui.add(bar.fill(HEALTH_COLOUR).text(format!("{:.0}", health.ceil())));
    ui.label(format!(
        "{}    pistol {:.0} / {:.0}",
        data.name(fighter.weapon()),
        attribute("Ammo"),
        attribute("MaxAmmo")
    ));

    let seen = fighter.seen(data);
    let states: Vec<String> =
        seen.tags.iter().map(|(tag, _)| data.name(tag).trim_start_matches("State.").to_lowercase()).collect();
    if !states.is_empty() {
        ui.colored_label(Color32::YELLOW, if seen.is_dead { "dead".to_owned() } else { states.join(", ") });
    }
}

/// Lists its attributes, tags, effects, running abilities, combo node and clip.
pub fn show_debug(ui: &mut Ui, data: &CombatData, fighter: &Fighter) {
    let mut lines = Vec::new();
    for id in data.all::<AttributeId>() {
        lines.push(format!("{} {:.2} (base {:.2})", data.name(id), fighter.attribute(id), fighter.base(id)));
    }
    for (tag, count) in fighter.tags().iter() {
        lines.push(format!("tag {} ×{count}", data.name(tag)));
    }
    for active in fighter.effects() {
        let time_left = active.ticks_left.map(|ticks| format!(", {ticks} ticks")).unwrap_or_default();
        lines.push(format!("effect {} ×{}{time_left}", data.name(active.effect), active.stacks));
    }
    for ability in fighter.running() {
        lines.push(format!("ability {}", data.name(ability)));
    }
    lines.push(format!("combo node {}", fighter.combo_node(data).unwrap_or("none")));
    if let Some((clip, phase)) = fighter.seen(data).clip {
        lines.push(format!("clip {} at {phase:.2}", data.name(clip)));
    }
    ui.monospace(lines.join("\n"));
}
