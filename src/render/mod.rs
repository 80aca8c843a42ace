//! Textures become a picture: the sea to the horizon, the sky, and meshes afloat.

mod canvas;
mod frame;
mod grid;
mod mesh;
mod mesh_pass;
mod models;
mod quality;
mod sky_pass;
mod surface_pass;

use bytemuck::bytes_of;
use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};

use canvas::Canvas;
use frame::Frame;
pub use mesh::Mesh;
use mesh_pass::MeshPass;
pub use mesh_pass::{Instance, MeshId};
pub use quality::Quality;
use sky_pass::SkyPass;
use surface_pass::SurfacePass;

use crate::error::require;
use crate::gpu::Ocean;
use crate::gpu::mipmap::Mipmapper;
use crate::gpu::resources::{Slot, bind_group, group_layout, pipeline_layout, sampler, uniform};
use crate::{Camera, Result, Sky};

/// Draws an [`Ocean`] under a sky, with meshes afloat on it.
///
/// Drawing writes to buffers through the queue, so submit each picture before recording the next.
/// `examples/ocean.rs` shows it in a window.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    quality: Quality,
    frame: wgpu::Buffer,
    group: wgpu::BindGroup,
    canvas: Canvas,
    sky: SkyPass,
    surface: SurfacePass,
    meshes: MeshPass,
}

impl Renderer {
    /// Compiles the shaders, for targets of this format. It should be an sRGB or a floating-point one.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let layout = group_layout(
            device,
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Map],
        );
        let stages = canvas::Stages {
            device,
            layout: pipeline_layout(device, [&layout, &Ocean::bind_group_layout(device)]),
            quality,
        };
        let (frame, mipmapper) = (uniform::<Frame>(device, "frame"), Mipmapper::new(device));
        let sky = SkyPass::new(&stages, &mipmapper, &frame);
        let surface = SurfacePass::new(&stages, &mipmapper);
        let trilinear = sampler(device);
        let resources = [
            frame.as_entire_binding(),
            Sampler(&trilinear),
            TextureView(&sky.map.whole),
            TextureView(&surface.lace.whole),
        ];
        Self {
            device: device.clone(),
            queue: queue.clone(),
            quality,
            group: bind_group(device, &layout, &resources),
            canvas: Canvas::new(device, format, quality),
            meshes: MeshPass::new(&stages),
            frame,
            sky,
            surface,
        }
    }

    /// Uploads a mesh, for [`Instance`]s to name.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> MeshId {
        self.meshes.add(&self.device, mesh)
    }

    /// Changes the sun and the clouds from the next picture on.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sky(&mut self, sky: Sky) -> Result<()> {
        sky.check().map(|()| self.sky.set(sky))
    }

    /// Records one picture of the ocean as last updated, which fills `target`.
    ///
    /// # Errors
    /// If the camera is invalid, or an instance names another renderer's mesh.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        camera.check()?;
        require(
            instances.iter().all(|it| self.meshes.has(it.mesh)),
            "an instance names a mesh that this renderer was not given",
        )?;
        let size = UVec2::new(target.texture().width(), target.texture().height());
        let aspect = f64::from(size.x) / f64::from(size.y);

        let grid = self.surface.prepare(&self.device, &self.queue, encoder, camera, aspect, ocean.wave_reach_m());
        self.queue.write_buffer(
            &self.frame,
            0,
            bytes_of(&Frame::new(camera, aspect, &self.sky.settings, &grid, self.quality)),
        );
        self.sky.prepare(encoder);
        self.meshes.prepare(&self.device, &self.queue, camera, instances);

        let mut pass = self.canvas.begin(&self.device, encoder, size);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_bind_group(1, ocean.bind_group(), &[]);
        self.meshes.draw(&mut pass, instances);
        self.surface.draw(&mut pass);
        self.sky.draw(&mut pass);
        drop(pass);
        self.canvas.present(&self.device, encoder, target);
        Ok(())
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("quality", &self.quality).finish_non_exhaustive()
    }
}
