//! Draws meshes with instancing: in the main pass, in the two water views, and into the shadow map.

use std::ops::Range;

use glam::DAffine3;

use super::bindings::FrameBindings;
use super::frame::Frame;
use super::gpu_mesh::{GpuMesh, INSTANCE_SLOT, InstanceTransform, VERTEX_BUFFERS};
use super::instance::BoundingSphere;
use super::mesh::Transparency::{self, Blended, Cutout, Opaque};
use super::mesh::{Mesh, PlacedMesh};
use super::pipelines::{InstanceBuffer, Output, PipelineFactory, PipelineSpec, View, begin_cleared_pass};
use super::{DepthDirection, Instance, MeshId, shadow_projection};
use crate::Camera;
use crate::gpu::resources::{bind_group, wgsl};

/// The value of `VIEW` in `render/mesh.wgsl` that draws the translucent fragments which the direct view discards.
const TRANSLUCENT_VIEW: u32 = 3;
/// The bind groups that hold a primitive's texture, in `render/mesh.wgsl` and in `render/shadow.wgsl`.
const TEXTURE_GROUP: u32 = 2;
const SHADOW_TEXTURE_GROUP: u32 = 1;
/// Within this distance of a structure, the shadow map follows the camera and not a mesh.
const STRUCTURE_SHADOW_RANGE_M: f64 = 300.0;

pub(super) struct MeshPass {
    /// A pipeline for each [`View`], by its number.
    view_pipelines: [wgpu::RenderPipeline; 3],
    shadow_pipeline: wgpu::RenderPipeline,
    /// These are compiled when a mesh first needs them.
    alpha_pipelines: Option<AlphaPipelines>,
    shadow_group: wgpu::BindGroup,
    /// The host's meshes, by [`MeshId`].
    meshes: Vec<GpuMesh>,
    /// The land's static meshes.
    structures: Vec<Structure>,
    /// This frame's transforms: one for each structure, and then those of the batches.
    transforms: Vec<InstanceTransform>,
    transform_buffer: InstanceBuffer,
    batches: Vec<Batch>,
}

/// The pipelines that only cutout and blended materials use.
struct AlphaPipelines {
    translucent: wgpu::RenderPipeline,
    alpha_tested_shadow: wgpu::RenderPipeline,
}

struct Structure {
    mesh: GpuMesh,
    world_from_mesh: DAffine3,
}

/// Consecutive instances of one mesh, which are drawn together.
struct Batch {
    mesh: MeshId,
    transforms: Range<u32>,
}

impl MeshPass {
    pub fn new(pipelines: &PipelineFactory, bindings: &FrameBindings) -> Self {
        let frame = bindings.frame.as_entire_binding();
        Self {
            view_pipelines: view_pipelines(pipelines),
            shadow_pipeline: shadow_pipeline(pipelines, Output::Shadow),
            alpha_pipelines: None,
            shadow_group: bind_group(&pipelines.device, &pipelines.shadow_layout, &[frame]),
            meshes: Vec::new(),
            structures: Vec::new(),
            transforms: Vec::new(),
            transform_buffer: InstanceBuffer::new(&pipelines.device),
            batches: Vec::new(),
        }
    }

    pub fn recompile(&mut self, pipelines: &PipelineFactory) {
        self.view_pipelines = view_pipelines(pipelines);
        if let Some(alpha) = &mut self.alpha_pipelines {
            alpha.translucent = view_pipeline(pipelines, TRANSLUCENT_VIEW, Output::Blended);
        }
    }

    pub fn add(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, mesh: &Mesh) -> MeshId {
        let uploaded = self.upload(pipelines, queue, mesh);
        self.meshes.push(uploaded);
        MeshId(self.meshes.len() - 1)
    }

    pub fn set_structures(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, structures: &[PlacedMesh]) {
        self.structures.clear();
        for placed in structures {
            let mesh = self.upload(pipelines, queue, &placed.mesh);
            self.structures.push(Structure { mesh, world_from_mesh: placed.world_from_mesh });
        }
    }

    fn upload(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, mesh: &Mesh) -> GpuMesh {
        let uses_alpha = mesh.submeshes().any(|(_, material)| material.transparency != Opaque);
        if uses_alpha && self.alpha_pipelines.is_none() {
            self.alpha_pipelines = Some(AlphaPipelines {
                translucent: view_pipeline(pipelines, TRANSLUCENT_VIEW, Output::Blended),
                alpha_tested_shadow: shadow_pipeline(pipelines, Output::AlphaTestedShadow),
            });
        }
        GpuMesh::upload(pipelines, queue, mesh)
    }

    pub fn contains(&self, mesh: MeshId) -> bool {
        mesh.0 < self.meshes.len()
    }

    pub fn bytes(&self) -> u64 {
        let structures = self.structures.iter().map(|structure| &structure.mesh);
        self.meshes.iter().chain(structures).map(|mesh| mesh.bytes).sum()
    }

