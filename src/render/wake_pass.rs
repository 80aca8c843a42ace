//! Wakes and ripples round hulls, by a spectral simulation of linear deep-water waves. They are drawn and never felt.
//!
//! The simulation runs on a square map that follows the focus hull and wraps round at its edges. In each step, hulls
//! press on the surface, an FFT takes the map to wavenumber space, each wave advances at its own frequency, and an
//! inverse FFT brings it back. Dispersion is exact, so a steady hull draws a Kelvin wake.
//! `shaders/render/wake_common.wgsl` describes the state.

use glam::{DVec2, Vec3Swizzles};
use wgpu::BindingResource::TextureView;

use super::Quality;
use super::bindings::FrameBindings;
use super::frame::{Frame, RESET_TIME_STEP_S};
use super::hull_masks::FocusHull;
use crate::Result;
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Dispatch, Kernel, Slot, buffer, record, texture_bytes, wgsl};
use crate::gpu::{Fft, FftBatch, FftDirection, FftSettings, Ocean, sampling_kernel};

/// The side of a workgroup in the wake's shaders.
const WORKGROUP_SIDE: u32 = 8;
/// After a longer time step the map is cleared. `render/wake_forcing.wgsl` has the same constant.
const MAX_TIME_STEP_S: f32 = 2.0;

pub(super) struct WakePass {
    /// The result: height, two slopes and foam.
    pub map: Mipmapped,
    /// A complex wave amplitude for each texel.
    waves: wgpu::Buffer,
    /// The last step's pressure head, and the foam cover, for each texel.
    history: wgpu::Buffer,
    forcing_kernel: Kernel,
    /// It is made again whenever the hull masks' buffer is replaced.
    forcing: Option<Dispatch>,
    forward_fft: FftBatch,
    propagate: Dispatch,
    inverse_fft: FftBatch,
    write_map: Dispatch,
    region: WakeRegion,
    /// Until there has been a hull, the map is flat and costs nothing.
    has_seen_a_hull: bool,
    is_step_due: bool,
}

impl WakePass {
    pub fn new(
        device: &wgpu::Device,
        mipmapper: &Mipmapper,
        bindings: &FrameBindings,
        quality: Quality,
    ) -> Result<Self> {
        let size = quality.wake_map_size();
        let map = mipmapper.texture(device, "wake", [size, size, 1]);
        let fft_settings = FftSettings::new(size);
        let waves = buffer(device, "wake waves", fft_settings.grid_bytes(), wgpu::BufferUsages::STORAGE);
        let history = buffer(device, "wake history", fft_settings.grid_bytes(), wgpu::BufferUsages::STORAGE);
        let fft = |direction| Fft::new(device, fft_settings.with_direction(direction))?.bind(&waves);

        let library = wgsl!("render/frame", "render/common", "render/wake_common");
        let source =
            |stage: &str| format!("const WAKE_SIZE = {size}u;\nconst HULL_MASK_BINDING = 1;\n{library}{stage}");
        let forcing_source = source(wgsl!("render/hull_masks", "render/wake_forcing"));
        let forcing_slots = [Slot::Uniform, Slot::Input, Slot::Output, Slot::Output];
        let propagate = Kernel::new(device, "wake propagate", &source(wgsl!("render/wake_propagate")));
        let write_map = Kernel::new(device, "wake write", &source(wgsl!("render/wake_write")));

        let workgroups = [size / WORKGROUP_SIDE, size / WORKGROUP_SIDE, 1];
        let propagate_resources = [bindings.frame.as_entire_binding(), waves.as_entire_binding()];
        let write_resources = [
            bindings.frame.as_entire_binding(),
            waves.as_entire_binding(),
            history.as_entire_binding(),
            TextureView(&map.top),
        ];
        Ok(Self {
            forcing_kernel: sampling_kernel(device, "wake forcing", &forcing_source, &forcing_slots, true),
            forcing: None,
            forward_fft: fft(FftDirection::Forward)?,
            propagate: propagate.dispatch(device, &propagate_resources, workgroups),
            inverse_fft: fft(FftDirection::Inverse)?,
            write_map: write_map.dispatch(device, &write_resources, workgroups),
            region: WakeRegion::new(),
            has_seen_a_hull: false,
            is_step_due: false,
            map,
            waves,
            history,
        })
    }

    pub fn bind(&mut self, device: &wgpu::Device, bindings: &FrameBindings, hull_masks: &wgpu::Buffer) {
        let resources = [&bindings.frame, hull_masks, &self.waves, &self.history].map(wgpu::Buffer::as_entire_binding);
        self.forcing = Some(self.forcing_kernel.dispatch(device, &resources, self.write_map.workgroups));
    }

