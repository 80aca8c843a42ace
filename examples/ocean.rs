//! A ship on the ocean in a window, on the public API alone: `cargo run --release --example ocean`.

use std::sync::Arc;
use std::time::Instant;

use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::gpu::{Gpu, Ocean};
use deepswell::import::ShipFile;
use deepswell::render::{Brig, Quality, Renderer};
use deepswell::wgpu::CurrentSurfaceTexture;
use deepswell::{Berth, Camera, Controls, Sea, SeaSettings, Waves, World};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Frame = Box<dyn FnMut() -> Result<()>>;

/// Sets everything up, and gives the function that draws a frame.
fn start(window: Arc<Window>) -> Result<Frame> {
    let instance = Gpu::instance();
    let surface = instance.create_surface(Arc::clone(&window))?;
    let Gpu { adapter, device, queue, .. } = Gpu::choose(&instance, None, Some(&surface))?;
    let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw in a window")?;
    let quality = Quality::for_adapter(&adapter.get_info());

    // One sea goes to both the physics and the GPU.
    let sea = Sea::new(&SeaSettings::new(Waves::beaufort(5)?))?;
    let mut world = World::new(&sea);
    let mut ocean = Ocean::new(&device, &queue, &sea, quality.ocean_settings())?;
    let mut renderer = Renderer::new(&device, &queue, config.format, quality)?;

    let ship = world.add_ship(&ShipFile::brig().settings, Berth::default().heading(2.0))?;
    world.ship_mut(ship).ok_or("the ship has gone")?.set_controls(Controls::default().with_sail(1.0))?;
    let brig = Brig::new(&mut renderer);
    let clock = Instant::now();

    Ok(Box::new(move || {
        window.request_redraw();
        let time_s = clock.elapsed().as_secs_f64();
        world.advance_to(time_s)?;
        let (state, afloat) = world.state_at(ship, time_s).zip(world.ship(ship)).ok_or("the ship has gone")?;
        let instances: Vec<_> = brig.instances(afloat, state, world.water().air_m_s()).collect();
        let target_m = state.position_m.with_y(5.0);
        let camera = Camera::new(target_m + DVec3::new(-18.0, 3.0, -38.0), target_m);

        let size = (window.inner_size().width.max(1), window.inner_size().height.max(1));
        if size != (config.width, config.height) {
            (config.width, config.height) = size;
            surface.configure(&device, &config);
        }
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            surface.get_current_texture()
        else {
            config.width = 0; // So that the next frame configures the surface again.
            return Ok(());
        };

        let mut encoder = device.create_command_encoder(&Default::default());
        ocean.set_wakes(world.water(), camera.position_m.xz());
        ocean.update(&mut encoder, time_s, camera.position_m.xz())?;
        let target = frame.texture.create_view(&Default::default());
        renderer.draw(&mut encoder, &target, &ocean, &camera, &instances)?;
        queue.submit([encoder.finish()]);
        queue.present(frame);
        Ok(())
    }))
}

/// winit's side of things. It holds the frame function once there is a window, or the error that stopped it.
struct App(Result<Option<Frame>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let window = events.create_window(Window::default_attributes().with_title("ocean"));
        self.0 = window.map_err(Into::into).and_then(|window| start(Arc::new(window))).map(Some);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => self.0 = Ok(None),
            (WindowEvent::RedrawRequested, Ok(Some(frame))) => frame().unwrap_or_else(|error| self.0 = Err(error)),
            _ => {}
        }
        if !matches!(self.0, Ok(Some(_))) {
            events.exit();
        }
    }
}

fn main() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
