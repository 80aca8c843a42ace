//! The camera and the sky's settings. They are plain data, so that scene files can be read with no GPU.

mod camera;
mod sky;

pub use camera::Camera;
pub use sky::Sky;
