//! Draws heightfields, on a grid like the sea's.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::grid::{Detail, Grid, PATCH_LAYOUT, patch_indices};
use super::mesh_pass::View;
use super::pipelines::{InstanceBuffer, Onto, Pipelines};
use crate::gpu::resources::{Slot, bind_group, buffer_of, group_layout, uniform, wgsl};
use crate::{Camera, Heightfield};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FieldUniform {
    north_west_m: Vec2,
    cell_m: Vec2,
    nodes: UVec2,
    eye_height_m: f32,
    patch_quads: f32,
}

struct Field {
    heightfield: Heightfield,
    /// How far (m) it reaches above or below still water.
    reach_m: f64,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
    patches: Range<u32>,
}

pub(super) struct LandPass {
    /// As the eye sees it, and mirrored. The sea draws its own bed.
    views: [wgpu::RenderPipeline; 2],
    quads: u32,
    indices: wgpu::Buffer,
    fields: Vec<Field>,
    patches: Vec<Vec3>,
    instances: InstanceBuffer,
}

impl LandPass {
    pub fn new(pipelines: &Pipelines, heightfields: &[Heightfield]) -> Self {
        let (device, quads) = (&pipelines.device, pipelines.quality.patch_quads().max(16));
        let layout = group_layout(device, wgpu::ShaderStages::VERTEX, &[Slot::Uniform, Slot::Input]);
        let view = |(is_mirrored, onto)| {
            let source =
                format!("const IS_MIRRORED = {is_mirrored};\n{}", wgsl!("render/patch", "render/shore", "render/land"));
            pipelines.make_with("land", onto, &source, &[Some(PATCH_LAYOUT)], &layout)
        };
        let field = |heightfield: &Heightfield| {
            let heights = buffer_of(device, "heightfield", &heightfield.heights_m, wgpu::BufferUsages::STORAGE);
            let uniform = uniform::<FieldUniform>(device, "heightfield");
            Field {
                heightfield: heightfield.clone(),
                reach_m: heightfield.heights_m.iter().map(|it| it.abs()).fold(0.0, f32::max).into(),
                group: bind_group(device, &layout, &[uniform.as_entire_binding(), heights.as_entire_binding()]),
                uniform,
                patches: 0..0,
            }
        };
        Self {
            views: [(false, Onto::Picture), (true, Onto::Mirror)].map(view),
            quads,
            indices: patch_indices(device, quads),
            fields: heightfields.iter().map(field).collect(),
            patches: Vec::new(),
            instances: InstanceBuffer::new(device, 16 * 1024),
        }
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, camera: &Camera, grid: &Grid) {
        self.patches.clear();
        for field in &mut self.fields {
            let (chart, first) = (field.heightfield.chart(), self.patches.len() as u32);
            let bounds_m = chart.bounds_m();
            let below_m =
                field.heightfield.height_m(camera.position_m.xz().clamp(bounds_m[0] + 0.01, bounds_m[1] - 0.01));
            let eye_height_m = camera.position_m.y - below_m.unwrap_or(0.0).max(0.0);
            let smallest_patch_m = 0.25 * chart.cell_m().min_element() * f64::from(self.quads);
            grid.land_patches(
                &Detail { eye_height_m, smallest_patch_m, reach_m: field.reach_m, bounds_m },
                &mut self.patches,
            );
            field.patches = first..self.patches.len() as u32;
            let uniform = FieldUniform {
                north_west_m: (chart.north_west_m() - grid.anchor_m).as_vec2(),
                cell_m: chart.cell_m().as_vec2(),
                nodes: chart.nodes,
                eye_height_m: eye_height_m as f32,
                patch_quads: self.quads as f32,
            };
            queue.write_buffer(&field.uniform, 0, bytes_of(&uniform));
        }
        self.instances.fill(device, queue, &self.patches);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: View) {
        let Some(pipeline) = self.views.get(view as usize) else { return };
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.instances.0.slice(..));
        for field in &self.fields {
            pass.set_bind_group(2, &field.group, &[]);
            pass.draw_indexed(0..6 * self.quads * self.quads, 0, field.patches.clone());
        }
    }

    pub fn bytes(&self) -> u64 {
        self.fields.iter().map(|it| size_of_val(&*it.heightfield.heights_m) as u64).sum()
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(FieldUniform, "Field", wgsl!("render/patch"); north_west_m, cell_m, nodes, eye_height_m, patch_quads);
}
