//! Drawing in a render pass that the host owns.

use glam::UVec2;

use super::pipelines::Pipelines;
use super::{Instance, Pass, Quality, Renderer, Targets, mesh_pass};
use crate::error::{check, require};
use crate::gpu::Ocean;
use crate::{Camera, Result};

impl Renderer {
    /// Compiles the shaders for a render pass of the host's, where the sea shares a depth buffer with all else. Each
    /// picture then takes [`prepare_hosted`](Self::prepare_hosted) and [`draw_hosted`](Self::draw_hosted).
    ///
    /// # Errors
    /// If the device cannot draw the sea on such targets.
    pub fn hosted(device: &wgpu::Device, queue: &wgpu::Queue, targets: Targets, quality: Quality) -> Result<Self> {
        targets.check(device.features())?;
        Ok(Self::build(Pipelines::new(device, targets, quality), queue, None))
    }

    /// Records all that must come before the host's pass, for a viewport of `size` pixels.
    ///
    /// # Errors
    /// If the size, the camera or an instance is invalid, or the renderer is not [hosted](Self::hosted).
    pub fn prepare_hosted(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        size: UVec2,
        ocean: &Ocean,
        camera: &Camera,
        instances: &[Instance],
    ) -> Result<()> {
        require(self.canvas.is_hosted(), "this renderer has targets of its own; make one with Renderer::hosted")?;
        let sides = 1.0..=self.device.limits().max_texture_dimension_2d.into();
        size.to_array().into_iter().try_for_each(|it| check("a viewport's side (pixels)", it.into(), sides.clone()))?;
        self.prepare_at(size, ocean, camera, instances)?;
        Pass::ALL.iter().for_each(|&pass| self.record_offstage(pass, encoder, ocean));
        Ok(())
    }

    /// Draws the picture last [prepared](Self::prepare_hosted), after the host's solid things and before its clear
    /// ones. It leaves the pass with another pipeline, other buffers, and other bind groups 0 to 2.
    pub fn draw_hosted(&self, pass: &mut wgpu::RenderPass, ocean: &Ocean) {
        let Some(group) = &self.group else { return };
        pass.set_bind_group(0, group, &[]);
        pass.set_bind_group(1, ocean.bind_group(), &[]);
        self.draw_solids(pass, mesh_pass::View::Direct);
        pass.set_bind_group(2, self.canvas.mirrors(), &[]);
        self.surface.draw(pass);
        if self.pipelines.targets.has_sky {
            self.sky.draw(pass);
        }
        self.spray.draw(pass);
        self.meshes.draw_translucent(pass);
    }
}
