//! A mesh on the GPU: its buffers and textures, and the vertex layout that `render/mesh_vertex.wgsl` reads.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use wgpu::BufferUsages;

use super::instance::BoundingSphere;
use super::mesh::{CUTOUT_ALPHA, Mesh, Transparency, Vertex};
use super::pipelines::PipelineFactory;
use super::textures;
use crate::Camera;
use crate::gpu::resources::{bind_group, buffer_of, texture_bytes};

/// This many triangles are 72 MB of vertices. The largest model would not fit in one buffer of the 256 MiB that every
/// device must allow.
const MAX_PRIMITIVE_TRIANGLES: usize = 500_000;
/// Many models mark a whole hull as blended. Drawing what is all but opaque with depth writes keeps its faces in order.
const NEARLY_OPAQUE_ALPHA: f32 = 0.98;

const VERTEX_SLOT: u32 = 0;
pub(super) const INSTANCE_SLOT: u32 = 1;
const ALPHA_SLOT: u32 = 2;

/// The vertex buffers of every mesh pipeline, in the order of their slots.
pub(super) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<InstanceTransform>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<VertexAlpha>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![8 => Float32x2],
    }),
];

/// A mesh's scaled axes, and its origin relative to the camera.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct InstanceTransform {
    x_axis: Vec3,
    y_axis: Vec3,
    z_axis: Vec3,
    origin_m: Vec3,
}

impl InstanceTransform {
    pub fn new(world_from_mesh: DAffine3, camera: &Camera) -> Self {
        Self {
            x_axis: world_from_mesh.matrix3.x_axis.as_vec3(),
            y_axis: world_from_mesh.matrix3.y_axis.as_vec3(),
            z_axis: world_from_mesh.matrix3.z_axis.as_vec3(),
            origin_m: (world_from_mesh.translation - camera.position_m).as_vec3(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct VertexAlpha {
    /// What the texture's alpha is multiplied by.
    opacity: f32,
    /// The alpha from which a fragment is drawn as opaque.
    min_opaque_alpha: f32,
}

/// An uploaded mesh.
pub(super) struct GpuMesh {
    pub primitives: Vec<Primitive>,
    /// The least and greatest corner of its bounding box, on its own axes.
    bounds: [DVec3; 2],
    pub bytes: u64,
}

impl GpuMesh {
    pub fn upload(pipelines: &PipelineFactory, queue: &wgpu::Queue, mesh: &Mesh) -> Self {
        let device = &pipelines.device;
        let mut primitives = Vec::new();
        let mut bytes = 0;
        for (indices, material) in mesh.submeshes() {
            let view = textures::from_image(device, queue, &material.texture);
            bytes += texture_bytes(view.texture());
            let texture = bind_group(device, &pipelines.texture_layout, &[wgpu::BindingResource::TextureView(&view)]);
            for chunk in indices.chunks(3 * MAX_PRIMITIVE_TRIANGLES) {
                primitives.push(Primitive::upload(device, mesh, chunk, material.transparency, texture.clone()));
            }
        }
        bytes += primitives.iter().map(Primitive::buffer_bytes).sum::<u64>();
        Self { primitives, bounds: mesh.bounds(), bytes }
    }

    pub fn is_empty(&self) -> bool {
        self.primitives.is_empty()
    }

    pub fn bounding_sphere(&self, world_from_mesh: DAffine3, camera: &Camera) -> BoundingSphere {
        let [corner_m, opposite_m] = self.bounds.map(|corner| world_from_mesh.transform_point3(corner));
        BoundingSphere {
            centre_m: corner_m.midpoint(opposite_m) - camera.position_m,
            radius_m: 0.5 * corner_m.distance(opposite_m),
        }
    }
}

/// Triangles that share a material and fit in one buffer, and so take one draw call.
pub(super) struct Primitive {
    pub transparency: Transparency,
    vertices: wgpu::Buffer,
    alphas: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
    texture: wgpu::BindGroup,
}

impl Primitive {
    /// Uploads some of a mesh's triangles, with the span of vertices that they use. A mesh's indices run through its
    /// vertices roughly in order, so that span is no longer than it need be.
    fn upload(
        device: &wgpu::Device,
        mesh: &Mesh,
        mesh_indices: &[u32],
        transparency: Transparency,
        texture: wgpu::BindGroup,
    ) -> Self {
        let first = mesh_indices.iter().copied().min().unwrap_or(0);
        let last = mesh_indices.iter().copied().max().unwrap_or(0);
        let span = first as usize..=last as usize;
        let indices: Vec<u32> = mesh_indices.iter().map(|index| index - first).collect();

        let min_opaque_alpha = match transparency {
            Transparency::Opaque => 0.0,
            Transparency::Cutout => CUTOUT_ALPHA,
            Transparency::Blended => NEARLY_OPAQUE_ALPHA,
        };
        let alphas: Vec<VertexAlpha> =
            span.clone().map(|vertex| VertexAlpha { opacity: mesh.opacity(vertex), min_opaque_alpha }).collect();
        Self {
            transparency,
            vertices: buffer_of(device, "mesh vertices", &mesh.vertices[span], BufferUsages::VERTEX),
            alphas: buffer_of(device, "mesh alphas", &alphas, BufferUsages::VERTEX),
            indices: buffer_of(device, "mesh indices", &indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
            texture,
        }
    }

    fn buffer_bytes(&self) -> u64 {
        self.vertices.size() + self.alphas.size() + self.indices.size()
    }

    /// Draws a range of the transforms in [`INSTANCE_SLOT`], with the texture bound as `texture_group`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, texture_group: u32, instances: Range<u32>) {
        pass.set_vertex_buffer(VERTEX_SLOT, self.vertices.slice(..));
        pass.set_vertex_buffer(ALPHA_SLOT, self.alphas.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_bind_group(texture_group, &self.texture, &[]);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}
