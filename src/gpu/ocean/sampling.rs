//! The bind group behind the public functions of `ocean/sample.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2};
use wgpu::BindingResource::{Sampler, TextureView};

use super::fixed::split;
use super::foam::Foam;
use super::waves::Waves;
use super::whitecaps::{Whitecaps, breaking_weight};
use super::{Ocean, OceanSettings};
use crate::gpu::resources::{Kernel, Slot, bind_group, group_layout, pipeline_layout, sampler, uniform};
use crate::sea::{Cascade, MAX_CASCADES, Sea, Steepness};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct CascadeUniform {
    fixed_tile_from_world: [u32; 4],
    rounded_away: [f32; 4],
    tile_from_world: [f32; 4],
    texel_m: f32,
    longest_wave_m: f32,
    breaking_weight: f32,
    ripple_variance: f32,
}

impl CascadeUniform {
    fn new(cascade: &Cascade, size: u32) -> Self {
        let gains = cascade.tile().tile_from_world().to_cols_array();
        Self {
            fixed_tile_from_world: gains.map(|gain| split(gain).0),
            rounded_away: gains.map(|gain| split(gain).1),
            tile_from_world: gains.map(|gain| gain as f32),
            texel_m: (cascade.tile().length_m / f64::from(size)) as f32,
            longest_wave_m: cascade.longest_wave_m() as f32,
            breaking_weight: breaking_weight(cascade) as f32,
            ripple_variance: if breaking_weight(cascade) < 1.0 {
                Steepness::of(cascade.modes(), 0.0).slope.powi(2) as f32
            } else {
                0.0
            },
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct OceanUniform {
    cascades: [CascadeUniform; MAX_CASCADES],
    cascade_count: u32,
    inversion_steps: u32,
    ripple_variance: f32,
    mean_foam: f32,
    breaking_jacobian: Vec2,
    foam_anchor: IVec2,
    foam_anchor_uv: Vec2,
    foam_span_m: f32,
    anisotropy: f32,
}

/// The mean square slope that Cox and Munk measured from the sun's glitter, less what the cascades hold.
fn ripple_variance(sea: &Sea, cascades: &[Cascade]) -> f64 {
    const GLASSY: f64 = 0.0005;
    let held = Steepness::of(cascades.iter().flat_map(Cascade::modes), 0.0).slope.powi(2);
    (0.003 + 0.00512 * sea.wind_m_s() - held).max(GLASSY)
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Map, Slot::Map, Slot::Map];
    group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, &slots)
}

/// A kernel with bindings of its own as group 0, which samples an ocean bound as group 1.
pub(crate) fn sampling_kernel(device: &wgpu::Device, label: &str, source: &str, slots: &[Slot]) -> Kernel {
    let groups = [&group_layout(device, wgpu::ShaderStages::COMPUTE, slots), &layout(device)];
    Kernel::with_layout(device, label, &(Ocean::wgsl(1) + source), Some(&pipeline_layout(device, &groups)))
}

#[derive(Debug)]
pub(super) struct Sampling {
    pub group: wgpu::BindGroup,
    /// For the pass that writes the foam, which may not also have it bound for reading.
    pub group_without_foam: wgpu::BindGroup,
    pub wave_reach_m: f64,
    buffer: wgpu::Buffer,
    uniform: OceanUniform,
}

impl Sampling {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: OceanSettings,
        sea: &Sea,
        cascades: &[Cascade],
        waves: &Waves,
        foam: &Foam,
    ) -> Self {
        let (steepness, whitecaps) =
            (Steepness::of(sea.modes(), sea.settings().chop), Whitecaps::of(sea, settings.size));
        let mut contents = OceanUniform {
            cascade_count: cascades.len() as u32,
            inversion_steps: steepness.inversion_steps(steepness.usual_tolerance_m()),
            ripple_variance: ripple_variance(sea, cascades) as f32,
            mean_foam: whitecaps.mean_cover,
            breaking_jacobian: whitecaps.jacobian,
            foam_span_m: foam.span_m() as f32,
            anisotropy: settings.anisotropy.into(),
            ..Zeroable::zeroed()
        };
        for (uniform, cascade) in contents.cascades.iter_mut().zip(cascades) {
            *uniform = CascadeUniform::new(cascade, settings.size);
        }

        let buffer = uniform::<OceanUniform>(device, "ocean");
        let bilinear = sampler(device);
        let [displacement, normal, jacobian] = waves.maps.each_ref().map(|map| &map.whole);
        let [group, group_without_foam] = [&foam.map.whole, jacobian].map(|foam| {
            let maps = [displacement, normal, jacobian, foam].map(TextureView);
            let resources = [&[buffer.as_entire_binding(), Sampler(&bilinear)][..], &maps].concat();
            bind_group(device, &layout(device), &resources)
        });
        let wave_reach_m = 5.0 * steepness.height_m.max(steepness.shift_m);
        let sampling = Self { group, group_without_foam, wave_reach_m, buffer, uniform: contents };
        sampling.follow(queue, foam);
        sampling
    }

    /// Tells the shaders where the foam maps now are.
    pub fn follow(&self, queue: &wgpu::Queue, foam: &Foam) {
        let contents =
            OceanUniform { foam_anchor: foam.anchor_m.as_ivec2(), foam_anchor_uv: foam.anchor_uv(), ..self.uniform };
        queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&contents));
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(CascadeUniform, "OceanCascade", "";
        fixed_tile_from_world, rounded_away, tile_from_world, texel_m, longest_wave_m, breaking_weight, ripple_variance);
    assert_twins!(OceanUniform, "Ocean", "";
        cascades, cascade_count, inversion_steps, ripple_variance, mean_foam, breaking_jacobian, foam_anchor,
        foam_anchor_uv, foam_span_m, anisotropy);
}
