//! The live preview: the graph is played on a fighter who faces a dummy, in an arena of their own.

use std::sync::Arc;

use egui::{Key, Ui};
use glam::{DVec3, dvec3};

use super::document::Document;
use super::toml_items::string_at;
use crate::combat::{Arena, CombatData, FighterId, Input, Machine, Notice, Target, Turn};
use crate::{Base, BodyId, Character, Controller, Deck, Result};

const TICK_S: f64 = 1.0 / 60.0;
/// The keys for the first six inputs that the file maps.
const INPUT_KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];
const DUMMY_DISTANCE_M: f64 = 1.0;
/// A combo that loops is shown afresh once its path is longer than this.
const MAX_PATH_LENGTH: usize = 8;

pub struct Preview {
    arena: Arena,
    fighter: FighterId,
    character: Character,
    dummy: Target,
    is_dummy_in_reach: bool,
    time_scale: f64,
    /// The time that has passed and has not yet been simulated.
    accumulator_s: f64,
    /// The buttons that have been down since the last tick, so that a short tap is not lost.
    latched_buttons: u32,
    /// The nodes of the latest combo.
    path: Vec<String>,
    /// The damage that it has dealt.
    damage: f64,
}

impl Preview {
    pub fn new(data: Arc<CombatData>, weapon: &str) -> Result<Self> {
        let floor = Deck::new([[dvec3(-9.0, 0.0, -9.0), dvec3(-9.0, 0.0, 9.0), dvec3(9.0, 0.0, 0.0)]])?;
        let controller = Controller::new(data.physique().build)?;
        let spawn_at = |x_m: f64| controller.spawn(&[Base::ground(BodyId::new(0), &floor)], None, DVec3::X * x_m);

        let mut arena = Arena::new(data, Machine::Standalone);
        let fighter = arena.add(None)?;
        let character = spawn_at(0.0)?;
        let dummy = Target::new(arena.add(None)?, spawn_at(DUMMY_DISTANCE_M)?);
        arena.arm(fighter, arena.data().find(weapon)?);
        Ok(Self {
            arena,
            fighter,
            character,
            dummy,
            is_dummy_in_reach: true,
            time_scale: 1.0,
            accumulator_s: 0.0,
            latched_buttons: 0,
            path: Vec::new(),
            damage: 0.0,
        })
    }

    pub fn playing_node(&self) -> Option<&str> {
        self.arena.fighter(self.fighter)?.combo_node(self.arena.data())
    }

    /// Shows a button for each input, runs the ticks that are due, and shows what came of them.
    pub fn show(&mut self, ui: &mut Ui, document: &Document, elapsed_s: f64) {
        let mut held_buttons = 0;
        ui.horizontal_wrapped(|ui| {
            held_buttons = self.show_input_buttons(ui, document);
            ui.checkbox(&mut self.is_dummy_in_reach, "Someone is in reach");
            ui.add(egui::Slider::new(&mut self.time_scale, 0.1..=1.0).text("speed"));
        });

        self.latched_buttons |= held_buttons;
        self.accumulator_s += elapsed_s * self.time_scale;
        while self.accumulator_s >= TICK_S {
            self.accumulator_s -= TICK_S;
            let buttons = held_buttons | std::mem::take(&mut self.latched_buttons);
            self.tick(buttons);
        }
        ui.label(format!("{}    {} damage", self.path.join(" > "), self.damage));
    }

    /// Returns the bit mask of the combat buttons that are held, by the mouse or by a key.
    fn show_input_buttons(&self, ui: &mut Ui, document: &Document) -> u32 {
        let data = self.arena.data();
        let is_typing = ui.memory(|memory| memory.focused().is_some());
        let mut buttons = 0;
        for (index, name) in mapped_inputs(document).into_iter().enumerate() {
            let button = ui.button(format!("{}: {}", index + 1, name.trim_start_matches("Input.")));
            let is_key_down =
                |&key: &Key| !is_typing && ui.input(|input| input.key_down(key) || input.key_pressed(key));
            if button.is_pointer_button_down_on() || INPUT_KEYS.get(index).is_some_and(is_key_down) {
                buttons |= data.find(name).map_or(0, |tag| data.button(tag));
            }
        }
        buttons
    }

    fn tick(&mut self, buttons: u32) {
        let previous_node = self.playing_node().map(str::to_owned);
        let targets = if self.is_dummy_in_reach { std::slice::from_ref(&self.dummy) } else { &[] };
        let no_surroundings: &[Base; 0] = &[];
        let turn = Turn::new(Input::default().holding(buttons), no_surroundings, targets);
        // The fighter acts on a copy of its character, so that a lunge never carries it past the dummy.
        let mut character = self.character;
        self.arena.act(self.fighter, &turn, &mut character);
        // The hits are dropped before they are applied, so the dummy never dies.
        self.arena.forgive();

        if let Some(node) = self.playing_node().map(str::to_owned)
            && previous_node.as_ref() != Some(&node)
        {
            if previous_node.is_none() || self.path.len() > MAX_PATH_LENGTH {
                self.path.clear();
                self.damage = 0.0;
            }
            self.path.push(node);
        }
        for notice in self.arena.take_notices() {
            if let Notice::Struck(blow) = notice {
                self.damage += blow.damage;
            }
        }
    }
}

/// The inputs that the file's mappings name, each once, in the file's order.
fn mapped_inputs(document: &Document) -> Vec<&str> {
    let mut inputs = Vec::new();
    for mapping in document.mappings() {
        for name in [string_at(mapping, "press"), string_at(mapping, "release")] {
            if !name.is_empty() && !inputs.contains(&name) {
                inputs.push(name);
            }
        }
    }
    inputs
}
