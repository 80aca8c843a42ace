//! The formats and the depth convention of the render pass that a picture is drawn in.

use wgpu::{TextureFormat, TextureFormatFeatureFlags};

use crate::Result;
use crate::error::require;

/// The depth convention: which end of the depth range is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthDirection {
    /// Reversed-Z: 1 is near and 0 is far, as [`Camera::clip_from_relative`](crate::Camera::clip_from_relative) gives
    /// it. It is far more precise in a floating-point depth buffer.
    #[doc(alias = "reversed-z")]
    #[default]
    Reversed,
    /// 0 is near and 1 is far, as the textbook projections give it.
    Forward,
}

impl DepthDirection {
    /// The value to clear a depth buffer to.
    pub fn farthest(self) -> f32 {
        match self {
            Self::Reversed => 0.0,
            Self::Forward => 1.0,
        }
    }

    /// The depth test that keeps the nearer fragment.
    pub fn compare(self) -> wgpu::CompareFunction {
        match self {
            Self::Reversed => wgpu::CompareFunction::GreaterEqual,
            Self::Forward => wgpu::CompareFunction::LessEqual,
        }
    }
}

/// Describes a host's render pass, with one colour attachment and one depth attachment, for
/// [`Renderer::hosted`](super::Renderer::hosted).
#[doc(alias = "Attachments", alias = "RenderTargets")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Targets {
    /// The colour format. An sRGB format gets a tone-mapped picture, and a floating-point one gets exposed radiance.
    pub colour: TextureFormat,
    /// The depth format, which must have at least 24 bits. A stencil aspect is left alone.
    pub depth: TextureFormat,
    /// The depth convention, which is reversed by default.
    pub direction: DepthDirection,
    /// The samples in each pixel, which is 1 by default.
    pub samples: u32,
    /// Whether our sky fills the pixels that are left empty, as it does by default. The sea mirrors it either way.
    pub has_sky: bool,
    /// Whether [motion vectors](super::Renderer::draw_motion) will be asked for. By default they are not.
    pub has_motion: bool,
}

impl Targets {
    /// Describes a pass with one sample a pixel, reversed depth and our sky.
    pub fn new(colour: TextureFormat, depth: TextureFormat) -> Self {
        Self { colour, depth, direction: DepthDirection::Reversed, samples: 1, has_sky: true, has_motion: false }
    }

    /// Sets the number of samples in each pixel.
    #[doc(alias = "msaa")]
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets the depth convention.
    #[must_use]
    pub fn with_direction(self, direction: DepthDirection) -> Self {
        Self { direction, ..self }
    }

    /// Sets whether our sky is drawn.
    #[must_use]
    pub fn with_sky(self, has_sky: bool) -> Self {
        Self { has_sky, ..self }
    }

    /// Sets whether motion vectors will be asked for.
    #[must_use]
    pub fn with_motion(self, has_motion: bool) -> Self {
        Self { has_motion, ..self }
    }

    /// Passes if a device with these features can draw the sea on such targets.
    pub(super) fn check(&self, features: wgpu::Features) -> Result<()> {
        let colour = self.colour.guaranteed_format_features(features);
        let is_colour_usable = colour.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && colour.flags.contains(TextureFormatFeatureFlags::BLENDABLE)
            && (self.colour.is_srgb() || is_hdr(self.colour));
        require(is_colour_usable, "the sea cannot be drawn in that colour format; give an sRGB one, or Rgba16Float")?;

        let is_depth_usable = self.depth.has_depth_aspect()
            && self.depth != TextureFormat::Depth16Unorm
            && features.contains(self.depth.required_features());
        require(is_depth_usable, "the sea cannot use that depth format; give Depth32Float or Depth24Plus")?;

        let depth = self.depth.guaranteed_format_features(features);
        let is_guaranteed =
            colour.flags.sample_count_supported(self.samples) && depth.flags.sample_count_supported(self.samples);
        let may_be_offered = features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && [2, 8, 16].contains(&self.samples);
        require(is_guaranteed || may_be_offered, "the device does not offer that many samples a pixel; give 1 or 4")
    }
}

/// Whether a colour format holds linear radiance, which the host tone-maps itself.
pub(super) fn is_hdr(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat)
}
