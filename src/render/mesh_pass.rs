//! Draws meshes: as the eye, the sun and the surface see them.

use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3, DVec4, Vec3};

use super::bindings::Bindings;
use super::frame::Frame;
use super::hulls::looms;
use super::mesh::{CUTOUT_ALPHA, Mesh, Transparency, Vertex};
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

    /// Lengths of [`Mesh::hawser`] that hang between two points as a line `length_m` long would.
    pub fn line(rope: MeshId, [start_m, end_m]: [DVec3; 2], length_m: f64) -> impl Iterator<Item = Self> {
        const PIECES: u8 = 6;
        let span_m = start_m.distance(end_m);
        let sag_m = (0.375 * span_m.max(0.5 * length_m) * (length_m - span_m)).max(0.0).sqrt();
        let point_m = move |share: f64| start_m.lerp(end_m, share) - DVec3::Y * 4.0 * sag_m * share * (1.0 - share);
        (0..PIECES).map(move |piece| {
            let [from_m, to_m] = [piece, piece + 1].map(|it| point_m(f64::from(it) / f64::from(PIECES)));
            let turn = glam::DQuat::from_rotation_arc(DVec3::X, (to_m - from_m).normalize_or(DVec3::X));
            Self::new(rope, BodyState::at(from_m).with_rotation(turn), DVec3::new(from_m.distance(to_m), 1.0, 1.0))
        })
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

/// `render/mesh.wgsl`'s fourth view, which blends what the direct one left out as translucent.
const TRANSLUCENT_VIEW: u32 = 3;

/// The bind groups that hold a piece's texture, in `render/mesh.wgsl` and in `render/shadow.wgsl`.
const TEXTURE_GROUP: u32 = 2;
const SHADOW_TEXTURE_GROUP: u32 = 1;

/// 72 MB of vertices. The largest model would not fit in the 256 MiB that a device must allow a buffer.
const PIECE_TRIANGLES: usize = 500_000;

/// Three scaled axes, and the origin relative to the camera.
type Placement = [Vec3; 4];

/// For each vertex: what its texture's alpha is multiplied by, and the alpha from which it is drawn as solid.
type Alpha = [f32; 2];

/// Many models mark a whole hull as blended. Drawing what is all but opaque as solid keeps its faces in order.
const NEARLY_OPAQUE: f32 = 0.98;

/// Triangles that share a material, and fit in one buffer.
struct Piece {
    transparency: Transparency,
    vertices: wgpu::Buffer,
    alphas: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
    texture: wgpu::BindGroup,
}

struct Uploaded {
    pieces: Vec<Piece>,
    bounds: [DVec3; 2],
    bytes: u64,
}

impl Uploaded {
    fn new(pipelines: &Pipelines, queue: &wgpu::Queue, mesh: &Mesh) -> Self {
        let (device, mut bytes) = (&pipelines.device, 0);
        let mut pieces = Vec::new();
        for (run, material) in mesh.parts() {
            let solid_from = match material.transparency {
                Transparency::Opaque => 0.0,
                Transparency::Cutout => CUTOUT_ALPHA,
                Transparency::Blended => NEARLY_OPAQUE,
            };
            let alpha = |vertex: u32| [mesh.opacities.get(vertex as usize).copied().unwrap_or(1.0), solid_from];
            let view = textures::of_image(device, queue, &material.texture);
            bytes += texture_bytes(view.texture());
            let texture = bind_group(device, &pipelines.map_layout, &[wgpu::BindingResource::TextureView(&view)]);
            // A mesh's indices run through its vertices in order, so a piece spans about as many of each.
            for indices in mesh.indices[run.start as usize..run.end as usize].chunks(3 * PIECE_TRIANGLES) {
                let (first, last) = indices.iter().fold((u32::MAX, 0), |(a, b), &it| (a.min(it), b.max(it)));
                let (vertices, indices) = (
                    &mesh.vertices[first as usize..=last as usize],
                    Vec::from_iter(indices.iter().map(|it| it - first)),
                );
                let alphas: Vec<Alpha> = (first..=last).map(alpha).collect();
                bytes += (size_of_val(vertices) + size_of_val(&*alphas) + size_of_val(&*indices)) as u64;
                pieces.push(Piece {
                    transparency: material.transparency,
                    alphas: buffer_of(device, "mesh alphas", &alphas, wgpu::BufferUsages::VERTEX),
                    vertices: buffer_of(device, "mesh vertices", vertices, wgpu::BufferUsages::VERTEX),
                    indices: buffer_of(device, "mesh indices", &indices, wgpu::BufferUsages::INDEX),
                    count: indices.len() as u32,
                    texture: texture.clone(),
                });
            }
        }
        Self { pieces, bounds: mesh.bounds(), bytes }
    }

    /// The sphere round it, relative to the camera.
    fn sphere(&self, world_from_mesh: DAffine3, camera: &Camera) -> (DVec3, f64) {
        let [least_m, greatest_m] = self.bounds.map(|it| world_from_mesh.transform_point3(it));
        (least_m.midpoint(greatest_m) - camera.position_m, 0.5 * least_m.distance(greatest_m))
    }
}

pub(super) struct MeshPass {
    views: [wgpu::RenderPipeline; 3],
    shadow: wgpu::RenderPipeline,
    /// Compiled when a mesh first needs them.
    see_through: Option<SeeThroughPipelines>,
    shadow_group: wgpu::BindGroup,
    meshes: Vec<Uploaded>,
    /// The land's structures, each with where it stands.
    scenery: Vec<(Uploaded, DAffine3)>,
    placements: Vec<Placement>,
    /// Runs of instances of one mesh.
    runs: Vec<(MeshId, Range<u32>)>,
    instances: InstanceBuffer,
}

struct SeeThroughPipelines {
    translucent: wgpu::RenderPipeline,
    cutout_shadow: wgpu::RenderPipeline,
}

const BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Placement>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Alpha>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![8 => Float32x2],
    }),
];

