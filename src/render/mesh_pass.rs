//! Draws meshes: as the eye, the sun and the surface see them.

use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3, DVec4, Vec3};

use super::bindings::Bindings;
use super::frame::Frame;
use super::hulls::looms;
use super::mesh::{Mesh, Vertex};
use super::pipelines::{InstanceBuffer, Onto, Pipelines, begin};
use super::textures;
use crate::error::check;
use crate::gpu::resources::{bind_group, buffer_of, texture_bytes, wgsl};
use crate::{BodyState, Camera, Result};

/// Names a mesh that a [`Renderer`](super::Renderer) has been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(pub(super) usize);

/// One mesh to draw, and where. Keep instances in the same order from picture to picture: a wake knows its hull by it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// What to draw.
    pub mesh: MeshId,
    /// Its position and rotation, and the velocity by which it leaves foam.
    pub state: BodyState,
    /// How much to stretch it along its own axes. For the built-in meshes, this is the body's size (m).
    pub scale: DVec3,
}

impl Instance {
    /// A mesh on a body.
    pub fn new(mesh: MeshId, state: BodyState, scale: DVec3) -> Self {
        Self { mesh, state, scale }
    }

    pub(super) fn world_from_mesh(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.state.world_from_body, self.state.position_m)
    }

    pub(super) fn check(&self) -> Result<()> {
        check("an instance's scale", self.scale.length(), 0.0..=1e6).and_then(|()| self.state.check())
    }
}

/// As in `render/mesh.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum View {
    Direct,
    Mirrored,
    Through,
}

/// Three scaled axes, and the origin relative to the camera.
type Placement = [Vec3; 4];

struct Uploaded {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Runs of indices, each with its texture.
    parts: Vec<(Range<u32>, wgpu::BindGroup)>,
    bounds: [DVec3; 2],
}

pub(super) struct MeshPass {
    views: [wgpu::RenderPipeline; 3],
    shadow: wgpu::RenderPipeline,
    shadow_group: wgpu::BindGroup,
    meshes: Vec<Uploaded>,
    pub bytes: u64,
    placements: Vec<Placement>,
    /// Runs of instances of one mesh.
    runs: Vec<(MeshId, Range<u32>)>,
    instances: InstanceBuffer,
}

impl MeshPass {
    pub fn new(pipelines: &Pipelines, bindings: &Bindings) -> Self {
        let vertex = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2],
        };
        let placement = wgpu::VertexBufferLayout {
            array_stride: size_of::<Placement>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
        };
        let buffers = [Some(vertex), Some(placement)];
        let view = |(view, onto)| {
            let source = format!("const VIEW = {};\n{}", view as u32, wgsl!("render/mesh_vertex", "render/mesh"));
            pipelines.make("meshes", onto, &source, &buffers)
        };
        Self {
            views: [(View::Direct, Onto::Picture), (View::Mirrored, Onto::Mirror), (View::Through, Onto::Mirror)]
                .map(view),
            shadow: pipelines.make("shadows", Onto::Shadows, wgsl!("render/mesh_vertex", "render/shadow"), &buffers),
            shadow_group: bind_group(
                &pipelines.device,
                &pipelines.shadow_layout,
                &[bindings.frame.as_entire_binding()],
            ),
            meshes: Vec::new(),
            bytes: 0,
            placements: Vec::new(),
            runs: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device, 1024),
        }
    }

    pub fn add(&mut self, pipelines: &Pipelines, queue: &wgpu::Queue, mesh: &Mesh) -> MeshId {
        let device = &pipelines.device;
        let part = |(indices, image)| {
            let view = textures::of_image(device, queue, image);
            self.bytes += texture_bytes(view.texture());
            (indices, bind_group(device, &pipelines.map_layout, &[wgpu::BindingResource::TextureView(&view)]))
        };
        let uploaded = Uploaded {
            vertices: buffer_of(device, "mesh vertices", &mesh.vertices, wgpu::BufferUsages::VERTEX),
            indices: buffer_of(device, "mesh indices", &mesh.indices, wgpu::BufferUsages::INDEX),
            parts: mesh.parts().map(part).collect(),
            bounds: mesh.bounds(),
        };
        self.bytes += uploaded.vertices.size() + uploaded.indices.size();
        self.meshes.push(uploaded);
        MeshId(self.meshes.len() - 1)
    }

    pub fn has(&self, mesh: MeshId) -> bool {
        mesh.0 < self.meshes.len()
    }

    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        camera: &Camera,
        instances: &[Instance],
        frame: &mut Frame,
    ) {
        self.placements.clear();
        self.runs.clear();
        for run in
            instances.chunk_by(|a, b| a.mesh == b.mesh).filter(|run| !self.meshes[run[0].mesh.0].parts.is_empty())
        {
            let first = self.placements.len() as u32;
            self.placements.extend(run.iter().map(Instance::world_from_mesh).map(
                |DAffine3 { matrix3: axes, translation }| {
                    [axes.x_axis, axes.y_axis, axes.z_axis, translation - camera.position_m].map(|it| it.as_vec3())
                },
            ));
            self.runs.push((run[0].mesh, first..self.placements.len() as u32));
        }
        self.instances.fill(device, queue, &self.placements);
        let (centre_m, radius_m) = self.largest(camera, instances);
        frame.largest_m = centre_m.extend(radius_m).as_vec4().into();
        frame.shadow_from_relative =
            shadow_view(centre_m, 1.7 * radius_m + 1.0, frame.sun_direction.as_dvec3()).as_mat4().to_cols_array();
    }

    /// The sphere round the mesh that looks largest, relative to the camera.
    fn largest(&self, camera: &Camera, instances: &[Instance]) -> (DVec3, f64) {
        let spheres = instances.iter().filter(|it| !self.meshes[it.mesh.0].parts.is_empty()).map(|instance| {
            let [least_m, greatest_m] =
                self.meshes[instance.mesh.0].bounds.map(|it| instance.world_from_mesh().transform_point3(it));
            (least_m.midpoint(greatest_m) - camera.position_m, 0.5 * least_m.distance(greatest_m))
        });
        spheres.max_by(|a, b| looms(a.0, a.1).total_cmp(&looms(b.0, b.1))).unwrap_or_default()
    }

    pub fn cast_shadows(&self, encoder: &mut wgpu::CommandEncoder, shadows: &wgpu::TextureView) {
        self.draw_with(&mut begin(encoder, "shadows", None, shadows, &[&self.shadow_group]), &self.shadow);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: View) {
        self.draw_with(pass, &self.views[view as usize]);
    }

    fn draw_with(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        for (mesh, instances) in &self.runs {
            let mesh = &self.meshes[mesh.0];
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (indices, texture) in &mesh.parts {
                pass.set_bind_group(2, texture, &[]);
                pass.draw_indexed(indices.clone(), 0, instances.clone());
            }
        }
    }
}

/// The sun's view of what lies within `reach_m` of a point. Depth falls from 1 with the distance from the sun.
fn shadow_view(centre_m: DVec3, reach_m: f64, sun: DVec3) -> DMat4 {
    let across = DVec3::Y.cross(sun).normalize_or(DVec3::X);
    let row = |axis: DVec3, middle: f64| axis.extend(middle - axis.dot(centre_m));
    DMat4::from_cols(
        row(across / reach_m, 0.0),
        row(sun.cross(across) / reach_m, 0.0),
        row(sun / (8.0 * reach_m), 0.5),
        DVec4::W,
    )
    .transpose()
}
