//! Creates the render pipelines, and begins the render passes that they draw in.
//!
//! WGSL has no `#include`, so a pipeline's source is joined from the ocean's sampling functions, the files in
//! [`SHADER_LIBRARY`], and the stage's own files.

use std::sync::OnceLock;

use super::bindings::{FRAME_LAYOUT, HULL_MASK_BINDING};
use super::gpu_material::MATERIAL_LAYOUT;
use super::{DepthDirection, Quality, Targets};
use crate::gpu::resources::{Slot, buffer, group_layout, module, pipeline_layout, wgsl};
use crate::gpu::{Ocean, ShaderParts};

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const HDR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const MOTION_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Float;
pub(super) const G_BUFFER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// The functions and bindings that every drawing stage may use.
const SHADER_LIBRARY: &str = wgsl!(
    "render/frame",
    "render/common",
    "render/patterns",
    "render/cloud_cover",
    "render/terrain_maps",
    "render/lighting",
    "render/tone_mapping",
    "render/water_optics",
    "render/caustics",
    "render/wake_map",
    "render/hull_masks"
);

/// The ways in which opaque things are seen. The numbers are those of `VIEW` in `render/mesh.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum View {
    /// Straight from the camera, in the main pass.
    Direct = 0,
    /// Mirrored in the sea's surface.
    Reflection = 1,
    /// Through the sea's surface, from above.
    Refraction = 2,
}

/// Where a pipeline's output goes, which decides its formats, its blending and its bind groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    /// The main pass, with depth writes.
    Opaque,
    /// The main pass, blended by premultiplied alpha and with no depth writes.
    Blended,
    /// The reflection or the refraction.
    WaterView,
    /// The sea's G-buffer.
    SurfaceGeometry,
    /// The sea's shaded pixels, wherever the G-buffer's depth is not the farthest.
    SurfaceShading,
    /// The shadow map, with no fragment stage.
    Shadow,
    /// The shadow map, through a fragment stage that alpha-tests the texture in group 1.
    AlphaTestedShadow,
    /// The reflection or the refraction, from points.
    WaterViewPoints,
    /// A host's motion vectors, tested against its depth.
    Motion,
}

/// What differs from one render pipeline to the next.
pub(super) struct PipelineSpec<'a> {
    pub label: &'a str,
    pub output: Output,
    /// The stage's own WGSL, with one vertex and one fragment entry point.
    pub source: &'a str,
    pub vertex_buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
}

/// The code that the drawing shaders are compiled with. What a scene never has costs nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Effects {
    /// Land, shelter, surf and flow maps.
    pub has_maps: bool,
    /// Stars, the moon and lamps.
    pub has_night: bool,
    pub has_rain: bool,
    /// Streaks of foam, and heaps of it on toppling crests.
    pub has_gale: bool,
}

/// Holds what all of one renderer's pipelines have in common.
pub(super) struct PipelineFactory {
    pub device: wgpu::Device,
    pub quality: Quality,
    pub effects: Effects,
    /// The main pass's targets. Shaders tone-map before the samples are resolved, which keeps bright edges smooth.
    pub targets: Targets,
    /// Group 0 of every pipeline but those for shadows.
    pub frame_layout: wgpu::BindGroupLayout,
    /// One texture array, which is the usual layout of a pipeline's own group.
    pub texture_layout: wgpu::BindGroupLayout,
    /// The own group of the pipeline that shades the sea: the water views and the G-buffer.
    pub surface_shading_layout: wgpu::BindGroupLayout,
    /// Group 0 of the shadow pipelines. It holds a projection and the joints, since they draw on a texture in the full group.
    pub shadow_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    /// A sampler for each way of wrapping along u and v, smooth and pixelated.
    pub material_samplers: [[[OnceLock<wgpu::Sampler>; 2]; 3]; 3],
}

