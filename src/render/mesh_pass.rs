//! Keeps the meshes, and draws them with instancing: in the main pass, in the two water views, and into the shadow maps.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, DMat4, Mat4};

use super::bindings::FrameBindings;
use super::frame::Frame;
use super::gpu_mesh::{GpuMesh, INSTANCE_SLOT, InstanceTransform, Primitive};
use super::instance::BoundingSphere;
use super::mesh::{Mesh, PlacedMesh};
use super::mesh_pipelines::{MeshPipelines, Stage, Variant};
use super::pipelines::{InstanceBuffer, PipelineFactory, View};
use super::{Instance, Lamp, MeshId, shadow_projection};
use crate::error::require_or;
use crate::{BodyState, Camera, ErrorKind, Result};

/// Within this distance of a structure, the shadow map follows the camera and not a mesh.
const STRUCTURE_SHADOW_RANGE_M: f64 = 300.0;
/// The joints of one frame fit in 64 MB.
const MAX_JOINTS: usize = 1 << 20;

pub(super) struct MeshPass {
    pipelines: MeshPipelines,
    meshes: BTreeMap<MeshId, GpuMesh>,
    /// No id is given out twice.
    next_id: usize,
    /// The land's static meshes.
    structures: Vec<Structure>,
    transforms: Vec<InstanceTransform>,
    transform_buffer: InstanceBuffer,
    joints: Vec<Mat4>,
    draws: Vec<Draw>,
    /// Each of these has one instance, and the farthest is first.
    blended_draws: Vec<Draw>,
}

struct Structure {
    mesh: GpuMesh,
    world_from_mesh: DAffine3,
}

/// One primitive, and a range of this frame's transforms.
#[derive(Clone)]
struct Draw {
    primitive: Primitive,
    is_posed: bool,
    transforms: Range<u32>,
}