fn view_pipeline(pipelines: &Pipelines, view: u32, onto: Onto) -> wgpu::RenderPipeline {
    let source = format!("const VIEW = {view};\n{}", wgsl!("render/mesh_vertex", "render/mesh"));
    pipelines.make("meshes", onto, &source, &BUFFERS)
}

fn shadow_pipeline(pipelines: &Pipelines, onto: Onto) -> wgpu::RenderPipeline {
    pipelines.make("shadows", onto, wgsl!("render/mesh_vertex", "render/shadow"), &BUFFERS)
}

impl MeshPass {
    pub fn new(pipelines: &Pipelines, bindings: &Bindings) -> Self {
        Self {
            views: [(View::Direct, Onto::Picture), (View::Mirrored, Onto::Mirror), (View::Through, Onto::Mirror)]
                .map(|(view, onto)| view_pipeline(pipelines, view as u32, onto)),
            shadow: shadow_pipeline(pipelines, Onto::Shadows),
            see_through: None,
            shadow_group: bind_group(
                &pipelines.device,
                &pipelines.shadow_layout,
                &[bindings.frame.as_entire_binding()],
            ),
            meshes: Vec::new(),
            scenery: Vec::new(),
            placements: Vec::new(),
            runs: Vec::new(),
            instances: InstanceBuffer::new(&pipelines.device, 1024),
        }
    }

    pub fn add(&mut self, pipelines: &Pipelines, queue: &wgpu::Queue, mesh: &Mesh) -> MeshId {
        let uploaded = self.upload(pipelines, queue, mesh);
        self.meshes.push(uploaded);
        MeshId(self.meshes.len() - 1)
    }

    pub fn set_scenery(&mut self, pipelines: &Pipelines, queue: &wgpu::Queue, scenery: &[(Mesh, DAffine3)]) {
        self.scenery = scenery.iter().map(|(mesh, place)| (self.upload(pipelines, queue, mesh), *place)).collect();
    }

    fn upload(&mut self, pipelines: &Pipelines, queue: &wgpu::Queue, mesh: &Mesh) -> Uploaded {
        if mesh.parts().any(|(_, material)| material.transparency != Transparency::Opaque) {
            self.see_through.get_or_insert_with(|| SeeThroughPipelines {
                translucent: view_pipeline(pipelines, TRANSLUCENT_VIEW, Onto::Over),
                cutout_shadow: shadow_pipeline(pipelines, Onto::CutoutShadows),
            });
        }
        Uploaded::new(pipelines, queue, mesh)
    }

