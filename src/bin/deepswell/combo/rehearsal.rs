//! Plays the graph on a fighter who faces a dummy.

use std::sync::Arc;

use deepswell::combat::{Arena, CombatData, FighterId, Input, Machine, Notice, Target, Turn};
use deepswell::glam::{DVec3, dvec3};
use deepswell::{Base, BodyId, Character, Controller, Deck, Result};
use egui::{Key, Ui};

use super::document::Document;
use crate::editing::text_of;

const TICK_S: f64 = 1.0 / 60.0;
const KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

pub struct Rehearsal {
    arena: Arena,
    me: (FighterId, Character),
    dummy: Target,
    is_in_reach: bool,
    speed: f64,
    owed_s: f64,
    /// Kept until a tick has seen them.
    tapped: u32,
    /// The nodes of the latest combo, and what it has dealt.
    path: Vec<String>,
    damage: f64,
}

impl Rehearsal {
    pub fn new(data: Arc<CombatData>, weapon: &str) -> Result<Self> {
        let floor = Deck::new([[dvec3(-9.0, 0.0, -9.0), dvec3(-9.0, 0.0, 9.0), dvec3(9.0, 0.0, 0.0)]])?;
        let (controller, mut arena) = (Controller::new(data.physique().build)?, Arena::new(data, Machine::Standalone));
        let stand = |x_m: f64| controller.spawn(&[Base::ground(BodyId::new(0), &floor)], None, DVec3::X * x_m);
        let (me, dummy) = ((arena.add(None)?, stand(0.0)?), Target::new(arena.add(None)?, stand(1.0)?));
        arena.arm(me.0, arena.data().find(weapon)?);
        Ok(Self {
            arena,
            me,
            dummy,
            is_in_reach: true,
            speed: 1.0,
            owed_s: 0.0,
            tapped: 0,
            path: Vec::new(),
            damage: 0.0,
        })
    }

    pub fn node(&self) -> Option<&str> {
        self.arena.fighter(self.me.0)?.combo_node(self.arena.data())
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, seconds: f64) {
        let mut inputs: Vec<_> =
            document.mapping().flat_map(|it| ["press", "release"].map(|key| text_of(it, key))).collect();
        let (data, mut buttons, mut seen) = (self.arena.data().clone(), 0, Vec::new());
        inputs.retain(|&it| !seen.contains(&it) && !seen.push_mut(it).is_empty());
        ui.horizontal_wrapped(|ui| {
            let is_typing = ui.memory(|it| it.focused().is_some());
            for (index, name) in inputs.iter().enumerate() {
                let button = ui.button(format!("{}: {}", index + 1, name.trim_start_matches("Input.")));
                let is_keyed = KEYS
                    .get(index)
                    .is_some_and(|&key| !is_typing && ui.input(|it| it.key_down(key) || it.key_pressed(key)));
                if button.is_pointer_button_down_on() || is_keyed {
                    buttons |= data.find(name).map_or(0, |tag| data.button(tag));
                }
            }
            ui.checkbox(&mut self.is_in_reach, "Someone is in reach");
            ui.add(egui::Slider::new(&mut self.speed, 0.1..=1.0).text("speed"));
        });
        self.tapped |= buttons;
        self.owed_s += seconds * self.speed;
        while self.owed_s >= TICK_S {
            self.owed_s -= TICK_S;
            let tapped = std::mem::take(&mut self.tapped);
            self.tick(buttons | tapped);
        }
        ui.label(format!("{}    {} damage", self.path.join(" > "), self.damage));
    }

    fn tick(&mut self, buttons: u32) {
        let (before, targets) = (self.node().map(str::to_owned), [self.dummy]);
        let turn =
            Turn::new(Input::default().holding(buttons), &[] as &[Base; 0], &targets[..usize::from(self.is_in_reach)]);
        self.arena.act(self.me.0, &turn, &mut self.me.1.clone());
        self.arena.forgive();
        if let Some(node) = self.node().map(str::to_owned).filter(|it| before.as_ref() != Some(it)) {
            if before.is_none() || self.path.len() > 8 {
                (self.path, self.damage) = (Vec::new(), 0.0);
            }
            self.path.push(node);
        }
        self.damage += self
            .arena
            .take_notices()
            .map(|it| if let Notice::Struck(blow) = it { blow.damage } else { 0.0 })
            .sum::<f64>();
    }
}
