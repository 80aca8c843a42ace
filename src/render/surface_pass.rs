//! Draws the sea's surface, as CDLOD patches that the vertex shader displaces.
//!
//! The sea is seen at a grazing angle, so most of its triangles are thinner than a pixel. A GPU shades a block of pixels
//! for each triangle however little of it is covered, which would run the sea's long shader several times a pixel.
//! *Forward* shading accepts that. *Deferred* shading avoids it, in three passes:
//!
//! 1. `surface_geometry.wgsl` draws the patches into a G-buffer, with one sample a pixel.
//! 2. `surface_deferred.wgsl` shades each pixel of that once.
//! 3. `surface_composite.wgsl` draws the patches again in the main pass, with its samples and its depth buffer, and looks
//!    their colours up.
//!
//! `surface.wgsl` has the shading itself.

use glam::UVec2;

use super::cdlod::{Grid, Patch, PatchMesh};
use super::pipelines::{InstanceBuffer, Output, PipelineFactory, PipelineSpec};
use super::surface_targets::SurfaceTargets;
use crate::Camera;
use crate::gpu::resources::wgsl;

/// Bow waves lift the surface too, so culling allows this much more than the waves' own reach.
const BOW_WAVE_REACH_M: f64 = 1.0;

const VERTEX_SOURCE: &str =
    wgsl!("render/cdlod", "render/surface_place", "render/surface_vertex", "render/surface_g_buffer");
const SHADING_SOURCE: &str = wgsl!(
    "render/noise",
    "render/foam",
    "render/rain_rings",
    "render/terrain_material",
    "render/white_water",
    "render/surface_reflection",
    "render/surface_refraction",
    "render/surface"
);

enum LitPipelines {
    Forward(wgpu::RenderPipeline),
    Deferred { geometry: wgpu::RenderPipeline, shading: wgpu::RenderPipeline, composite: wgpu::RenderPipeline },
}

impl LitPipelines {
    fn new(pipelines: &PipelineFactory) -> Self {
        let shading_source = SHADING_SOURCE.to_owned();
        if !pipelines.quality.defers_sea_shading() {
            let source = shading_source + wgsl!("render/surface_forward");
            return Self::Forward(patch_pipeline(pipelines, Output::Opaque, &source));
        }
        let source =
            &(shading_source + wgsl!("render/full_screen", "render/surface_g_buffer", "render/surface_deferred"));
        let spec =
            PipelineSpec { label: "surface shading", output: Output::SurfaceShading, source, vertex_buffers: &[] };
        Self::Deferred {
            geometry: patch_pipeline(pipelines, Output::SurfaceGeometry, wgsl!("render/surface_geometry")),
            shading: pipelines.create_with_layout(&spec, &pipelines.surface_shading_layout),
            composite: patch_pipeline(pipelines, Output::Opaque, wgsl!("render/surface_composite")),
        }
    }

    fn for_main_pass(&self) -> &wgpu::RenderPipeline {
        match self {
            Self::Forward(pipeline) | Self::Deferred { composite: pipeline, .. } => pipeline,
        }
    }
}

pub(super) struct SurfacePass {
    /// They are compiled for the first frame, when it is known whether the shading needs its code for land.
    lit_pipelines: Option<LitPipelines>,
    /// While there is one, it is used instead.
    unlit_pipeline: Option<wgpu::RenderPipeline>,
    mesh: PatchMesh,
    patches: Vec<Patch>,
    instances: InstanceBuffer,
}

impl SurfacePass {
    pub fn new(pipelines: &PipelineFactory) -> Self {
        Self {
            lit_pipelines: None,
            unlit_pipeline: None,
            mesh: PatchMesh::new(&pipelines.device, pipelines.quality.patch_quads()),
            patches: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device),
        }
    }

    pub fn recompile(&mut self, pipelines: &PipelineFactory) {
        self.lit_pipelines = None;
        let is_unlit = self.unlit_pipeline.take().is_some();
        self.set_unlit(pipelines, is_unlit);
    }

    pub fn set_unlit(&mut self, pipelines: &PipelineFactory, is_unlit: bool) {
        if is_unlit != self.unlit_pipeline.is_some() {
            self.unlit_pipeline =
                is_unlit.then(|| patch_pipeline(pipelines, Output::Opaque, wgsl!("render/surface_unlit")));
        }
    }

    /// Selects the patches to draw, and returns the grid that they lie on.
    pub fn prepare(
        &mut self,
        pipelines: &PipelineFactory,
        queue: &wgpu::Queue,
        camera: &Camera,
        size: UVec2,
        wave_reach_m: f64,
    ) -> Grid {
        if self.lit_pipelines.is_none() {
            self.lit_pipelines = Some(LitPipelines::new(pipelines));
        }
        let grid = Grid::new(camera, f64::from(size.x) / f64::from(size.y), wave_reach_m + BOW_WAVE_REACH_M);
        self.patches.clear();
        grid.select_sea_patches(&mut self.patches);
        self.instances.fill(&pipelines.device, queue, &self.patches);
        grid
    }

    /// Records the first two passes of deferred shading. `bind_frame` sets a pass's first two bind groups.
    pub fn shade(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        targets: &SurfaceTargets,
        bind_frame: impl Fn(&mut wgpu::RenderPass),
    ) {
        let (Some(LitPipelines::Deferred { geometry, shading, .. }), None) =
            (&self.lit_pipelines, &self.unlit_pipeline)
        else {
            return;
        };
        let mut pass = targets.begin_geometry_pass(encoder);
        bind_frame(&mut pass);
        self.draw_patches(&mut pass, geometry);
        drop(pass);

        let mut pass = targets.begin_shading_pass(encoder);
        bind_frame(&mut pass);
        pass.set_bind_group(2, &targets.shading_group, &[]);
        pass.set_pipeline(shading);
        pass.draw(0..3, 0..1);
    }

    /// Draws the sea in the main pass.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, own_group: &wgpu::BindGroup) {
        // The sky has the same layout, and relies on this group staying bound.
        pass.set_bind_group(2, own_group, &[]);
        let lit_pipeline = self.lit_pipelines.as_ref().map(LitPipelines::for_main_pass);
        if let Some(pipeline) = self.unlit_pipeline.as_ref().or(lit_pipeline) {
            self.draw_patches(pass, pipeline);
        }
    }

    pub fn draw_patches(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        self.mesh.draw(pass, &self.instances.buffer, 0..self.patches.len() as u32);
    }
}

/// A pipeline that draws the patches with this fragment stage.
fn patch_pipeline(pipelines: &PipelineFactory, output: Output, fragment_source: &str) -> wgpu::RenderPipeline {
    let source = &[VERTEX_SOURCE, fragment_source].concat();
    pipelines.create(&PipelineSpec { label: "surface", output, source, vertex_buffers: &[Some(Patch::LAYOUT)] })
}
