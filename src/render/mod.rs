//! Textures become a picture: the sea to the horizon and from below, the sky, land, meshes afloat, wakes and spray.

mod bindings;
mod canvas;
mod frame;
mod grid;
mod ground;
mod hosted;
mod hulls;
mod land_pass;
mod mesh;
mod mesh_pass;
mod models;
#[cfg(feature = "import")]
mod painted;
mod panorama;
mod pipelines;
mod quality;
mod sky_pass;
mod spray_pass;
mod surface_pass;
mod targets;
mod textures;
mod wake_pass;

use bytemuck::bytes_of;
use glam::UVec2;

use bindings::Bindings;
use canvas::Canvas;
use frame::{Frame, Windward};
use ground::Ground;
use hulls::Hulls;
use land_pass::LandPass;
pub use mesh::Mesh;
use mesh_pass::MeshPass;
pub use mesh_pass::{Instance, MeshId};
pub use models::Brig;
pub use panorama::Panorama;
use pipelines::{DEPTH, Pipelines, RADIANCE};
pub use quality::Quality;
use sky_pass::SkyPass;
pub use spray_pass::Splash;
use spray_pass::SprayPass;
use surface_pass::SurfacePass;
pub use targets::{DepthDirection, Targets};
use wake_pass::WakePass;

use crate::error::require;
use crate::gpu::Ocean;
use crate::gpu::mipmap::Mipmapper;
use crate::gpu::resources::texture_bytes;
use crate::{Camera, Land, Result, Sky};

/// The passes of a picture, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Bakes the sky and the land's shade if they have changed, and sets the exposure.
    Light,
    /// Moves the wakes on to the ocean's time.
    Wakes,
    /// The same for the spray.
    Spray,
    /// The meshes as the sun sees them.
    Shadows,
    /// The meshes as the surface mirrors them, and as they show through it.
    Mirrors,
    /// Meshes, land, sea, sky and spray.
    Picture,
}

impl Pass {
    /// Every pass, in order.
    pub const ALL: &[Self] = &[Self::Light, Self::Wakes, Self::Spray, Self::Shadows, Self::Mirrors, Self::Picture];
}

/// Draws an [`Ocean`] under a sky, with meshes afloat on it.
///
/// Drawing writes to buffers through the queue, so submit each picture before recording the next.
/// `examples/ocean.rs` shows it in a window.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    bindings: Bindings,
    /// Made afresh when anything in it has been replaced.
    group: Option<wgpu::BindGroup>,
    canvas: Canvas,
    hulls: Hulls,
    sky: SkyPass,
    surface: SurfacePass,
    ground: Ground,
    land: Option<LandPass>,
    meshes: MeshPass,
    wakes: WakePass,
    spray: SprayPass,
    windward: Windward,
    /// Of the last picture.
    time_s: Option<f64>,
}

