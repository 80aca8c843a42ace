//! The foam maps that follow the camera, and the pass that ages them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};

use super::sampling::sampling_kernel;
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Dispatch, Slot, buffer, texture_bytes, uniform, wgsl};
use crate::sea::whitecaps::{BUILD_S, DECAY_S};

const LEVELS: u32 = 3;
const FINEST_TEXEL_M: f64 = 0.25;
const COARSEST_TEXEL_M: f64 = FINEST_TEXEL_M * 4_u32.pow(LEVELS - 1) as f64;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FoamStep {
    moved_m: Vec2,
    seconds: f32,
    build_s: f32,
    decay_s: f32,
    padding: f32,
}

#[derive(Debug)]
pub(super) struct Foam {
    pub map: Mipmapped,
    pub step: Dispatch,
    /// The middle of the maps, in whole metres.
    pub anchor_m: DVec2,
    /// The same place in the water, which the current carries along with the maps' texels.
    anchor_in_water_m: DVec2,
    time_s: Option<f64>,
    uniform: wgpu::Buffer,
    covers: wgpu::Buffer,
}

impl Foam {
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, size: u32) -> Self {
        let map = mipmapper.texture(device, "ocean foam", [size, size, LEVELS]);
        let covers = buffer(device, "ocean foam", u64::from(4 * size * size * LEVELS), wgpu::BufferUsages::STORAGE);
        let uniform = uniform::<FoamStep>(device, "ocean foam step");
        let kernel =
            sampling_kernel(device, "ocean foam", wgsl!("ocean/foam"), &[Slot::Uniform, Slot::Output, Slot::OutputMap]);
        let resources =
            [uniform.as_entire_binding(), covers.as_entire_binding(), wgpu::BindingResource::TextureView(&map.top)];
        let step = kernel.dispatch(device, &resources, [size / 8, size / 8, LEVELS]);
        Self { map, step, anchor_m: DVec2::ZERO, anchor_in_water_m: DVec2::ZERO, time_s: None, uniform, covers }
    }

    /// Readies the next step.
    pub fn advance(&mut self, queue: &wgpu::Queue, time_s: f64, focus_m: DVec2, current_m_s: DVec2) {
        let anchor_m = (focus_m / COARSEST_TEXEL_M).round() * COARSEST_TEXEL_M;
        let (moved_m, seconds) = match self.time_s {
            Some(before_s) if before_s <= time_s => {
                let moved_m = anchor_m - self.anchor_m - current_m_s * (time_s - before_s);
                self.anchor_in_water_m += moved_m;
                (moved_m.as_vec2(), (time_s - before_s) as f32)
            }
            _ => {
                self.anchor_in_water_m = anchor_m - current_m_s * time_s;
                // As if the maps had come from far away, which leaves nothing on them.
                (Vec2::splat(1e9), 0.0)
            }
        };
        (self.anchor_m, self.time_s) = (anchor_m, Some(time_s));
        let step = FoamStep { moved_m, seconds, build_s: BUILD_S as f32, decay_s: DECAY_S as f32, padding: 0.0 };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&step));
    }

    /// The side (m) of the finest map.
    pub fn span_m(&self) -> f64 {
        FINEST_TEXEL_M * f64::from(self.map.texture.width())
    }

    /// Where the anchor falls in the coarsest map.
    pub fn anchor_uv(&self) -> Vec2 {
        (self.anchor_in_water_m / (COARSEST_TEXEL_M * f64::from(self.map.texture.width()))).fract_gl().as_vec2()
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(&self.map.texture) + self.covers.size()
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(FoamStep, "FoamStep", wgsl!("ocean/foam"); moved_m, seconds, build_s, decay_s);
}
