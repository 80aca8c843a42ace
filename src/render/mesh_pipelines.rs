//! The variants of the mesh shaders. Each is compiled when a mesh first needs it, and has only the code that it needs.

use std::collections::HashMap;

use super::bindings::{JOINT_BINDING, SHADOW_JOINT_BINDING};
use super::gpu_material::GpuMaterial;
use super::gpu_mesh::VERTEX_BUFFERS;
use super::pipelines::{Output, PipelineFactory, PipelineSpec, View};
use crate::gpu::resources::wgsl;

/// The value of `VIEW` in `render/mesh.wgsl` that blends the fragments which the direct view discards.
const BLENDED_VIEW: u32 = 3;

/// What a mesh is being drawn for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Opaque(View),
    Blended,
    Shadow,
    Motion,
}

impl Stage {
    /// The bind group that holds the material.
    pub fn material_group(self) -> u32 {
        if self == Self::Shadow { 1 } else { 2 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    stage: Stage,
    is_posed: bool,
    has_detail_maps: bool,
    has_alpha_tested_shadow: bool,
}

impl Variant {
    pub fn new(stage: Stage, material: &GpuMaterial, is_posed: bool) -> Self {
        Self {
            stage,
            is_posed,
            has_detail_maps: material.has_detail_maps && matches!(stage, Stage::Opaque(_) | Stage::Blended),
            has_alpha_tested_shadow: material.uses_alpha && stage == Stage::Shadow,
        }
    }

    fn compile(self, pipelines: &PipelineFactory) -> wgpu::RenderPipeline {
        let shading = wgsl!("render/mesh_lighting", "render/mesh_surface", "render/water_views", "render/mesh");
        let (output, view, stage_source) = match self.stage {
            Stage::Opaque(View::Direct) => (Output::Opaque, View::Direct as u32, shading),
            Stage::Opaque(view) => (Output::WaterView, view as u32, shading),
            Stage::Blended => (Output::Blended, BLENDED_VIEW, shading),
            Stage::Shadow if self.has_alpha_tested_shadow => (Output::AlphaTestedShadow, 0, wgsl!("render/shadow")),
            Stage::Shadow => (Output::Shadow, 0, wgsl!("render/shadow")),
            Stage::Motion => (Output::Motion, 0, wgsl!("render/motion", "render/mesh_motion")),
        };
        let (posing, vertex_buffers) = if self.is_posed {
            (wgsl!("render/mesh_skinned"), &VERTEX_BUFFERS[..])
        } else {
            (wgsl!("render/mesh_rigid"), &VERTEX_BUFFERS[..2])
        };
        let source = &format!(
            "const VIEW = {view};\nconst MATERIAL_GROUP = {};\nconst JOINT_BINDING = {};\nconst HAS_DETAIL_MAPS = {};\n\
             const OCCLUSION_TAPS = {};\n{}{posing}{stage_source}",
            self.stage.material_group(),
            if self.stage == Stage::Shadow { SHADOW_JOINT_BINDING } else { JOINT_BINDING },
            self.has_detail_maps,
            pipelines.quality.occlusion_taps(),
            wgsl!("render/material", "render/mesh_vertex"),
        );
        pipelines.create_with_layout(
            &PipelineSpec { label: "meshes", output, source, vertex_buffers },
            &pipelines.material_layout,
        )
    }
}

#[derive(Default)]
pub(super) struct MeshPipelines(HashMap<Variant, wgpu::RenderPipeline>);

impl MeshPipelines {
    pub fn compile(&mut self, pipelines: &PipelineFactory, variant: Variant) {
        self.0.entry(variant).or_insert_with(|| variant.compile(pipelines));
    }

    pub fn get(&self, variant: Variant) -> Option<&wgpu::RenderPipeline> {
        self.0.get(&variant)
    }
}
