//! The character controller by itself, on a deck that the test moves. `deck.rs` has characters in a physics world.

use deepswell::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::{
    Base, BodyId, BodyState, Character, CharacterSettings, Command, Controller, Deck, ErrorKind, Motion, MovementMode,
    Stride,
};

use crate::common::{assert_close, cuboid, greater, prism};

const TICK_S: f64 = 1.0 / 60.0;
const SHIP: BodyId = BodyId::new(1);

/// A floor 24 m square. Ahead, six stairs go up to a platform. To starboard is a wall with a corner, astern is a low
/// beam, and to port are a ramp of 30° and a bank of 60°.
fn obstacle_course() -> Deck {
    let mut triangles = Vec::new();
    for stair in (0..6).map(f64::from) {
        triangles.extend(cuboid(dvec3(2.0 + 0.3 * stair, 0.0, -1.0), dvec3(7.0, 0.2 + 0.2 * stair, 1.0)));
    }
    let floor = cuboid(dvec3(-12.0, -1.0, -12.0), dvec3(12.0, 0.0, 12.0));
    let wall = cuboid(dvec3(-6.0, 0.0, 6.0), dvec3(10.0, 3.0, 8.0));
    let corner = cuboid(dvec3(-7.0, 0.0, 3.0), dvec3(-6.0, 3.0, 8.0));
    let beam = cuboid(dvec3(-4.5, 1.4, -2.0), dvec3(-4.0, 1.8, 2.0));
    let slope = |x_m: f64, angle_deg: f64| {
        let top_m = dvec2(-8.0, 4.0 * angle_deg.to_radians().tan());
        prism(&[dvec2(-8.0, 0.0), dvec2(-4.0, 0.0), top_m], x_m, x_m + 3.0)
    };
    triangles.extend([floor, wall, corner, beam, slope(-1.5, 30.0), slope(4.0, 60.0)].concat());
    Deck::new(triangles).unwrap()
}

/// One character on the obstacle course, whose pose is a given function of time.
struct Course {
    deck: Deck,
    pose_at: Box<dyn Fn(f64) -> BodyState>,
    controller: Controller,
    character: Character,
    time_s: f64,
}

impl Course {
    fn moving(feet_m: DVec3, pose_at: impl Fn(f64) -> BodyState + 'static) -> Self {
        let deck = obstacle_course();
        let controller = Controller::default();
        let character = controller.spawn(&[Base::ship(SHIP, pose_at(0.0), &deck)], Some(SHIP), feet_m).unwrap();
        Self { deck, pose_at: Box::new(pose_at), controller, character, time_s: 0.0 }
    }

    fn still(feet_m: DVec3) -> Self {
        Self::moving(feet_m, |_| BodyState::default())
    }

    /// The deck at the present time, with its velocities found by a finite difference.
    fn bases(&self) -> [Base<'_>; 1] {
        const INSTANT_S: f64 = 1e-6;
        let now = (self.pose_at)(self.time_s);
        let next = (self.pose_at)(self.time_s + INSTANT_S);
        // The vector part of a small rotation's quaternion is half its rotation vector.
        let turn_rad = (next.world_from_body * now.world_from_body.inverse()).xyz() * 2.0;
        let state = now.with_velocities((next.position_m - now.position_m) / INSTANT_S, turn_rad / INSTANT_S);
        [Base::ship(SHIP, state, &self.deck)]
    }

    /// Takes one step. The command's movement is given along the deck.
    fn step(&mut self, mut command: Command) -> Character {
        command.movement = self.character.to_world(command.movement);
        self.time_s += TICK_S;
        self.character = self.controller.step(&self.character, &command, &self.bases(), TICK_S).unwrap();
        self.character
    }

    /// Holds a command, and returns the character after each step.
    fn hold(&mut self, command: Command, seconds: f64) -> Vec<Character> {
        (0..(seconds / TICK_S).round() as u32).map(|_| self.step(command)).collect()
    }

    /// Walks along the deck, and returns where that ends.
    fn walk(&mut self, movement: DVec2, seconds: f64) -> DVec3 {
        self.hold(Command::walk(movement), seconds);
        self.character.position_m
    }
}

fn heeled(heel_deg: f64) -> impl Fn(f64) -> BodyState {
    move |_| BodyState::default().with_rotation(DQuat::from_rotation_x(heel_deg.to_radians()))
}

