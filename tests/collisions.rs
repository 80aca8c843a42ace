//! Friction, bounce, filters, kinematic bodies, impulses, casts and fenders.

use std::f64::consts::FRAC_PI_2;

use deepswell::glam::{DQuat, DVec2, DVec3};
use deepswell::import::{BuiltInShip, ShipFile};
use deepswell::{
    Berth, BodyId, BodySettings, BodyState, CollisionSettings, Controller, Fender, Ray, SeaSettings, Solid, World,
    WorldEvent,
};

use crate::common::{RATES_HZ, assert_close, cuboid, sea};

const GRAVITY_M_S2: f64 = 9.81;
/// The floor is well clear of the water.
const FLOOR_Y_M: f64 = 10.0;

fn calm_world() -> World {
    World::new(&sea(&SeaSettings::calm()))
}

fn world_with_floor() -> (World, BodyId) {
    let mut world = calm_world();
    let floor = world.add_ground(&cuboid(DVec3::new(-50.0, 5.0, -50.0), DVec3::new(50.0, FLOOR_Y_M, 50.0))).unwrap();
    (world, floor)
}

/// Adds a body that is too dense for the air to slow.
fn add_at(world: &mut World, solid: &Solid, position_m: DVec3, velocity_m_s: DVec3) -> BodyId {
    let id = world.add(&BodySettings::of_solid(solid, 8000.0 * solid.volume_m3())).unwrap();
    world.set_state(id, BodyState::at(position_m).with_velocities(velocity_m_s, DVec3::ZERO)).unwrap();
    id
}

fn cuboid_solid(x_m: f64, y_m: f64, z_m: f64) -> Solid {
    Solid::cuboid(DVec3::new(x_m, y_m, z_m)).unwrap()
}

fn position_m(world: &World, id: BodyId) -> DVec3 {
    world.state(id).unwrap().position_m
}

#[test]
fn a_block_slides_as_far_as_coulomb_s_law_says() {
    for (block, ground) in [(0.5, 0.5), (0.1, 0.4), (0.9, 0.9)] {
        let (mut world, floor) = world_with_floor();
        let id = add_at(&mut world, &cuboid_solid(2.0, 0.4, 2.0), DVec3::Y * (FLOOR_Y_M + 0.2), DVec3::X * 6.0);
        for (id, friction) in [(id, block), (floor, ground)] {
            world.set_collision(id, CollisionSettings::default().with_friction(friction)).unwrap();
        }
        world.advance_to(5.0).unwrap();
        let expected_m = 36.0 / (2.0 * f64::sqrt(block * ground) * GRAVITY_M_S2);
        assert_close(position_m(&world, id).x, expected_m, 0.04, "the slide");
    }
}

#[test]
fn a_ball_bounces_to_its_restitution_squared_of_its_height() {
    for restitution in [0.0, 0.5, 0.9] {
        let (mut world, _) = world_with_floor();
        let id = add_at(&mut world, &Solid::sphere(0.5).unwrap(), DVec3::Y * (FLOOR_Y_M + 4.5), DVec3::ZERO);
        world.set_collision(id, CollisionSettings::default().with_restitution(restitution)).unwrap();
        world.advance_to(1.0).unwrap();
        let mut height_m = 0.0_f64;
        while world.time_s() < 2.0 {
            world.step().unwrap();
            height_m = height_m.max(position_m(&world, id).y - FLOOR_Y_M - 0.5);
        }
        assert!((height_m - 4.0 * restitution * restitution).abs() < 0.2, "{restitution}: {height_m} m");
    }
}

