//! The interface that is drawn over the picture: egui, joined to winit for input and to wgpu for drawing.

use winit::event::WindowEvent;
use winit::window::Window;

use super::WindowSurface;
use crate::gpu::Gpu;

pub struct Overlay {
    pub renderer: egui_wgpu::Renderer,
    state: egui_winit::State,
    /// What [`lay_out`](Self::lay_out) has left for [`draw`](Self::draw).
    output: Option<egui::FullOutput>,
}

impl Overlay {
    pub fn new(surface: &WindowSurface) -> Self {
        let context = egui::Context::default();
        // Wide, soft shadows are slow on a software adapter.
        context.all_styles_mut(|style| style.visuals.window_shadow = egui::Shadow::NONE);
        let pixels_per_point = Some(surface.window.scale_factor() as f32);
        let options = egui_wgpu::RendererOptions::default();
        Self {
            renderer: egui_wgpu::Renderer::new(&surface.gpu.device, surface.format, options),
            state: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &surface.window,
                pixels_per_point,
                None,
                None,
            ),
            output: None,
        }
    }

    pub fn on_window_event(&mut self, window: &Window, event: &WindowEvent) {
        // The response says whether to redraw and whether egui used the event. Neither matters: every frame is drawn
        // anyway, and the camera reads its input through egui too.
        _ = self.state.on_window_event(window, event);
    }

    /// Runs `interface` on the input that has come since the last frame.
    pub fn lay_out(&mut self, window: &Window, interface: impl FnMut(&egui::Context)) {
        let input = self.state.take_egui_input(window);
        let mut output = self.state.egui_ctx().run_pass(input, interface);
        self.state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.output = Some(output);
    }

    /// Draws the interface that was last laid out over whatever is on `target`.
    pub fn draw(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let Some(egui::FullOutput { mut textures_delta, shapes, pixels_per_point, .. }) = self.output.take() else {
            return;
        };
        for (texture, deltas) in textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(&gpu.device, &gpu.queue, texture, delta);
            }
        }

        let triangles = self.state.egui_ctx().tessellate(shapes, pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &triangles, &screen);
        self.renderer.render(&mut begin_pass_over(encoder, target).forget_lifetime(), &triangles, &screen);

        for texture in textures_delta.free.drain() {
            self.renderer.free_texture(&texture);
        }
    }
}

/// Begins a render pass that keeps what is already on its target.
pub fn begin_pass_over<'a>(encoder: &'a mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor)
}
