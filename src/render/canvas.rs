//! The targets whose size follows the picture's.

use glam::UVec2;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::DepthDirection;
use super::mesh_pass::View;
use super::pipelines::{DEPTH, Pipelines, RADIANCE, begin};
use super::textures::{attachment, descriptor};
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{bind_group, record, texture_bytes};

struct Textures {
    size: UVec2,
    colour: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    /// At half the size: one layer for what the surface mirrors, and one for what shows through it.
    mirrors: Mipmapped,
    mirror_layers: [wgpu::TextureView; 2],
    mirror_depth: wgpu::TextureView,
    mirror_group: wgpu::BindGroup,
}

impl Textures {
    /// A host's own pass has colour and depth already.
    fn new(pipelines: &Pipelines, mipmapper: &Mipmapper, size: UVec2, is_hosted: bool) -> Self {
        let (device, targets, half) = (&pipelines.device, pipelines.targets, (size / 2).max(UVec2::ONE));
        let (own, samples) = if is_hosted { (UVec2::ONE, 1) } else { (size, targets.samples) };
        let mut layered =
            descriptor(RADIANCE, half, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::STORAGE_BINDING);
        (layered.size.depth_or_array_layers, layered.mip_level_count) = (2, (half.max_element().ilog2() + 1).min(6));
        let mirrors = mipmapper.chain(device, device.create_texture(&layered));
        let layer = |base_array_layer| {
            let (dimension, one) = (Some(wgpu::TextureViewDimension::D2), Some(1));
            let view = wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count: one,
                mip_level_count: one,
                ..Default::default()
            };
            mirrors.texture.create_view(&view)
        };
        Self {
            size,
            colour: attachment(device, targets.colour, own, 1),
            multisampled: (samples > 1).then(|| attachment(device, targets.colour, own, samples)),
            depth: attachment(device, DEPTH, own, samples),
            mirror_layers: [0, 1].map(layer),
            mirror_depth: attachment(device, DEPTH, half, 1),
            mirror_group: bind_group(
                device,
                &pipelines.map_layout,
                &[wgpu::BindingResource::TextureView(&mirrors.whole)],
            ),
            mirrors,
        }
    }
}

pub(super) struct Canvas {
    textures: Textures,
    mipmapper: Mipmapper,
    direction: DepthDirection,
    /// A hosted renderer has none.
    blitter: Option<TextureBlitter>,
}

impl Canvas {
    /// `format` is that of the targets that pictures are copied to, if they are.
    pub fn new(pipelines: &Pipelines, mipmapper: Mipmapper, format: Option<wgpu::TextureFormat>) -> Self {
        let blitter =
            |it| TextureBlitterBuilder::new(&pipelines.device, it).sample_type(wgpu::FilterMode::Linear).build();
        let textures = Textures::new(pipelines, &mipmapper, UVec2::ONE, true);
        Self {
            textures: Textures { size: UVec2::ZERO, ..textures },
            mipmapper,
            direction: pipelines.targets.direction,
            blitter: format.map(blitter),
        }
    }

    pub fn is_hosted(&self) -> bool {
        self.blitter.is_none()
    }

    /// Readies a picture that will be shown at `size`, and gives the size that it is drawn at.
    pub fn resize(&mut self, pipelines: &Pipelines, size: UVec2) -> UVec2 {
        let most_pixels = if self.is_hosted() { u32::MAX } else { pipelines.quality.most_pixels(&pipelines.device) };
        let scale = (f64::from(most_pixels) / size.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (size.as_dvec2() * scale).ceil().as_uvec2();
        if size != self.textures.size {
            self.textures = Textures::new(pipelines, &self.mipmapper, size, self.is_hosted());
        }
        size
    }

    pub fn mirror(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        groups: [&wgpu::BindGroup; 2],
        draw: impl Fn(&mut wgpu::RenderPass, View),
    ) {
        let Textures { mirrors, mirror_layers, mirror_depth, .. } = &self.textures;
        for (layer, view) in mirror_layers.iter().zip([View::Mirrored, View::Through]) {
            draw(&mut begin(encoder, "mirror", Some((layer, None)), (mirror_depth, self.direction), &groups), view);
        }
        record(encoder, "mirror mips", &mirrors.shrink);
    }

    pub fn mirrors(&self) -> &wgpu::BindGroup {
        &self.textures.mirror_group
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let Textures { colour, multisampled, depth, .. } = &self.textures;
        let colour = multisampled.as_ref().map_or((colour, None), |samples| (samples, Some(colour)));
        begin(encoder, "picture", Some(colour), (depth, self.direction), &[])
    }

    /// Copies the picture to the host's target, scaled to fit.
    pub fn present(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        self.blitter.iter().for_each(|it| it.copy(device, encoder, &self.textures.colour, target));
    }

    pub fn depth(&self) -> &wgpu::TextureView {
        &self.textures.depth
    }

    pub fn bytes(&self) -> u64 {
        let Textures { colour, multisampled, depth, mirrors, mirror_depth, .. } = &self.textures;
        let views = [colour, depth, &mirrors.whole, mirror_depth].into_iter().chain(multisampled);
        views.map(|view| texture_bytes(view.texture()) * u64::from(view.texture().sample_count())).sum()
    }
}