impl MeshPass {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            pipelines: MeshPipelines::default(),
            meshes: BTreeMap::new(),
            next_id: 0,
            structures: Vec::new(),
            transforms: Vec::new(),
            transform_buffer: InstanceBuffer::new(device),
            joints: Vec::new(),
            draws: Vec::new(),
            blended_draws: Vec::new(),
        }
    }

    pub fn recompile(&mut self) {
        self.pipelines = MeshPipelines::default();
    }

    pub fn add(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, mesh: &Mesh) -> MeshId {
        let id = MeshId(self.next_id);
        self.next_id += 1;
        self.meshes.insert(id, GpuMesh::upload(pipelines, queue, mesh));
        id
    }

    pub fn remove(&mut self, id: MeshId) -> bool {
        self.meshes.remove(&id).is_some()
    }

    pub fn set_structures(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, structures: &[PlacedMesh]) {
        let upload = |placed: &PlacedMesh| Structure {
            mesh: GpuMesh::upload(pipelines, queue, &placed.mesh),
            world_from_mesh: placed.world_from_mesh,
        };
        self.structures = structures.iter().map(upload).collect();
    }

    /// Passes if every instance has one of these meshes, and a pose from that mesh.
    pub fn check(&self, instances: &[Instance]) -> Result<()> {
        let mut joints = 0;
        for instance in instances {
            let mesh = self.meshes.get(&instance.mesh);
            require_or(
                mesh.is_some(),
                ErrorKind::UnknownId,
                "an instance names a mesh that this renderer was not given",
            )?;
            if let Some(pose) = instance.pose {
                let rig = mesh.and_then(|mesh| Some(&mesh.skin.as_ref()?.rig));
                let is_its_own =
                    rig.is_some_and(|rig| pose.playheads.iter().all(|playhead| playhead.clip < rig.clips.len()));
                require_or(is_its_own, ErrorKind::UnknownId, "an instance has a pose from another mesh's animation")?;
                joints += rig.map_or(0, |rig| rig.joints.len());
            }
        }
        require_or(
            joints <= MAX_JOINTS,
            ErrorKind::TooLarge,
            "the instances have over a million joints; pose fewer of them",
        )
    }

    pub fn bytes(&self) -> u64 {
        let structures = self.structures.iter().map(|structure| &structure.mesh);
        self.meshes.values().chain(structures).map(|mesh| mesh.bytes).sum()
    }

    /// Every lamp, in the world.
    pub fn lamps(&self, instances: &[Instance]) -> impl Iterator<Item = Lamp> {
        let structures = self.structures.iter().map(|structure| (&structure.mesh, structure.world_from_mesh));
        let placed = instances.iter().map(|instance| (&self.meshes[&instance.mesh], instance.world_from_mesh()));
        placed
            .chain(structures)
            .flat_map(|(mesh, world_from_mesh)| mesh.lamps.iter().map(move |lamp| lamp.transformed(world_from_mesh)))
    }

    /// Uploads this frame's transforms, and puts the focus mesh and the shadow projections into the frame uniform.
    pub fn prepare(
        &mut self,
        pipelines: &PipelineFactory,
        queue: &wgpu::Queue,
        camera: &Camera,
        instances: &[Instance],
        frame: &mut Frame,
    ) {
        self.list_draws(camera, instances);
        self.transform_buffer.fill(&pipelines.device, queue, &self.transforms);
        let views = [View::Direct, View::Reflection, View::Refraction].map(Stage::Opaque);
        for stage in views.into_iter().chain([Stage::Blended, Stage::Shadow]) {
            self.compile(pipelines, stage);
        }

        let focus = self.most_prominent_sphere(camera, instances);
        frame.focus_mesh_centre_m = focus.centre_m.as_vec3();
        frame.focus_mesh_radius_m = focus.radius_m as f32;
        let (to_sun, is_ashore) = (frame.sun_direction.as_dvec3(), self.is_near_a_structure(camera));
        let shadow_from_relative = if is_ashore {
            shadow_projection::around_camera(camera, to_sun)
        } else {
            shadow_projection::around_mesh(focus, to_sun)
        };
        let occlusion_from_relative = shadow_projection::from_above(camera, focus, is_ashore);
        frame.shadow_from_relative =
            [shadow_from_relative, occlusion_from_relative].map(|matrix| matrix.as_mat4().to_cols_array());
    }

    /// Uploads the joints that [`prepare`](Self::prepare) found, and returns whether their buffer was replaced.
    pub fn upload_joints(&self, device: &wgpu::Device, queue: &wgpu::Queue, bindings: &mut FrameBindings) -> bool {
        bindings.joints.fill(device, queue, &self.joints)
    }

    /// Compiles whatever this frame's meshes need for a stage.
    pub fn compile(&mut self, pipelines: &PipelineFactory, stage: Stage) {
        for draw in if stage == Stage::Blended { &self.blended_draws } else { &self.draws } {
            self.pipelines.compile(pipelines, Variant::new(stage, &draw.primitive.material, draw.is_posed));
        }
    }

    fn list_draws(&mut self, camera: &Camera, instances: &[Instance]) {
        let Self { meshes, structures, transforms, joints, draws, blended_draws, .. } = self;
        transforms.clear();
        joints.clear();
        draws.clear();
        let mut add_draws = |mesh: &GpuMesh, is_posed: bool, span: Range<usize>| {
            let transforms = span.start as u32..span.end as u32;
            draws.extend(mesh.primitives.iter().map(|primitive| Draw {
                primitive: primitive.clone(),
                is_posed,
                transforms: transforms.clone(),
            }));
        };
        for run in instances.chunk_by(|a, b| a.mesh == b.mesh && a.pose.is_some() == b.pose.is_some()) {
            let (mesh, first) = (&meshes[&run[0].mesh], transforms.len());
            for instance in run {
                transforms.push(InstanceTransform::new(
                    instance.world_from_mesh(),
                    &instance.state,
                    joints.len(),
                    camera,
                ));
                if let Some((pose, skin)) = instance.pose.zip(mesh.skin.as_ref()) {
                    let mesh_from_file = DMat4::from(skin.mesh_from_file).as_mat4();
                    joints.extend(
                        skin.rig.joint_matrices(pose.playheads, pose.share).map(|matrix| mesh_from_file * matrix),
                    );
                }
            }
            add_draws(mesh, run[0].pose.is_some(), first..transforms.len());
        }
        for structure in structures {
            transforms.push(InstanceTransform::new(structure.world_from_mesh, &BodyState::default(), 0, camera));
            add_draws(&structure.mesh, false, transforms.len() - 1..transforms.len());
        }

        blended_draws.clear();
        for draw in draws.iter().filter(|draw| draw.primitive.material.is_blended) {
            blended_draws
                .extend(draw.transforms.clone().map(|index| Draw { transforms: index..index + 1, ..draw.clone() }));
        }
        let distance_m = |draw: &Draw| transforms[draw.transforms.start as usize].distance_m(draw.primitive.centre);
        blended_draws.sort_by(|a, b| distance_m(b).total_cmp(&distance_m(a)));
    }

    /// The bounding sphere of the instance that looks largest, which is called the focus mesh.
    fn most_prominent_sphere(&self, camera: &Camera, instances: &[Instance]) -> BoundingSphere {
        let spheres = instances.iter().filter_map(|instance| {
            let mesh = &self.meshes[&instance.mesh];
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

    /// Draws the meshes for one stage. The opaque stages draw some of a blended material too, where its alpha is nearly 1.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, stage: Stage) {
        pass.set_vertex_buffer(INSTANCE_SLOT, self.transform_buffer.buffer.slice(..));
        for draw in if stage == Stage::Blended { &self.blended_draws } else { &self.draws } {
            if let Some(pipeline) = self.pipelines.get(Variant::new(stage, &draw.primitive.material, draw.is_posed)) {
                pass.set_pipeline(pipeline);
                draw.primitive.draw(pass, stage.material_group(), draw.transforms.clone());
            }
        }
    }
}