/// A ship that makes 10 m/s round a circle of 50 m radius.
fn circling(time_s: f64) -> BodyState {
    let yaw = DQuat::from_rotation_y(0.2 * time_s);
    BodyState::at(yaw * DVec3::Z * 50.0).with_rotation(yaw)
}

/// A ship that circles while it heaves, pitches, and rolls up to this angle.
fn in_a_seaway(max_roll_deg: f64) -> impl Fn(f64) -> BodyState {
    move |time_s| {
        let level = circling(time_s);
        let heave_m = DVec3::Y * 3.0 * (0.7 * time_s).sin();
        let pitch = DQuat::from_rotation_z(0.1 * (1.3 * time_s).sin());
        let roll = DQuat::from_rotation_x(max_roll_deg.to_radians() * (0.9 * time_s).sin());
        BodyState::at(level.position_m + heave_m).with_rotation(level.world_from_body * (pitch * roll))
    }
}

#[test]
fn footing_holds_at_44_degrees_and_goes_at_46() {
    let mut firm = Course::moving(DVec3::ZERO, heeled(44.0));
    assert!(firm.hold(Command::default(), 60.0).iter().all(|state| state.position_m == DVec3::ZERO));
    let lean_rad = firm.character.animation().lean_rad;
    assert!(lean_rad.y < -0.5 && lean_rad.x.abs() < 1e-9, "it leans to port, against the heel: {lean_rad}");

    let mut too_steep = Course::moving(DVec3::ZERO, heeled(46.0));
    too_steep.hold(Command::default(), 1.0);
    assert_eq!(too_steep.character.motion, Motion::Sliding);
    assert!(too_steep.character.position_m.z > 1.0, "{:?}", too_steep.character);
}

#[test]
fn a_character_leans_into_a_turn() {
    let mut course = Course::moving(DVec3::ZERO, circling);
    course.hold(Command::default(), 3.0);
    let centripetal_m_s2: f64 = 10.0 * 10.0 / 50.0;
    assert_close(course.character.animation().lean_rad.y, -(centripetal_m_s2 / 9.81).atan(), 0.01, "the lean");
}

#[test]
fn a_route_with_stairs_ends_in_the_same_place_on_any_deck() {
    let follow_route = |mut course: Course| {
        let mut states = course.hold(Command::walk(DVec2::X), 2.2);
        assert_close(course.character.position_m.y, 1.2, 1e-9, "the top of the stairs");
        states.extend(course.hold(Command::walk(DVec2::NEG_X).with_run(true), 1.2));
        states.extend(course.hold(Command::walk(dvec2(0.6, 0.8)), 4.0));
        states.extend(course.hold(Command::walk(dvec2(-1.0, -0.3)), 1.0));
        assert!(states.iter().all(|state| state.motion == Motion::Walking), "the floor is never lost");
        course.character.position_m
    };
    let on_a_still_deck_m = follow_route(Course::still(DVec3::ZERO));
    let moving_courses = [
        Course::moving(DVec3::ZERO, heeled(30.0)),
        Course::moving(DVec3::ZERO, heeled(-30.0)),
        Course::moving(DVec3::ZERO, in_a_seaway(30.0)),
    ];
    for course in moving_courses {
        let error_m = follow_route(course).distance(on_a_still_deck_m);
        println!("the route ends {error_m:e} m from that at rest");
        assert!(error_m < 0.01);
    }
}

#[test]
fn a_character_speeds_up_brakes_and_turns_at_its_set_rates() {
    let mut course = Course::still(dvec3(-8.0, 0.0, -10.0));
    let starting = course.hold(Command::walk(DVec2::X), 1.0);
    assert_close(starting[2].velocity_m_s.x, 3.0 * 20.0 * TICK_S, 1e-9, "acceleration");
    let walking = course.character.animation();
    assert!(walking.should_move && walking.ground_speed_m_s == 2.2);

    course.hold(Command::walk(DVec2::X).with_run(true), 1.0);
    assert_eq!(course.character.velocity_m_s.x, 4.8);
    let braking = course.step(Command::default());
    assert_close(braking.velocity_m_s.x, 4.8 - 25.0 * TICK_S, 1e-9, "braking");
    assert!(!braking.animation().should_move, "there is no input");

    course.walk(DVec2::Y, 0.1);
    assert_close(course.character.facing_rad.to_degrees(), 54.0, 1e-9, "540°/s");
}

