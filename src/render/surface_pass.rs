//! Draws the sea's surface.

use glam::{UVec2, Vec3};

use super::grid::{Grid, PATCH_LAYOUT, patch_indices};
use super::pipelines::{InstanceBuffer, Onto, Pipelines};
use crate::Camera;
use crate::gpu::resources::wgsl;

pub(super) struct SurfacePass {
    /// Made for the first picture, when it is known whether there is land.
    shaded: Option<wgpu::RenderPipeline>,
    has_land: bool,
    flat: Option<wgpu::RenderPipeline>,
    indices: wgpu::Buffer,
    patches: Vec<Vec3>,
    instances: InstanceBuffer,
}

fn pipeline(pipelines: &Pipelines, source: &str) -> wgpu::RenderPipeline {
    pipelines.make("surface", Onto::Picture, source, &[Some(PATCH_LAYOUT)])
}

impl SurfacePass {
    pub fn new(pipelines: &Pipelines) -> Self {
        Self {
            shaded: None,
            has_land: false,
            flat: None,
            indices: patch_indices(&pipelines.device, pipelines.quality.patch_quads()),
            patches: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device, 16 * 1024),
        }
    }

    pub fn set_land(&mut self, has_land: bool) {
        if std::mem::replace(&mut self.has_land, has_land) != has_land {
            self.shaded = None;
        }
    }

    pub fn set_flat(&mut self, pipelines: &Pipelines, is_flat: bool) {
        let flat = || pipeline(pipelines, wgsl!("render/patch", "render/surface_grid", "render/surface_flat"));
        self.flat = is_flat.then(|| self.flat.take().unwrap_or_else(flat));
    }

    pub fn prepare(
        &mut self,
        pipelines: &Pipelines,
        queue: &wgpu::Queue,
        camera: &Camera,
        size: UVec2,
        wave_reach_m: f64,
    ) -> Grid {
        let source = wgsl!("render/patch", "render/surface_grid", "render/foam_lace", "render/shore", "render/surface");
        self.shaded
            .get_or_insert_with(|| pipeline(pipelines, &format!("const HAS_LAND = {};\n{source}", self.has_land)));
        // Wakes lift the surface too.
        let grid = Grid::new(camera, f64::from(size.x) / f64::from(size.y), wave_reach_m + 1.0);
        grid.patches(&mut self.patches);
        self.instances.fill(&pipelines.device, queue, &self.patches);
        grid
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        let Some(pipeline) = self.flat.as_ref().or(self.shaded.as_ref()) else { return };
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.instances.0.slice(..));
        pass.draw_indexed(0..self.indices.size() as u32 / 2, 0, 0..self.patches.len() as u32);
    }
}
