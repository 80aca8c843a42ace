//! Where a picture is taken from, and under what sky. Plain data, so that scene files need no GPU.

mod camera;
mod sky;

pub use camera::Camera;
pub use sky::Sky;
