//! The targets whose size follows the picture's.

use glam::UVec2;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::mesh_pass::View;
use super::pipelines::{DEPTH, Pipelines, RADIANCE, begin};
use super::textures::{attachment, descriptor};
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{bind_group, record, texture_bytes};

struct Targets {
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

impl Targets {
    fn new(pipelines: &Pipelines, mipmapper: &Mipmapper, size: UVec2) -> Self {
        let (device, samples, half) = (&pipelines.device, pipelines.quality.samples(), (size / 2).max(UVec2::ONE));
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
            colour: attachment(device, pipelines.format, size, 1),
            multisampled: (samples > 1).then(|| attachment(device, pipelines.format, size, samples)),
            depth: attachment(device, DEPTH, size, samples),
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
    targets: Targets,
    mipmapper: Mipmapper,
    blitter: TextureBlitter,
}

impl Canvas {
    pub fn new(pipelines: &Pipelines, mipmapper: Mipmapper, format: wgpu::TextureFormat) -> Self {
        let blitter =
            TextureBlitterBuilder::new(&pipelines.device, format).sample_type(wgpu::FilterMode::Linear).build();
        Self { targets: Targets::new(pipelines, &mipmapper, UVec2::ONE), mipmapper, blitter }
    }

    /// Readies a picture that will be shown at `size`, and gives the size that it is drawn at.
    pub fn resize(&mut self, pipelines: &Pipelines, size: UVec2) -> UVec2 {
        let scale = (f64::from(pipelines.most_pixels) / size.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (size.as_dvec2() * scale).ceil().as_uvec2();
        if size != self.targets.size {
            self.targets = Targets::new(pipelines, &self.mipmapper, size);
        }
        size
    }

    pub fn mirror(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        groups: [&wgpu::BindGroup; 2],
        draw: impl Fn(&mut wgpu::RenderPass, View),
    ) {
        let Targets { mirrors, mirror_layers, mirror_depth, .. } = &self.targets;
        for (layer, view) in mirror_layers.iter().zip([View::Mirrored, View::Through]) {
            draw(&mut begin(encoder, "mirror", Some((layer, None)), mirror_depth, &groups), view);
        }
        record(encoder, "mirror mips", &mirrors.shrink);
    }

    pub fn mirrors(&self) -> &wgpu::BindGroup {
        &self.targets.mirror_group
    }

    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        groups: [&wgpu::BindGroup; 2],
    ) -> wgpu::RenderPass<'a> {
        let Targets { colour, multisampled, depth, .. } = &self.targets;
        let colour = multisampled.as_ref().map_or((colour, None), |samples| (samples, Some(colour)));
        begin(encoder, "picture", Some(colour), depth, &groups)
    }

    /// Copies the picture to the host's target, scaled to fit.
    pub fn present(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        self.blitter.copy(device, encoder, &self.targets.colour, target);
    }

    pub fn depth(&self) -> &wgpu::TextureView {
        &self.targets.depth
    }

    pub fn bytes(&self) -> u64 {
        let Targets { colour, multisampled, depth, mirrors, mirror_depth, .. } = &self.targets;
        let views = [colour, depth, &mirrors.whole, mirror_depth].into_iter().chain(multisampled);
        views.map(|view| texture_bytes(view.texture()) * u64::from(view.texture().sample_count())).sum()
    }
}