#[test]
fn groups_decide_what_collides_even_between_bodies_that_touch_already() {
    let (mut world, floor) = world_with_floor();
    let id = add_at(&mut world, &cuboid_solid(1.0, 1.0, 1.0), DVec3::Y * (FLOOR_Y_M + 0.5), DVec3::ZERO);
    world.set_collision(id, CollisionSettings::default().with_groups(0b10, 0b01)).unwrap();
    world.set_user_data(floor, 77).unwrap();
    world.advance_to(1.0).unwrap();
    assert!(position_m(&world, id).y > FLOOR_Y_M);
    assert_eq!(world.impacts().next().unwrap().bodies.map(|id| world.user_data(id).unwrap()).iter().sum::<u64>(), 77);

    world.set_collision(floor, CollisionSettings::default().with_groups(0b01, 0b01)).unwrap();
    world.advance_to(2.0).unwrap();
    assert!(position_m(&world, id).y < FLOOR_Y_M - 4.0 && world.impacts().count() == 0);
    assert!(world.separate_bodies().is_empty());
    assert!(world.set_collision(id, CollisionSettings::default().with_friction(f64::NAN)).is_err());
}

#[test]
fn a_lift_carries_a_crate_and_a_character_and_a_drawbridge_stops_at_its_angle() {
    let mut world = calm_world();
    let lift = world.add_kinematic(&cuboid_solid(6.0, 0.2, 6.0), BodyState::at(DVec3::Y * 1.9)).unwrap();
    let load = add_at(&mut world, &cuboid_solid(1.0, 1.0, 1.0), DVec3::Y * 2.5, DVec3::ZERO);
    let rider = world.add_character(&Controller::default(), Some(lift), DVec3::new(2.0, 0.1, 0.0)).unwrap();
    let span = cuboid_solid(10.0, 0.4, 3.0).moved(DVec3::X * 5.0).unwrap();
    let hinge_m = DVec3::new(20.0, 3.0, 0.0);
    let bridge = world.add_kinematic(&span, BodyState::at(hinge_m)).unwrap();

    world.move_kinematic(lift, DVec3::Y * 6.9, DQuat::IDENTITY, 4.0).unwrap();
    world.move_kinematic(bridge, hinge_m, DQuat::from_rotation_z(1.0), 2.505).unwrap();
    world.advance_to(2.0).unwrap();
    assert!((position_m(&world, lift).y - 4.4).abs() < 1e-6);
    world.advance_to(6.0).unwrap();
    assert!((position_m(&world, load).y - 7.5).abs() < 0.02);
    assert!((world.character(rider).unwrap().world_position_m().y - 7.0).abs() < 0.02);
    let raised = world.state(bridge).unwrap();
    assert!(raised.world_from_body.angle_between(DQuat::from_rotation_z(1.0)) < 1e-4 && raised.position_m == hinge_m);
    assert!(
        world
            .move_kinematic(load, DVec3::ZERO, DQuat::IDENTITY, 1.0)
            .unwrap_err()
            .to_string()
            .contains("not kinematic")
    );
}

#[test]
fn an_impulse_gives_its_momentum_at_once_and_a_ship_shares_it_with_the_water() {
    let mut world = calm_world();
    let id = add_at(&mut world, &cuboid_solid(1.0, 1.0, 1.0), DVec3::Y * 50.0, DVec3::ZERO);
    world.apply_impulse(id, DVec3::new(0.0, 50.5, 0.0), DVec3::X * 8000.0).unwrap();
    let state = world.state(id).unwrap();
    assert!(
        state.velocity_m_s.distance(DVec3::X) < 1e-9
            && state.angular_velocity_rad_s.distance(DVec3::NEG_Z * 3.0) < 1e-9
    );

    let tug = ShipFile::built_in(BuiltInShip::Tug).settings;
    let speeds_m_s = [true, false].map(|is_impulse| {
        let mut world = calm_world();
        let id = world.add_ship(&tug, Berth::default()).unwrap();
        world.advance_to(0.5).unwrap();
        let (point_m, impulse_n_s) = (position_m(&world, id), DVec3::Z * 0.2 * tug.hull.mass().mass_kg);
        if is_impulse {
            world.apply_impulse(id, point_m, impulse_n_s)
        } else {
            world.push(id, point_m, impulse_n_s * 60.0)
        }
        .unwrap();
        (0..6).for_each(|_| world.step().unwrap());
        world.state(id).unwrap().velocity_m_s.z
    });
    assert!((0.05..0.17).contains(&speeds_m_s[0]), "{speeds_m_s:?}");
    assert_close(speeds_m_s[0], speeds_m_s[1], 0.03, "an impulse against a push for one tick");
}

