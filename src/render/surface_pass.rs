//! Draws the sea's surface.

use glam::Vec3;

use super::canvas::{InstanceBuffer, Stages};
use super::grid::Grid;
use crate::Camera;
use crate::gpu::Ocean;
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Dispatch, Kernel, buffer_of, record, wgsl};

const LACE_SIZE: u32 = 512;

pub(super) struct SurfacePass {
    pub lace: Mipmapped,
    /// Until the first picture.
    bake_lace: Option<Dispatch>,
    pipeline: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    patches: Vec<Vec3>,
    instances: InstanceBuffer,
}

impl SurfacePass {
    pub fn new(stages: &Stages, mipmapper: &Mipmapper) -> Self {
        let device = stages.device;
        let lace = mipmapper.texture(device, "foam lace", [LACE_SIZE, LACE_SIZE, 1]);
        let bake = Kernel::new(device, "foam lace", wgsl!("render/noise", "render/bake_lace"));
        let bake_lace = Some(bake.dispatch(
            device,
            &[wgpu::BindingResource::TextureView(&lace.top)],
            [LACE_SIZE / 8, LACE_SIZE / 8, 1],
        ));

        let patch = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vec3>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let source = Ocean::wgsl(1) + wgsl!("render/frame", "render/lighting", "render/surface");
        let quads = stages.quality.patch_quads() as u16;
        let corners = (0..quads * quads).map(|quad| quad + quad / quads);
        let indices: Vec<u16> =
            corners.flat_map(|at| [0, quads + 1, quads + 2, 0, quads + 2, 1].map(|step| at + step)).collect();
        Self {
            lace,
            bake_lace,
            pipeline: stages.pipeline("surface", &source, &[Some(patch)]),
            indices: buffer_of(device, "patch", &indices, wgpu::BufferUsages::INDEX),
            patches: Vec::new(),
            instances: InstanceBuffer::new(device, 16 * 1024),
        }
    }

    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        aspect: f64,
        wave_reach_m: f64,
    ) -> Grid {
        if let Some(bake) = self.bake_lace.take() {
            record(encoder, "foam lace", [&bake].into_iter().chain(&self.lace.shrink));
        }
        let grid = Grid::new(camera, aspect, wave_reach_m);
        grid.patches(&mut self.patches);
        self.instances.fill(device, queue, &self.patches);
        grid
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.instances.0.slice(..));
        pass.draw_indexed(0..self.indices.size() as u32 / 2, 0, 0..self.patches.len() as u32);
    }
}
