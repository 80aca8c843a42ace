//! The deck character.

use std::mem::MaybeUninit;

use deepswell::glam::DVec3;
use deepswell::{BodyId, Character, CharacterSettings, Command, Controller, Motion};

use crate::pointers::{Growing, given, put};
use crate::{Around, DsBodyState, DsStatus, DsSurroundings, DsVec2, DsVec3, Failure, guard};

/// On a floor with its footing, whether or not it moves.
pub const DS_MOTION_WALKING: u32 = 0;
/// On a base that has tilted too far.
pub const DS_MOTION_SLIDING: u32 = 1;
/// In the air, on the way up or down.
pub const DS_MOTION_FALLING: u32 = 2;
/// Afloat.
pub const DS_MOTION_SWIMMING: u32 = 3;
/// On a ladder.
pub const DS_MOTION_CLIMBING: u32 = 4;
/// At a station.
pub const DS_MOTION_WORKING: u32 = 5;

/// Runs, or in the water dives.
pub const DS_KEY_RUN: u32 = 1;
/// Jumps, or lets go.
pub const DS_KEY_JUMP: u32 = 2;
/// Takes or leaves a station or a ladder.
pub const DS_KEY_INTERACT: u32 = 4;

/// A capsule that walks, jumps, swims and climbs, in the frame of whatever it stands on.
#[derive(Clone)]
pub struct DsCharacter {
    controller: Controller,
    pub(crate) now: Character,
}

/// A character's build, and how it moves.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsCharacterSettings {
    /// Its sizeof.
    pub size: u32,
    /// Of its capsule.
    pub radius_m: f64,
    /// At least the step height and two radii.
    pub height_m: f64,
    /// Up to 50, as every speed is.
    pub walk_m_s: f64,
    /// With `DS_KEY_RUN`.
    pub run_m_s: f64,
    /// Through the water.
    pub swim_m_s: f64,
    /// On a ladder.
    pub climb_m_s: f64,
    /// With input.
    pub acceleration_m_s2: f64,
    /// With none.
    pub braking_m_s2: f64,
    /// The share of its acceleration that it has in the air.
    pub air_control: f64,
    /// With the key held.
    pub jump_height_m: f64,
    /// The share of that if the key is let go at once.
    pub short_jump: f64,
    /// Multiplies gravity in the air.
    pub gravity_scale: f64,
    /// Toward its movement.
    pub turn_rad_s: f64,
    /// The highest ledge that it walks onto.
    pub step_height_m: f64,
    /// The steepest floor, in its base's frame.
    pub steepest_rad: f64,
    /// The tilt of its base beyond which it slides.
    pub footing_rad: f64,
    /// How far away it takes hold of a station or a ladder.
    pub reach_m: f64,
    /// How fast another character pushes it aside.
    pub shove_m_s: f64,
}

unsafe impl Growing for DsCharacterSettings {}

/// Copies the fields that the two structs share, each way.
macro_rules! twins {
    ($($field:ident)*) => {
        impl Default for DsCharacterSettings {
            fn default() -> Self {
                let usual = CharacterSettings::default();
                Self { size: 0, $($field: usual.$field),* }
            }
        }

        impl From<DsCharacterSettings> for CharacterSettings {
            fn from(given: DsCharacterSettings) -> Self {
                let mut it = Self::default();
                $(it.$field = given.$field;)*
                it
            }
        }
    };
}

twins!(
    radius_m height_m walk_m_s run_m_s swim_m_s climb_m_s acceleration_m_s2 braking_m_s2 air_control jump_height_m
    short_jump gravity_scale turn_rad_s step_height_m steepest_rad footing_rad reach_m shove_m_s
);

/// One step's input. What is too long is shortened, and what is NaN counts as none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCommand {
    /// Its sizeof.
    pub size: u32,
    /// The `DS_KEY_` constants that are held, or-ed together.
    pub keys: u32,
    /// Which way to go in the world, of length up to 1.
    pub movement: DsVec2,
    /// Which way to face in the world. With zero, it turns toward its movement.
    pub facing: DsVec2,
    /// Moves a station's setting, each from -1 to 1.
    pub work: DsVec2,
}

unsafe impl Growing for DsCommand {}

/// A character, for drawing, animation and gameplay.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCharacterInfo {
    /// Its sizeof.
    pub size: u32,
    /// A `DS_MOTION_` constant.
    pub motion: u32,
    /// Which ladder or station it has, if it has one.
    pub handhold: u32,
    /// Whether it has input, and is making over 3 cm/s.
    pub should_move: u32,
    /// The id of the base that it lives on, or zero. The host puts its weight there.
    pub base: u64,
    /// Its feet in the world, turned so that it looks along +X.
    pub pose: DsBodyState,
    /// Its feet on its base.
    pub position_on_base_m: DsVec3,
    /// Relative to its base: forward, up and right.
    pub own_velocity_m_s: DsVec3,
    /// How far it leans forward (x) and to its right (z).
    pub lean_rad: DsVec2,
    /// That of the station which it is working.
    pub setting: DsVec2,
    /// How fast it landed in the latest step, or zero.
    pub landing_m_s: f64,
}