    /// Moves the map with the current and after the focus hull. If the map has to jump, this lengthens the frame's time
    /// step, which clears the wakes and the spray.
    pub fn prepare(&mut self, focus: Option<FocusHull>, anchor_m: DVec2, frame: &mut Frame) {
        self.region.drift(frame.drift_m());
        if let Some(focus) = focus {
            self.has_seen_a_hull = true;
            let has_jumped = self.region.follow(focus, frame.time_step_s);
            if has_jumped {
                frame.time_step_s = RESET_TIME_STEP_S as f32;
            }
        }
        self.is_step_due = self.has_seen_a_hull && frame.time_step_s > 0.0;

        let WakeRegion { centre_m, total_drift_m, span_m } = self.region;
        frame.wake_centre_m = (centre_m - anchor_m).as_vec2();
        frame.wake_uv = ((centre_m - total_drift_m) / span_m).fract_gl().as_vec2();
        frame.wake_span_m = span_m as f32;
    }

    pub fn step(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        let Some(forcing) = self.forcing.as_ref().filter(|_| self.is_step_due) else { return };
        forcing.record_sampling(encoder, "wake forcing", ocean.bind_group());
        self.forward_fft.record(encoder);
        record(encoder, "wake propagate", [&self.propagate]);
        self.inverse_fft.record(encoder);
        record(encoder, "wake write", [&self.write_map].into_iter().chain(&self.map.shrink));
    }

    pub fn bytes(&self) -> u64 {
        let fft_bytes = self.forward_fft.working_bytes() + self.inverse_fft.working_bytes();
        texture_bytes(&self.map.texture) + self.waves.size() + self.history.size() + fft_bytes
    }
}

/// The square of sea that the map covers. Its texels are fixed in the water, and the square slides over them.
#[derive(Clone, Copy)]
struct WakeRegion {
    centre_m: DVec2,
    /// How far the current has carried the texels.
    total_drift_m: DVec2,
    span_m: f64,
}

impl WakeRegion {
    /// The square's side is the power of two nearest this many of the focus hull's radii, within these bounds.
    const SPAN_IN_RADII: f64 = 20.0;
    const MIN_SPAN_M: f64 = 32.0;
    const MAX_SPAN_M: f64 = 4096.0;
    const INITIAL_SPAN_M: f64 = 256.0;
    /// The centre trails the hull by this share of the side for each m/s, up to a limit, to leave room for the wake.
    const TRAIL_PER_M_S: f64 = 0.08;
    const MAX_TRAIL: f64 = 0.24;
    /// The square slides at up to this multiple of the hull's speed, plus this share of its side each second.
    const MAX_SPEED_RATIO: f64 = 1.5;
    const CREEP_PER_S: f64 = 0.02;
    /// The square jumps if it is further than this share of its side from where it should be.
    const MAX_LAG: f64 = 0.6;

    fn new() -> Self {
        Self { centre_m: DVec2::ZERO, total_drift_m: DVec2::ZERO, span_m: Self::INITIAL_SPAN_M }
    }

    fn drift(&mut self, drift_m: DVec2) {
        self.total_drift_m += drift_m;
        self.centre_m += drift_m;
    }

    /// Keeps the square a little astern of a hull. It returns whether the square jumped or changed its size.
    fn follow(&mut self, hull: FocusHull, time_step_s: f32) -> bool {
        let span_m = (Self::SPAN_IN_RADII * hull.radius_m).log2().round().exp2();
        let span_m = span_m.clamp(Self::MIN_SPAN_M, Self::MAX_SPAN_M);
        let trail = (hull.velocity_m_s.xz() * Self::TRAIL_PER_M_S).clamp_length_max(Self::MAX_TRAIL);
        let wanted_centre_m = hull.centre_m.xz() - trail * span_m;

        let must_jump = time_step_s > MAX_TIME_STEP_S
            || span_m != self.span_m
            || wanted_centre_m.distance(self.centre_m) > Self::MAX_LAG * span_m;
        if must_jump {
            self.centre_m = wanted_centre_m;
            self.span_m = span_m;
        } else {
            let max_speed_m_s = Self::MAX_SPEED_RATIO * hull.velocity_m_s.length() + Self::CREEP_PER_S * span_m;
            self.centre_m += (wanted_centre_m - self.centre_m).clamp_length_max(max_speed_m_s * f64::from(time_step_s));
        }
        must_jump
    }
}