#[test]
fn walls_corners_beams_and_banks_stop_a_walker_and_ramps_do_not() {
    let along_the_wall_m = Course::still(dvec3(0.0, 0.0, 5.0)).walk(dvec2(0.6, 0.8), 3.0);
    assert!((along_the_wall_m.z - 5.7).abs() < 0.002 && along_the_wall_m.x > 3.0, "{along_the_wall_m}");

    let mut cornered = Course::still(dvec3(-4.0, 0.0, 4.5));
    assert!(cornered.walk(dvec2(-0.7, 0.7), 3.0).distance(dvec3(-5.7, 0.0, 5.7)) < 0.003);
    assert!(!cornered.character.animation().should_move, "it has input, and gets nowhere");
    assert!(cornered.walk(dvec2(1.0, 0.2), 1.0).x > -4.0);

    assert!(Course::still(DVec3::ZERO).walk(DVec2::NEG_X, 4.0).x > -3.75, "the beam");
    assert!(Course::still(DVec3::ZERO).walk(DVec2::NEG_Y, 3.2).y > 1.4, "the ramp");
    assert!(Course::still(dvec3(5.5, 0.0, -2.0)).walk(DVec2::NEG_Y, 4.0).y < 0.4, "the bank");
}

#[test]
fn a_jump_is_lower_if_the_key_is_let_go_and_can_be_steered() {
    const START_M: DVec3 = dvec3(-9.0, 0.0, -9.0);
    let jump = |held_s: f64, then: Command| {
        let mut course = Course::still(START_M);
        let states = [course.hold(Command::default().with_jump(true), held_s), course.hold(then, 0.6)].concat();
        assert!(states[3].animation().is_falling);
        states
    };
    let height_m = |states: Vec<Character>| states.iter().map(|state| state.position_m.y).fold(0.0, greater);
    assert_close(height_m(jump(1.0, Command::default())), 1.0, 0.01, "a full jump");
    assert!((0.3..0.5).contains(&height_m(jump(TICK_S, Command::default()))), "a short jump");

    let steered = jump(TICK_S, Command::walk(DVec2::X).with_jump(true));
    assert!((0.5..1.1).contains(&(steered.last().unwrap().position_m.x - START_M.x)));
}

#[test]
fn a_change_of_frame_keeps_world_position_and_velocity() {
    /// A mode that leaves the base and does not move, so that the change of frame is all that the step does.
    struct LeaveBase;
    impl MovementMode for LeaveBase {
        fn begins(&self, _: &Character, command: &Command) -> bool {
            command.buttons == 1
        }
        fn step(&self, stride: &mut Stride) -> bool {
            stride.leave_the_base();
            true
        }
    }
    let mut course = Course::moving(dvec3(8.0, 0.0, -10.0), in_a_seaway(25.0));
    course.controller = Controller::default().with_mode(LeaveBase);
    course.walk(DVec2::NEG_X, 2.0);
    let before = course.character;
    let after = course.step(Command::default().with_buttons(1));
    assert!(after.base().is_none() && after.velocity_m_s.length() > 5.0);

    // This is the path through the world that the character would have followed by walking on.
    let path_m = |seconds: f64| {
        (course.pose_at)(course.time_s + seconds).to_world(before.position_m + before.velocity_m_s * seconds)
    };
    let position_error_m = after.position_m.distance(path_m(0.0));
    let velocity_error_m_s = after.velocity_m_s.distance((path_m(1e-4) - path_m(-1e-4)) / 2e-4);
    println!("leaving: {position_error_m:e} m and {velocity_error_m_s:e} m/s");
    assert!(position_error_m < 1e-3 && velocity_error_m_s < 0.01);
}

