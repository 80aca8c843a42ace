//! A fixture for combat tests: fighters on a small deck, stepped with no physics world.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use deepswell::combat::{
    Arena, Blow, CombatData, Fighter, FighterId, Input, Loader, Machine, Named, Notice, Seen, Target, Turn,
};
use deepswell::glam::{DVec2, DVec3, dvec3};
use deepswell::{Base, BodyId, BodyState, Character, Command, Controller, Deck, ErrorKind};

use super::cuboid;

pub const TICK_S: f64 = 1.0 / 60.0;
const SHIP: BodyId = BodyId::new(1);

/// The (x, z) of four fighters that are all within reach of each other.
pub const FOUR_IN_A_SQUARE_M: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

/// A floor 20 m square, with a rail 0.9 m high to starboard and a thin wall astern.
static DECK: LazyLock<Deck> = LazyLock::new(|| {
    let floor = cuboid(dvec3(-10.0, -1.0, -10.0), dvec3(10.0, 0.0, 10.0));
    let rail = cuboid(dvec3(-10.0, 0.0, 9.9), dvec3(10.0, 0.9, 10.0));
    let wall = cuboid(dvec3(-6.05, 0.0, -2.0), dvec3(-6.0, 3.0, 2.0));
    Deck::new([floor, rail, wall].concat()).unwrap()
});

/// Compiles a text as the file `mine.toml`, with a version line put in front of it.
pub fn parse(loader: &Loader, text: &str) -> deepswell::Result<Arc<CombatData>> {
    loader.parse([(Path::new("mine.toml"), format!("version = 1\n{text}").as_str())])
}

/// Asserts that a text is refused at the first line that is marked `#!`, with an error that has all these phrases.
#[track_caller]
pub fn assert_refused(text: &str, phrases: &[&str]) {
    let error = parse(&Loader::default(), text).unwrap_err();
    let message = error.to_string();
    // Lines count from 1, and the version line comes first.
    let marked_line = 2 + text.lines().position(|line| line.contains("#!")).unwrap();
    assert!(message.starts_with(&format!("mine.toml: line {marked_line}: ")), "{message}");
    for phrase in phrases {
        assert!(message.contains(phrase), "`{phrase}` is not in: {message}");
    }
    assert_eq!(error.kind(), ErrorKind::Malformed, "{message}");
}

/// An arena, with a character and an input for each fighter. Methods take a fighter's index as `who`.
pub struct Fight {
    pub arena: Arena,
    pub ids: Vec<FighterId>,
    pub characters: Vec<Character>,
    /// Each input is repeated on every tick until it is changed.
    pub inputs: Vec<Input>,
    /// The deck's pose, which moves on at its velocity.
    pub ship: BodyState,
    /// Every notice so far.
    pub notices: Vec<Notice>,
}

impl Fight {
    /// Places a fighter at each (x, z), facing +X.
    pub fn with_data(data: Arc<CombatData>, machine: Machine, places_m: &[[f64; 2]]) -> Self {
        let mut arena = Arena::new(data, machine);
        let ship = BodyState::default();
        let bases = [Base::ship(SHIP, ship, &DECK)];
        let spawn = |&[x, z]: &[f64; 2]| Controller::default().spawn(&bases, Some(SHIP), dvec3(x, 0.0, z)).unwrap();
        Self {
            ids: places_m.iter().map(|_| arena.add(None).unwrap()).collect(),
            characters: places_m.iter().map(spawn).collect(),
            inputs: vec![Input::default(); places_m.len()],
            ship,
            // The room is reserved so that the fixture adds nothing to a count of allocations.
            notices: Vec::with_capacity(1000),
            arena,
        }
    }

    /// Places a fighter at each (x, z), under the built-in data with `text` on top of it.
    pub fn at(text: &str, places_m: &[[f64; 2]]) -> Self {
        let data = if text.is_empty() { CombatData::built_in() } else { parse(&Loader::default(), text).unwrap() };
        Self::with_data(data, Machine::Standalone, places_m)
    }

    /// Places fighter 1 a metre in front of fighter 0.
    pub fn duel(text: &str) -> Self {
        Self::at(text, &[[0.0, 0.0], [1.0, 0.0]])
    }

    pub fn find<T: Named>(&self, name: &str) -> T {
        self.arena.data().find(name).unwrap()
    }

    pub fn fighter(&self, who: usize) -> &Fighter {
        self.arena.fighter(self.ids[who]).unwrap()
    }

    pub fn attribute(&self, who: usize, name: &str) -> f64 {
        self.fighter(who).attribute(self.find(name))
    }

    pub fn health(&self, who: usize) -> f64 {
        self.attribute(who, "Health")
    }

    pub fn has_tag(&self, who: usize, tag: &str) -> bool {
        self.fighter(who).tags().has(self.find(tag))
    }

