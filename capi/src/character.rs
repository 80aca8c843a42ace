//! The kinematic character controller, which walks on moving decks.

use std::mem::MaybeUninit;

use deepswell::glam::DVec3;
use deepswell::{BodyId, Character, CharacterSettings, Command, Controller, Motion};

use crate::pointers::non_null;
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsStatus, DsSurroundings, DsVec2, DsVec3, Failure, HostSurroundings, guard};

const MAX_LAUNCH_M_S: f64 = 1000.0;

/// The character stands or walks on a floor.
pub const DS_MOTION_WALKING: u32 = 0;
/// The character slides on a base that has tilted too far to stand on.
pub const DS_MOTION_SLIDING: u32 = 1;
/// The character is in the air, on the way up or down.
pub const DS_MOTION_FALLING: u32 = 2;
/// The character is in the water.
pub const DS_MOTION_SWIMMING: u32 = 3;
/// The character is on a ladder.
pub const DS_MOTION_CLIMBING: u32 = 4;
/// The character is at a station.
pub const DS_MOTION_WORKING: u32 = 5;

/// The key that runs on a floor, and dives in the water.
pub const DS_KEY_RUN: u32 = 1;
/// The key that jumps, and lets go of a ladder.
pub const DS_KEY_JUMP: u32 = 2;
/// The key that takes or leaves a station or a ladder.
pub const DS_KEY_INTERACT: u32 = 4;

/// A capsule that walks, jumps, swims and climbs, in the frame of whatever it stands on.
#[derive(Clone)]
pub struct DsCharacter {
    controller: Controller,
    pub(crate) state: Character,
}

/// A character's size, and how it moves. Every speed is at most 50 m/s.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsCharacterSettings {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The radius of its capsule.
    pub radius_m: f64,
    /// The height of its capsule, which is at least the step height plus two radii.
    pub height_m: f64,
    /// Its walking speed.
    pub walk_m_s: f64,
    /// Its speed while `DS_KEY_RUN` is held.
    pub run_m_s: f64,
    /// Its speed through the water.
    pub swim_m_s: f64,
    /// Its speed on a ladder.
    pub climb_m_s: f64,
    /// Its acceleration while it has movement input.
    pub acceleration_m_s2: f64,
    /// Its deceleration while it has no movement input.
    pub braking_m_s2: f64,
    /// The share of its acceleration that it has in the air.
    pub air_control: f64,
    /// The height of a jump with the key held.
    pub jump_height_m: f64,
    /// The share of that height that it reaches if the key is let go at once.
    pub short_jump: f64,
    /// The factor on gravity while it is in the air.
    pub gravity_scale: f64,
    /// How fast it turns toward its movement.
    pub turn_rad_s: f64,
    /// The highest ledge that it walks onto.
    pub step_height_m: f64,
    /// The steepest walkable floor, measured in its base's frame.
    pub steepest_rad: f64,
    /// The tilt of its base beyond which it slides.
    pub footing_rad: f64,
    /// How far away it takes hold of a station or a ladder.
    pub reach_m: f64,
    /// How fast another character pushes it aside.
    pub shove_m_s: f64,
}

unsafe impl SizedStruct for DsCharacterSettings {}

/// Implements the defaults and the conversion for the fields that the C and Rust settings share.
macro_rules! shared_fields {
    ($($field:ident)*) => {
        impl Default for DsCharacterSettings {
            fn default() -> Self {
                let defaults = CharacterSettings::default();
                Self { size: 0, $($field: defaults.$field),* }
            }
        }

        impl From<DsCharacterSettings> for CharacterSettings {
            fn from(source: DsCharacterSettings) -> Self {
                let mut settings = Self::default();
                $(settings.$field = source.$field;)*
                settings
            }
        }
    };
}

shared_fields!(
    radius_m height_m walk_m_s run_m_s swim_m_s climb_m_s acceleration_m_s2 braking_m_s2 air_control jump_height_m
    short_jump gravity_scale turn_rad_s step_height_m steepest_rad footing_rad reach_m shove_m_s
);

/// The input for one step. A vector that is too long is shortened, and a NaN counts as no input.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCommand {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The `DS_KEY_` constants that are held, or-ed together.
    pub keys: u32,
    /// Which way to go in the world, of length up to 1.
    pub movement: DsVec2,
    /// Which way to face in the world. If this is zero, the character turns toward its movement.
    pub facing: DsVec2,
    /// How to move the setting of the station that it is working, each part from -1 to 1.
    pub work: DsVec2,
}

unsafe impl SizedStruct for DsCommand {}

