//! The bind group and the uniform behind the WGSL functions that sample the ocean.
//!
//! `ocean/bindings.wgsl` declares the same structs, and says what each field is.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::fixed_point::FixedRate;
use super::foam::{FoamMaps, FoamStep};
use super::memory::{GridUniform, OceanMemory, SurfPartUniform};
use super::shelter::{ShelterTexture, ShelterUniform};
use super::wakes::{WakeCounts, Wakes};
use super::wave_maps::WaveMaps;
use super::{Ocean, OceanSettings};
use crate::gpu::resources::{Kernel, Slot, bind_group, group_layout, pipeline_layout, sampler, uniform};
use crate::sea::whitecaps::{JacobianMoments, Whitecaps, breaking_weight, observed_cover};
use crate::sea::{
    Cascade, Inversion, MAX_CASCADES, MAX_MIXED_BAKES, Nearshore, NearshoreMix, Sea, Shares, Steepness, Weather,
};
use crate::{FlowMap, Result};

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
    surf_parts: [SurfPartUniform; MAX_MIXED_BAKES],
    flow_grid: GridUniform,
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
    level_m: f32,
    tide_m: f32,
    surf_part_count: u32,
    log2_memory_width: u32,
    flow_scale_m_s: f32,
    wake_count: u32,
    ring_count: u32,
    gravity_m_s2: f32,
}

/// The layout of the bind group: the uniform, a sampler, the displacement, normal, Jacobian, foam and shelter maps, and
/// the plain memory.
pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Uniform, Slot::Sampler, Slot::Map, Slot::Map, Slot::Map, Slot::Map, Slot::Map, Slot::Integers];
    group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, &slots)
}

/// What a shader is compiled to handle. A software adapter runs both sides of a branch, so it pays for all the code
/// that a shader has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShaderParts {
    /// Without this it serves only a sea with no shelter and no flow map.
    pub has_maps: bool,
    /// Without this it leaves out wakes and rings.
    pub has_wakes: bool,
}

impl ShaderParts {
    pub const ALL: Self = Self { has_maps: true, has_wakes: true };
}

