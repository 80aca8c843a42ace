//! The bind group behind the public functions of `ocean/sample.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::fixed::split;
use super::foam::Foam;
use super::shelter::{ShelterMaps, ShelterUniform};
use super::waves::Waves;
use super::{Ocean, OceanSettings};
use crate::gpu::resources::{Kernel, Slot, bind_group, group_layout, pipeline_layout, sampler, uniform};
use crate::sea::whitecaps::{Squeeze, Whitecaps, breaking_weight, observed_cover};
use crate::sea::{Cascade, Inversion, MAX_CASCADES, Sea, Shares, Steepness, Weather};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct CascadeUniform {
    fixed_tile_from_world: [u32; 4],
    rounded_away: [f32; 4],
    tile_from_world: [f32; 4],
    shelter_mask: [f32; 4],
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
            shelter_mask: Vec4::AXES[cascade.shelter_weight()].into(),
            texel_m: (cascade.tile().length_m / f64::from(size)) as f32,
            longest_wave_m: cascade.longest_wave_m() as f32,
            breaking_weight: breaking_weight(cascade) as f32,
            ripple_variance: 0.0,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct OceanUniform {
    cascades: [CascadeUniform; MAX_CASCADES],
    shelter: ShelterUniform,
    cascade_count: u32,
    inversion_steps: u32,
    ripple_variance: f32,
    mean_foam: f32,
    breaking_jacobian: Vec2,
    foam_anchor: IVec2,
    foam_anchor_uv: Vec2,
    foam_span_m: f32,
    anisotropy: f32,
    inversion_weights: [f32; 3],
    padding: f32,
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Map, Slot::Map, Slot::Map, Slot::Map];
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
    pub shelters: ShelterMaps,
    /// For each stage of the weather: what breaks waves at a chop of 1, and each cascade's mean square slope.
    stages: Vec<(Squeeze, Vec<f64>)>,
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
        let (steepness, shelters) = (Steepness::worst(sea), ShelterMaps::new(device, queue, &sea.weather));
        let inversion = Inversion::new(&steepness, steepness.usual_tolerance_m());
        let mut contents = OceanUniform {
            cascade_count: cascades.len() as u32,
            inversion_steps: inversion.steps,
            inversion_weights: inversion.weights,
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
            let maps = [displacement, normal, jacobian, foam, &shelters.view].map(TextureView);
            let resources = [&[buffer.as_entire_binding(), Sampler(&bilinear)][..], &maps].concat();
            bind_group(device, &layout(device), &resources)
        });
        let wave_reach_m = 5.0 * steepness.height_m.max(steepness.shift_m);
        let of_stage = |stage| {
            let squeezes = sea.cascades().iter().map(|it| Squeeze::of(it, stage, settings.size));
            let slopes =
                |it: &Cascade| it.in_stage(stage).map(|(mode, m2)| m2 * mode.wavevector_rad_m.length_squared()).sum();
            (squeezes.sum(), cascades.iter().map(slopes).collect())
        };
        let stages = sea.weather.stages().map(of_stage).collect();
        Self { group, group_without_foam, wave_reach_m, buffer, uniform: contents, shelters, stages }
    }

    /// Takes the roughness, the whitecaps and the shelter of a mix of the weather's stages.
    pub fn mix(&mut self, weather: &Weather, shares: &Shares) {
        const GLASSY: f64 = 0.0005;
        let (Self { uniform, stages, .. }, wind_m_s) = (&mut *self, weather.climate(shares).wind_m_s);
        // The mean square slope that Cox and Munk measured from the sun's glitter, less what the cascades hold.
        let mut unheld = 0.003 + 0.00512 * wind_m_s;
        for (index, cascade) in uniform.cascades.iter_mut().enumerate().take(uniform.cascade_count as usize) {
            let held = shares.mix(|stage| stages[stage].1[index]);
            cascade.ripple_variance = if cascade.breaking_weight < 1.0 { held as f32 } else { 0.0 };
            unheld -= held;
        }
        uniform.ripple_variance = unheld.max(GLASSY) as f32;
        let squeeze = shares.mix(|stage| stages[stage].0) * weather.chop(shares).powi(2);
        let whitecaps = Whitecaps::new(squeeze, observed_cover(wind_m_s));
        (uniform.mean_foam, uniform.breaking_jacobian) = (whitecaps.mean_cover, whitecaps.jacobian);
        self.uniform.shelter = self.shelters.uniform(weather, shares);
    }

    /// Tells the shaders of that, and of where the foam maps now are.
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
        fixed_tile_from_world, rounded_away, tile_from_world, shelter_mask, texel_m, longest_wave_m, breaking_weight,
        ripple_variance);
    assert_twins!(OceanUniform, "Ocean", "";
        cascades, shelter, cascade_count, inversion_steps, ripple_variance, mean_foam, breaking_jacobian, foam_anchor,
        foam_anchor_uv, foam_span_m, anisotropy, inversion_weights);
}
