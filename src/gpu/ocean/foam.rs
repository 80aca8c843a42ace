//! The foam maps, and the pass that ages them.
//!
//! The maps are a clipmap: nested squares round the camera, each with texels four times as wide as the one before. They
//! use toroidal addressing, so no texel is ever copied as the camera moves. The texels drift with the current, so foam
//! is carried along without being blurred by advection.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};

use super::sampling::sampling_kernel;
use crate::gpu::mipmap::{LEVELS_PER_DISPATCH, Mipmapped, Mipmapper, four_level_dispatch, texture_with_all_levels};
use crate::gpu::resources::{Dispatch, Slot, buffer, texture_bytes, wgsl};
use crate::sea::whitecaps::{FOAM_BUILD_S, FOAM_DECAY_S};

/// The number of nested maps, which is `OCEAN_FOAM_LEVELS` in the shaders.
const LEVELS: u32 = 3;
const FINEST_TEXEL_M: f64 = 0.25;
const COARSEST_TEXEL_M: f64 = FINEST_TEXEL_M * 4_u32.pow(LEVELS - 1) as f64;

/// Moving the maps this far leaves no old foam on them.
const FAR_AWAY_M: f32 = 1e9;

/// The twin of the struct in `ocean/bindings.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct FoamStep {
    moved_m: Vec2,
    elapsed_s: f32,
    build_s: f32,
    decay_s: f32,
    read_copy: u32,
    written_copy: u32,
    padding: f32,
}

#[derive(Debug)]
pub(super) struct FoamMaps {
    pub map: Mipmapped,
    /// The pass that ages the foam by one step, and fills the first mip levels.
    pub dispatch: Dispatch,
    /// Whether that pass is compiled for a sea with a shelter or a flow map.
    pub has_maps: bool,
    /// The step that the pass is to take next.
    pub step: FoamStep,
    /// The centre of the maps in the world, in whole metres.
    pub anchor_m: DVec2,
    /// That centre in the frame of the moving water, to which the texels are fixed.
    anchor_in_water_m: DVec2,
    /// The time of the last step.
    time_s: Option<f64>,
    /// Each texel's cover in full precision, twice over, so that a flow map can carry it from one copy to the other.
    covers: wgpu::Buffer,
}

impl FoamMaps {
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, size: u32, has_maps: bool) -> Self {
        let texture = texture_with_all_levels(device, "ocean foam", [size, size, LEVELS]);
        let map = mipmapper.chain_from(device, texture, LEVELS_PER_DISPATCH);
        let cover_bytes = u64::from(2 * size * size * LEVELS) * size_of::<f32>() as u64;
        let covers = buffer(device, "ocean foam", cover_bytes, wgpu::BufferUsages::STORAGE);

        Self {
            dispatch: dispatch(device, &map, &covers, has_maps),
            has_maps,
            map,
            step: FoamStep::zeroed(),
            anchor_m: DVec2::ZERO,
            anchor_in_water_m: DVec2::ZERO,
            time_s: None,
            covers,
        }
    }

    pub fn specialise(&mut self, device: &wgpu::Device, has_maps: bool) {
        if has_maps != self.has_maps {
            self.has_maps = has_maps;
            self.dispatch = dispatch(device, &self.map, &self.covers, has_maps);
        }
    }

    /// Centres the maps on the focus, and works out the step that brings them to `time_s`.
    pub fn advance(&mut self, time_s: f64, focus_m: DVec2, current_m_s: DVec2, has_flow_map: bool) {
        let anchor_m = (focus_m / COARSEST_TEXEL_M).round() * COARSEST_TEXEL_M;
        let mut step = FoamStep { build_s: FOAM_BUILD_S as f32, decay_s: FOAM_DECAY_S as f32, ..FoamStep::zeroed() };
        step.read_copy = self.step.written_copy;
        step.written_copy = step.read_copy ^ u32::from(has_flow_map);
        match self.time_s {
            Some(last_s) if last_s <= time_s => {
                let elapsed_s = time_s - last_s;
                let moved_m = anchor_m - self.anchor_m - current_m_s * elapsed_s;
                self.anchor_in_water_m += moved_m;
                step.moved_m = moved_m.as_vec2();
                step.elapsed_s = elapsed_s as f32;
            }
            _ => {
                self.anchor_in_water_m = anchor_m - current_m_s * time_s;
                step.moved_m = Vec2::splat(FAR_AWAY_M);
            }
        }
        self.anchor_m = anchor_m;
        self.time_s = Some(time_s);
        self.step = step;
    }

    /// The side (m) of the finest map.
    pub fn finest_span_m(&self) -> f64 {
        FINEST_TEXEL_M * f64::from(self.map.texture.width())
    }

    /// The texture coordinates of the anchor in the coarsest map.
    pub fn anchor_uv(&self) -> Vec2 {
        let coarsest_span_m = COARSEST_TEXEL_M * f64::from(self.map.texture.width());
        (self.anchor_in_water_m / coarsest_span_m).fract_gl().as_vec2()
    }

    pub fn memory_bytes(&self) -> u64 {
        texture_bytes(&self.map.texture) + self.covers.size()
    }
}

fn dispatch(device: &wgpu::Device, map: &Mipmapped, covers: &wgpu::Buffer, has_maps: bool) -> Dispatch {
    let slots = [Slot::OutputMap, Slot::OutputMap, Slot::OutputMap, Slot::OutputMap, Slot::Output];
    let kernel = sampling_kernel(
        device,
        "ocean foam",
        wgsl!("mip_levels", "ocean/foam"),
        &slots,
        super::ShaderParts { has_maps, has_wakes: false },
    );
    four_level_dispatch(device, &kernel, &map.texture, 0, &[covers.as_entire_binding()])
}

#[test]
fn structs_match_their_wgsl_twins() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(FoamStep, "OceanFoamStep", ""; moved_m, elapsed_s, build_s, decay_s, read_copy, written_copy);
}