/// Compiles a kernel that has bindings of its own as group 0, and samples an ocean that is bound as group 1.
pub(crate) fn sampling_kernel(
    device: &wgpu::Device,
    label: &str,
    source: &str,
    slots: &[Slot],
    parts: ShaderParts,
) -> Kernel {
    let groups = [&group_layout(device, wgpu::ShaderStages::COMPUTE, slots), &layout(device)];
    Kernel::with_layout(
        device,
        label,
        &(Ocean::specialised_wgsl(1, parts) + source),
        Some(&pipeline_layout(device, &groups)),
    )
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

#[derive(Debug)]
pub(super) struct BindGroups {
    pub whole: wgpu::BindGroup,
    /// The group for the pass that writes the foam, which may not also have the foam bound for reading.
    pub without_foam: wgpu::BindGroup,
}

impl BindGroups {
    fn new(
        device: &wgpu::Device,
        uniform: &wgpu::Buffer,
        waves: &WaveMaps,
        foam: &FoamMaps,
        shelter: &ShelterTexture,
        memory: &OceanMemory,
    ) -> Self {
        let bilinear = sampler(device);
        let group_with = |foam_view: &wgpu::TextureView| {
            let resources = [
                uniform.as_entire_binding(),
                Sampler(&bilinear),
                TextureView(&waves.displacement.whole),
                TextureView(&waves.normal.whole),
                TextureView(&waves.jacobian.whole),
                TextureView(foam_view),
                TextureView(&shelter.view),
                TextureView(&memory.view),
            ];
            bind_group(device, &layout(device), &resources)
        };
        // Any other map can stand in the foam's place, since that pass never reads it.
        Self { whole: group_with(&foam.map.whole), without_foam: group_with(&waves.jacobian.whole) }
    }
}

/// Everything that a shader binds to sample one sea.
#[derive(Debug)]
pub(super) struct SamplingBindings {
    pub groups: BindGroups,
    /// How far the open sea's waves can move the surface, and how far the surf can.
    pub open_reach_m: f64,
    pub surf_reach_m: f64,
    pub flow_map: Option<FlowMap>,
    shelter: ShelterTexture,
    memory: OceanMemory,
    /// The bakes that those two hold. It is `None` before the first upload.
    uploaded_bakes: Option<Vec<Arc<Nearshore>>>,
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
            gravity_m_s2: sea.settings().gravity_m_s2 as f32,
            anisotropy: settings.anisotropy.into(),
            ..Zeroable::zeroed()
        };
        for (slot, cascade) in contents.cascades.iter_mut().zip(cascades) {
            *slot = CascadeUniform::new(cascade, settings.size);
        }

        let shelter = ShelterTexture::new(device, queue, &NearshoreMix::default());
        let memory = OceanMemory::open_sea(device, queue);
        let uniform_buffer = uniform::<OceanUniform>(device, "ocean");
        Self {
            groups: BindGroups::new(device, &uniform_buffer, waves, foam, &shelter, &memory),
            open_reach_m: REACH_DEVIATIONS * steepness.height_m.max(steepness.shift_m),
            surf_reach_m: 0.0,
            uploaded_bakes: (!foam.has_maps).then(Vec::new),
            flow_map: sea.settings().flow_map.clone(),
            shelter,
            memory,
            uniform: contents,
            uniform_buffer,
            stages: sea
                .weather
                .stages()
                .map(|stage| StageRoughness::new(stage, sea, cascades, settings.size))
                .collect(),
        }
    }

    /// Takes the roughness and the whitecaps of a mix of the weather's stages, for the next upload.
    pub fn set_weather(&mut self, weather: &Weather, shares: &Shares) {
        let wind_m_s = weather.climate(shares).wind_m_s;
        self.set_roughness(shares, wind_m_s);

        let moments = shares.mix(|stage| self.stages[stage].moments) * weather.chop(shares).powi(2);
        let whitecaps = Whitecaps::new(moments, observed_cover(wind_m_s));
        self.uniform.mean_foam = whitecaps.mean_cover;
        self.uniform.breaking_jacobian = whitecaps.breaking_jacobian;
    }

    /// Takes the level, the shelter and the surf of a time, for the next upload. If that time needs other bakes than the
    /// last did, they are made and uploaded, and the bind groups are replaced.
    pub fn set_time(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        weather: &Weather,
        time_s: f64,
        waves: &WaveMaps,
        foam: &FoamMaps,
    ) -> Result<()> {
        let still = weather.level.at(time_s);
        let mix = weather.nearshore(&weather.shares(time_s), still.level_m);
        let parts = mix.surf_parts(time_s);
        let bakes = || mix.0.iter().map(|bake| &bake.nearshore);
        let is_uploaded = |uploaded: &Vec<_>| uploaded.iter().map(Arc::as_ptr).eq(bakes().map(Arc::as_ptr));
        if !self.uploaded_bakes.as_ref().is_some_and(is_uploaded) {
            self.memory = OceanMemory::new(device, queue, self.flow_map.as_ref(), &parts)?;
            self.shelter = ShelterTexture::new(device, queue, &mix);
            self.groups = BindGroups::new(device, &self.uniform_buffer, waves, foam, &self.shelter, &self.memory);
            self.surf_reach_m = parts.iter().map(|part| part.surf().reach_m).fold(0.0, f64::max);
            self.uploaded_bakes = Some(bakes().cloned().collect());
        }

        self.uniform.level_m = still.level_m as f32;
        self.uniform.tide_m = (still.level_m - weather.level.mean_m) as f32;
        self.uniform.shelter = self.shelter.uniform(&mix);
        self.uniform.log2_memory_width = self.memory.log2_width();
        self.uniform.surf_part_count = parts.len() as u32;
        for (index, part) in parts.iter().enumerate() {
            self.uniform.surf_parts[index] = self.memory.part_uniform(index, part);
        }
        if let Some(map) = &self.flow_map {
            self.uniform.flow_grid = GridUniform::new(map.chart());
            self.uniform.flow_scale_m_s = (FlowMap::MAX_SPEED_M_S * map.gain(still.flood)) as f32;
        }
        Ok(())
    }

    /// Uploads the wakes and rings of a time, and takes their numbers for the next upload of the uniform.
    pub fn set_wakes(&mut self, queue: &wgpu::Queue, wakes: &mut Wakes, time_s: f64) {
        let counts = wakes.pack(time_s);
        if counts != WakeCounts::default() {
            self.memory.write_wakes(queue, &mut wakes.texels, counts.rings > 0);
        }
        (self.uniform.wake_count, self.uniform.ring_count) = (counts.tracks, counts.rings);
    }

    #[cfg(feature = "render")]
    pub fn has_wakes(&self) -> bool {
        self.uniform.wake_count + self.uniform.ring_count > 0
    }

    pub fn memory_bytes(&self) -> u64 {
        self.shelter.memory_bytes() + self.memory.memory_bytes()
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
        cascades, shelter, surf_parts, flow_grid, foam_step, cascade_count, inversion_steps, ripple_variance, mean_foam, breaking_jacobian,
        foam_anchor, foam_anchor_uv, foam_span_m, anisotropy, inversion_weights, breaking_cascade_count,
        level_m, tide_m, surf_part_count, log2_memory_width, flow_scale_m_s, wake_count, ring_count, gravity_m_s2);
}