    /// Uploads this frame's transforms, and puts the focus mesh and the shadow projection into the frame uniform.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        camera: &Camera,
        instances: &[Instance],
        frame: &mut Frame,
    ) {
        self.make_batches(camera, instances);
        self.transform_buffer.fill(device, queue, &self.transforms);

        let focus = self.most_prominent_sphere(camera, instances);
        frame.focus_mesh_centre_m = focus.centre_m.as_vec3();
        frame.focus_mesh_radius_m = focus.radius_m as f32;

        let to_sun = frame.sun_direction.as_dvec3();
        let shadow_from_relative = if self.is_near_a_structure(camera) {
            shadow_projection::around_camera(camera, to_sun)
        } else {
            shadow_projection::around_mesh(focus, to_sun)
        };
        frame.shadow_from_relative = shadow_from_relative.as_mat4().to_cols_array();
    }

    fn make_batches(&mut self, camera: &Camera, instances: &[Instance]) {
        self.transforms.clear();
        self.batches.clear();
        for structure in &self.structures {
            self.transforms.push(InstanceTransform::new(structure.world_from_mesh, camera));
        }
        for run in instances.chunk_by(|a, b| a.mesh == b.mesh) {
            let mesh = run[0].mesh;
            if self.meshes[mesh.0].is_empty() {
                continue;
            }
            let first = self.transforms.len() as u32;
            for instance in run {
                self.transforms.push(InstanceTransform::new(instance.world_from_mesh(), camera));
            }
            self.batches.push(Batch { mesh, transforms: first..self.transforms.len() as u32 });
        }
    }

    /// The bounding sphere of the instance that looks largest, which is called the focus mesh.
    fn most_prominent_sphere(&self, camera: &Camera, instances: &[Instance]) -> BoundingSphere {
        let spheres = instances.iter().filter_map(|instance| {
            let mesh = &self.meshes[instance.mesh.0];
            (!mesh.is_empty()).then(|| mesh.bounding_sphere(instance.world_from_mesh(), camera))
        });
        spheres.max_by(|a, b| a.prominence().total_cmp(&b.prominence())).unwrap_or_default()
    }

    fn is_near_a_structure(&self, camera: &Camera) -> bool {
        self.structures.iter().any(|structure| {
            let sphere = structure.mesh.bounding_sphere(structure.world_from_mesh, camera);
            sphere.centre_m.length() < sphere.radius_m + STRUCTURE_SHADOW_RANGE_M
        })
    }

    pub fn draw_shadow_map(&self, encoder: &mut wgpu::CommandEncoder, shadow_map: &wgpu::TextureView) {
        let pass = &mut begin_cleared_pass(encoder, "shadows", None, shadow_map, DepthDirection::Reversed);
        pass.set_bind_group(0, &self.shadow_group, &[]);
        self.draw(pass, &self.shadow_pipeline, SHADOW_TEXTURE_GROUP, &[Opaque]);
        if let Some(pipelines) = &self.alpha_pipelines {
            self.draw(pass, &pipelines.alpha_tested_shadow, SHADOW_TEXTURE_GROUP, &[Cutout, Blended]);
        }
    }

    /// Draws the opaque fragments of every material. A blended material has some, where its alpha is nearly 1.
    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass, view: View) {
        self.draw(pass, &self.view_pipelines[view as usize], TEXTURE_GROUP, &[Opaque, Cutout, Blended]);
    }

    /// Blends the remaining fragments over the picture, unsorted. The sea and the sky must have been drawn.
    pub fn draw_translucent(&self, pass: &mut wgpu::RenderPass) {
        if let Some(pipelines) = &self.alpha_pipelines {
            self.draw(pass, &pipelines.translucent, TEXTURE_GROUP, &[Blended]);
        }
    }

    /// Draws every primitive that has one of the given kinds of transparency.
    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        texture_group: u32,
        transparencies: &[Transparency],
    ) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(INSTANCE_SLOT, self.transform_buffer.buffer.slice(..));
        let mut draw_mesh = |mesh: &GpuMesh, transforms: Range<u32>| {
            for primitive in &mesh.primitives {
                if transparencies.contains(&primitive.transparency) {
                    primitive.draw(pass, texture_group, transforms.clone());
                }
            }
        };
        for batch in &self.batches {
            draw_mesh(&self.meshes[batch.mesh.0], batch.transforms.clone());
        }
        for (index, structure) in (0..).zip(&self.structures) {
            draw_mesh(&structure.mesh, index..index + 1);
        }
    }
}

fn view_pipelines(pipelines: &PipelineFactory) -> [wgpu::RenderPipeline; 3] {
    [
        view_pipeline(pipelines, View::Direct as u32, Output::Opaque),
        view_pipeline(pipelines, View::Reflection as u32, Output::WaterView),
        view_pipeline(pipelines, View::Refraction as u32, Output::WaterView),
    ]
}

fn view_pipeline(pipelines: &PipelineFactory, view: u32, output: Output) -> wgpu::RenderPipeline {
    let source = &format!("const VIEW = {view};\n{}", wgsl!("render/mesh_vertex", "render/mesh"));
    pipelines.create(&PipelineSpec { label: "meshes", output, source, vertex_buffers: &VERTEX_BUFFERS })
}

fn shadow_pipeline(pipelines: &PipelineFactory, output: Output) -> wgpu::RenderPipeline {
    let source = wgsl!("render/mesh_vertex", "render/shadow");
    pipelines.create(&PipelineSpec { label: "shadows", output, source, vertex_buffers: &VERTEX_BUFFERS })
}
