//! Draws meshes.

use glam::{DMat3, DVec3, Vec3};

use super::canvas::{InstanceBuffer, Stages};
use super::mesh::{Mesh, Vertex};
use crate::gpu::Ocean;
use crate::gpu::resources::{buffer_of, wgsl};
use crate::{BodyState, Camera};

/// Names a mesh that a [`Renderer`](super::Renderer) has been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(usize);

/// One mesh to draw, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// What to draw.
    pub mesh: MeshId,
    /// Its position and rotation.
    pub state: BodyState,
    /// How much to stretch it along its own axes. For the built-in meshes, this is the body's size (m).
    pub scale: DVec3,
}

impl Instance {
    /// A mesh on a body.
    pub fn new(mesh: MeshId, state: BodyState, scale: DVec3) -> Self {
        Self { mesh, state, scale }
    }
}

/// Three scaled axes, and the origin relative to the camera.
type Placement = [Vec3; 4];

pub(super) struct MeshPass {
    pipeline: wgpu::RenderPipeline,
    /// Each mesh's vertices and indices.
    meshes: Vec<[wgpu::Buffer; 2]>,
    placements: Vec<Placement>,
    instances: InstanceBuffer,
}

impl MeshPass {
    pub fn new(stages: &Stages) -> Self {
        let vertex = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4],
        };
        let placement = wgpu::VertexBufferLayout {
            array_stride: size_of::<Placement>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![3 => Float32x3, 4 => Float32x3, 5 => Float32x3, 6 => Float32x3],
        };
        let source = Ocean::wgsl(1) + wgsl!("render/frame", "render/lighting", "render/mesh");
        let pipeline = stages.pipeline("meshes", &source, &[Some(vertex), Some(placement)]);
        Self {
            pipeline,
            meshes: Vec::new(),
            placements: Vec::new(),
            instances: InstanceBuffer::new(stages.device, 1024),
        }
    }

    pub fn add(&mut self, device: &wgpu::Device, mesh: &Mesh) -> MeshId {
        self.meshes.push([
            buffer_of(device, "mesh vertices", &mesh.vertices, wgpu::BufferUsages::VERTEX),
            buffer_of(device, "mesh indices", &mesh.indices, wgpu::BufferUsages::INDEX),
        ]);
        MeshId(self.meshes.len() - 1)
    }

    pub fn has(&self, mesh: MeshId) -> bool {
        mesh.0 < self.meshes.len()
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, camera: &Camera, instances: &[Instance]) {
        self.placements.clear();
        self.placements.extend(instances.iter().map(|Instance { state, scale, .. }| {
            let axes = DMat3::from_quat(state.world_from_body).mul_diagonal_scale(*scale);
            [axes.x_axis, axes.y_axis, axes.z_axis, state.position_m - camera.position_m].map(|it| it.as_vec3())
        }));
        self.instances.fill(device, queue, &self.placements);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: &[Instance]) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        let mut first = 0;
        for run in instances.chunk_by(|a, b| a.mesh == b.mesh) {
            let [vertices, indices] = &self.meshes[run[0].mesh.0];
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..indices.size() as u32 / 4, 0, first..first + run.len() as u32);
            first += run.len() as u32;
        }
    }
}
