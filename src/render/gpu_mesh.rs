//! A mesh on the GPU: its buffers and materials, and the vertex layouts that `render/mesh_vertex.wgsl` reads.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use wgpu::{BufferUsages, vertex_attr_array};

use super::Lamp;
use super::gpu_material::{GpuMaterial, MaterialUploader};
use super::instance::BoundingSphere;
use super::mesh::{Mesh, Skin, Vertex};
use super::pipelines::PipelineFactory;
use crate::appearance::rig::BoundVertex;
use crate::gpu::resources::buffer_of;
use crate::{BodyState, Camera};

/// This many triangles are 90 MB of vertices. The largest model would not fit in one buffer of the 256 MiB that every
/// device must allow.
const MAX_PRIMITIVE_TRIANGLES: usize = 500_000;

const VERTEX_SLOT: u32 = 0;
pub(super) const INSTANCE_SLOT: u32 = 1;
const SKIN_SLOT: u32 = 2;

/// The vertex buffers of the mesh pipelines, in the order of their slots. Only a mesh in a pose has the last.
pub(super) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<InstanceTransform>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Float32x3, 10 => Float32x3, 11 => Uint32
        ],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<BoundVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![12 => Float32x3, 13 => Float32x3, 14 => Uint16x4, 15 => Float32x4],
    }),
];

/// The twin of `InstanceTransform` in `render/mesh_vertex.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct InstanceTransform {
    x_axis: Vec3,
    y_axis: Vec3,
    z_axis: Vec3,
    origin_m: Vec3,
    velocity_m_s: Vec3,
    angular_velocity_rad_s: Vec3,
    first_joint: u32,
}

impl InstanceTransform {
    pub fn new(world_from_mesh: DAffine3, motion: &BodyState, first_joint: usize, camera: &Camera) -> Self {
        Self {
            x_axis: world_from_mesh.matrix3.x_axis.as_vec3(),
            y_axis: world_from_mesh.matrix3.y_axis.as_vec3(),
            z_axis: world_from_mesh.matrix3.z_axis.as_vec3(),
            origin_m: (world_from_mesh.translation - camera.position_m).as_vec3(),
            velocity_m_s: motion.velocity_m_s.as_vec3(),
            angular_velocity_rad_s: motion.angular_velocity_rad_s.as_vec3(),
            first_joint: first_joint as u32,
        }
    }

    /// How far a point of the mesh is from the camera.
    pub fn distance_m(&self, point: Vec3) -> f32 {
        (self.origin_m + self.x_axis * point.x + self.y_axis * point.y + self.z_axis * point.z).length()
    }
}

/// An uploaded mesh.
pub(super) struct GpuMesh {
    pub primitives: Vec<Primitive>,
    pub lamps: Vec<Lamp>,
    /// Its vertices are in the primitives.
    pub skin: Option<Skin>,
    /// The least and greatest corner of its bounding box, on its own axes.
    bounds: [DVec3; 2],
    pub bytes: u64,
}

impl GpuMesh {
    pub fn upload(pipelines: &PipelineFactory, queue: &wgpu::Queue, mesh: &Mesh) -> Self {
        let (mut primitives, mut materials) = (Vec::new(), MaterialUploader::default());
        for (indices, material) in mesh.submeshes() {
            let material = materials.upload(pipelines, queue, material);
            for chunk in indices.chunks(3 * MAX_PRIMITIVE_TRIANGLES) {
                primitives.push(Primitive::upload(&pipelines.device, mesh, chunk, material.clone()));
            }
        }
        let bytes = materials.bytes() + primitives.iter().map(Primitive::buffer_bytes).sum::<u64>();
        let skin = mesh.skin.as_ref().map(|skin| Skin { rig: skin.rig.clone(), vertices: Vec::new(), ..*skin });
        Self { primitives, lamps: mesh.lamps.clone(), skin, bounds: mesh.bounds(), bytes }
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
#[derive(Clone)]
pub(super) struct Primitive {
    pub material: GpuMaterial,
    /// The mean of its vertices, by which blended primitives are sorted.
    pub centre: Vec3,
    vertices: wgpu::Buffer,
    bound_vertices: Option<wgpu::Buffer>,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Primitive {
    /// Uploads some of a mesh's triangles, with the span of vertices that they use. A mesh's indices run through its
    /// vertices roughly in order, so that span is no longer than it need be.
    fn upload(device: &wgpu::Device, mesh: &Mesh, mesh_indices: &[u32], material: GpuMaterial) -> Self {
        let first = mesh_indices.iter().copied().min().unwrap_or(0);
        let last = mesh_indices.iter().copied().max().unwrap_or(0);
        let span = first as usize..=last as usize;
        let indices: Vec<u32> = mesh_indices.iter().map(|index| index - first).collect();
        let bound_vertices = mesh.skin.as_ref().map(|skin| {
            let bound: Vec<_> =
                span.clone().map(|vertex| skin.vertices.get(vertex).copied().unwrap_or_default()).collect();
            buffer_of(device, "mesh skin", &bound, BufferUsages::VERTEX)
        });
        let vertices = &mesh.vertices[span];
        Self {
            material,
            centre: vertices.iter().map(|vertex| vertex.position).sum::<Vec3>() / vertices.len() as f32,
            vertices: buffer_of(device, "mesh vertices", vertices, BufferUsages::VERTEX),
            bound_vertices,
            indices: buffer_of(device, "mesh indices", &indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
        }
    }

    fn buffer_bytes(&self) -> u64 {
        self.vertices.size() + self.bound_vertices.as_ref().map_or(0, wgpu::Buffer::size) + self.indices.size()
    }

    /// Draws a range of the transforms in [`INSTANCE_SLOT`], with the material bound as `material_group`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, material_group: u32, instances: Range<u32>) {
        pass.set_vertex_buffer(VERTEX_SLOT, self.vertices.slice(..));
        if let Some(bound_vertices) = &self.bound_vertices {
            pass.set_vertex_buffer(SKIN_SLOT, bound_vertices.slice(..));
        }
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_bind_group(material_group, &self.material.group, &[]);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}
