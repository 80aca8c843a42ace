//! A renderer for the sea, to the horizon and from below, with the sky, land, meshes, wakes and spray.
//!
//! [`Renderer`] draws a picture in two steps. It first prepares the frame on the CPU, filling one uniform that every
//! shader shares, and then records each [`Pass`] in order. All positions on the GPU are relative to the camera, so the
//! picture is as precise far from the origin as near it.

mod animation;
mod attachments;
mod backdrop;
mod bindings;
mod cdlod;
mod finish;
mod frame;
mod gpu_material;
mod gpu_mesh;
mod hosted;
mod hull_masks;
mod instance;
mod lamp;
mod lighting;
mod mesh;
mod mesh_pass;
mod mesh_pipelines;
#[cfg(feature = "import")]
mod model_mesh;
mod models;
mod motion_pass;
mod panorama;
mod passes;
mod pipelines;
mod quality;
mod rain_pass;
mod renderer;
mod shadow_pass;
mod shadow_projection;
mod sky_pass;
mod sky_schedule;
mod spray_pass;
mod surface_pass;
mod surface_targets;
mod targets;
mod terrain_maps;
mod terrain_pass;
mod textures;
mod wake_pass;

pub use animation::{Animation, Pose};
pub use instance::{Instance, MeshId};
pub use lamp::Lamp;
pub use mesh::Mesh;
#[cfg(feature = "import")]
pub use models::Boat;
pub use models::Brig;
pub use panorama::Panorama;
pub use passes::Pass;
pub use quality::Quality;
pub use renderer::Renderer;
pub use spray_pass::Splash;
pub use targets::{DepthDirection, Targets};