impl From<DsCommand> for Command {
    fn from(source: DsCommand) -> Self {
        let is_held = |key| source.keys & key != 0;
        let mut command = Self::walk(source.movement.into()).with_work(source.work.into());
        command.run = is_held(DS_KEY_RUN);
        command.jump = is_held(DS_KEY_JUMP);
        command.interact = is_held(DS_KEY_INTERACT);
        command.facing_rad = (source.facing != DsVec2::default()).then(|| source.facing.z.atan2(source.facing.x));
        command
    }
}

/// A character's state, for drawing, animation and gameplay.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCharacterInfo {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// A `DS_MOTION_` constant.
    pub motion: u32,
    /// The index of the ladder or the station that it is using, if there is one.
    pub handhold: u32,
    /// Whether it has input, and is making over 3 cm/s.
    pub should_move: u32,
    /// The id of the base that it moves with, or zero. The host applies its weight to that body.
    pub base: u64,
    /// The pose of its feet in the world. It looks along the pose's +X.
    pub pose: DsBodyState,
    /// The position of its feet in its base's frame.
    pub position_on_base_m: DsVec3,
    /// Its velocity relative to its base, as forward, up and right.
    pub own_velocity_m_s: DsVec3,
    /// How far it leans forward (x) and to its right (z).
    pub lean_rad: DsVec2,
    /// The setting of the station that it is working.
    pub setting: DsVec2,
    /// How fast it landed in the latest step, or zero.
    pub landing_m_s: f64,
}

unsafe impl SizedStruct for DsCharacterInfo {}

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
        let settings = unsafe { DsCharacterSettings::read("settings", settings) }?;
        let controller = Controller::new(settings.into())?;
        let surroundings = unsafe { HostSurroundings::read(surroundings, None) }?;
        let base = (base != 0).then(|| BodyId::new(base));
        let state = controller.spawn(&surroundings, base, position_m.into())?;
        non_null("character", character)?.write(Box::new(DsCharacter { controller, state }));
        Ok(())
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
        let command = unsafe { DsCommand::read("command", command) }?;
        // The surroundings may list this very character, so they are copied before it is borrowed.
        let surroundings = unsafe { HostSurroundings::read(surroundings, Some(character)) }?;
        let character = non_null("character", unsafe { character.as_mut() })?;
        character.state = character.controller.step(&character.state, &command.into(), &surroundings, seconds)?;
        Ok(())
    })
}

/// Copies one character over another, to save its state or to restore it before replaying inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_copy(to: *mut DsCharacter, from: *const DsCharacter) -> DsStatus {
    guard(|| {
        // The two pointers may be equal, so the source is cloned before the target is borrowed.
        let copy = non_null("from", unsafe { from.as_ref() })?.clone();
        *non_null("to", unsafe { to.as_mut() })? = copy;
        Ok(())
    })
}

/// Throws a character into the air. The velocity is up to 1,000 m/s, relative to its base and along its base's axes.
#[unsafe(no_mangle)]
pub extern "C" fn ds_character_launch(character: Option<&mut DsCharacter>, velocity_m_s: DsVec3) -> DsStatus {
    guard(|| {
        let velocity_m_s = DVec3::from(velocity_m_s);
        if velocity_m_s.is_nan() || velocity_m_s.length() > MAX_LAUNCH_M_S {
            return Err(Failure::out_of_range(format!(
                "velocity_m_s is NaN or too great; give up to {MAX_LAUNCH_M_S}"
            )));
        }
        non_null("character", character)?.state.launch(velocity_m_s);
        Ok(())
    })
}

/// Describes a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_character_info(character: Option<&DsCharacter>, info: *mut DsCharacterInfo) -> DsStatus {
    guard(|| {
        let state = &non_null("character", character)?.state;
        let (motion, handhold) = match state.motion {
            Motion::Walking => (DS_MOTION_WALKING, 0),
            Motion::Sliding => (DS_MOTION_SLIDING, 0),
            Motion::Swimming => (DS_MOTION_SWIMMING, 0),
            Motion::Climbing(ladder) => (DS_MOTION_CLIMBING, ladder.into()),
            Motion::Working(station) => (DS_MOTION_WORKING, station.into()),
            _ => (DS_MOTION_FALLING, 0),
        };
        let animation = state.animation();
        let description = DsCharacterInfo {
            size: 0,
            motion,
            handhold,
            should_move: animation.should_move.into(),
            base: state.base().map_or(0, BodyId::number),
            pose: state.pose().into(),
            position_on_base_m: state.position_m.into(),
            own_velocity_m_s: animation.velocity_m_s.into(),
            lean_rad: animation.lean_rad.into(),
            setting: state.setting.into(),
            landing_m_s: state.landing_m_s,
        };
        unsafe { description.write("info", info) }
    })
}
