//! The render targets whose size follows the picture's: the main pass's colour and depth, the sea's own, and the two
//! *water views*.
//!
//! The water views are half-size pictures of the meshes and the land. One is a planar reflection and the other is a
//! refraction. The sea's shader samples both, and blurs the reflection through its mip levels where the sea is rough.

use glam::UVec2;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::DepthDirection;
use super::pipelines::{ColourTarget, DEPTH_FORMAT, HDR_FORMAT, PipelineFactory, View, begin_cleared_pass};
use super::surface_targets::SurfaceTargets;
use super::textures::{attachment, descriptor};
use crate::gpu::mipmap::{Mipmapped, Mipmapper, fill_levels};
use crate::gpu::resources::{bind_group, texture_bytes};

/// The water views, in the order of their texture's layers.
const WATER_VIEWS: [View; 2] = [View::Reflection, View::Refraction];
const MAX_WATER_VIEW_MIP_LEVELS: u32 = 6;

/// Owns the renderer's size-dependent targets, and makes them again when the size changes.
pub(super) struct Attachments {
    /// The size that the targets were made for. It is zero before the first frame.
    size: UVec2,
    main: MainTargets,
    water_views: WaterViews,
    /// There are none unless the sea's shading is deferred.
    pub surface: Option<SurfaceTargets>,
    mipmapper: Mipmapper,
    depth_direction: DepthDirection,
    /// Copies the picture to the host's target. A hosted renderer has none.
    blitter: Option<TextureBlitter>,
}

impl Attachments {
    /// `output_format` is the format of the targets that pictures are copied to. A hosted renderer has none.
    pub fn new(pipelines: &PipelineFactory, mipmapper: Mipmapper, output_format: Option<wgpu::TextureFormat>) -> Self {
        let blitter = |format| {
            TextureBlitterBuilder::new(&pipelines.device, format).sample_type(wgpu::FilterMode::Linear).build()
        };
        Self {
            size: UVec2::ZERO,
            main: MainTargets::new(pipelines, UVec2::ONE, 1),
            water_views: WaterViews::new(pipelines, &mipmapper, UVec2::ONE),
            surface: None,
            mipmapper,
            depth_direction: pipelines.targets.direction,
            blitter: output_format.map(blitter),
        }
    }

    /// Whether the host owns the main pass, with its colour and depth targets.
    pub fn is_hosted(&self) -> bool {
        self.blitter.is_none()
    }

    pub fn mipmapper(&self) -> &Mipmapper {
        &self.mipmapper
    }

    /// Fits the targets to a picture that will be shown at `output_size`. It returns the size that the picture is drawn
    /// at, which is smaller if the quality level caps the number of pixels.
    pub fn resize(&mut self, pipelines: &PipelineFactory, output_size: UVec2) -> UVec2 {
        let max_pixels = if self.is_hosted() { u32::MAX } else { pipelines.quality.max_pixels(&pipelines.device) };
        let scale = (f64::from(max_pixels) / output_size.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (output_size.as_dvec2() * scale).ceil().as_uvec2();
        if size != self.size {
            self.size = size;
            self.water_views = WaterViews::new(pipelines, &self.mipmapper, (size / 2).max(UVec2::ONE));
            let surface = || SurfaceTargets::new(pipelines, size, &self.water_views.colour.whole);
            self.surface = pipelines.quality.defers_sea_shading().then(surface);
            if !self.is_hosted() {
                self.main = MainTargets::new(pipelines, size, pipelines.targets.samples);
            }
        }
        size
    }

    /// Calls `draw` in a render pass for each water view, and then fills their mip levels.
    pub fn draw_water_views(&self, encoder: &mut wgpu::CommandEncoder, draw: impl Fn(&mut wgpu::RenderPass, View)) {
        let WaterViews { colour, layers, depth, .. } = &self.water_views;
        for (layer, view) in layers.iter().zip(WATER_VIEWS) {
            let target = ColourTarget { view: layer, resolve_target: None };
            draw(&mut begin_cleared_pass(encoder, "water view", Some(target), depth, self.depth_direction), view);
        }
        fill_levels(encoder, "water view mips", [colour]);
    }

    /// What the sea reads in the main pass: its own shaded pixels if its shading is deferred, or else the water views.
    pub fn sea_group(&self) -> &wgpu::BindGroup {
        self.surface.as_ref().map_or(&self.water_views.bind_group, |surface| &surface.shaded_group)
    }

    pub fn begin_main_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let MainTargets { colour, multisampled_colour, depth } = &self.main;
        let target = match multisampled_colour {
            Some(multisampled) => ColourTarget { view: multisampled, resolve_target: Some(colour) },
            None => ColourTarget { view: colour, resolve_target: None },
        };
        begin_cleared_pass(encoder, "picture", Some(target), depth, self.depth_direction)
    }

    /// Copies the picture to the host's target, scaled to fit.
    pub fn blit_to(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        if let Some(blitter) = &self.blitter {
            blitter.copy(device, encoder, &self.main.colour, target);
        }
    }

    pub fn depth(&self) -> &wgpu::TextureView {
        &self.main.depth
    }

    pub fn bytes(&self) -> u64 {
        let views = [&self.main.colour, &self.main.depth, &self.water_views.colour.whole, &self.water_views.depth];
        let textures = views.into_iter().chain(&self.main.multisampled_colour).map(wgpu::TextureView::texture);
        let own_bytes: u64 = textures.map(|texture| texture_bytes(texture) * u64::from(texture.sample_count())).sum();
        own_bytes + self.surface.as_ref().map_or(0, SurfaceTargets::bytes)
    }
}

/// The main pass's targets. A hosted renderer never draws on them, and keeps them at one pixel.
struct MainTargets {
    colour: wgpu::TextureView,
    multisampled_colour: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl MainTargets {
    fn new(pipelines: &PipelineFactory, size: UVec2, samples: u32) -> Self {
        let (device, format) = (&pipelines.device, pipelines.targets.colour);
        Self {
            colour: attachment(device, format, size, 1),
            multisampled_colour: (samples > 1).then(|| attachment(device, format, size, samples)),
            depth: attachment(device, DEPTH_FORMAT, size, samples),
        }
    }
}

struct WaterViews {
    /// A texture array with a layer for each of [`WATER_VIEWS`].
    colour: Mipmapped,
    /// Each layer's largest mip level, to draw on.
    layers: [wgpu::TextureView; 2],
    depth: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

impl WaterViews {
    fn new(pipelines: &PipelineFactory, mipmapper: &Mipmapper, size: UVec2) -> Self {
        let device = &pipelines.device;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::STORAGE_BINDING;
        let mut descriptor = descriptor(HDR_FORMAT, size, usage);
        descriptor.size.depth_or_array_layers = WATER_VIEWS.len() as u32;
        descriptor.mip_level_count = (size.max_element().ilog2() + 1).min(MAX_WATER_VIEW_MIP_LEVELS);
        let colour = mipmapper.chain(device, device.create_texture(&descriptor));
        let layer_view = |layer: usize| {
            colour.texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let resources = [wgpu::BindingResource::TextureView(&colour.whole)];
        Self {
            layers: std::array::from_fn(layer_view),
            depth: attachment(device, DEPTH_FORMAT, size, 1),
            bind_group: bind_group(device, &pipelines.texture_layout, &resources),
            colour,
        }
    }
}
