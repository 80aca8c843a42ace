//! What the viewer, the game's window and the combo editor have in common.
//!
//! Each of them is an [`App`]. [`run`] opens a winit window for it, draws into that with wgpu, and lays an egui
//! interface over the picture. Nothing here waits for the GPU or sleeps, since a browser allows neither: the device is
//! opened by polling a future from the event loop, and time comes from the `web-time` crate.

mod body_meshes;
mod event_loop;
mod overlay;
mod projection;
mod scene_renderer;
mod settings;
mod surface;
pub(crate) mod toml_file;

pub(crate) use body_meshes::{BodyMeshes, emit_splashes};
pub(crate) use event_loop::{AfterFrame, App, FrameContext, run};
pub(crate) use overlay::{Overlay, begin_pass_over};
#[cfg(feature = "net")]
pub(crate) use projection::ScreenPoint;
pub(crate) use projection::project;
pub(crate) use scene_renderer::{FramePass, RenderOptions, SceneRenderer, create_render_target};
pub use settings::DisplaySettings;
pub(crate) use surface::WindowSurface;
