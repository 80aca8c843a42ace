//! A window's event loop, and the steps that every frame takes.
//!
//! winit calls [`Runner`], which goes through three states: it waits to be allowed a window, it waits for the graphics
//! device to open, and then it draws frames as fast as the display takes them.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::{DisplaySettings, Overlay, WindowSurface};
use crate::{Error, Result};

/// The most time (s) that one frame can stand for. After a stall the clock goes on from where it was, without a leap.
const MAX_FRAME_S: f64 = 0.25;
/// How long to wait before trying again when there is nothing to draw on, as while the window is minimised.
const RETRY_INTERVAL: Duration = Duration::from_millis(30);
/// How often the title is written. The frame rate in it is the mean over this time.
const TITLE_INTERVAL: Duration = Duration::from_millis(300);

/// What an [`App`] is given to draw one frame with.
pub struct FrameContext<'a> {
    pub surface: &'a WindowSurface,
    pub overlay: &'a mut Overlay,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub target: &'a wgpu::TextureView,
    /// The time since the last frame.
    pub elapsed_s: f64,
}

/// What the event loop should do once a frame has been presented.
#[derive(Clone, Copy, PartialEq)]
pub enum AfterFrame {
    Continue,
    /// Drop the surface and make another, as happens when one is lost.
    RecreateSurface,
    Quit,
}

/// The contents of a window.
pub trait App {
    /// Updates the app, records its picture and lays out its interface.
    fn frame(&mut self, frame: FrameContext) -> Result<AfterFrame>;

    /// The text that follows the program's name in the title.
    fn status(&self) -> String;

    fn on_window_event(&mut self, _event: &WindowEvent) {}

    /// Reports raw mouse motion, which goes on when the pointer has reached the edge of the screen.
    fn on_mouse_motion(&mut self, _counts: glam::DVec2) {}
}

/// Opens a window, makes an app for it with `start`, and returns when the window has closed.
///
/// `remedy` ends the error message if there is no display.
pub fn run<A: App>(
    settings: &DisplaySettings,
    remedy: &str,
    start: impl FnOnce(&WindowSurface, &mut Overlay) -> Result<A>,
) -> Result<()> {
    settings.check()?;
    let event_loop = EventLoop::new().map_err(|error| match error {
        winit::error::EventLoopError::RecreationAttempt => {
            Error::Invalid("a process can open its window only once; start another process".to_owned())
        }
        _ => Error::Gpu(format!("there is no display to open a window on; {remedy}")),
    })?;
    let mut runner = Runner { settings, start: Some(start), state: State::NoWindow, outcome: Ok(()) };
    event_loop.run_app(&mut runner).map_err(window_failed)?;
    runner.outcome
}

fn window_failed(error: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("the window failed ({error}); check the display"))
}

enum State<A> {
    NoWindow,
    OpeningDevice(Pin<Box<dyn Future<Output = Result<WindowSurface>>>>),
    Running(Box<RunningApp<A>>),
    Closed,
}

struct Runner<'a, A, F> {
    settings: &'a DisplaySettings,
    /// Taken when the device has opened.
    start: Option<F>,
    state: State<A>,
    outcome: Result<()>,
}

