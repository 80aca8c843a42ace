//! Draws the sea's surface.

use glam::{UVec2, Vec3};

use super::grid::Grid;
use super::pipelines::{InstanceBuffer, Onto, Pipelines};
use crate::Camera;
use crate::gpu::resources::{buffer_of, wgsl};

pub(super) struct SurfacePass {
    shaded: wgpu::RenderPipeline,
    flat: Option<wgpu::RenderPipeline>,
    indices: wgpu::Buffer,
    patches: Vec<Vec3>,
    instances: InstanceBuffer,
}

fn pipeline(pipelines: &Pipelines, source: &str) -> wgpu::RenderPipeline {
    let patch = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vec3>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3],
    };
    pipelines.make("surface", Onto::Picture, source, &[Some(patch)])
}

impl SurfacePass {
    pub fn new(pipelines: &Pipelines) -> Self {
        let quads = pipelines.quality.patch_quads() as u16;
        let corners = (0..quads * quads).map(|quad| quad + quad / quads);
        let indices: Vec<u16> =
            corners.flat_map(|at| [0, quads + 1, quads + 2, 0, quads + 2, 1].map(|step| at + step)).collect();
        Self {
            shaded: pipeline(pipelines, wgsl!("render/surface_grid", "render/foam_lace", "render/surface")),
            flat: None,
            indices: buffer_of(&pipelines.device, "patch", &indices, wgpu::BufferUsages::INDEX),
            patches: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device, 16 * 1024),
        }
    }

    pub fn set_flat(&mut self, pipelines: &Pipelines, is_flat: bool) {
        let flat = || pipeline(pipelines, wgsl!("render/surface_grid", "render/surface_flat"));
        self.flat = is_flat.then(|| self.flat.take().unwrap_or_else(flat));
    }

    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        camera: &Camera,
        size: UVec2,
        wave_reach_m: f64,
    ) -> Grid {
        // Wakes lift the surface too.
        let grid = Grid::new(camera, f64::from(size.x) / f64::from(size.y), wave_reach_m + 1.0);
        grid.patches(&mut self.patches);
        self.instances.fill(device, queue, &self.patches);
        grid
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(self.flat.as_ref().unwrap_or(&self.shaded));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.instances.0.slice(..));
        pass.draw_indexed(0..self.indices.size() as u32 / 2, 0, 0..self.patches.len() as u32);
    }
}
