//! The renderer: what it holds, how a host sets up a scene, and the CPU half of a frame.

use glam::{DVec3, UVec2};

use super::attachments::Attachments;
use super::backdrop::Backdrop;
use super::bindings::{FrameBindings, SceneBindings};
use super::frame::{Frame, RESET_TIME_STEP_S, WindAlignedAnchor};
use super::hull_masks::HullMasks;
use super::lamp::LampPass;
use super::mesh_pass::MeshPass;
use super::motion_pass::MotionPass;
use super::pipelines::{DEPTH_FORMAT, Effects, HDR_FORMAT, PipelineFactory};
use super::rain_pass::RainPass;
use super::shadow_pass::ShadowPass;
use super::sky_pass::SkyPass;
use super::spray_pass::SprayPass;
use super::surface_pass::SurfacePass;
use super::targets::is_hdr;
use super::terrain_maps::TerrainMaps;
use super::terrain_pass::TerrainPass;
use super::wake_pass::WakePass;
use super::{Instance, Mesh, MeshId, Panorama, Pass, Quality, Splash, Targets};
use crate::error::require;
use crate::gpu::loss::{check_not_lost, silence_if_lost, upload_unless_lost};
use crate::gpu::mipmap::Mipmapper;
use crate::gpu::resources::texture_bytes;
use crate::gpu::{Ocean, limits};
use crate::{Camera, Land, Result, Sky};

/// `render/foam.wgsl` draws nothing of a gale under this wind.
const MIN_GALE_WIND_M_S: f64 = 12.0;

/// Draws an [`Ocean`] under a sky, with land and with meshes afloat on it.
///
/// Drawing writes to buffers through the queue, so submit each frame before recording the next.
/// `examples/ocean.rs` shows a renderer in a window.
pub struct Renderer {
    queue: wgpu::Queue,
    pub(super) pipelines: PipelineFactory,
    pub(super) bindings: FrameBindings,
    /// Bind group 0 of every drawing pipeline. It is dropped when a resource in it is replaced, and made again when the
    /// next frame is prepared.
    pub(super) frame_group: Option<wgpu::BindGroup>,
    pub(super) attachments: Attachments,
    hull_masks: HullMasks,
    pub(super) terrain_maps: TerrainMaps,
    pub(super) sky: SkyPass,
    pub(super) surface: SurfacePass,
    pub(super) terrain: Option<TerrainPass>,
    pub(super) meshes: MeshPass,
    pub(super) wakes: WakePass,
    pub(super) spray: SprayPass,
    pub(super) shadows: ShadowPass,
    pub(super) rain: RainPass,
    pub(super) lamps: LampPass,
    pub(super) backdrop: Backdrop,
    pub(super) motion: Option<MotionPass>,
    /// What the next frame's shaders must have.
    wanted_effects: Effects,
    warnings: Vec<String>,
    last_camera: Option<Camera>,
    wind_aligned_anchor: WindAlignedAnchor,
    last_frame_time_s: Option<f64>,
}