#[test]
fn rays_and_solids_are_cast_against_bodies_and_ground() {
    let (mut world, floor) = world_with_floor();
    let ball = add_at(&mut world, &Solid::sphere(1.0).unwrap(), DVec3::Y * 15.0, DVec3::ZERO);
    let down = Ray::new(DVec3::new(0.6, 20.0, 0.0), DVec3::NEG_Y * 3.0);
    let hit = world.cast_ray(down, |_| true).unwrap();
    assert!(
        hit.body == ball
            && (hit.distance_m - 4.2).abs() < 1e-6
            && hit.normal.distance(DVec3::new(0.6, 0.8, 0.0)) < 1e-6
    );
    let hit = world.cast_ray(down, |id| id != ball).unwrap();
    assert!(hit.body == floor && (hit.distance_m - 10.0).abs() < 1e-9);
    assert!(world.cast_ray(Ray::new(DVec3::NAN, DVec3::X), |_| true).is_none());

    let beam = cuboid_solid(4.0, 0.2, 0.2);
    let beside = Ray::new(DVec3::new(1.5, 20.0, 0.0), DVec3::NEG_Y);
    let level = world.cast_solid(&beam, DQuat::IDENTITY, beside, |_| true).unwrap();
    assert!(level.body == ball && (level.distance_m - 3.9).abs() < 1e-3 && (level.position_m.y - 16.0).abs() < 1e-3);
    let upright = world.cast_solid(&beam, DQuat::from_rotation_z(FRAC_PI_2), beside, |_| true).unwrap();
    assert!(upright.body == floor && (upright.distance_m - 8.0).abs() < 1e-3 && upright.normal.y > 0.999);

    // An open boat is met at its floor, and not at its rail.
    let boat =
        world.add_ship(&ShipFile::built_in(BuiltInShip::Speedboat).settings, Berth::at(DVec2::X * 99.0)).unwrap();
    let above = Ray::new(position_m(&world, boat) + DVec3::new(-0.5, 5.0, 0.0), DVec3::NEG_Y);
    assert!(world.cast_ray(above, |_| true).is_some_and(|hit| hit.body == boat && hit.position_m.y < 0.3));
}

#[test]
fn nothing_passes_through_a_moving_body_and_the_speed_limit_is_reported() {
    for rate_hz in RATES_HZ {
        for (speed_m_s, offset_m) in [(30.0, 0.0), (120.0, 0.37), (390.0, 1.1), (390.0, 3.3)] {
            let mut world = calm_world();
            world.set_rate(rate_hz).unwrap();
            let shot = add_at(
                &mut world,
                &Solid::sphere(0.05).unwrap(),
                DVec3::new(-offset_m, 99.0, 0.0),
                DVec3::X * speed_m_s,
            );
            let plate = add_at(
                &mut world,
                &cuboid_solid(0.02, 4.0, 4.0),
                DVec3::new(15.0, 99.0, 0.0),
                DVec3::NEG_X * speed_m_s,
            );
            world.advance_to(0.4).unwrap();
            assert!(world.state(shot).unwrap().velocity_m_s.x < 0.0, "{rate_hz} Hz, {speed_m_s} m/s");
            assert!(position_m(&world, shot).x < position_m(&world, plate).x + 0.1, "{rate_hz} Hz, {speed_m_s} m/s");
        }
    }
    let mut world = calm_world();
    let shot = add_at(&mut world, &Solid::sphere(1.0).unwrap(), DVec3::Y * 99.0, DVec3::X * 900.0);
    world.advance_to(0.1).unwrap();
    assert!(
        matches!(world.events(), [WorldEvent::SpeedLimited { body, .. }] if *body == shot),
        "{:?} {:?}",
        world.events(),
        world.state(shot)
    );
    assert_close(world.state(shot).unwrap().velocity_m_s.length(), World::MAX_SPEED_M_S, 0.01, "the limit");
}

