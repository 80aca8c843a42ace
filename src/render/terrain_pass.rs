//! Draws heightfields, as CDLOD patches like the sea's.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3Swizzles};

use super::cdlod::{Grid, LodSurface, Patch, PatchMesh};
use super::pipelines::{InstanceBuffer, Output, PipelineFactory, PipelineSpec, View};
use crate::gpu::resources::{Slot, bind_group, buffer_of, group_layout, uniform, wgsl};
use crate::{Camera, Heightfield};

/// The fewest quads along a patch, whatever the quality.
const MIN_PATCH_QUADS: u32 = 16;
/// The finest patch has quads of this share of a heightfield's cell.
const MIN_QUAD_IN_CELLS: f64 = 0.25;
/// The ground under the camera is looked up this far inside a heightfield's edge, where it is sure to have a height.
const EDGE_INSET_M: f64 = 0.01;

const SOURCE: &str = wgsl!("render/cdlod", "render/terrain_material", "render/terrain");

/// The twin of `Heightfield` in `render/cdlod.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct HeightfieldUniform {
    north_west_m: Vec2,
    cell_m: Vec2,
    nodes: UVec2,
    eye_height_m: f32,
    patch_quads: f32,
    level_m: f32,
    padding: f32,
}

/// The heights of any number of heightfields that share them.
#[derive(Clone)]
struct GpuHeights {
    buffer: wgpu::Buffer,
    /// The lowest and the highest.
    range_m: [f64; 2],
}

impl GpuHeights {
    fn upload(device: &wgpu::Device, heights_m: &[f32]) -> Self {
        let extreme_m = |of: fn(f32, f32) -> f32| heights_m.iter().copied().reduce(of).unwrap_or_default().into();
        let buffer = buffer_of(device, "heightfield", heights_m, wgpu::BufferUsages::STORAGE);
        Self { buffer, range_m: [extreme_m(f32::min), extreme_m(f32::max)] }
    }
}

struct GpuHeightfield {
    heightfield: Heightfield,
    heights: GpuHeights,
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// Which of this frame's patches are its own.
    patches: Range<u32>,
}

impl GpuHeightfield {
    fn new(
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        heightfield: &Heightfield,
        heights: GpuHeights,
    ) -> Self {
        let uniform = uniform::<HeightfieldUniform>(device, "heightfield");
        Self {
            heightfield: heightfield.clone(),
            bind_group: bind_group(device, layout, &[uniform.as_entire_binding(), heights.buffer.as_entire_binding()]),
            heights,
            uniform,
            patches: 0..0,
        }
    }

    /// The camera's height above the nearest part of this heightfield, or above the sea if that is higher.
    fn eye_height_m(&self, camera: &Camera, level_m: f64) -> f64 {
        let [min_m, max_m] = self.heightfield.chart().bounds_m();
        let nearest_m = camera.position_m.xz().clamp(min_m + EDGE_INSET_M, max_m - EDGE_INSET_M);
        camera.position_m.y - self.heightfield.height_m(nearest_m).unwrap_or(level_m).max(level_m)
    }
}

pub(super) struct TerrainPass {
    direct_pipeline: wgpu::RenderPipeline,
    reflection_pipeline: wgpu::RenderPipeline,
    patch_quads: u32,
    mesh: PatchMesh,
    fields: Vec<GpuHeightfield>,
    patches: Vec<Patch>,
    instances: InstanceBuffer,
    bytes: u64,
}

impl TerrainPass {
    pub fn new(pipelines: &PipelineFactory, heightfields: &[Heightfield]) -> Self {
        let device = &pipelines.device;
        let patch_quads = pipelines.quality.patch_quads().max(MIN_PATCH_QUADS);
        let layout = group_layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Uniform, Slot::Input]);
        let create_pipeline = |output| {
            let source = &format!("const IS_REFLECTION = {};\n{SOURCE}", output == Output::WaterView);
            let spec = PipelineSpec { label: "terrain", output, source, vertex_buffers: &[Some(Patch::LAYOUT)] };
            pipelines.create_with_layout(&spec, &layout)
        };
        let mut uploaded = HashMap::new();
        let upload = |field: &Heightfield| {
            let heights = uploaded
                .entry(field.heights_m.as_ptr())
                .or_insert_with(|| GpuHeights::upload(device, &field.heights_m));
            GpuHeightfield::new(device, &layout, field, heights.clone())
        };
        let fields = heightfields.iter().map(upload).collect();
        Self {
            bytes: uploaded.values().map(|heights| heights.buffer.size()).sum(),
            direct_pipeline: create_pipeline(Output::Opaque),
            reflection_pipeline: create_pipeline(Output::WaterView),
            patch_quads,
            mesh: PatchMesh::new(device, patch_quads),
            fields,
            patches: Vec::new(),
            instances: InstanceBuffer::new(device),
        }
    }

    /// Selects each heightfield's patches, and uploads them with its uniform.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, camera: &Camera, grid: &Grid, level_m: f64) {
        self.patches.clear();
        for field in &mut self.fields {
            let chart = field.heightfield.chart();
            let [lowest_m, highest_m] = field.heights.range_m;
            let surface = LodSurface {
                eye_height_m: field.eye_height_m(camera, level_m),
                min_patch_m: MIN_QUAD_IN_CELLS * chart.cell_m().min_element() * f64::from(self.patch_quads),
                vertical_reach_m: (level_m - lowest_m).max(highest_m - level_m),
                bounds_m: chart.bounds_m(),
            };
            let first_patch = self.patches.len() as u32;
            grid.select_terrain_patches(&surface, &mut self.patches);
            field.patches = first_patch..self.patches.len() as u32;

            let uniform = HeightfieldUniform {
                north_west_m: (chart.north_west_m() - grid.anchor_m).as_vec2(),
                cell_m: chart.cell_m().as_vec2(),
                nodes: chart.nodes,
                eye_height_m: surface.eye_height_m as f32,
                patch_quads: self.patch_quads as f32,
                level_m: level_m as f32,
                padding: 0.0,
            };
            queue.write_buffer(&field.uniform, 0, bytemuck::bytes_of(&uniform));
        }
        self.instances.fill(device, queue, &self.patches);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: View) {
        pass.set_pipeline(match view {
            View::Direct => &self.direct_pipeline,
            View::Reflection => &self.reflection_pipeline,
            // The sea's shader traces the seabed for itself.
            View::Refraction => return,
        });
        for field in &self.fields {
            pass.set_bind_group(2, &field.bind_group, &[]);
            self.mesh.draw(pass, &self.instances.buffer, field.patches.clone());
        }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

#[test]
fn the_heightfield_has_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(HeightfieldUniform, "Heightfield", wgsl!("render/cdlod");
        north_west_m, cell_m, nodes, eye_height_m, patch_quads, level_m);
}
