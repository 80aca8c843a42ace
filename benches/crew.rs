//! Times characters' movement and combat, beside rapier's kinematic character controller.
//!
//! `cargo bench --bench crew [-- --csv]`

mod harness;

use std::hint::black_box;

use deepswell::combat::{Arena, CombatData, Input, Machine, Notice, Target, Turn};
use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{Base, BodyId, BodyState, Command, Controller, Deck, Result};
use harness::{Case, Unit};
use rapier3d_f64::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d_f64::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose};

const TICK_S: f64 = 1.0 / 60.0;
/// A walk starts at each of the deck's stations, and lasts this many ticks.
const STEPS_PER_WALK: u32 = 120;

const SHIP_COUNT: usize = 8;
const FIGHTERS_PER_SHIP: usize = 8;
/// The fighters start at consecutive stations from this one.
const FIRST_STATION: usize = 4;
const FIGHT_TICKS: usize = 600;
/// A fighter presses a button on one tick in this many.
const TICKS_PER_PRESS: u8 = 12;
/// The buttons to choose from at random. A light attack is the likeliest.
const BUTTONS: [&str; 9] = ["Light", "Light", "Light", "Light", "Heavy", "Dodge", "Shield", "Fire", "Reload"];

/// A walk follows a gentle curve, into whatever is in the way.
fn walk_direction(step: u32) -> DVec2 {
    const TURN_PER_STEP_RAD: f64 = 0.03;
    DVec2::from_angle(TURN_PER_STEP_RAD * f64::from(step))
}

/// Walks with our controller. `pace` is 1 for a full walk, and 0 to stand still.
fn our_walks(deck: &Deck, ship_state: BodyState, pace: f64) -> impl FnMut() {
    let controller = Controller::default();
    let ship_id = BodyId::new(1);
    let bases = [Base::ship(ship_id, ship_state, deck)];
    let starts: Vec<_> = deck
        .stations()
        .iter()
        .flat_map(|station| controller.spawn(&bases, Some(ship_id), station.position_m))
        .collect();
    move || {
        for &start in &starts {
            let mut character = start;
            for step in 0..STEPS_PER_WALK {
                let command = Command::walk(character.to_world(walk_direction(step) * pace));
                character = controller.step(&character, &command, &bases, TICK_S).expect("a valid character");
            }
            black_box(character);
        }
    }
}

/// Walks with rapier's controller on the same triangles. Its capsule, speed, step height and slope limit match ours.
fn rapier_walks(deck: &Deck) -> impl FnMut() {
    const WALK_SPEED_M_S: f64 = 2.2;
    const GRAVITY_M_S2: f64 = 9.81;
    /// The capsule's middle starts just clear of the deck.
    const START_HEIGHT_M: f64 = 0.9;

    let vertices_m = deck.triangles_m().as_flattened().to_vec();
    let indices = (0..vertices_m.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(ColliderBuilder::trimesh(vertices_m, indices).expect("a mesh"), None);
    physics.step();

    let step_height = CharacterLength::Absolute(0.35);
    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: step_height,
            min_width: CharacterLength::Absolute(0.1),
            ..Default::default()
        }),
        snap_to_ground: Some(step_height),
        max_slope_climb_angle: 50_f64.to_radians(),
        ..Default::default()
    };
    let capsule = Capsule::new_y(0.575, 0.3);
    move || {
        for station in deck.stations() {
            let mut middle_m = station.position_m + DVec3::Y * START_HEIGHT_M;
            for step in 0..STEPS_PER_WALK {
                let velocity_m_s = WALK_SPEED_M_S * walk_direction(step);
                let wanted_m = DVec3::new(velocity_m_s.x, -GRAVITY_M_S2 * TICK_S, velocity_m_s.y) * TICK_S;
                let pose = Pose::from_translation(middle_m);
                let queries = physics.query_pipeline();
                middle_m += controller.move_shape(TICK_S, &queries, &capsule, &pose, wanted_m, |_| {}).translation;
            }
            black_box(middle_m);
        }
    }
}

/// One fighter on one tick of a recorded fight.
#[derive(Clone, Copy)]
struct FighterFrame {
    target: Target,
    input: Input,
    /// The movement that the fighter's abilities made of the input.
    command: Command,
}

/// Every fighter's frame, for each tick.
type Recording = Vec<Vec<FighterFrame>>;