impl Renderer {
    /// Compiles the shaders, for targets of this format. An sRGB target gets a finished picture. A floating-point one
    /// gets exposed radiance, for the host's own tone mapping.
    ///
    /// # Errors
    /// If the format is neither, or the device cannot draw on it.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        quality: Quality,
    ) -> Result<Self> {
        let usages = format.guaranteed_format_features(device.features()).allowed_usages;
        require(
            (format.is_srgb() || Targets::holds_radiance(format))
                && usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT),
            &format!("the sea cannot be drawn on {format:?}; give a view in an sRGB format, or Rgba16Float"),
        )?;
        let colour = if Targets::holds_radiance(format) { RADIANCE } else { wgpu::TextureFormat::Rgba8UnormSrgb };
        let targets = Targets::new(colour, DEPTH).with_samples(quality.samples());
        Ok(Self::build(Pipelines::new(device, targets, quality), queue, Some(format)))
    }

    fn build(pipelines: Pipelines, queue: &wgpu::Queue, format: Option<wgpu::TextureFormat>) -> Self {
        let (device, quality) = (&pipelines.device, pipelines.quality);
        let mipmapper = Mipmapper::new(device);
        let bindings = Bindings::new(device, &mipmapper, quality);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            group: None,
            hulls: Hulls::new(device),
            sky: SkyPass::new(&pipelines, queue, &bindings),
            surface: SurfacePass::new(&pipelines),
            ground: Ground::new(device, queue, &bindings, None),
            land: None,
            meshes: MeshPass::new(&pipelines, &bindings),
            wakes: WakePass::new(device, &mipmapper, &bindings, quality),
            spray: SprayPass::new(&pipelines, &bindings),
            canvas: Canvas::new(&pipelines, mipmapper, format),
            windward: Windward::default(),
            time_s: None,
            pipelines,
            bindings,
        }
    }

    /// Uploads a mesh, for [`Instance`]s to name.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> MeshId {
        self.hulls.add(&self.device, mesh);
        self.group = None;
        self.meshes.add(&self.pipelines, &self.queue, mesh)
    }

    /// Draws this land from now on, in place of any other. The sea keeps off it only if it has that land's
    /// [shelter](Land::shelter).
    ///
    /// # Errors
    /// If it is spread over more than 500 km, or a model's texture cannot be used.
    pub fn set_land(&mut self, land: &Land) -> Result<()> {
        let (bounds_m, scenery) = (land.bounds_m()?, land.structures.iter().map(Mesh::of_structure));
        self.meshes.set_scenery(&self.pipelines, &self.queue, &scenery.collect::<Result<Vec<_>>>()?);
        self.ground = Ground::new(&self.device, &self.queue, &self.bindings, bounds_m.map(|it| (land, it)));
        self.surface.set_land(bounds_m.is_some());
        self.land = (!land.heightfields.is_empty()).then(|| LandPass::new(&self.pipelines, &land.heightfields));
        self.group = None;
        Ok(())
    }

    /// Changes the light from the next picture on.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sky(&mut self, sky: Sky) -> Result<()> {
        sky.check().map(|()| self.sky.set(sky))
    }

    /// Puts a panorama in place of the sky's own sun and clouds, or takes it away. It is turned so that its sun stands
    /// at the sky's bearing.
    pub fn set_panorama(&mut self, panorama: Option<&Panorama>) {
        self.sky.set_panorama(&self.device, &self.queue, panorama);
        self.group = None;
    }

    /// Throws up spray in the next picture. Only the 32 largest splashes of a picture are shown.
    pub fn splash(&mut self, splash: Splash) {
        self.spray.add(splash);
    }

    /// Turns unlit shading of the sea on or off. An unlit sea has the same geometry in one flat colour, so the
    /// difference in frame time is what the sea's shading costs.
    #[doc(alias = "unlit")]
    pub fn set_flat(&mut self, is_flat: bool) {
        self.surface.set_flat(&self.pipelines, is_flat);
    }

    /// Records one picture of the ocean as last updated, which fills `target`.
    ///
    /// # Errors
    /// As [`prepare`](Self::prepare).
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        self.prepare(target, ocean, camera, instances)?;
        Pass::ALL.iter().for_each(|&pass| self.record(pass, encoder, target, ocean));
        Ok(())
    }

    /// The first half of [`draw`](Self::draw), for a host that times the passes or runs only some.
    ///
    /// # Errors
    /// If the camera or an instance is invalid, an instance names a mesh that it was never given, or the renderer is
    /// [hosted](Self::hosted).
    pub fn prepare(
        &mut self,
        target: &wgpu::TextureView,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        require(!self.canvas.is_hosted(), "this renderer draws in a host's pass; call prepare_hosted and draw_hosted")?;
        self.prepare_at(UVec2::new(target.texture().width(), target.texture().height()), ocean, camera, instances)
    }

    fn prepare_at(&mut self, size: UVec2, ocean: &Ocean, camera: &Camera, instances: &[Instance]) -> Result<()> {
        camera.check()?;
        require(
            instances.iter().all(|it| self.meshes.has(it.mesh)),
            "an instance names a mesh that this renderer was not given",
        )?;
        instances.iter().try_for_each(Instance::check)?;
        let (device, queue) = (&self.device, &self.queue);
        let size = self.canvas.resize(&self.pipelines, size);
        // When time goes backward, wakes and spray start afresh, as they do after a long gap.
        let seconds =
            self.time_s.replace(ocean.time_s()).map(|it| ocean.time_s() - it).filter(|&it| it >= 0.0).unwrap_or(1e3);

        let grid = self.surface.prepare(&self.pipelines, queue, camera, size, ocean.wave_reach_m());
        let mut frame = Frame::new(camera, size, &self.sky.light(), &grid, ocean, &self.pipelines, seconds.min(1e3));
        let drift_m = (frame.current_m_s * frame.seconds).as_dvec2();
        frame.windward_anchor_m = self.windward.follow(grid.anchor_m, drift_m, ocean.climate().downwind_rad);
        let chief = self.hulls.place(camera, instances, &mut frame);
        self.wakes.follow(chief, grid.anchor_m, &mut frame);
        self.meshes.prepare(device, queue, camera, instances, &mut frame);
        frame.sky_first_row = self.sky.first_row(&self.bindings);
        self.ground.place(grid.anchor_m, &mut frame);
        self.land.iter_mut().for_each(|land| land.prepare(device, queue, camera, &grid));
        self.spray.prepare(queue, grid.anchor_m);
        queue.write_buffer(&self.bindings.frame, 0, bytes_of(&frame));
        if self.group.is_none() {
            self.wakes.bind(device, &self.bindings, &self.hulls.outlines);
            self.group = Some(self.bindings.group(
                &self.pipelines,
                &self.sky.panorama,
                &self.hulls.outlines,
                &self.wakes.map.whole,
                &self.ground,
            ));
        }
        Ok(())
    }

    /// The second half of [`draw`](Self::draw): records one pass of the picture last prepared.
    pub fn record(
        &mut self,
        pass: Pass,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        ocean: &Ocean,
    ) {
        self.record_offstage(pass, encoder, ocean);
        if pass == Pass::Picture && !self.canvas.is_hosted() {
            self.draw_hosted(&mut self.canvas.begin(encoder), ocean);
            self.canvas.present(&self.device, encoder, target);
        }
    }

    /// Any pass but the picture's own.
    fn record_offstage(&mut self, pass: Pass, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        let Some(group) = &self.group else { return };
        match pass {
            Pass::Light => {
                self.sky.measure(encoder, &self.bindings, ocean);
                self.ground.cast_shade(encoder);
            }
            Pass::Wakes => self.wakes.step(encoder, ocean),
            Pass::Spray => self.spray.step(encoder, ocean),
            Pass::Shadows => self.meshes.cast_shadows(encoder, &self.bindings.shadows),
            Pass::Mirrors => {
                self.canvas.mirror(encoder, [group, ocean.bind_group()], |pass, view| self.draw_solids(pass, view));
            }
            Pass::Picture => {}
        }
    }

    fn draw_solids(&self, pass: &mut wgpu::RenderPass, view: mesh_pass::View) {
        self.meshes.draw(pass, view);
        self.land.iter().for_each(|land| land.draw(pass, view));
    }

    /// The last picture's `Depth32Float` texture, as [`Camera::clip_from_relative`] gives depth. Above
    /// [`Quality::Low`] it has four samples a pixel. A [hosted](Self::hosted) renderer does not use it.
    pub fn depth(&self) -> &wgpu::TextureView {
        self.canvas.depth()
    }

    /// The GPU memory (bytes) in all its textures and buffers, which do not include the ocean's.
    pub fn memory_bytes(&self) -> u64 {
        let own = self.bindings.bytes() + self.canvas.bytes() + texture_bytes(self.sky.panorama.texture());
        let land = self.ground.bytes() + self.land.as_ref().map_or(0, LandPass::bytes);
        own + land + self.hulls.outlines.size() + self.meshes.bytes() + self.wakes.bytes() + self.spray.bytes()
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("quality", &self.pipelines.quality).finish_non_exhaustive()
    }
}
