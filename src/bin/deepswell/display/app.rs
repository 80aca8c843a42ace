//! A window's event loop, and what every frame does.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use deepswell::glam::UVec2;
use deepswell::wgpu;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::overlay::Overlay;
use super::screen::Screen;
use crate::flags::Flags;

/// After a stall the clock goes on from where it was, rather than leaping.
const LONGEST_FRAME_S: f64 = 0.25;

pub struct Frame<'a> {
    pub screen: &'a Screen,
    pub overlay: &'a mut Overlay,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub target: &'a wgpu::TextureView,
    /// Since the last one.
    pub seconds: f64,
}

#[derive(PartialEq)]
pub enum Then {
    GoOn,
    LoseTheSurface,
    Quit,
}

/// What a window shows.
pub trait Show {
    /// Records the picture and lays out the interface.
    fn frame(&mut self, frame: Frame) -> Result<Then>;

    /// What follows the program's name in the title.
    fn status(&self) -> String;

    fn hear(&mut self, _event: &WindowEvent) {}

    /// The mouse has moved by this much, wherever its pointer is.
    fn hear_the_mouse(&mut self, _delta: (f64, f64)) {}
}

/// `instead` is what to do with no display.
pub fn run<S: Show>(
    size: UVec2,
    flags: &Flags,
    instead: &str,
    start: impl FnOnce(&Screen, &mut Overlay) -> Result<S>,
) -> Result<()> {
    let open = |events: &ActiveEventLoop| {
        let size = winit::dpi::LogicalSize::new(size.x, size.y);
        let window =
            events.create_window(Window::default_attributes().with_title("deepswell").with_inner_size(size))?;
        let screen = Screen::new(window, flags)?;
        let mut overlay = Overlay::new(&screen);
        let show = start(&screen, &mut overlay)?;
        Ok(Running { show, overlay, screen, last_frame: Instant::now(), titled: (Instant::now(), 0) })
    };
    let mut app = App { open: Some(open), running: None, outcome: Ok(()) };
    EventLoop::new().map_err(|_| anyhow!("there is no display to open a window on; {instead}"))?.run_app(&mut app)?;
    app.outcome
}

struct App<S, F> {
    open: Option<F>,
    running: Option<Running<S>>,
    outcome: Result<()>,
}

impl<S, F> App<S, F> {
    fn stop_unless(&mut self, events: &ActiveEventLoop, goes_on: Result<bool>) {
        if !matches!(goes_on, Ok(true)) {
            self.outcome = goes_on.map(drop);
            events.exit();
        }
    }
}

impl<S: Show, F: FnOnce(&ActiveEventLoop) -> Result<Running<S>>> ApplicationHandler for App<S, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            let opened = open(events).map(|running| self.running.replace(running).is_none());
            self.stop_unless(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        running.overlay.hear(&running.screen.window, &event);
        running.show.hear(&event);
        let goes_on = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ok(false),
            WindowEvent::RedrawRequested => running.frame(),
            _ => Ok(true),
        };
        self.stop_unless(events, goes_on);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta }) = (&mut self.running, event) {
            running.show.hear_the_mouse(delta);
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.running.iter().for_each(|running| running.screen.window.request_redraw());
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.running = None;
    }
}

struct Running<S> {
    show: S,
    overlay: Overlay,
    screen: Screen,
    last_frame: Instant,
    /// When the title was last written, and the frames since.
    titled: (Instant, u32),
}

impl<S: Show> Running<S> {
    /// Says whether to go on.
    fn frame(&mut self) -> Result<bool> {
        let Self { show, overlay, screen, last_frame, .. } = self;
        let Some((frame, target)) = screen.acquire()? else {
            std::thread::sleep(Duration::from_millis(30));
            return Ok(true);
        };
        let seconds = std::mem::replace(last_frame, Instant::now()).elapsed().as_secs_f64().min(LONGEST_FRAME_S);
        let mut encoder = screen.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let then = show.frame(Frame { screen, overlay, encoder: &mut encoder, target: &target, seconds })?;
        overlay.draw(&screen.gpu, &mut encoder, &target);
        screen.gpu.queue.submit([encoder.finish()]);
        screen.window.pre_present_notify();
        screen.gpu.queue.present(frame);
        drop(target);
        if then == Then::LoseTheSurface {
            screen.lose_surface();
        }
        self.retitle();
        Ok(then != Then::Quit)
    }

    fn retitle(&mut self) {
        let (since, frames) = (self.titled.0, self.titled.1 + 1);
        self.titled.1 = frames;
        if since.elapsed() > Duration::from_millis(300) {
            let rate_hz = f64::from(frames) / since.elapsed().as_secs_f64();
            self.screen.window.set_title(&format!("deepswell: {}, {rate_hz:.0} frames/s", self.show.status()));
            self.titled = (Instant::now(), 0);
        }
    }
}
