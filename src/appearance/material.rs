//! glTF's metallic-roughness material.

use glam::{Affine2, Vec3};

/// The textures that a material may have, in the order of [`Material::maps`] and of `render/material.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MapKind {
    BaseColour,
    Emissive,
    /// Roughness is in its green channel, and metalness in its blue.
    MetallicRoughness,
    Normal,
    Occlusion,
}

impl MapKind {
    pub const ALL: [Self; 5] =
        [Self::BaseColour, Self::Emissive, Self::MetallicRoughness, Self::Normal, Self::Occlusion];

    /// Whether it holds sRGB colours. The others hold plain numbers.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::BaseColour | Self::Emissive)
    }
}

/// What a texture shows outside the unit square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// A texture, and how it lies on a surface.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map<Image> {
    pub image: Image,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub uses_second_uvs: bool,
    pub texture_from_uv: Affine2,
    pub wrap: [Wrap; 2],
    /// Whether its texels show as squares from close by.
    pub is_pixelated: bool,
}

/// What the product of the vertex's and the texture's alpha means. This is glTF's `alphaMode`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface has a hole wherever alpha is below the cutoff.
    Mask { cutoff: f32 },
    /// Alpha is the fraction of the background that the surface hides.
    Blend,
}

/// A material's numbers. Its base colour is in its vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Factors {
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// The share of its diffuse light that comes out of its other side, as through cloth.
    pub translucency: f32,
    /// The share of the light that passes straight through, as through glass.
    pub transmission: f32,
    /// Whether it shows its base colour whatever the light is.
    pub is_unlit: bool,
    pub alpha_mode: AlphaMode,
}

impl Default for Factors {
    /// Matt paint.
    fn default() -> Self {
        Self {
            metallic: 0.0,
            roughness: 0.65,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            translucency: 0.0,
            transmission: 0.0,
            is_unlit: false,
            alpha_mode: AlphaMode::Opaque,
        }
    }
}

/// A model's material has images that are yet to be loaded, and a mesh's has their pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material<Image> {
    pub factors: Factors,
    pub maps: [Option<Map<Image>>; MapKind::ALL.len()],
}

impl<Image> Default for Material<Image> {
    fn default() -> Self {
        Self { factors: Factors::default(), maps: Default::default() }
    }
}

impl<Image> Material<Image> {
    pub fn with_base_colour_map(mut self, image: Option<Image>) -> Self {
        self.maps[MapKind::BaseColour as usize] = image.map(|image| Map { image, placement: Placement::default() });
        self
    }
}