impl<A: App, F: FnOnce(&WindowSurface, &mut Overlay) -> Result<A>> Runner<'_, A, F> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let size = LogicalSize::new(self.settings.resolution.x, self.settings.resolution.y);
        let attributes = Window::default_attributes().with_title("deepswell").with_inner_size(size);
        let window = event_loop.create_window(attributes).map_err(window_failed)?;
        self.state = State::OpeningDevice(Box::pin(WindowSurface::open(window, self.settings.adapter.clone())));
        self.start_if_device_is_open()
    }

    /// A native device is ready at the first poll. A browser's takes a few turns of the event loop.
    fn start_if_device_is_open(&mut self) -> Result<()> {
        let State::OpeningDevice(opening) = &mut self.state else { return Ok(()) };
        let Poll::Ready(opened) = opening.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            return Ok(());
        };
        self.state = State::Closed;
        let surface = opened?;
        let mut overlay = Overlay::new(&surface);
        let start = self.start.take().expect("the device opens only once");
        let app = start(&surface, &mut overlay)?;
        surface.gpu.check()?;
        self.state = State::Running(Box::new(RunningApp::new(app, overlay, surface)));
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl<A: App, F: FnOnce(&WindowSurface, &mut Overlay) -> Result<A>> ApplicationHandler for Runner<'_, A, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if matches!(self.state, State::NoWindow) {
            let opened = self.open_window(event_loop);
            self.exit_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            event_loop.exit();
        }
        let State::Running(running) = &mut self.state else { return };
        running.overlay.on_window_event(&running.surface.window, &event);
        running.app.on_window_event(&event);
        if event == WindowEvent::RedrawRequested && !event_loop.exiting() {
            let drawn = running.draw_frame(event_loop);
            self.exit_on_error(event_loop, drawn);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (State::Running(running), DeviceEvent::MouseMotion { delta }) = (&mut self.state, event) {
            running.app.on_mouse_motion(delta.into());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let started = self.start_if_device_is_open();
        self.exit_on_error(event_loop, started);
        let now = Instant::now();
        let control_flow = match &self.state {
            State::OpeningDevice(_) => ControlFlow::WaitUntil(now + RETRY_INTERVAL),
            State::Running(running) if now < running.next_frame_at => ControlFlow::WaitUntil(running.next_frame_at),
            State::Running(running) => {
                running.surface.window.request_redraw();
                ControlFlow::Wait
            }
            State::NoWindow | State::Closed => ControlFlow::Wait,
        };
        event_loop.set_control_flow(control_flow);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must be dropped before the connection to the display is.
        self.state = State::Closed;
    }
}

/// An app with its window.
struct RunningApp<A> {
    app: A,
    overlay: Overlay,
    surface: WindowSurface,
    last_frame_at: Instant,
    /// No frame is asked for before this.
    next_frame_at: Instant,
    title_written_at: Instant,
    frames_since_title: u32,
}

impl<A: App> RunningApp<A> {
    fn new(app: A, overlay: Overlay, surface: WindowSurface) -> Self {
        let now = Instant::now();
        Self {
            app,
            overlay,
            surface,
            last_frame_at: now,
            next_frame_at: now,
            title_written_at: now,
            frames_since_title: 0,
        }
    }

    fn draw_frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((texture, target)) = self.surface.acquire()? else {
            self.next_frame_at = Instant::now() + RETRY_INTERVAL;
            return Ok(());
        };
        let elapsed_s = self.last_frame_at.elapsed().as_secs_f64().min(MAX_FRAME_S);
        self.last_frame_at = Instant::now();

        let gpu = &self.surface.gpu;
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let after_frame = self.app.frame(FrameContext {
            surface: &self.surface,
            overlay: &mut self.overlay,
            encoder: &mut encoder,
            target: &target,
            elapsed_s,
        })?;
        // egui panics if it cannot upload to the device.
        gpu.check()?;
        self.overlay.draw(gpu, &mut encoder, &target);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;
        self.surface.window.pre_present_notify();
        gpu.queue.present(texture);
        drop(target);

        match after_frame {
            AfterFrame::Continue => {}
            AfterFrame::RecreateSurface => self.surface.release(),
            AfterFrame::Quit => event_loop.exit(),
        }
        self.update_title();
        Ok(())
    }

    fn update_title(&mut self) {
        self.frames_since_title += 1;
        let elapsed = self.title_written_at.elapsed();
        if elapsed > TITLE_INTERVAL {
            let frame_rate_hz = f64::from(self.frames_since_title) / elapsed.as_secs_f64();
            self.surface.window.set_title(&format!("deepswell: {}, {frame_rate_hz:.0} frames/s", self.app.status()));
            self.title_written_at = Instant::now();
            self.frames_since_title = 0;
        }
    }
}