    pub fn is_running(&self, who: usize, ability: &str) -> bool {
        self.fighter(who).running().any(|running| running == self.find(ability))
    }

    pub fn seen(&self, who: usize) -> Seen {
        self.fighter(who).seen(self.arena.data())
    }

    /// The name of the clip that a fighter is playing.
    pub fn clip(&self, who: usize) -> Option<&str> {
        let (clip, _phase) = self.seen(who).clip?;
        Some(self.arena.data().name(clip))
    }

    /// The name of the combo node that fighter 0 is playing.
    pub fn combo_node(&self) -> Option<&str> {
        self.fighter(0).combo_node(self.arena.data())
    }

    pub fn targets(&self) -> Vec<Target> {
        self.ids.iter().zip(&self.characters).map(|(&id, &character)| Target::new(id, character)).collect()
    }

    pub fn count_notices(&self, is_wanted: impl Fn(&Notice) -> bool) -> usize {
        self.notices.iter().filter(|notice| is_wanted(notice)).count()
    }

    /// The number of times that exactly this event has been raised, on anyone.
    pub fn count_events(&self, name: &str) -> usize {
        self.count_notices(|notice| matches!(notice, Notice::Raised { event, .. } if *event == self.find(name)))
    }

    pub fn apply(&mut self, who: usize, effect: &str) {
        self.arena.apply(self.ids[who], self.find(effect), None, &[]).unwrap();
    }

    pub fn raise(&mut self, who: usize, event: &str) {
        self.arena.raise(self.ids[who], self.find(event), None);
    }

    /// Queues a hit from nobody, which the next tick resolves.
    pub fn hurt(&mut self, who: usize, damage: f64) {
        self.arena.strike(Blow::new(self.ids[who], damage));
    }

    /// Queues a hit from fighter 0 on fighter 1, which the next tick resolves.
    pub fn strike_opponent(&mut self, damage: f64) {
        self.arena.strike(Blow::new(self.ids[1], damage).by(self.ids[0]));
    }

    pub fn tick(&mut self) -> &mut Self {
        self.tick_with_targets(&self.targets());
        self
    }

    /// Runs one tick in which attacks are tested against these targets, wherever the characters really are.
    pub fn tick_with_targets(&mut self, targets: &[Target]) {
        let bases_before = [Base::ship(SHIP, self.ship, &DECK)];
        self.ship.position_m += self.ship.velocity_m_s * TICK_S;
        let bases_after = [Base::ship(SHIP, self.ship, &DECK)];
        let controller = Controller::default();
        for (who, character) in self.characters.iter_mut().enumerate() {
            let turn = Turn::new(self.inputs[who], &bases_before, targets);
            let command = self.arena.act(self.ids[who], &turn, character);
            *character = controller.step(character, &command, &bases_after, TICK_S).unwrap();
        }
        self.arena.resolve();
        self.notices.extend(self.arena.take_notices());
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / TICK_S).round() as u32 {
            self.tick();
        }
        self
    }

    /// Runs one tick in which the fighters sometimes pick a random opponent to walk at, and a random button to hold.
    pub fn tick_at_random(&mut self, random: &mut fastrand::Rng) {
        for who in 0..self.ids.len() {
            if random.u8(..6) == 0 {
                let opponent = &self.characters[random.usize(..self.ids.len())];
                let offset_m = opponent.position_m - self.characters[who].position_m;
                let walk = Command::walk(DVec2::new(offset_m.x, offset_m.z));
                self.inputs[who].command = walk.with_jump(random.u8(..40) == 0);
                self.inputs[who].buttons = 1 << random.u8(..14);
            }
        }
        self.tick();
    }

    fn button(&self, name: &str) -> u32 {
        self.arena.data().button(self.find(&format!("Input.{name}")))
    }

    /// Holds down the button `Input.NAME`.
    pub fn press(&mut self, who: usize, name: &str) -> &mut Self {
        self.inputs[who].buttons |= self.button(name);
        self
    }

    pub fn release(&mut self, who: usize, name: &str) -> &mut Self {
        self.inputs[who].buttons &= !self.button(name);
        self
    }

    /// Runs one tick with a button of fighter 0 down, and one with it up.
    pub fn tap(&mut self, name: &str) -> &mut Self {
        self.press(0, name).tick().release(0, name).tick()
    }

    /// Has fighter 0 fire its pistol at a point of the deck, and waits out the cooldown.
    pub fn shoot(&mut self, at_m: [f64; 3]) -> &mut Self {
        let eye_m = self.arena.data().physique().eye_of(&self.characters[0]);
        self.inputs[0].aim = self.ship.to_world(DVec3::from(at_m)) - eye_m;
        self.tap("Fire").run(0.6)
    }
}