    pub fn bytes(&self) -> u64 {
        self.meshes.iter().chain(self.scenery.iter().map(|it| &it.0)).map(|it| it.bytes).sum()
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
        let placed = |DAffine3 { matrix3: axes, translation }| {
            [axes.x_axis, axes.y_axis, axes.z_axis, translation - camera.position_m].map(|it| it.as_vec3())
        };
        self.placements.extend(self.scenery.iter().map(|it| placed(it.1)));
        for run in
            instances.chunk_by(|a, b| a.mesh == b.mesh).filter(|run| !self.meshes[run[0].mesh.0].pieces.is_empty())
        {
            let first = self.placements.len() as u32;
            self.placements.extend(run.iter().map(Instance::world_from_mesh).map(placed));
            self.runs.push((run[0].mesh, first..self.placements.len() as u32));
        }
        self.instances.fill(device, queue, &self.placements);
        let (centre_m, radius_m) = self.largest(camera, instances);
        frame.largest_m = centre_m.extend(radius_m).as_vec4().into();
        let (sun, mut scenery) =
            (frame.sun_direction.as_dvec3(), self.scenery.iter().map(|it| it.0.sphere(it.1, camera)));
        let view = if scenery.any(|(centre_m, radius_m)| centre_m.length() < radius_m + 300.0) {
            // Among scenery, shadows lie round the camera. They move in whole texels, so that their edges do not crawl.
            let reach_m = (3.0 * camera.position_m.y.abs()).max(64.0).log2().ceil().exp2();
            let centre_m = (camera.position_m + 0.6 * reach_m * camera.axes().z_axis).with_y(0.0);
            let mut view = shadow_view(centre_m, reach_m, sun);
            view.w_axis = (view.w_axis * 128.0).round() / 128.0;
            view * DMat4::from_translation(camera.position_m)
        } else {
            shadow_view(centre_m, 1.7 * radius_m + 1.0, sun)
        };
        frame.shadow_from_relative = view.as_mat4().to_cols_array();
    }

    /// The sphere round the mesh that looks largest, relative to the camera.
    fn largest(&self, camera: &Camera, instances: &[Instance]) -> (DVec3, f64) {
        let drawn = instances.iter().filter(|it| !self.meshes[it.mesh.0].pieces.is_empty());
        let spheres = drawn.map(|it| self.meshes[it.mesh.0].sphere(it.world_from_mesh(), camera));
        spheres.max_by(|a, b| looms(a.0, a.1).total_cmp(&looms(b.0, b.1))).unwrap_or_default()
    }

    pub fn cast_shadows(&self, encoder: &mut wgpu::CommandEncoder, shadows: &wgpu::TextureView) {
        use Transparency::{Blended, Cutout, Opaque};
        let depth = (shadows, super::DepthDirection::Reversed);
        let pass = &mut begin(encoder, "shadows", None, depth, &[&self.shadow_group]);
        self.draw_with(pass, &self.shadow, SHADOW_TEXTURE_GROUP, &[Opaque]);
        if let Some(see_through) = &self.see_through {
            self.draw_with(pass, &see_through.cutout_shadow, SHADOW_TEXTURE_GROUP, &[Cutout, Blended]);
        }
    }

    /// Draws all that is solid.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: View) {
        use Transparency::{Blended, Cutout, Opaque};
        self.draw_with(pass, &self.views[view as usize], TEXTURE_GROUP, &[Opaque, Cutout, Blended]);
    }

    /// Blends the rest over the picture, in no particular order. The sea and the sky must have been drawn.
    pub fn draw_translucent(&self, pass: &mut wgpu::RenderPass) {
        if let Some(see_through) = &self.see_through {
            self.draw_with(pass, &see_through.translucent, TEXTURE_GROUP, &[Transparency::Blended]);
        }
    }

    fn draw_with(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        texture_group: u32,
        kinds: &[Transparency],
    ) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        let scenery = (0..).zip(&self.scenery).map(|(index, (mesh, _))| (mesh, index..index + 1));
        for (mesh, instances) in self.runs.iter().map(|(mesh, run)| (&self.meshes[mesh.0], run.clone())).chain(scenery)
        {
            for piece in mesh.pieces.iter().filter(|piece| kinds.contains(&piece.transparency)) {
                pass.set_vertex_buffer(2, piece.alphas.slice(..));
                pass.set_vertex_buffer(0, piece.vertices.slice(..));
                pass.set_index_buffer(piece.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.set_bind_group(texture_group, &piece.texture, &[]);
                pass.draw_indexed(0..piece.count, 0, instances.clone());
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
