//! What a crew costs: `cargo bench --bench crew`.

mod common;

use std::hint::black_box;

use common::{case, report};
use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::import::ShipFile;
use deepswell::{Base, BodyId, BodyState, Command, Controller, Deck};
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

fn main() -> std::io::Result<()> {
    let deck = ShipFile::brig().settings.deck;
    let steps = deck.stations().len() * STEPS as usize;
    let under_way = BodyState::at(DVec3::splat(900.0))
        .with_rotation(DQuat::from_scaled_axis(DVec3::new(0.3, 2.0, 0.1)))
        .with_velocities(DVec3::X * 8.0, DVec3::splat(0.1));
    let mut cases = [
        case("walk", "a walking step on the brig, heeled and under way", steps, ours(&deck, under_way, 1.0)),
        case("stand", "a standing step there", steps, ours(&deck, under_way, 0.0)),
        case("rapier", "rapier's kinematic controller, on the same mesh at rest", steps, rapier(&deck)),
    ];
    report("One character", ("µs", 1e3), &mut cases)
}