#[test]
fn walking_off_the_side_keeps_the_velocity_of_the_ship() {
    let mut course = Course::moving(dvec3(0.0, 0.0, -11.0), |time_s| BodyState::at(DVec3::X * 10.0 * time_s));
    let states = course.hold(Command::walk(DVec2::NEG_Y), 1.5);
    let expected_m_s = dvec2(10.0, -2.2);
    assert!(course.character.base().is_none());
    assert!(course.character.velocity_m_s.xz().distance(expected_m_s) < 0.01);
    // The first steps are still speeding up.
    for [before, after] in states.array_windows().skip(10) {
        let moved_m = (after.world_position_m() - before.world_position_m()).xz();
        assert!(moved_m.distance(expected_m_s * TICK_S) < 1e-3, "{moved_m}");
    }
}

#[test]
fn a_custom_mode_can_glide_down_to_the_deck() {
    /// Glides forward two metres for each that it sinks, from the top of a jump.
    struct Glide;
    impl MovementMode for Glide {
        fn begins(&self, character: &Character, _: &Command) -> bool {
            character.motion == Motion::Falling && character.velocity_m_s.y < 0.0
        }
        fn step(&self, stride: &mut Stride) -> bool {
            !stride.fly_at(dvec3(1.0, -0.5, 0.0))
        }
    }
    let mut course = Course::still(dvec3(-2.0, 0.0, 0.0));
    course.controller = Controller::default().with_mode(Glide);
    course.hold(Command::default().with_jump(true), 0.6);
    let top_m = course.character.position_m;
    course.hold(Command::default(), 4.0);
    let landed_m = course.character.position_m;
    assert!(top_m.y > 0.5 && course.character.motion == Motion::Walking);
    assert!((landed_m.x - top_m.x - 2.0 * top_m.y).abs() < 0.1, "{top_m}, {landed_m}");
}

#[test]
fn bad_commands_are_clamped_and_bad_time_steps_refused() {
    for bad in [f64::NAN, f64::INFINITY, 1e308, -1e9] {
        let course = Course::still(dvec3(-9.0, 0.0, -9.0));
        let command = Command::walk(DVec2::splat(bad)).facing(bad).with_work(DVec2::splat(bad));
        let mut character = course.character;
        for _ in 0..30 {
            character = course.controller.step(&character, &command, &course.bases(), TICK_S).unwrap();
            assert!(character.velocity_m_s.length() < 2.2001 && character.facing_rad.is_finite());
        }
        let error = course.controller.step(&character, &Command::default(), &course.bases(), bad).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfRange);
    }
}

#[test]
fn no_speed_takes_a_character_through_a_wall() {
    let mut course = Course::still(DVec3::ZERO);
    course.character.launch(DVec3::Z * 1e12);
    assert!(course.walk(DVec2::ZERO, 1.0).z < 5.71);
}

#[test]
fn bad_states_bases_and_settings_are_refused() {
    let mut course = Course::still(DVec3::ZERO);
    course.character.position_m.x = f64::NAN;
    let not_a_number = course.controller.step(&course.character, &Command::default(), &course.bases(), TICK_S);
    assert_eq!(not_a_number.unwrap_err().kind(), ErrorKind::OutOfRange);

    let no_such_base = course.controller.spawn(&course.bases(), Some(BodyId::new(9)), DVec3::ZERO);
    assert_eq!(no_such_base.unwrap_err().kind(), ErrorKind::UnknownId);

    let mut too_short = CharacterSettings::default();
    too_short.height_m = 0.5;
    assert!(Controller::new(too_short).unwrap_err().to_string().contains("height"));
}

#[test]
fn a_spawn_inside_a_wall_is_pushed_out() {
    // The wall runs from z = 6 to 8, and the capsule's radius is 0.3 m.
    for z_m in [5.9, 6.4, 7.0, 7.9] {
        let mut course = Course::still(DVec3::Z * z_m);
        let feet_m = course.walk(DVec2::ZERO, 0.5);
        assert!(!(5.702..8.298).contains(&feet_m.z) && feet_m.distance(DVec3::Z * z_m) < 2.0, "{z_m}: {feet_m}");
        assert_eq!(course.character.motion, Motion::Walking);
    }
}

#[test]
fn a_restored_character_replays_bit_for_bit() {
    let mut course = Course::moving(DVec3::ZERO, in_a_seaway(30.0));
    let start = course.character;
    let command = Command::walk(dvec2(1.0, 0.1)).with_jump(true);
    let first_run = course.hold(command, 3.0);
    course.character = start;
    course.time_s = 0.0;
    assert_eq!(course.hold(command, 3.0), first_run);
}
