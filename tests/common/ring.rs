//! Fighters on a small deck, with no rapier world.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use deepswell::combat::{
    Arena, CombatData, Fighter, FighterId, Input, Loader, Machine, Named, Notice, Seen, Target, Turn,
};
use deepswell::glam::{DVec3, dvec3};
use deepswell::{Base, BodyId, BodyState, Character, Controller, Deck};

pub const TICK_S: f64 = 1.0 / 60.0;
pub const SHIP: BodyId = BodyId::new(1);

/// 20 m square, with a rail 0.9 m high to starboard and a thin wall astern.
static DECK: LazyLock<Deck> = LazyLock::new(|| {
    let blocks = [
        ([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]),
        ([-10.0, 0.0, 9.9], [10.0, 0.9, 10.0]),
        ([-6.05, 0.0, -2.0], [-6.0, 3.0, 2.0]),
    ];
    Deck::new(blocks.into_iter().flat_map(|(least_m, greatest_m)| super::cuboid(least_m.into(), greatest_m.into())))
        .unwrap()
});

pub fn parse(loader: &Loader, text: &str) -> deepswell::Result<Arc<CombatData>> {
    loader.parse([(Path::new("mine.toml"), &format!("version = 1\n{text}")[..])])
}

/// The text is refused, at the line that is marked `#!`, with these words.
#[track_caller]
pub fn assert_refused(text: &str, words: &[&str]) {
    let error = parse(&Loader::default(), text).unwrap_err().to_string();
    let line = 2 + text.lines().position(|it| it.contains("#!")).unwrap();
    assert!(
        error.starts_with(&format!("mine.toml: line {line}: ")) && words.iter().all(|it| error.contains(it)),
        "{error}"
    );
}

pub struct Ring {
    pub arena: Arena,
    pub ids: Vec<FighterId>,
    pub characters: Vec<Character>,
    /// What each follows until it is changed.
    pub inputs: Vec<Input>,
    /// It moves on at its velocity.
    pub ship: BodyState,
    /// All so far.
    pub notices: Vec<Notice>,
}

impl Ring {
    /// Each at an (x, z), facing +X.
    pub fn of(data: Arc<CombatData>, role: Machine, places_m: &[[f64; 2]]) -> Self {
        let (mut arena, around) = (Arena::new(data, role), [Base::ship(SHIP, BodyState::default(), &DECK)]);
        let spawn = |&[x, z]: &[f64; 2]| Controller::default().spawn(&around, Some(SHIP), dvec3(x, 0.0, z)).unwrap();
        Self {
            ids: places_m.iter().map(|_| arena.add(None).unwrap()).collect(),
            characters: places_m.iter().map(spawn).collect(),
            inputs: vec![Input::default(); places_m.len()],
            ship: BodyState::default(),
            notices: Vec::with_capacity(1000),
            arena,
        }
    }

    /// Two fighters a metre apart, under the built-in data and this text.
    pub fn new(text: &str) -> Self {
        Self::at(text, &[[0.0, 0.0], [1.0, 0.0]])
    }

    pub fn at(text: &str, places_m: &[[f64; 2]]) -> Self {
        Self::of(parse(&Loader::default(), text).unwrap(), Machine::Standalone, places_m)
    }

    pub fn find<T: Named>(&self, name: &str) -> T {
        self.arena.data().find(name).unwrap()
    }

    pub fn fighter(&self, who: usize) -> &Fighter {
        self.arena.fighter(self.ids[who]).unwrap()
    }

    pub fn value(&self, who: usize, attribute: &str) -> f64 {
        self.fighter(who).attribute(self.find(attribute))
    }

    pub fn health(&self, who: usize) -> f64 {
        self.value(who, "Health")
    }

    pub fn has(&self, who: usize, tag: &str) -> bool {
        self.fighter(who).tags().has(self.find(tag))
    }

    pub fn is_running(&self, who: usize, ability: &str) -> bool {
        self.fighter(who).running().any(|it| it == self.find(ability))
    }

    pub fn seen(&self, who: usize) -> Seen {
        self.fighter(who).seen(self.arena.data())
    }

    pub fn clip(&self, who: usize) -> Option<&str> {
        self.seen(who).clip.map(|it| self.arena.data().name(it.0))
    }

    pub fn node(&self) -> Option<&str> {
        self.fighter(0).combo_node(self.arena.data())
    }

    pub fn apply(&mut self, who: usize, effect: &str) {
        self.arena.apply(self.ids[who], self.find(effect), None, &[]).unwrap();
    }

    pub fn targets(&self) -> Vec<Target> {
        self.ids.iter().zip(&self.characters).map(|(&id, &it)| Target::new(id, it)).collect()
    }

    pub fn tick(&mut self) {
        self.tick_among(&self.targets());
    }

    pub fn tick_among(&mut self, targets: &[Target]) {
        let before = [Base::ship(SHIP, self.ship, &DECK)];
        self.ship.position_m += self.ship.velocity_m_s * TICK_S;
        let (controller, after) = (Controller::default(), [Base::ship(SHIP, self.ship, &DECK)]);
        for ((&id, character), &input) in self.ids.iter().zip(&mut self.characters).zip(&self.inputs) {
            let command = self.arena.act(id, &Turn::new(input, &before, targets), character);
            *character = controller.step(character, &command, &after, TICK_S).unwrap();
        }
        self.arena.resolve();
        self.notices.extend(self.arena.take_notices());
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        (0..(seconds / TICK_S).round() as u32).for_each(|_| self.tick());
        self
    }

    /// The name is under `Input`.
    pub fn key(&mut self, who: usize, name: &str, is_down: bool) -> &mut Self {
        let button = self.arena.data().button(self.find(&format!("Input.{name}")));
        self.inputs[who].buttons =
            if is_down { self.inputs[who].buttons | button } else { self.inputs[who].buttons & !button };
        self
    }

    /// The first fighter's key is down for one tick, and up for one.
    pub fn tap(&mut self, name: &str) -> &mut Self {
        self.key(0, name, true).run(TICK_S).key(0, name, false).run(TICK_S)
    }

    /// The first fighter fires at a point of the deck, and waits until it can again.
    pub fn shoot(&mut self, at_m: [f64; 3]) -> &mut Self {
        self.inputs[0].aim =
            self.ship.to_world(DVec3::from(at_m)) - self.arena.data().physique().eye_of(&self.characters[0]);
        self.tap("Fire").run(0.6)
    }

    pub fn count(&self, is_meant: impl Fn(&Notice) -> bool) -> usize {
        self.notices.iter().filter(|it| is_meant(it)).count()
    }

    pub fn raised(&self, name: &str) -> usize {
        self.count(|it| matches!(it, Notice::Raised { event, .. } if *event == self.find(name)))
    }
}
