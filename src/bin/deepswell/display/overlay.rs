//! Joins egui to the window and the device.

use deepswell::gpu::Gpu;
use deepswell::wgpu;
use winit::event::WindowEvent;
use winit::window::Window;

use super::screen::Screen;

pub struct Overlay {
    pub renderer: egui_wgpu::Renderer,
    state: egui_winit::State,
    output: Option<egui::FullOutput>,
}

impl Overlay {
    pub fn new(screen: &Screen) -> Self {
        let (context, window) = (egui::Context::default(), &screen.window);
        // Wide, soft shadows are slow on a software adapter.
        context.all_styles_mut(|style| style.visuals.window_shadow = egui::Shadow::NONE);
        let scale = Some(window.scale_factor() as f32);
        Self {
            renderer: egui_wgpu::Renderer::new(
                &screen.gpu.device,
                screen.format,
                egui_wgpu::RendererOptions::default(),
            ),
            state: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None),
            output: None,
        }
    }

    pub fn hear(&mut self, window: &Window, event: &WindowEvent) {
        // Every frame is drawn anyway, and the camera reads its input through egui too.
        let _ = self.state.on_window_event(window, event);
    }

    /// Lays out this frame's interface.
    pub fn run(&mut self, window: &Window, interface: impl FnMut(&egui::Context)) {
        let input = self.state.take_egui_input(window);
        let mut output = self.state.egui_ctx().run_pass(input, interface);
        self.state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.output = Some(output);
    }

    /// Draws it over the picture.
    pub fn draw(
        &mut self,
        Gpu { device, queue, .. }: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        let Some(egui::FullOutput { mut textures_delta, shapes, pixels_per_point, .. }) = self.output.take() else {
            return;
        };
        for (id, deltas) in textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let triangles = self.state.egui_ctx().tessellate(shapes, pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.renderer.update_buffers(device, queue, encoder, &triangles, &screen);
        self.renderer.render(&mut draw_over(encoder, target).forget_lifetime(), &triangles, &screen);
        textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}

/// A pass that keeps what is on its target.
pub fn draw_over<'a>(encoder: &'a mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}
