//! deepswell
mod error;
mod hull;
mod sea;
mod water;
#[cfg(feature = "world")]
mod world;

pub use error::{Error, Result};
pub use glam;
pub use hull::{BodyState, Floater, MassProperties, Probe, ProbeReading, TimeStep, Wrench};
pub use sea::{
    Cascade, Depth, Dispersion, Mode, Sea, SeaSettings, SeaStatistics, Spectrum, Spreading, Strength, Tile, Waves,
};
pub use water::{ExactWater, Ray, RayHit, Water, WaterSample, WaterView};
#[cfg(feature = "world")]
pub use world::{BodyId, BodySettings, Shape, World};
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "gpu")]
pub use wgpu;
