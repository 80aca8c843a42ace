//! Draws falling rain as streaks round the camera. Each drop's place follows from its number and the time.

use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use crate::gpu::resources::wgsl;

/// All the drops that a quality allows fall in this much rain.
const HEAVIEST_MM_H: f64 = 60.0;

#[derive(Default)]
pub(super) struct RainPass {
    /// It is compiled for the first rain.
    pipeline: Option<wgpu::RenderPipeline>,
    drops: u32,
}

impl RainPass {
    pub fn prepare(&mut self, pipelines: &PipelineFactory, rain_mm_h: f64) {
        self.drops =
            ((rain_mm_h / HEAVIEST_MM_H).min(1.0).powf(0.7) * f64::from(pipelines.quality.rain_drops())) as u32;
        if pipelines.effects.has_rain {
            let spec = PipelineSpec {
                label: "rain",
                output: Output::Blended,
                source: wgsl!("render/noise", "render/rain"),
                vertex_buffers: &[],
            };
            self.pipeline.get_or_insert_with(|| pipelines.create(&spec));
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        if let Some(pipeline) = self.pipeline.as_ref().filter(|_| self.drops > 0) {
            pass.set_pipeline(pipeline);
            pass.draw(0..6 * self.drops, 0..1);
        }
    }
}
