//! The bind group and the uniform behind the WGSL functions that sample the ocean.
//!
//! `ocean/bindings.wgsl` declares the same structs, and says what each field is.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::fixed_point::FixedRate;
use super::foam::{FoamMaps, FoamStep};
use super::shelter::{ShelterTexture, ShelterUniform};
use super::wave_maps::WaveMaps;
use super::{Ocean, OceanSettings};
use crate::gpu::resources::{Kernel, Slot, bind_group, group_layout, pipeline_layout, sampler, uniform};
use crate::sea::whitecaps::{JacobianMoments, Whitecaps, breaking_weight, observed_cover};
use crate::sea::{Cascade, Inversion, MAX_CASCADES, Sea, Shares, Steepness, Weather};

/// The waves are taken to move the surface by no more than this many standard deviations.
const REACH_DEVIATIONS: f64 = 5.0;

/// Even a glassy sea is left this much mean square slope as roughness. It is a tuned value.
const MIN_RIPPLE_VARIANCE: f64 = 0.0005;

/// The mean square slope of the whole sea, as Cox and Munk (1954) measured it from the sun's glitter.
fn cox_munk_slope_variance(wind_m_s: f64) -> f64 {
    0.003 + 0.00512 * wind_m_s
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct CascadeUniform {
    fixed_tile_from_world: [u32; 4],
    tile_from_world_remainder: [f32; 4],
    tile_from_world: [f32; 4],
    shelter_mask: [f32; 4],
    texel_m: f32,
    longest_wave_m: f32,
    breaking_weight: f32,
    ripple_variance: f32,
}

impl CascadeUniform {
    fn new(cascade: &Cascade, size: u32) -> Self {
        let tile_from_world = cascade.tile().tile_from_world().to_cols_array();
        let fixed = tile_from_world.map(FixedRate::new);
        Self {
            fixed_tile_from_world: fixed.map(|rate| rate.fraction),
            tile_from_world_remainder: fixed.map(|rate| rate.remainder),
            tile_from_world: tile_from_world.map(|rate| rate as f32),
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
    foam_step: FoamStep,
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
    breaking_cascade_count: u32,
}

/// The layout of the bind group: the uniform, a sampler, and the displacement, normal, Jacobian, foam and shelter maps.
pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Map, Slot::Map, Slot::Map, Slot::Map];
    group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, &slots)
}

/// Compiles a kernel that has bindings of its own as group 0, and samples an ocean that is bound as group 1.
pub(crate) fn sampling_kernel(device: &wgpu::Device, label: &str, source: &str, slots: &[Slot]) -> Kernel {
    let groups = [&group_layout(device, wgpu::ShaderStages::COMPUTE, slots), &layout(device)];
    Kernel::with_layout(device, label, &(Ocean::wgsl(1) + source), Some(&pipeline_layout(device, &groups)))
}

/// What decides the foam and the roughness in one stage of the weather.
#[derive(Debug)]
struct StageRoughness {
    /// The moments of the sea's own cascades together, at a chop of 1.
    moments: JacobianMoments,
    /// The mean square slope of each cascade that is drawn.
    slope_variances: Vec<f64>,
}

impl StageRoughness {
    fn new(stage: usize, sea: &Sea, drawn_cascades: &[Cascade], size: u32) -> Self {
        let slope_variance = |cascade: &Cascade| {
            let modes = cascade.modes_in_stage(stage);
            modes.map(|(mode, variance_m2)| variance_m2 * mode.wavevector_rad_m.length_squared()).sum()
        };
        Self {
            moments: sea.cascades().iter().map(|cascade| JacobianMoments::of(cascade, stage, size)).sum(),
            slope_variances: drawn_cascades.iter().map(slope_variance).collect(),
        }
    }
}

/// Everything that a shader binds to sample one sea.
#[derive(Debug)]
pub(super) struct SamplingBindings {
    pub group: wgpu::BindGroup,
    /// The group for the pass that writes the foam, which may not also have the foam bound for reading.
    pub group_without_foam: wgpu::BindGroup,
    pub wave_reach_m: f64,
    pub shelter: ShelterTexture,
    uniform: OceanUniform,
    uniform_buffer: wgpu::Buffer,
    stages: Vec<StageRoughness>,
}

