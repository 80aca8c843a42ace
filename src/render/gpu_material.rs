//! A material on the GPU: the bind group that `render/material.wgsl` declares.
//!
//! WebGPU promises only 16 textures to a stage, and the sea and the sky take 14. So a material's maps are the layers of
//! two arrays, one of colours and one of plain numbers, and each array has the size of its largest map.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3};
use image::RgbaImage;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use super::mesh::Material;
use super::pipelines::PipelineFactory;
use super::textures;
use crate::appearance::material::{AlphaMode, MapKind, Placement, Wrap};
use crate::gpu::resources::{Slot, bind_group, buffer_of, texture_bytes};

/// The uniform, the two arrays, and a sampler for each map.
pub(super) const MATERIAL_LAYOUT: [Slot; 8] =
    [Slot::Uniform, Slot::Map, Slot::Map, Slot::Sampler, Slot::Sampler, Slot::Sampler, Slot::Sampler, Slot::Sampler];

/// Many models mark a whole hull as blended. Drawing what is all but opaque with depth writes keeps its faces in order.
const NEARLY_OPAQUE_ALPHA: f32 = 0.98;
const NO_LAYER: i32 = -1;

/// The twin of `MaterialMap` in `render/material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MapUniform {
    u_from_uvs: [f32; 4],
    v_from_uvs: [f32; 4],
    offset: Vec2,
    layer: i32,
    padding: u32,
}

impl MapUniform {
    fn new(placement: Placement, layer: i32) -> Self {
        let Affine2 { matrix2, translation } = placement.texture_from_uv;
        let row = |index| {
            let Vec2 { x, y } = matrix2.row(index);
            if placement.uses_second_uvs { [0.0, 0.0, x, y] } else { [x, y, 0.0, 0.0] }
        };
        Self { u_from_uvs: row(0), v_from_uvs: row(1), offset: translation, layer, padding: 0 }
    }
}

/// The twin of `Material` in `render/material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    maps: [MapUniform; MapKind::ALL.len()],
    emissive: Vec3,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    translucency: f32,
    transmission: f32,
    min_opaque_alpha: f32,
    is_blended: u32,
    is_unlit: u32,
}

#[derive(Clone)]
pub(super) struct GpuMaterial {
    pub group: wgpu::BindGroup,
    /// Whether it has any map but the base colour's, and so needs the longer shader.
    pub has_detail_maps: bool,
    /// Whether any of it may be left out or blended, and whether any may be blended.
    pub uses_alpha: bool,
    pub is_blended: bool,
}

/// Uploads the materials of one mesh. Those with the same images share their arrays.
#[derive(Default)]
pub(super) struct MaterialUploader {
    arrays: HashMap<(bool, Vec<*const RgbaImage>), wgpu::TextureView>,
}

impl MaterialUploader {
    pub fn upload(&mut self, pipelines: &PipelineFactory, queue: &wgpu::Queue, material: &Material) -> GpuMaterial {
        let (device, factors) = (&pipelines.device, material.factors);
        let mut maps = [MapUniform::new(Placement::default(), NO_LAYER); MapKind::ALL.len()];
        let [colours, numbers] = [true, false].map(|is_colour| {
            let mut layers: Vec<&Arc<RgbaImage>> = Vec::new();
            for kind in MapKind::ALL.into_iter().filter(|kind| kind.is_colour() == is_colour) {
                let Some(map) = &material.maps[kind as usize] else { continue };
                let layer = layers.iter().position(|image| Arc::ptr_eq(image, &map.image)).unwrap_or(layers.len());
                if layer == layers.len() {
                    layers.push(&map.image);
                }
                maps[kind as usize] = MapUniform::new(map.placement, layer as i32);
            }
            let max_side = pipelines.quality.max_material_side().min(device.limits().max_texture_dimension_2d);
            let upload = || {
                textures::from_images(
                    device,
                    queue,
                    if is_colour { Rgba8UnormSrgb } else { Rgba8Unorm },
                    &layers,
                    max_side,
                )
            };
            self.arrays
                .entry((is_colour, layers.iter().copied().map(Arc::as_ptr).collect()))
                .or_insert_with(upload)
                .clone()
        });

        let is_blended = factors.alpha_mode == AlphaMode::Blend;
        let min_opaque_alpha = match factors.alpha_mode {
            AlphaMode::Opaque => 0.0,
            AlphaMode::Mask { cutoff } => cutoff,
            AlphaMode::Blend => NEARLY_OPAQUE_ALPHA,
        };
        let contents = MaterialUniform {
            maps,
            emissive: factors.emissive,
            metallic: factors.metallic,
            roughness: factors.roughness,
            normal_scale: factors.normal_scale,
            occlusion_strength: factors.occlusion_strength,
            translucency: factors.translucency,
            transmission: factors.transmission,
            min_opaque_alpha,
            is_blended: is_blended.into(),
            is_unlit: factors.is_unlit.into(),
        };
        let uniform = buffer_of(device, "material", &[contents], wgpu::BufferUsages::UNIFORM);
        let samplers = material
            .maps
            .each_ref()
            .map(|map| sampler(pipelines, map.as_ref().map(|map| map.placement).unwrap_or_default()));
        let textures = [uniform.as_entire_binding(), TextureView(&colours), TextureView(&numbers)];
        let resources: Vec<_> = textures.into_iter().chain(samplers.iter().map(Sampler)).collect();
        GpuMaterial {
            group: bind_group(device, &pipelines.material_layout, &resources),
            has_detail_maps: material.maps[1..].iter().any(Option::is_some),
            uses_alpha: min_opaque_alpha > 0.0 || factors.transmission > 0.0,
            is_blended: is_blended || factors.transmission > 0.0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.arrays.values().map(|view| texture_bytes(view.texture())).sum()
    }
}

/// Some devices allow only a few thousand samplers, so materials share them.
fn sampler(pipelines: &PipelineFactory, Placement { wrap, is_pixelated, .. }: Placement) -> wgpu::Sampler {
    let create = || {
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        pipelines.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if is_pixelated { 1 } else { pipelines.quality.material_anisotropy(&pipelines.device) },
            ..Default::default()
        })
    };
    pipelines.material_samplers[wrap[0] as usize][wrap[1] as usize][usize::from(is_pixelated)]
        .get_or_init(create)
        .clone()
}

#[test]
fn the_material_has_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    let source = &format!("const MATERIAL_GROUP = 2;{}", crate::gpu::resources::wgsl!("render/material"));
    assert_twins!(MapUniform, "MaterialMap", source; u_from_uvs, v_from_uvs, offset, layer);
    assert_twins!(MaterialUniform, "Material", source;
        maps, emissive, metallic, roughness, normal_scale, occlusion_strength, translucency, transmission, min_opaque_alpha,
        is_blended, is_unlit);
}