impl PipelineFactory {
    pub fn new(device: &wgpu::Device, targets: Targets, quality: Quality) -> Self {
        let layout = |slots| group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, slots);
        Self {
            device: device.clone(),
            quality,
            effects: Effects::default(),
            material_samplers: Default::default(),
            material_layout: layout(&MATERIAL_LAYOUT),
            targets,
            frame_layout: layout(&FRAME_LAYOUT),
            texture_layout: layout(&[Slot::Map]),
            surface_shading_layout: layout(&[Slot::Map, Slot::Integers]),
            shadow_layout: layout(&[Slot::Uniform, Slot::Input]),
        }
    }

    /// Drawing reads the wakes from their map, so its shaders leave out the sum that makes them.
    pub fn parts(&self) -> ShaderParts {
        ShaderParts { has_maps: self.effects.has_maps, has_wakes: false }
    }

    /// Creates a pipeline whose own bind group holds one texture array.
    pub fn create(&self, spec: &PipelineSpec) -> wgpu::RenderPipeline {
        self.create_with_layout(spec, &self.texture_layout)
    }

    /// Creates a pipeline whose own bind group has the given layout.
    pub fn create_with_layout(&self, spec: &PipelineSpec, own_layout: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
        let Effects { has_night, has_rain, has_gale, .. } = self.effects;
        let prelude = format!(
            "const HULL_MASK_BINDING = {HULL_MASK_BINDING};\nconst HAS_NIGHT = {has_night};\nconst HAS_RAIN = {has_rain};\n\
             const HAS_GALE = {has_gale};\n"
        );
        let source = prelude + &Ocean::specialised_wgsl(1, self.parts()) + SHADER_LIBRARY + spec.source;
        let module = &module(&self.device, spec.label, &source);

        let targets = self.targets_of(spec.output);
        let is_blended = spec.output == Output::Blended;
        let is_shading = spec.output == Output::SurfaceShading;
        let blend = is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let colour_target = [Some(wgpu::ColorTargetState { blend, ..targets.colour.into() })];
        let fragment = wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: if spec.output == Output::AlphaTestedShadow { &[] } else { &colour_target },
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(spec.label),
            layout: Some(&self.layout_of(spec.output, own_layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: spec.vertex_buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: if spec.output == Output::WaterViewPoints {
                    wgpu::PrimitiveTopology::PointList
                } else {
                    Default::default()
                },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: targets.depth,
                depth_write_enabled: Some(!is_blended && !is_shading && spec.output != Output::Motion),
                depth_compare: Some(if is_shading {
                    wgpu::CompareFunction::NotEqual
                } else {
                    targets.direction.compare()
                }),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: targets.samples, ..Default::default() },
            fragment: (spec.output != Output::Shadow).then_some(fragment),
            multiview_mask: None,
            cache: None,
        })
    }

    fn targets_of(&self, output: Output) -> Targets {
        let offscreen = Targets::new(HDR_FORMAT, DEPTH_FORMAT);
        match output {
            Output::Opaque | Output::Blended => self.targets,
            Output::Motion => Targets { colour: MOTION_FORMAT, ..self.targets },
            Output::WaterView | Output::WaterViewPoints | Output::SurfaceShading => {
                offscreen.with_direction(self.targets.direction)
            }
            Output::SurfaceGeometry => {
                Targets::new(G_BUFFER_FORMAT, DEPTH_FORMAT).with_direction(self.targets.direction)
            }
            Output::Shadow | Output::AlphaTestedShadow => offscreen,
        }
    }

    fn layout_of(&self, output: Output, own_layout: &wgpu::BindGroupLayout) -> wgpu::PipelineLayout {
        let device = &self.device;
        match output {
            Output::Shadow => pipeline_layout(device, &[&self.shadow_layout]),
            Output::AlphaTestedShadow => pipeline_layout(device, &[&self.shadow_layout, own_layout]),
            Output::SurfaceGeometry => {
                pipeline_layout(device, &[&self.frame_layout, &Ocean::bind_group_layout(device)])
            }
            Output::Opaque
            | Output::Blended
            | Output::WaterView
            | Output::WaterViewPoints
            | Output::SurfaceShading
            | Output::Motion => {
                pipeline_layout(device, &[&self.frame_layout, &Ocean::bind_group_layout(device), own_layout])
            }
        }
    }
}

/// A colour attachment, and where to resolve its samples if it is multisampled.
pub(super) struct ColourTarget<'a> {
    pub view: &'a wgpu::TextureView,
    pub resolve_target: Option<&'a wgpu::TextureView>,
}

/// Begins a render pass that clears its colour to transparent black and its depth to the farthest.
pub(super) fn begin_cleared_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colour: Option<ColourTarget>,
    depth: &wgpu::TextureView,
    depth_direction: DepthDirection,
) -> wgpu::RenderPass<'a> {
    let colour_attachment = colour.map(|ColourTarget { view, resolve_target }| {
        let store = if resolve_target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
    });
    let depth_ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(depth_direction.farthest()), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: colour_attachment.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(depth_ops),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// A buffer of per-instance data that is refilled every frame, and grows when it must.
pub(super) struct InstanceBuffer {
    pub buffer: wgpu::Buffer,
}

impl InstanceBuffer {
    const INITIAL_BYTES: u64 = 16 * 1024;

    pub fn new(device: &wgpu::Device) -> Self {
        Self::with_capacity(device, Self::INITIAL_BYTES)
    }

    fn with_capacity(device: &wgpu::Device, bytes: u64) -> Self {
        use wgpu::BufferUsages as Usages;
        Self { buffer: buffer(device, "instances", bytes, Usages::VERTEX | Usages::STORAGE | Usages::COPY_DST) }
    }

    /// Returns whether the buffer was replaced.
    pub fn fill<T: bytemuck::Pod>(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, instances: &[T]) -> bool {
        let bytes = size_of_val(instances) as u64;
        let must_grow = bytes > self.buffer.size();
        if must_grow {
            *self = Self::with_capacity(device, 2 * bytes);
        }
        queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(instances));
        must_grow
    }
}
