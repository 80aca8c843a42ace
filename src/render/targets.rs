//! The colour and depth targets that a picture is drawn on.

use wgpu::{TextureFormat, TextureFormatFeatureFlags};

use crate::Result;
use crate::error::require;

/// Which end of the depth range is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthDirection {
    /// 1 is near and 0 is far, as [`Camera::clip_from_relative`](crate::Camera::clip_from_relative) gives it. It is far
    /// more precise.
    #[default]
    Reversed,
    /// 0 is near and 1 is far, as the textbook projections give it.
    Forward,
}

impl DepthDirection {
    /// The depth to clear a target to.
    pub fn farthest(self) -> f32 {
        if self == Self::Forward { 1.0 } else { 0.0 }
    }

    /// The test that keeps what is nearer.
    pub fn compare(self) -> wgpu::CompareFunction {
        if self == Self::Forward { wgpu::CompareFunction::LessEqual } else { wgpu::CompareFunction::GreaterEqual }
    }
}

/// A render pass with one colour target and one depth target, for [`Renderer::hosted`](super::Renderer::hosted).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Targets {
    /// An sRGB format gets a finished picture, and a floating-point one gets exposed radiance.
    pub colour: TextureFormat,
    /// Of at least 24 bits. A stencil is left alone.
    pub depth: TextureFormat,
    /// Reversed by default.
    pub direction: DepthDirection,
    /// For each pixel: 1 by default.
    pub samples: u32,
    /// Whether our sky fills what is left empty, as it does by default. The sea mirrors it either way.
    pub has_sky: bool,
}

impl Targets {
    /// With one sample a pixel, reversed depth and our sky.
    pub fn new(colour: TextureFormat, depth: TextureFormat) -> Self {
        Self { colour, depth, direction: DepthDirection::Reversed, samples: 1, has_sky: true }
    }

    /// The same with this many samples a pixel.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// The same with depth running this way.
    #[must_use]
    pub fn with_direction(self, direction: DepthDirection) -> Self {
        Self { direction, ..self }
    }

    /// The same with or without our sky.
    #[must_use]
    pub fn with_sky(self, has_sky: bool) -> Self {
        Self { has_sky, ..self }
    }

    pub(super) fn holds_radiance(format: TextureFormat) -> bool {
        matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat)
    }

    pub(super) fn check(&self, features: wgpu::Features) -> Result<()> {
        let [colour, depth] = [self.colour, self.depth].map(|it| it.guaranteed_format_features(features));
        let is_usable = colour.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && colour.flags.contains(TextureFormatFeatureFlags::BLENDABLE)
            && (self.colour.is_srgb() || Self::holds_radiance(self.colour));
        require(is_usable, "the sea cannot be drawn in that colour format; give an sRGB one, or Rgba16Float")?;
        let is_deep = self.depth.has_depth_aspect()
            && self.depth != TextureFormat::Depth16Unorm
            && features.contains(self.depth.required_features());
        require(is_deep, "the sea cannot use that depth format; give Depth32Float or Depth24Plus")?;
        let has_more = features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        let is_offered = [colour, depth].iter().all(|it| it.flags.sample_count_supported(self.samples))
            || has_more && [2, 8, 16].contains(&self.samples);
        require(is_offered, "the device does not offer that many samples a pixel; give 1 or 4")
    }
}
