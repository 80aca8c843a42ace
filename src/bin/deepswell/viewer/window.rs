//! The window's event loop, and one frame.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use deepswell::render::Quality;
use deepswell::{Scene, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::Arguments;
use super::controls::Controls;
use super::overlay::Overlay;
use super::panel::Panel;
use super::screen::Screen;
use super::stage::{Look, Pass, Stage};
use crate::flags::Flags;
use crate::hull_flags::is_ship_file;

pub fn open(scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<()> {
    let no_display =
        |_| anyhow!("there is no display to open a window on; use `deepswell view --screenshot ocean.png`");
    let mut app = App { arguments, flags, scene: Some(scene), viewer: None, outcome: Ok(()) };
    EventLoop::new().map_err(no_display)?.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    arguments: &'a Arguments,
    flags: &'a Flags,
    /// Until the window opens.
    scene: Option<Scene>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl App<'_> {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(scene) = self.scene.take() {
            let opened =
                Viewer::new(events, scene, self.arguments, self.flags).map(|viewer| self.viewer = Some(viewer));
            self.stop_on_error(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        viewer.overlay.hear(&viewer.screen.window, &event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = viewer.frame(events);
                self.stop_on_error(events, drawn);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.viewer.iter().for_each(|viewer| viewer.screen.window.request_redraw());
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.viewer = None;
    }
}

struct Viewer {
    stage: Stage,
    overlay: Overlay,
    panel: Panel,
    controls: Controls,
    screen: Screen,
    last_frame: Instant,
    /// When the title was last written, and the frames since.
    titled: (Instant, u32),
}

impl Viewer {
    /// After a stall the sea goes on from where it was, rather than leaping.
    const LONGEST_FRAME_S: f64 = 0.25;

    fn new(events: &ActiveEventLoop, scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(arguments.resolution().x, arguments.resolution().y);
        let window =
            events.create_window(Window::default_attributes().with_title("deepswell").with_inner_size(size))?;
        let screen = Screen::new(window, flags)?;
        let adapter = screen.gpu.adapter.get_info();
        let notice = (screen.gpu.is_software() && arguments.quality().is_none()).then(|| {
            format!("{} is a software adapter, so quality is lowered. --quality high restores it.", adapter.name)
        });
        notice.iter().for_each(|notice| crate::output::note(notice));

        let quality = arguments.quality().unwrap_or(Quality::for_adapter(&adapter));
        let look = Look { format: screen.format, quality, size: flags.size };
        let stage = Stage::new(&screen.gpu, scene, arguments.time.unwrap_or(0.0), &look)?;
        let mut overlay = Overlay::new(&screen);
        let mut panel = Panel::new(&screen.gpu, &mut overlay, &stage, flags.scene.as_deref(), notice);
        panel.can_save = arguments.ship.as_deref().is_none_or(is_ship_file);
        let now = Instant::now();
        Ok(Self { stage, overlay, panel, controls: Controls::default(), screen, last_frame: now, titled: (now, 0) })
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some((frame, target)) = self.screen.acquire()? else {
            std::thread::sleep(Duration::from_millis(30));
            return Ok(());
        };
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64().min(Self::LONGEST_FRAME_S);
        let Self { stage, overlay, panel, controls, screen, .. } = self;

        let ticking = Instant::now();
        stage.advance_to(stage.time_s + seconds * controls.speed_of_time())?;
        panel.inspector.physics = ticking.elapsed();
        let mut steered = Ok(());
        overlay.run(&screen.window, |context| {
            steered = controls.steer(context, stage, seconds);
            panel.show(context, &screen.gpu, stage, controls);
        });
        steered?;

        let mut encoder = screen.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        panel.inspector.timer.begin(&mut encoder);
        for pass in Pass::all() {
            stage.record(pass, &mut encoder, &target)?;
            if let Some(index) = Pass::timed().position(|it| it == pass) {
                panel.inspector.timer.end_of(index as u32, &mut encoder);
            }
        }
        panel.inspector.record(&screen.gpu, &mut encoder, stage);
        overlay.draw(&screen.gpu, &mut encoder, &target);
        screen.gpu.queue.submit([encoder.finish()]);
        screen.window.pre_present_notify();
        screen.gpu.queue.present(frame);
        drop(target);

        if std::mem::take(&mut controls.wants_a_new_surface) {
            screen.lose_surface();
        }
        if controls.wants_to_quit {
            events.exit();
        }
        self.retitle();
        Ok(())
    }

    fn retitle(&mut self) {
        let (since, frames) = (self.titled.0, self.titled.1 + 1);
        self.titled.1 = frames;
        if since.elapsed() > Duration::from_millis(500) {
            let rate_hz = f64::from(frames) / since.elapsed().as_secs_f64();
            self.screen.window.set_title(&format!("deepswell: {:.1} s, {rate_hz:.0} frames/s", self.stage.time_s));
            self.titled = (Instant::now(), 0);
        }
    }
}