impl SamplingBindings {
    /// `cascades` are the ones that are drawn, which have more ripples than the sea's own.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        settings: OceanSettings,
        sea: &Sea,
        cascades: &[Cascade],
        waves: &WaveMaps,
        foam: &FoamMaps,
    ) -> Self {
        let steepness = Steepness::worst(sea);
        let inversion = Inversion::new(&steepness, steepness.default_tolerance_m());
        let last_breaking = cascades.iter().rposition(|cascade| breaking_weight(cascade) > 0.0);
        let mut contents = OceanUniform {
            breaking_cascade_count: last_breaking.map_or(0, |index| index as u32 + 1),
            cascade_count: cascades.len() as u32,
            inversion_steps: inversion.steps,
            inversion_weights: [inversion.found_weight, inversion.estimate_weight, inversion.previous_weight],
            foam_span_m: foam.finest_span_m() as f32,
            anisotropy: settings.anisotropy.into(),
            ..Zeroable::zeroed()
        };
        for (slot, cascade) in contents.cascades.iter_mut().zip(cascades) {
            *slot = CascadeUniform::new(cascade, settings.size);
        }

        let shelter = ShelterTexture::new(device, queue, &sea.weather);
        let uniform_buffer = uniform::<OceanUniform>(device, "ocean");
        let bilinear = sampler(device);
        let group_with = |foam_view: &wgpu::TextureView| {
            let resources = [
                uniform_buffer.as_entire_binding(),
                Sampler(&bilinear),
                TextureView(&waves.displacement.whole),
                TextureView(&waves.normal.whole),
                TextureView(&waves.jacobian.whole),
                TextureView(foam_view),
                TextureView(&shelter.view),
            ];
            bind_group(device, &layout(device), &resources)
        };
        Self {
            group: group_with(&foam.map.whole),
            // Any other map can stand in the foam's place, since that pass never reads it.
            group_without_foam: group_with(&waves.jacobian.whole),
            wave_reach_m: REACH_DEVIATIONS * steepness.height_m.max(steepness.shift_m),
            shelter,
            uniform: contents,
            uniform_buffer,
            stages: sea
                .weather
                .stages()
                .map(|stage| StageRoughness::new(stage, sea, cascades, settings.size))
                .collect(),
        }
    }

    /// Takes the roughness, the whitecaps and the shelter of a mix of the weather's stages, for the next upload.
    pub fn set_weather(&mut self, weather: &Weather, shares: &Shares) {
        let wind_m_s = weather.climate(shares).wind_m_s;
        self.set_roughness(shares, wind_m_s);

        let moments = shares.mix(|stage| self.stages[stage].moments) * weather.chop(shares).powi(2);
        let whitecaps = Whitecaps::new(moments, observed_cover(wind_m_s));
        self.uniform.mean_foam = whitecaps.mean_cover;
        self.uniform.breaking_jacobian = whitecaps.breaking_jacobian;
        self.uniform.shelter = self.shelter.uniform(weather, shares);
    }

    /// Whatever the cascades do not hold of a real sea's mean square slope is drawn as roughness.
    fn set_roughness(&mut self, shares: &Shares, wind_m_s: f64) {
        let mut unresolved = cox_munk_slope_variance(wind_m_s);
        let cascade_count = self.uniform.cascade_count as usize;
        for (index, cascade) in self.uniform.cascades[..cascade_count].iter_mut().enumerate() {
            let resolved = shares.mix(|stage| self.stages[stage].slope_variances[index]);
            let has_only_short_waves = cascade.breaking_weight < 1.0;
            cascade.ripple_variance = if has_only_short_waves { resolved as f32 } else { 0.0 };
            unresolved -= resolved;
        }
        self.uniform.ripple_variance = unresolved.max(MIN_RIPPLE_VARIANCE) as f32;
    }

    /// Uploads the uniform, with the place where the foam maps now are and their next step.
    pub fn upload(&self, queue: &wgpu::Queue, foam: &FoamMaps) {
        let contents = OceanUniform {
            foam_anchor: foam.anchor_m.as_ivec2(),
            foam_anchor_uv: foam.anchor_uv(),
            foam_step: foam.step,
            ..self.uniform
        };
        queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&contents));
    }
}

#[test]
fn structs_match_their_wgsl_twins() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(CascadeUniform, "OceanCascade", "";
        fixed_tile_from_world, tile_from_world_remainder, tile_from_world, shelter_mask, texel_m, longest_wave_m,
        breaking_weight, ripple_variance);
    assert_twins!(OceanUniform, "Ocean", "";
        cascades, shelter, foam_step, cascade_count, inversion_steps, ripple_variance, mean_foam, breaking_jacobian,
        foam_anchor, foam_anchor_uv, foam_span_m, anisotropy, inversion_weights, breaking_cascade_count);
}