unsafe impl Growing for DsCharacterInfo {}

/// Fills in the defaults, which suit a person.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_settings_default(settings: *mut DsCharacterSettings) -> DsStatus {
    guard(|| unsafe { DsCharacterSettings::default().write("settings", settings) })
}

/// Makes a character with its feet at a point of a base, or of the world if `base` is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_new(
    settings: *const DsCharacterSettings,
    surroundings: *const DsSurroundings,
    base: u64,
    position_m: DsVec3,
    character: Option<&mut MaybeUninit<Box<DsCharacter>>>,
) -> DsStatus {
    guard(|| {
        let controller = Controller::new(unsafe { DsCharacterSettings::read("settings", settings) }?.into())?;
        let around = unsafe { Around::read(surroundings, std::ptr::dangling()) }?;
        let now = controller.spawn(&around, (base != 0).then(|| BodyId::new(base)), position_m.into())?;
        put("character", character, || Ok(DsCharacter { controller, now }.into()))
    })
}

/// Frees a character.
#[unsafe(no_mangle)]
pub extern "C" fn ds_character_free(character: Option<Box<DsCharacter>>) {
    drop(character);
}

/// Moves a character on by 0.0001 to 0.1 s, after the host has moved the bases and set the water's time. The same
/// character, command and surroundings always give the same result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_step(
    character: *mut DsCharacter,
    command: *const DsCommand,
    surroundings: *const DsSurroundings,
    seconds: f64,
) -> DsStatus {
    guard(|| {
        let (asked, around) = unsafe { (DsCommand::read("command", command)?, Around::read(surroundings, character)?) };
        let (it, holds) = (given("character", unsafe { character.as_mut() })?, |key| asked.keys & key != 0);
        let mut command = Command::walk(asked.movement.into()).with_work(asked.work.into());
        [command.run, command.jump, command.interact] = [DS_KEY_RUN, DS_KEY_JUMP, DS_KEY_INTERACT].map(holds);
        command.facing_rad = (asked.facing != DsVec2::default()).then(|| asked.facing.z.atan2(asked.facing.x));
        it.now = it.controller.step(&it.now, &command, &around, seconds)?;
        Ok(())
    })
}

/// Makes one character the very same as another: to save it, and to restore it before a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_copy(to: *mut DsCharacter, from: *const DsCharacter) -> DsStatus {
    guard(|| {
        let copy = given("from", unsafe { from.as_ref() })?.clone();
        given("to", unsafe { to.as_mut() }).map(|it| *it = copy)
    })
}

/// Throws it off its feet, at up to 1,000 m/s along its base's axes and relative to it.
#[unsafe(no_mangle)]
pub extern "C" fn ds_character_launch(character: Option<&mut DsCharacter>, velocity_m_s: DsVec3) -> DsStatus {
    guard(|| {
        let wild = || Failure(DsStatus::DsErrorRange, "velocity_m_s is NaN or too great; give up to 1000".to_owned());
        let velocity_m_s = Some(DVec3::from(velocity_m_s)).filter(|it| it.length() <= 1e3).ok_or_else(wild)?;
        given("character", character).map(|it| it.now.launch(velocity_m_s))
    })
}

/// Describes a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_info(character: Option<&DsCharacter>, info: *mut DsCharacterInfo) -> DsStatus {
    guard(|| {
        let now = &given("character", character)?.now;
        let (motion, handhold) = match now.motion {
            Motion::Walking => (DS_MOTION_WALKING, 0),
            Motion::Sliding => (DS_MOTION_SLIDING, 0),
            Motion::Swimming => (DS_MOTION_SWIMMING, 0),
            Motion::Climbing(ladder) => (DS_MOTION_CLIMBING, ladder.into()),
            Motion::Working(station) => (DS_MOTION_WORKING, station.into()),
            _ => (DS_MOTION_FALLING, 0),
        };
        let animation = now.animation();
        let found = DsCharacterInfo {
            size: 0,
            motion,
            handhold,
            should_move: animation.should_move.into(),
            base: now.base().map_or(0, BodyId::number),
            pose: now.pose().into(),
            position_on_base_m: now.position_m.into(),
            own_velocity_m_s: animation.velocity_m_s.into(),
            lean_rad: animation.lean_rad.into(),
            setting: now.setting.into(),
            landing_m_s: now.landing_m_s,
        };
        unsafe { found.write("info", info) }
    })
}
