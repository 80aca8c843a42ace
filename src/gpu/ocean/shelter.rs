//! A sea's shelters as the layers of one texture, and what the shaders need to read it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2, Vec2};

use crate::gpu::mipmap::view;
use crate::sea::{MOST_AT_ONCE, Shares, Shelter, Weather};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct ShelterUniform {
    shares: [[f32; 4]; MOST_AT_ONCE],
    layers: [u32; MOST_AT_ONCE],
    corner: IVec2,
    corner_uv: Vec2,
    uv_per_m: Vec2,
    cell_m: f32,
    count: u32,
}

#[derive(Debug)]
pub(super) struct ShelterMaps {
    pub view: wgpu::TextureView,
    /// For each stage of the weather.
    layers: Vec<u32>,
    placed: ShelterUniform,
}

impl ShelterMaps {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, weather: &Weather) -> Self {
        let (mut maps, mut layers) = (Vec::<&Shelter>::new(), Vec::new());
        for shelter in weather.shelters.iter().flatten() {
            if !maps.last().is_some_and(|last| Arc::ptr_eq(&last.texels, &shelter.texels)) {
                maps.push(shelter);
            }
            layers.push(maps.len() as u32 - 1);
        }
        let (mut placed, mut size) = (ShelterUniform::zeroed(), UVec2::ONE);
        if let Some(chart) = maps.first().map(|it| it.chart()) {
            let (corner_m, texels) = (chart.north_west_m().round(), chart.nodes.as_dvec2());
            (placed.corner, size) = (corner_m.as_ivec2(), chart.nodes);
            placed.corner_uv = ((chart.place(corner_m) + 0.5) / texels).as_vec2();
            placed.uv_per_m = (DVec2::new(1.0, -1.0) / (chart.cell_m() * texels)).as_vec2();
            placed.cell_m = chart.cell_m().max_element() as f32;
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some("ocean shelter"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: maps.len().max(1) as u32 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let mut texels = maps.iter().map(|it| it.texels.as_flattened()).collect::<Vec<_>>().concat();
        texels.resize(texels.len().max(4), 255);
        let texture =
            wgpu::util::DeviceExt::create_texture_with_data(device, queue, &descriptor, Default::default(), &texels);
        Self { view: view(&texture, 0, None), layers, placed }
    }

    pub fn uniform(&self, weather: &Weather, shares: &Shares) -> ShelterUniform {
        let mut uniform = self.placed;
        for (slot, (stage, shares)) in weather.shelter_shares(shares).filter(|_| !self.layers.is_empty()).enumerate() {
            (uniform.shares[slot], uniform.layers[slot]) = (shares.into(), self.layers[stage]);
            uniform.count += 1;
        }
        uniform
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(ShelterUniform, "OceanShelter", ""; shares, layers, corner, corner_uv, uv_per_m, cell_m, count);
}
