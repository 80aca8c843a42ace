//! Draws motion vectors for a host's temporal anti-aliasing.
//!
//! The sea's motion is the difference between its displacement map and a copy of that from the last frame.

use super::cdlod::Patch;
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use crate::gpu::mipmap::{texture_with_all_levels, view};
use crate::gpu::resources::{bind_group, texture_bytes, wgsl};
use crate::gpu::{Ocean, OceanMap};

/// One frame's displacement map.
struct Snapshot {
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
}

pub(super) struct MotionPass {
    pub sea: wgpu::RenderPipeline,
    /// It draws the sky, and so whatever else is not drawn over it.
    pub background: wgpu::RenderPipeline,
    /// The last frame's, and this frame's.
    snapshots: Option<[Snapshot; 2]>,
}

impl MotionPass {
    pub fn new(pipelines: &PipelineFactory) -> Self {
        let create = |source, vertex_buffers| {
            pipelines.create(&PipelineSpec { label: "motion", output: Output::Motion, source, vertex_buffers })
        };
        Self {
            sea: create(
                wgsl!("render/cdlod", "render/surface_place", "render/motion", "render/surface_motion"),
                &[Some(Patch::LAYOUT)],
            ),
            background: create(wgsl!("render/full_screen", "render/motion", "render/sky_motion"), &[]),
            snapshots: None,
        }
    }

    /// Keeps this frame's displacement for the next.
    pub fn copy_waves(&mut self, pipelines: &PipelineFactory, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        let waves = ocean.texture(OceanMap::Displacement);
        let size = waves.size();
        let is_new = self.snapshots.as_ref().is_none_or(|[last, _]| last.texture.size() != size);
        let create = |_| {
            let texture = texture_with_all_levels(
                &pipelines.device,
                "last waves",
                [size.width, size.height, size.depth_or_array_layers],
            );
            let resources = [wgpu::BindingResource::TextureView(&view(&texture, 0, None))];
            Snapshot { group: bind_group(&pipelines.device, &pipelines.texture_layout, &resources), texture }
        };
        let snapshots = self.snapshots.take().filter(|_| !is_new).unwrap_or_else(|| std::array::from_fn(create));
        let snapshots = self.snapshots.insert(snapshots);
        snapshots.swap(0, 1);
        for snapshot in &snapshots[usize::from(!is_new)..] {
            for mip_level in 0..waves.mip_level_count().min(snapshot.texture.mip_level_count()) {
                let [from, to] = [waves, &snapshot.texture]
                    .map(|texture| wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() });
                encoder.copy_texture_to_texture(from, to, size.mip_level_size(mip_level, waves.dimension()));
            }
        }
    }

    pub fn last_waves(&self) -> Option<&wgpu::BindGroup> {
        self.snapshots.as_ref().map(|[last, _]| &last.group)
    }

    pub fn bytes(&self) -> u64 {
        self.snapshots.iter().flatten().map(|snapshot| texture_bytes(&snapshot.texture)).sum()
    }
}
