//! What a crew costs: `cargo bench --bench crew`.

mod common;

use std::hint::black_box;

use common::{case, report};
use deepswell::combat::{Arena, CombatData, Input, Machine, Target, Turn};
use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use deepswell::import::ShipFile;
use deepswell::{Base, BodyId, BodyState, Character, Command, Controller, Deck};
use rapier3d_f64::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d_f64::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose};

const TICK_S: f64 = 1.0 / 60.0;
/// From each station, in a gentle curve, into whatever is in the way.
const STEPS: u32 = 120;

fn way(step: u32) -> DVec2 {
    DVec2::from_angle(0.03 * f64::from(step))
}

fn ours(deck: &Deck, state: BodyState, pace: f64) -> impl FnMut() {
    let (controller, id) = (Controller::default(), BodyId::new(1));
    let around = [Base::ship(id, state, deck)];
    let starts: Vec<_> =
        deck.stations().iter().flat_map(|it| controller.spawn(&around, Some(id), it.position_m)).collect();
    move || {
        for &start in &starts {
            black_box((0..STEPS).try_fold(start, |me, step| {
                controller.step(&me, &Command::walk(me.to_world(way(step) * pace)), &around, TICK_S)
            }))
            .expect("a sound character");
        }
    }
}

/// The same capsule, steps and slopes, on the same triangles.
fn rapier(deck: &Deck) -> impl FnMut() {
    let indices = (0..deck.triangles_m().len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(
        ColliderBuilder::trimesh(deck.triangles_m().as_flattened().to_vec(), indices).expect("a mesh"),
        None,
    );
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
            black_box((0..STEPS).fold(station.position_m + DVec3::Y * 0.9, |middle_m, step| {
                let wanted_m = DVec3::new(2.2 * way(step).x, -9.81 * TICK_S, 2.2 * way(step).y) * TICK_S;
                let (queries, pose) = (physics.query_pipeline(), Pose::from_translation(middle_m));
                middle_m + controller.move_shape(TICK_S, &queries, &capsule, &pose, wanted_m, |_| {}).translation
            }));
        }
    }
}

/// Ten seconds of 64 characters who fight in pairs on eight ships: where each was on each tick, with its input and with
/// the command that its abilities made of that.
fn melee(around: &[Base; 8]) -> deepswell::Result<Vec<Vec<(Target, Input, Command)>>> {
    let (data, controller, mut random) = (CombatData::built_in(), Controller::default(), fastrand::Rng::with_seed(1));
    let keys = ["Light", "Light", "Light", "Light", "Heavy", "Dodge", "Shield", "Fire", "Reload"];
    let (mut arena, mut targets) = (Arena::new(data.clone(), Machine::Standalone), Vec::new());
    for (ship, index) in around.iter().flat_map(|ship| (0..8).map(move |index| (ship, index))) {
        let feet_m = ship.deck().map_or(DVec3::ZERO, |it| it.stations()[4 + index].position_m);
        targets.push(Target::new(arena.add(None)?, controller.spawn(around, Some(ship.id), feet_m)?));
    }
    let mut tick = || {
        let mut turns = Vec::new();
        for index in 0..targets.len() {
            let (Target { id, mut character, .. }, foe) = (targets[index], targets[index ^ 1].character);
            let aim = foe.world_position_m() - character.world_position_m();
            let key = data.button(data.find(&format!("Input.{}", keys[random.usize(..keys.len())]))?);
            let input =
                Input::from(Command::walk(aim.xz())).aiming(aim).holding(if random.u8(..12) == 0 { key } else { 0 });
            let command = arena.act(id, &Turn::new(input, around, &targets), &mut character);
            turns.push((Target::new(id, character), input, command));
            targets[index].character = controller.step(&character, &command, around, TICK_S)?;
        }
        arena.forgive();
        Ok(turns)
    };
    (0..600).map(|_| tick()).collect()
}

/// Gives how many blows did harm. The dead get up at once.
fn fight(record: &[Vec<(Target, Input, Command)>], around: &[Base; 8]) -> usize {
    let (mut arena, mut targets, mut hits) = (Arena::new(CombatData::built_in(), Machine::Standalone), Vec::new(), 0);
    record[0].iter().for_each(|_| _ = arena.add(None));
    for turns in record {
        targets.clear();
        targets.extend(turns.iter().map(|it| it.0));
        for &(Target { id, mut character, .. }, input, _) in turns {
            black_box(arena.act(id, &Turn::new(input, around, &targets), &mut character));
        }
        arena.resolve();
        hits += arena.take_notices().filter(|it| matches!(it, deepswell::combat::Notice::Damaged { .. })).count();
        for Target { id, .. } in &targets {
            if arena.fighter(*id).is_some_and(|it| black_box(it.seen(arena.data())).is_dead) {
                arena.respawn(*id);
            }
        }
    }
    hits
}

fn main() -> std::io::Result<()> {
    let deck = ShipFile::brig().settings.deck;
    let steps = deck.stations().len() * STEPS as usize;
    let under_way = BodyState::at(DVec3::splat(900.0))
        .with_rotation(DQuat::from_scaled_axis(DVec3::new(0.3, 2.0, 0.1)))
        .with_velocities(DVec3::X * 8.0, DVec3::splat(0.1));
    let fleet = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|it| Base::ship(BodyId::new(it), BodyState::at(DVec3::Z * 40.0 * it as f64), &deck));
    let record = melee(&fleet).map_err(std::io::Error::other)?;
    assert!(fight(&record, &fleet) > 200, "they must really fight");
    let step =
        |me: &Character, command: &Command| _ = black_box(Controller::default().step(me, command, &fleet, TICK_S));
    let mut cases = [
        case("walk", "a walking step on the brig, heeled and under way", steps, ours(&deck, under_way, 1.0)),
        case("stand", "a standing step there", steps, ours(&deck, under_way, 0.0)),
        case("rapier", "rapier's kinematic controller, on the same mesh at rest", steps, rapier(&deck)),
        case("move-64", "a tick of movement for 64 who are fighting", record.len(), || {
            record.iter().flatten().for_each(|it| step(&it.0.character, &it.2))
        }),
        case("fight-64", "the same tick of their combat", record.len(), || _ = black_box(fight(&record, &fleet))),
    ];
    report("Characters", ("us", 1e3), &mut cases)
}