impl Renderer {
    /// Compiles the shaders for targets of this format. An sRGB target gets a tone-mapped picture. A floating-point
    /// target gets exposed HDR radiance, for the host's own tone mapping.
    ///
    /// # Errors
    /// If the format is neither, or the device cannot draw on it, has too low a limit or is lost.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        quality: Quality,
    ) -> Result<Self> {
        let usages = format.guaranteed_format_features(device.features()).allowed_usages;
        require(
            (format.is_srgb() || is_hdr(format)) && usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT),
            &format!("the sea cannot be drawn on {format:?}; give a view in an sRGB format, or Rgba16Float"),
        )?;
        let colour = if is_hdr(format) { HDR_FORMAT } else { wgpu::TextureFormat::Rgba8UnormSrgb };
        let targets = Targets::new(colour, DEPTH_FORMAT).with_samples(quality.samples());
        Self::build(device, queue, targets, quality, Some(format))
    }

    /// `output_format` is the format of the targets that pictures are copied to. A hosted renderer has none.
    pub(super) fn build(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        targets: Targets,
        quality: Quality,
        output_format: Option<wgpu::TextureFormat>,
    ) -> Result<Self> {
        check_not_lost(device)?;
        limits::check_renderer(&device.limits(), quality.longest_texture_side())?;
        let pipelines = PipelineFactory::new(device, targets, quality);
        let mipmapper = Mipmapper::new(device);
        let bindings = FrameBindings::new(device, &mipmapper, quality);
        let renderer = Self {
            queue: queue.clone(),
            frame_group: None,
            hull_masks: HullMasks::new(device),
            terrain_maps: TerrainMaps::new(device, &mipmapper, &bindings, None),
            sky: SkyPass::new(&pipelines, queue, &bindings),
            surface: SurfacePass::new(&pipelines),
            terrain: None,
            meshes: MeshPass::new(device),
            shadows: ShadowPass::new(&pipelines, &bindings),
            rain: RainPass::default(),
            lamps: LampPass::default(),
            backdrop: Backdrop::new(&pipelines),
            motion: None,
            wanted_effects: Effects::default(),
            warnings: Vec::new(),
            last_camera: None,
            wakes: WakePass::new(&pipelines, &bindings),
            spray: SprayPass::new(&pipelines, &bindings),
            attachments: Attachments::new(&pipelines, mipmapper, output_format),
            wind_aligned_anchor: WindAlignedAnchor::default(),
            last_frame_time_s: None,
            pipelines,
            bindings,
        };
        check_not_lost(device)?;
        Ok(renderer)
    }

    /// Uploads a mesh, and returns the id by which an [`Instance`] refers to it.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> MeshId {
        let _scope = silence_if_lost(&self.pipelines.device);
        let id = self.meshes.add(&self.pipelines, &self.queue, mesh);
        self.hull_masks.add(&self.pipelines.device, id, mesh);
        self.warnings.extend_from_slice(mesh.warnings());
        self.frame_group = None;
        id
    }

    /// Frees a mesh, and returns whether this renderer had it. Its id never names another.
    pub fn remove_mesh(&mut self, id: MeshId) -> bool {
        let _scope = silence_if_lost(&self.pipelines.device);
        self.hull_masks.remove(&self.pipelines.device, id);
        self.frame_group = None;
        self.meshes.remove(id)
    }

    /// Returns the [warnings](Mesh::warnings) of the meshes and the land that it has been given since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Draws this land from now on, in place of any other. Waves keep off it only if the sea has that land's
    /// [shelter](Land::shelter).
    ///
    /// # Errors
    /// If the land is spread over more than 500 km, a model has too many materials, or the device is lost.
    #[doc(alias = "terrain")]
    pub fn set_land(&mut self, land: &Land) -> Result<()> {
        check_not_lost(&self.pipelines.device)?;
        let has_land = land.bounds_m()?.is_some();
        let structures = land.structures.iter().map(Mesh::of_structure).collect::<Result<Vec<_>>>()?;
        self.wanted_effects.has_maps |= has_land;
        self.compile_effects();
        self.warnings.extend(structures.iter().flat_map(|placed| placed.mesh.warnings()).cloned());
        self.meshes.set_structures(&self.pipelines, &self.queue, &structures);

        let (device, mipmapper) = (&self.pipelines.device, self.attachments.mipmapper());
        self.terrain_maps = TerrainMaps::new(device, mipmapper, &self.bindings, has_land.then_some(land));
        self.terrain = (!land.heightfields.is_empty()).then(|| TerrainPass::new(&self.pipelines, &land.heightfields));
        self.frame_group = None;
        Ok(())
    }

    /// Changes the lighting from the next frame on.
    ///
    /// The first night or rain has its shaders compiled. To do that while loading, set such a sky once before the first frame.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sky(&mut self, sky: Sky) -> Result<()> {
        sky.check()?;
        self.sky.settings = sky;
        self.wanted_effects.has_night |= sky.sun_elevation_rad < 0.0 || sky.day_s != 0.0;
        self.wanted_effects.has_rain |= sky.rain_mm_h > 0.0;
        Ok(())
    }

    /// Uses an environment map in place of the sky's own sun and clouds, or stops using one. The panorama is turned so
    /// that its sun stands at the sky's bearing.
    pub fn set_panorama(&mut self, panorama: Option<&Panorama>) {
        let _scope = silence_if_lost(&self.pipelines.device);
        self.sky.set_panorama(&self.queue, panorama);
        self.frame_group = None;
    }

    /// Emits spray particles in the next frame. Only the 32 largest splashes of a frame are shown.
    pub fn splash(&mut self, splash: Splash) {
        self.spray.add(splash);
    }

    /// Emits a puff of smoke in the next frame, which slows, swells and drifts away. It counts as a splash.
    pub fn smoke(&mut self, position_m: DVec3, velocity_m_s: DVec3, size_m: f64) {
        self.spray.add(Splash { is_smoke: true, ..Splash::new(position_m, velocity_m_s, size_m) });
    }

    /// Turns unlit shading of the sea on or off. An unlit sea has the same geometry in one flat colour, so the
    /// difference in frame time is what the sea's shading costs.
    #[doc(alias = "unlit")]
    pub fn set_flat(&mut self, is_flat: bool) {
        self.surface.set_unlit(&self.pipelines, is_flat);
    }

    /// Records one frame of the ocean as it was last updated. The picture fills `target`.
    ///
    /// # Errors
    /// For any reason that [`prepare`](Self::prepare) gives.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        self.prepare(target, ocean, camera, instances)?;
        for &pass in Pass::ALL {
            self.record(pass, encoder, target, ocean);
        }
        Ok(())
    }

    /// Does the CPU work of a frame. This is the first half of [`draw`](Self::draw), for a host that times the passes
    /// or runs only some of them.
    ///
    /// # Errors
    /// If the camera or an instance is invalid, or the renderer is [hosted](Self::hosted). [`UnknownId`](crate::ErrorKind::UnknownId) if
    /// an instance names a mesh that this renderer was never given.
    /// [`Gpu`](crate::ErrorKind::Gpu) if the device is lost.
    pub fn prepare(
        &mut self,
        target: &wgpu::TextureView,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        require(
            !self.attachments.is_hosted(),
            "this renderer draws in a host's pass; call prepare_hosted and draw_hosted",
        )?;
        let size = UVec2::new(target.texture().width(), target.texture().height());
        self.prepare_frame(size, ocean, camera, instances)
    }

    /// Records one pass of the frame that was last prepared. This is the second half of [`draw`](Self::draw).
    pub fn record(
        &mut self,
        pass: Pass,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        ocean: &Ocean,
    ) {
        self.record_pass(pass, encoder, Some(target), ocean);
    }

    /// The last frame's `Depth32Float` depth buffer, in the convention of [`Camera::clip_from_relative`]. Above
    /// [`Quality::Low`] it has four samples a pixel. A [hosted](Self::hosted) renderer does not use it.
    pub fn depth(&self) -> &wgpu::TextureView {
        self.attachments.depth()
    }

    /// The GPU memory in all the renderer's textures and buffers, which do not include the ocean's.
    pub fn memory_bytes(&self) -> u64 {
        self.bindings.bytes()
            + self.attachments.bytes()
            + texture_bytes(self.sky.panorama_map.texture())
            + self.terrain_maps.bytes()
            + self.terrain.as_ref().map_or(0, TerrainPass::bytes)
            + self.hull_masks.buffer.size()
            + self.meshes.bytes()
            + self.wakes.bytes()
            + self.spray.bytes()
            + self.motion.as_ref().map_or(0, MotionPass::bytes)
    }

    /// Lets each pass choose what to draw and fill in its part of the frame uniform, and uploads the result.
    pub(super) fn prepare_frame(
        &mut self,
        output_size: UVec2,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        camera.check()?;
        self.check_instances(instances)?;
        self.wanted_effects.has_maps |= ocean.has_maps();
        self.wanted_effects.has_gale |= ocean.strongest_wind_m_s() > MIN_GALE_WIND_M_S;
        self.compile_effects();
        let time_step_s = self.advance_clock(ocean.time_s());
        let (device, queue) = (&self.pipelines.device, &self.queue);
        let size = self.attachments.resize(&self.pipelines, output_size);

        // The shaders measure heights from the still water.
        let level_m = ocean.level_m();
        let over_water = &Camera {
            position_m: camera.position_m - level_m * DVec3::Y,
            target_m: camera.target_m - level_m * DVec3::Y,
            ..*camera
        };
        let grid = self.surface.prepare(&self.pipelines, queue, over_water, size, ocean.wave_reach_m());
        let lighting = self.sky.advance(ocean, camera, Some(time_step_s).filter(|&step_s| step_s < RESET_TIME_STEP_S));
        let mut frame = Frame::new(over_water, size, &lighting, &grid, ocean, &self.pipelines, time_step_s);
        frame.wind_aligned_anchor_m =
            self.wind_aligned_anchor.advance(grid.anchor_m, frame.drift_m(), ocean.climate().downwind_rad);
        frame.sky_first_row = self.sky.first_stale_row(&self.bindings);
        self.hull_masks.prepare(camera, instances, &mut frame);
        self.wakes.prepare(ocean, camera, grid.anchor_m, &mut frame);
        self.meshes.prepare(&self.pipelines, queue, camera, instances, &mut frame);
        if self.meshes.upload_joints(device, queue, &mut self.bindings) {
            self.frame_group = None;
        }
        self.shadows.prepare(queue, &frame);
        self.lamps.prepare(&self.pipelines, self.meshes.lamps(instances), camera.position_m, &mut frame);
        self.rain.prepare(&self.pipelines, lighting.sky.rain_mm_h);
        frame.has_backdrop = self.backdrop.prepare(&self.pipelines).into();
        frame.set_previous_camera(&self.last_camera.replace(*camera).unwrap_or(*camera), camera);
        self.terrain_maps.prepare(queue, grid.anchor_m, ocean.mean_level_m(), &mut frame);
        if let Some(terrain) = &mut self.terrain {
            terrain.prepare(device, queue, camera, &grid, level_m);
        }
        self.spray.prepare(queue, grid.anchor_m, level_m);

        upload_unless_lost(queue, &self.bindings.frame, &frame)?;
        if self.frame_group.is_none() {
            self.rebind();
        }
        Ok(())
    }

    /// Compiles the shaders again, if they lack an effect that is wanted.
    fn compile_effects(&mut self) {
        if std::mem::replace(&mut self.pipelines.effects, self.wanted_effects) != self.wanted_effects {
            let _scope = silence_if_lost(&self.pipelines.device);
            self.sky.recompile(&self.pipelines, &self.bindings);
            self.surface.recompile(&self.pipelines);
            self.meshes.recompile();
            self.spray.recompile(&self.pipelines, &self.bindings);
            self.backdrop.recompile();
            self.motion = None;
        }
    }

    fn check_instances(&self, instances: &[Instance]) -> Result<()> {
        self.meshes.check(instances)?;
        instances.iter().try_for_each(Instance::check)
    }

    /// Returns the time since the last frame. On the first frame, and when time goes backward, that is a step so long
    /// that the spray starts afresh.
    fn advance_clock(&mut self, time_s: f64) -> f64 {
        match self.last_frame_time_s.replace(time_s) {
            Some(last_s) if time_s >= last_s => (time_s - last_s).min(RESET_TIME_STEP_S),
            _ => RESET_TIME_STEP_S,
        }
    }

    /// Makes the bind groups again, after a resource in them has been replaced.
    fn rebind(&mut self) {
        self.shadows.bind(&self.pipelines, &self.bindings);
        self.wakes.bind(&self.pipelines.device, &self.bindings, &self.hull_masks.buffer);
        let scene = SceneBindings {
            panorama_map: &self.sky.panorama_map,
            hull_masks: &self.hull_masks.buffer,
            wake_map: &self.wakes.map,
            terrain_map: &self.terrain_maps.map.whole,
            terrain_shadow_map: &self.terrain_maps.shadow_map,
        };
        self.frame_group = Some(self.bindings.bind_group(&self.pipelines, &scene));
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("quality", &self.pipelines.quality).finish_non_exhaustive()
    }
}