/// Records a fight in pairs, so that its movement and its combat can each be replayed and timed without the other.
fn record_fight(ships: &[Base; SHIP_COUNT]) -> Result<Recording> {
    let data = CombatData::built_in();
    let controller = Controller::default();
    let mut arena = Arena::new(data.clone(), Machine::Standalone);
    let mut targets = Vec::new();
    for ship in ships {
        let stations = ship.deck().expect("a ship has a deck").stations();
        for station in &stations[FIRST_STATION..][..FIGHTERS_PER_SHIP] {
            targets.push(Target::new(arena.add(None)?, controller.spawn(ships, Some(ship.id), station.position_m)?));
        }
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut recording = Vec::new();
    for _ in 0..FIGHT_TICKS {
        let mut frames = Vec::new();
        for index in 0..targets.len() {
            let Target { id, mut character, .. } = targets[index];
            // Fighters 0 and 1 are a pair, as are 2 and 3, and so on.
            let opponent = targets[index ^ 1].character;
            let aim = opponent.world_position_m() - character.world_position_m();
            let button = data.button(data.find(&format!("Input.{}", BUTTONS[random.usize(..BUTTONS.len())]))?);
            let held = if random.u8(..TICKS_PER_PRESS) == 0 { button } else { 0 };
            let input = Input::from(Command::walk(aim.xz())).aiming(aim).holding(held);

            let command = arena.act(id, &Turn::new(input, ships, &targets), &mut character);
            frames.push(FighterFrame { target: Target::new(id, character), input, command });
            targets[index].character = controller.step(&character, &command, ships, TICK_S)?;
        }
        arena.forgive();
        recording.push(frames);
    }
    Ok(recording)
}

fn replay_movement(recording: &Recording, ships: &[Base; SHIP_COUNT]) {
    let controller = Controller::default();
    for frame in recording.iter().flatten() {
        _ = black_box(controller.step(&frame.target.character, &frame.command, ships, TICK_S));
    }
}

/// Replays the combat, and counts the hits that did damage. A fighter who dies respawns at once.
fn replay_combat(recording: &Recording, ships: &[Base; SHIP_COUNT]) -> usize {
    let mut arena = Arena::new(CombatData::built_in(), Machine::Standalone);
    for _ in &recording[0] {
        arena.add(None).expect("room for the fighters");
    }

    let mut targets = Vec::new();
    let mut hits = 0;
    for frames in recording {
        targets.clear();
        targets.extend(frames.iter().map(|frame| frame.target));
        for frame in frames {
            let Target { id, mut character, .. } = frame.target;
            black_box(arena.act(id, &Turn::new(frame.input, ships, &targets), &mut character));
        }
        arena.resolve();
        hits += arena.take_notices().filter(|notice| matches!(notice, Notice::Damaged { .. })).count();
        for target in &targets {
            if arena.fighter(target.id).is_some_and(|fighter| black_box(fighter.seen(arena.data())).is_dead) {
                arena.respawn(target.id);
            }
        }
    }
    hits
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let deck = ShipFile::brig().settings.deck;
    let steps = deck.stations().len() * STEPS_PER_WALK as usize;
    let under_way = BodyState::at(DVec3::splat(900.0))
        .with_rotation(DQuat::from_scaled_axis(DVec3::new(0.3, 2.0, 0.1)))
        .with_velocities(DVec3::X * 8.0, DVec3::splat(0.1));

    let ships = std::array::from_fn(|index| {
        Base::ship(BodyId::new(index as u64), BodyState::at(DVec3::Z * 40.0 * index as f64), &deck)
    });
    let recording = record_fight(&ships)?;
    assert!(replay_combat(&recording, &ships) > 200, "they must really fight");

    let mut cases = [
        Case::new("walk", "a walking step on the brig, heeled and under way", steps, our_walks(&deck, under_way, 1.0)),
        Case::new("stand", "a standing step there", steps, our_walks(&deck, under_way, 0.0)),
        Case::new("rapier", "rapier's kinematic controller, on the same mesh at rest", steps, rapier_walks(&deck)),
        Case::new("move-64", "a tick of movement for 64 who are fighting", FIGHT_TICKS, || {
            replay_movement(&recording, &ships);
        }),
        Case::new("fight-64", "the same tick of their combat", FIGHT_TICKS, || {
            black_box(replay_combat(&recording, &ships));
        }),
    ];
    Ok(harness::report("Characters", Unit::MICROSECONDS, &mut cases)?)
}
