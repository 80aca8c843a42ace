//! Draws the sea's surface, as CDLOD patches that the vertex shader displaces.
//!
//! `shaders/render/surface.wgsl` describes the shading.

use glam::UVec2;

use super::cdlod::{Grid, Patch, PatchMesh};
use super::pipelines::{InstanceBuffer, Output, PipelineFactory, PipelineSpec};
use crate::Camera;
use crate::gpu::resources::wgsl;

/// Wakes lift the surface too, so culling allows this much more than the waves' own reach.
const WAKE_REACH_M: f64 = 1.0;

const LIT_SOURCE: &str = wgsl!(
    "render/cdlod",
    "render/surface_vertex",
    "render/foam",
    "render/terrain_material",
    "render/surf",
    "render/surface_reflection",
    "render/surface_refraction",
    "render/surface"
);
const UNLIT_SOURCE: &str = wgsl!("render/cdlod", "render/surface_vertex", "render/surface_unlit");

pub(super) struct SurfacePass {
    /// It is compiled for the first frame, when it is known whether the shader needs its code for land.
    lit_pipeline: Option<wgpu::RenderPipeline>,
    /// While there is one, it is used instead.
    unlit_pipeline: Option<wgpu::RenderPipeline>,
    has_land: bool,
    mesh: PatchMesh,
    patches: Vec<Patch>,
    instances: InstanceBuffer,
}

impl SurfacePass {
    pub fn new(pipelines: &PipelineFactory) -> Self {
        Self {
            lit_pipeline: None,
            unlit_pipeline: None,
            has_land: false,
            mesh: PatchMesh::new(&pipelines.device, pipelines.quality.patch_quads()),
            patches: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device),
        }
    }

    pub fn set_has_land(&mut self, has_land: bool) {
        if has_land != self.has_land {
            self.has_land = has_land;
            self.lit_pipeline = None;
        }
    }

    pub fn set_unlit(&mut self, pipelines: &PipelineFactory, is_unlit: bool) {
        if is_unlit != self.unlit_pipeline.is_some() {
            self.unlit_pipeline = is_unlit.then(|| create_pipeline(pipelines, UNLIT_SOURCE));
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
        if self.lit_pipeline.is_none() {
            let source = format!("const HAS_LAND = {};\n{LIT_SOURCE}", self.has_land);
            self.lit_pipeline = Some(create_pipeline(pipelines, &source));
        }
        let grid = Grid::new(camera, f64::from(size.x) / f64::from(size.y), wave_reach_m + WAKE_REACH_M);
        self.patches.clear();
        grid.select_sea_patches(&mut self.patches);
        self.instances.fill(&pipelines.device, queue, &self.patches);
        grid
    }

    /// `water_views` holds the reflection and the refraction of the meshes.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, water_views: &wgpu::BindGroup) {
        // The sky and the spray have the same layout, and rely on this group staying bound.
        pass.set_bind_group(2, water_views, &[]);
        let Some(pipeline) = self.unlit_pipeline.as_ref().or(self.lit_pipeline.as_ref()) else { return };
        pass.set_pipeline(pipeline);
        self.mesh.draw(pass, &self.instances.buffer, 0..self.patches.len() as u32);
    }
}

fn create_pipeline(pipelines: &PipelineFactory, source: &str) -> wgpu::RenderPipeline {
    let vertex_buffers = &[Some(Patch::LAYOUT)];
    pipelines.create(&PipelineSpec { label: "surface", output: Output::Opaque, source, vertex_buffers })
}
