//! An ocean and buoyancy engine for games. What is drawn and what floats is one sea, to a tested centimetre.
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | Describe a sea | [`SeaSettings`], [`Waves`], [`Sea`] | |
//! | Change it with time and place | [`Change`], [`Land`], [`Shelter`] | |
//! | Ask about the water | [`Water`], [`ExactWater`] | |
//! | Float a body in your own physics engine | [`Ship`], or the cheaper [`Floater`]; [`Axes`] | |
//! | Float bodies in ours | `World` | `world` |
//! | Save that, and go on exactly | `WorldSnapshot` | `world` |
//! | Share it over a network, with predicted boats | `netcode::WorldServer`, `netcode::WorldClient` | `netcode` |
//! | Walk on a moving deck | `Controller`, [`Deck`] | `character` |
//! | Turn a model into a [`Hull`], or read a ship file | `import::Model`, `import::ShipFile` | `import` |
//! | Measure how a ship moves in waves | `ResponseAmplitudeOperator` | `world` |
//! | Measure its speed, turning and sailing | `SeaTrials` | `world` |
//! | Load and save scenes | `Scene` | `scene` |
//! | List every error in a folder of files | `check::check_path` | `scene`, `combat` |
//! | Fight, by rules that are read from files | `combat::Arena`, `combat::Loader` | `combat` |
//! | Run a match with crews and bots | `game::Game` | `game` |
//! | Play it over a network | `net::Server`, `net::Client` | `net` |
//! | Get maps for another program | [`Bake`] | |
//! | Get textures, or just the FFT | `gpu::Ocean`, `gpu::Fft` | `gpu` |
//! | Get a picture | `render::Renderer` | `render` |
//! | Show a scene in a window, and steer in it | `viewer::Viewer` | `window` |
//!
//! # Conventions
//!
//! Units are SI and angles are in radians. Axes are right-handed with +Y up, and still water is at y = 0. North is +X
//! and east is +Z. A bearing is clockwise from north, and waves are given by the bearing that they come *from*. A
//! position on the sea is a `DVec2` of world (x, z). A body's bow is +X and its starboard +Z.

#[cfg(feature = "render")]
#[cfg_attr(not(feature = "import"), allow(dead_code, reason = "only a model file has most of it"))]
mod appearance;
#[cfg(feature = "import")]
#[cfg_attr(not(feature = "render"), allow(dead_code, reason = "some of the lines are only drawn"))]
mod boats;
#[cfg(any(feature = "import", feature = "render"))]
mod brig;
#[cfg(feature = "character")]
mod character;
#[cfg(all(feature = "scene", feature = "combat"))]
pub mod check;
#[cfg(feature = "combat")]
pub mod combat;
#[cfg(all(feature = "window", feature = "combat"))]
pub mod combo_editor;
mod error;
#[cfg(any(feature = "import", feature = "combat", feature = "netcode"))]
mod files;
#[cfg(feature = "game")]
pub mod game;
#[cfg(feature = "gpu")]
pub mod gpu;
mod hull;
#[cfg(feature = "import")]
pub mod import;
mod land;
#[cfg(feature = "import")]
mod model;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "netcode")]
#[cfg_attr(not(feature = "net"), allow(dead_code, reason = "only the pirate game uses some of the shared parts"))]
pub mod netcode;
#[cfg(feature = "net")]
pub mod play;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "scene")]
mod scene;
mod sea;
#[cfg(any(feature = "import", feature = "combat"))]
mod text;
#[cfg(feature = "world")]
mod trials;
mod view;
#[cfg(feature = "window")]
pub mod viewer;
mod water;
#[cfg(feature = "window")]
mod window;
#[cfg(feature = "world")]
mod world;

#[cfg(feature = "character")]
pub use character::{
    Animation, Base, Character, CharacterSettings, Command, Controller, Handhold, Motion, MovementMode, SolidHit,
    SpringArm, Stride, Surroundings,
};
pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use hull::{
    Anchor, Autopilot, Axes, Berth, BodyId, BodyState, Cargo, Compartment, Controls, Damping, Deck, Displacement,
    Drive, Fin, Fitting, FittingKind, FittingName, Floater, Flood, Force, ForceKind, Handling, Hole, HoleId, Hull,
    Hydrostatics, Ladder, MassProperties, NaturalPeriods, Order, Probe, ProbeReading, Propeller, Rig, Rope, Sail, Ship,
    ShipSettings, Slam, Spatial, Station, StationKind, Tank, TimeStep, Winch, Wrench,
};
pub use land::{Heightfield, Land, Structure};
#[cfg(feature = "scene")]
pub use scene::{
    Launched, Mooring, Scene, SceneFlow, SceneLand, SceneMap, SceneShip, Site, SpectrumName, SpreadingName, WaveOptions,
};
pub use sea::{
    Band, Cascade, Change, Chart, Depth, Directions, Dispersion, FlowMap, Measured, Mode, Sea, SeaSettings,
    SeaStatistics, Shelter, Spectrum, Spreading, Strength, Tide, Tile, Transition, Waves,
};
#[cfg(feature = "world")]
pub use trials::{
    CrashStop, PolarPoint, RaoConditions, ResistancePoint, ResponseAmplitudeOperator, SeaTrials, TurningCircle, ZigZag,
};
pub use view::{Camera, Sky};
pub use water::{
    Bake, BakedMaps, ExactWater, Flow, Ray, RayHit, Ring, SurfSample, WakeSource, Wakes, Water, WaterSample, WaterView,
};
#[cfg(feature = "gpu")]
pub use wgpu;
#[cfg(feature = "world")]
pub use world::{
    BodySettings, BodySnapshot, CharacterId, Cleat, CollisionSettings, Fender, FenderId, Impact, Joint, JointId,
    LineId, Separation, Shape, Solid, Trigger, TriggerId, Visitor, World, WorldEvent, WorldSnapshot,
};

/// Compiles and runs the code in the README and the manual.
#[cfg(all(doctest, feature = "viewer"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../docs/viewer.md")]
#[doc = include_str!("../docs/errors.md")]
#[doc = include_str!("../docs/scenes.md")]
#[doc = include_str!("../docs/probes.md")]
#[doc = include_str!("../docs/sea.md")]
#[doc = include_str!("../docs/water.md")]
#[doc = include_str!("../docs/land.md")]
#[doc = include_str!("../docs/surf.md")]
#[doc = include_str!("../docs/tides.md")]
#[doc = include_str!("../docs/wakes.md")]
#[doc = include_str!("../docs/weather.md")]
#[doc = include_str!("../docs/own-physics.md")]
#[doc = include_str!("../docs/own-renderer.md")]
#[doc = include_str!("../docs/models.md")]
#[doc = include_str!("../docs/world.md")]
#[doc = include_str!("../docs/bodies.md")]
#[doc = include_str!("../docs/snapshots.md")]
#[doc = include_str!("../docs/networked-worlds.md")]
#[doc = include_str!("../docs/fittings.md")]
#[doc = include_str!("../docs/under-way.md")]
#[doc = include_str!("../docs/ships.md")]
#[doc = include_str!("../docs/hulls.md")]
#[doc = include_str!("../docs/ship-files.md")]
#[doc = include_str!("../docs/buoys.md")]
#[doc = include_str!("../docs/crew.md")]
#[doc = include_str!("../docs/combat.md")]
#[doc = include_str!("../docs/gpu.md")]
struct Manual;
