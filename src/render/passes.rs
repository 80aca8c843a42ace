//! The passes of a frame, in order, and what each one records.
//!
//! To add a pass, give it a variant of [`Pass`], a place in [`Pass::ALL`] and an arm in `Renderer::record_pass`. Its
//! pipelines and buffers go in a file of their own, such as `spray_pass.rs`, and its CPU work in
//! `Renderer::prepare_frame`. To draw something new in the main render pass, add a line to `Renderer::draw_scene`.

use super::Renderer;
use super::mesh_pipelines::Stage;
use super::pipelines::View;
use crate::gpu::Ocean;

/// One stage of a frame. [`Pass::ALL`] lists them in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Bakes the sky map and the land's shadows if they have changed, and sets the exposure.
    Light,
    /// Sums the wakes, the rings and the hulls' bow waves into maps round the camera.
    Wakes,
    /// Advances the spray particles to the ocean's time.
    Spray,
    /// Draws the meshes into the sun's shadow map, and from above for ambient occlusion.
    Shadows,
    /// Draws the planar reflection and the refraction: what the surface mirrors, and what shows through it.
    #[doc(alias = "Reflections")]
    Mirrors,
    /// The main render pass, which draws meshes, land, sea, sky and spray. At medium quality, two passes that shade the
    /// sea come first.
    #[doc(alias = "Main")]
    Picture,
}

impl Pass {
    /// Every pass, in order.
    pub const ALL: &[Self] = &[Self::Light, Self::Wakes, Self::Spray, Self::Shadows, Self::Mirrors, Self::Picture];
}

impl Renderer {
    /// Records one pass of the frame that was last prepared. A hosted renderer has no `target`.
    pub(super) fn record_pass(
        &mut self,
        pass: Pass,
        encoder: &mut wgpu::CommandEncoder,
        target: Option<&wgpu::TextureView>,
        ocean: &Ocean,
    ) {
        // With no frame prepared, the picture is only cleared.
        if self.frame_group.is_none() && pass != Pass::Picture {
            return;
        }
        match pass {
            Pass::Light => {
                self.sky.bake(encoder, &self.bindings);
                self.sky.meter_light(encoder, ocean);
                self.terrain_maps.bake_shadows(encoder);
            }
            Pass::Wakes => self.wakes.bake(encoder, ocean),
            Pass::Spray => self.spray.step(encoder, ocean),
            Pass::Shadows => self.shadows.draw(encoder, &self.meshes),
            Pass::Mirrors => self.record_reflection_and_refraction(encoder, ocean),
            Pass::Picture => self.record_picture(encoder, target, ocean),
        }
    }

    fn record_reflection_and_refraction(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        self.attachments.draw_water_views(encoder, |pass, view| {
            self.bind_frame(pass, ocean);
            self.draw_opaque(pass, view);
            self.backdrop.draw(pass, view);
        });
    }

    /// Shades the sea, if that is deferred. Then it draws the scene on the renderer's own attachments and copies it to
    /// `target`, unless a host does that itself.
    fn record_picture(&self, encoder: &mut wgpu::CommandEncoder, target: Option<&wgpu::TextureView>, ocean: &Ocean) {
        if let (Some(_), Some(targets)) = (&self.frame_group, &self.attachments.surface) {
            self.surface.shade(encoder, targets, |pass| self.bind_frame(pass, ocean));
        }
        let Some(target) = target.filter(|_| !self.attachments.is_hosted()) else { return };
        self.draw_scene(&mut self.attachments.begin_main_pass(encoder), ocean);
        self.attachments.blit_to(&self.pipelines.device, encoder, target);
    }

    /// Draws the main render pass: opaque things first, then the sky behind them, then what is blended.
    pub(super) fn draw_scene(&self, pass: &mut wgpu::RenderPass, ocean: &Ocean) {
        if self.frame_group.is_none() {
            return;
        }
        self.bind_frame(pass, ocean);
        self.draw_opaque(pass, View::Direct);
        self.surface.draw(pass, self.attachments.sea_group());
        if self.pipelines.targets.has_sky {
            self.sky.draw(pass);
        }
        self.meshes.draw(pass, Stage::Blended);
        self.wakes.draw_sheets(pass);
        // The rest have the sea's layout.
        pass.set_bind_group(2, self.attachments.sea_group(), &[]);
        self.spray.draw(pass);
        self.rain.draw(pass);
        self.lamps.draw(pass);
    }

    pub(super) fn bind_frame(&self, pass: &mut wgpu::RenderPass, ocean: &Ocean) {
        pass.set_bind_group(0, self.frame_group.as_ref(), &[]);
        pass.set_bind_group(1, ocean.bind_group(), &[]);
    }

    fn draw_opaque(&self, pass: &mut wgpu::RenderPass, view: View) {
        self.meshes.draw(pass, Stage::Opaque(view));
        if let Some(terrain) = &self.terrain {
            terrain.draw(pass, view);
        }
    }
}
