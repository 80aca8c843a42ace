//! Drawing in a render pass that the host owns, so that the sea shares a depth buffer with the host's own scene.

use glam::UVec2;

use super::mesh_pipelines::Stage;
use super::motion_pass::MotionPass;
use super::{Instance, Pass, Quality, Renderer, Targets};
use crate::error::{check, require};
use crate::gpu::Ocean;
use crate::{Camera, Result};

impl Renderer {
    /// Compiles the shaders for a render pass that the host owns, where the sea shares a depth buffer with everything
    /// else. Each frame then takes a call of [`prepare_hosted`](Self::prepare_hosted) and one of
    /// [`draw_hosted`](Self::draw_hosted).
    ///
    /// # Errors
    /// If the device cannot draw the sea on such targets, has too low a limit or is lost.
    pub fn hosted(device: &wgpu::Device, queue: &wgpu::Queue, targets: Targets, quality: Quality) -> Result<Self> {
        targets.check(device.features())?;
        Self::build(device, queue, targets, quality, None)
    }

    /// Records every pass that must come before the host's own, for a viewport of `size` pixels.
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
        require(self.attachments.is_hosted(), "this renderer has targets of its own; make one with Renderer::hosted")?;
        let max_side = self.pipelines.device.limits().max_texture_dimension_2d;
        for side in size.to_array() {
            check("a viewport's side (pixels)", side.into(), 1.0..=max_side.into())?;
        }
        self.prepare_frame(size, ocean, camera, instances)?;
        for &pass in Pass::ALL {
            self.record_pass(pass, encoder, None, ocean);
        }
        if self.pipelines.targets.has_motion {
            self.motion.get_or_insert_with(|| MotionPass::new(&self.pipelines)).copy_waves(
                &self.pipelines,
                encoder,
                ocean,
            );
            self.meshes.compile(&self.pipelines, Stage::Motion);
        }
        Ok(())
    }

    /// Draws the frame that was last [prepared](Self::prepare_hosted). Call it after the host's opaque geometry and
    /// before its transparent geometry. It changes the pass's pipeline, its buffers and its bind groups 0 to 2.
    pub fn draw_hosted(&self, pass: &mut wgpu::RenderPass, ocean: &Ocean) {
        self.draw_scene(pass, ocean);
    }

    /// Gives the colour and then the depth that the host has drawn its own opaque things on, or takes them away. The sea
    /// then mirrors those things, and shows them through its surface.
    ///
    /// Draw them before each [`prepare_hosted`](Self::prepare_hosted), and the sea in a second pass after it.
    ///
    /// # Errors
    /// If a texture lacks the `TEXTURE_BINDING` usage, the colour is multisampled, or the depth is not that of the targets.
    #[doc(alias = "screen-space reflection", alias = "refraction")]
    pub fn set_backdrop(&mut self, colour_and_depth: Option<[&wgpu::Texture; 2]>) -> Result<()> {
        self.backdrop.set(&self.pipelines.device, colour_and_depth)
    }

    /// Draws the motion vectors of the sea, our meshes and our sky, if the targets are [`with_motion`](Targets::with_motion).
    ///
    /// The pass has one `Rg16Float` colour attachment, and the depth buffer as [`draw_hosted`](Self::draw_hosted) left it.
    /// Each vector is a point's texture coordinates in this frame minus those in the last, without the camera's jitter.
    #[doc(alias = "velocity buffer", alias = "taa")]
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass, ocean: &Ocean) {
        let Some(motion) = self.motion.as_ref().filter(|_| self.frame_group.is_some()) else { return };
        self.bind_frame(pass, ocean);
        pass.set_bind_group(2, motion.last_waves(), &[]);
        if self.pipelines.targets.has_sky {
            pass.set_pipeline(&motion.background);
            pass.draw(0..3, 0..1);
        }
        self.surface.draw_patches(pass, &motion.sea);
        self.meshes.draw(pass, Stage::Motion);
    }
}