#[test]
fn fenders_are_springs_of_any_stiffness_and_soften_a_berthing() {
    for (rate_hz, stiffness_n_m) in [(60.0, 1e5), (30.0, 1e6), (60.0, 1e13)] {
        let (mut world, floor) = world_with_floor();
        world.set_rate(rate_hz).unwrap();
        let id = add_at(&mut world, &cuboid_solid(2.0, 0.25, 2.0), DVec3::Y * (FLOOR_Y_M + 1.2), DVec3::ZERO);
        for (x_m, z_m) in [(-0.8, -0.8), (0.8, -0.8), (-0.8, 0.8), (0.8, 0.8)] {
            let mut fender = Fender::new(floor, DVec3::new(x_m, FLOOR_Y_M + 0.5, z_m), 0.5, 1.0);
            (fender.stiffness_n_m, fender.damping_kg_s) = (stiffness_n_m, 2e4);
            world.add_fender(fender).unwrap();
        }
        world.advance_to(4.0).unwrap();
        let squeeze_m = FLOOR_Y_M + 1.125 - position_m(&world, id).y;
        assert!((squeeze_m - 2000.0 * GRAVITY_M_S2 / stiffness_n_m).abs() < 3e-3, "{stiffness_n_m}: {squeeze_m} m");
    }

    let tug = ShipFile::built_in(BuiltInShip::Tug).settings;
    let [bare_n_s, fendered_n_s] = [false, true].map(|has_fender| {
        let mut world = calm_world();
        let ship = world.add_ship(&tug, Berth::default().moving_at(1.0)).unwrap();
        let bow_m = tug.hull.panels().flatten().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        world
            .add_ground(&cuboid(DVec3::new(bow_m.x + 2.0, -9.0, -20.0), DVec3::new(bow_m.x + 9.0, 9.0, 20.0)))
            .unwrap();
        if has_fender {
            world.add_fender(Fender::new(ship, bow_m, 0.6, tug.hull.mass().mass_kg)).unwrap();
        }
        world.advance_to(6.0).unwrap();
        assert!(world.state(ship).unwrap().velocity_m_s.x < 0.1);
        world.impacts().map(|impact| impact.impulse_n_s.length()).fold(0.0, f64::max)
    });
    assert!(0.0 < fendered_n_s && fendered_n_s < 0.15 * bare_n_s, "{fendered_n_s} N·s against {bare_n_s}");
}

#[test]
fn code_that_runs_on_every_tick_has_the_same_effect_at_any_frame_rate() {
    let outcomes = [7.0, 60.0, 233.0].map(|frames_per_s: f64| {
        let (mut world, _) = world_with_floor();
        let id = add_at(&mut world, &cuboid_solid(1.0, 1.0, 1.0), DVec3::Y * (FLOOR_Y_M + 1.0), DVec3::ZERO);
        let (mut ticks, mut landings) = (0, 0);
        for frame in 1..=3 * frames_per_s as u32 {
            let rule = |world: &mut World| {
                ticks += 1;
                let here_m = position_m(world, id);
                if world.tick_events().iter().any(|event| matches!(event, WorldEvent::Touched { .. })) {
                    landings += 1;
                    world.apply_impulse(id, here_m, DVec3::Y * 2e4)?;
                }
                world.push(id, here_m, DVec3::X * 1e4 * (1.0 - here_m.x))
            };
            world.advance_to_with(f64::from(frame) / frames_per_s, rule).unwrap();
        }
        (ticks, landings, world.state(id).unwrap())
    });
    assert!(outcomes[0].0 == 180 && outcomes[0].1 > 2 && outcomes[0].2.position_m.x > 0.2, "{outcomes:?}");
    assert!(outcomes[0] == outcomes[1] && outcomes[1] == outcomes[2], "{outcomes:?}");
    assert!(calm_world().advance_to_with(1.0, World::step).unwrap_err().to_string().contains("already"));
}
