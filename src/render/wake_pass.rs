//! Wakes and splashes: dispersive waves and a trail of foam, which are drawn and never felt.

use glam::{DVec2, Vec3Swizzles};
use wgpu::BindingResource::TextureView;

use super::Quality;
use super::bindings::Bindings;
use super::frame::Frame;
use super::hulls::Chief;
use crate::gpu::mipmap::{Mipmapped, Mipmapper};
use crate::gpu::resources::{Dispatch, Kernel, Slot, buffer, record, texture_bytes, wgsl};
use crate::gpu::{Fft, FftBatch, FftDirection, FftSettings, Ocean, sampling_kernel};

/// The map's side is the power of two nearest this many of the chief hull's radii.
const SPAN_IN_RADII: f64 = 20.0;

pub(super) struct WakePass {
    pub map: Mipmapped,
    waves: wgpu::Buffer,
    traces: wgpu::Buffer,
    stir_kernel: Kernel,
    stir: Option<Dispatch>,
    transforms: [FftBatch; 2],
    turn: Dispatch,
    write: Dispatch,
    middle_m: DVec2,
    /// How far the current has carried the map's texels.
    drift_m: DVec2,
    span_m: f64,
    /// Until there is a hull, the map is flat and costs nothing.
    is_stirred: bool,
    is_due: bool,
}

impl WakePass {
    pub fn new(device: &wgpu::Device, mipmapper: &Mipmapper, bindings: &Bindings, quality: Quality) -> Self {
        let size = quality.wake_size();
        let map = mipmapper.texture(device, "wake", [size, size, 1]);
        let [waves, traces] = ["wake waves", "wake traces"]
            .map(|it| buffer(device, it, u64::from(8 * size * size), wgpu::BufferUsages::STORAGE));
        let source = |stage: &str| {
            format!(
                "const WAKE_SIZE = {size}u; const OUTLINE_BINDING = 1;\n{}{stage}",
                wgsl!("render/frame", "render/wake_common")
            )
        };
        let transform = |direction| {
            let fft = Fft::new(device, FftSettings::new(size).with_direction(direction));
            fft.and_then(|fft| fft.bind(&waves)).expect("WebGPU's default limits allow this size")
        };
        let (frame, workgroups) = (bindings.frame.as_entire_binding(), [size / 8, size / 8, 1]);
        let resources = [frame, waves.as_entire_binding(), traces.as_entire_binding(), TextureView(&map.top)];
        let slots = [Slot::Uniform, Slot::Input, Slot::Output, Slot::Output];
        Self {
            stir_kernel: sampling_kernel(
                device,
                "wake stir",
                &source(wgsl!("render/hulls", "render/wake_stir")),
                &slots,
            ),
            stir: None,
            transforms: [FftDirection::Forward, FftDirection::Inverse].map(transform),
            turn: Kernel::new(device, "wake turn", &source(wgsl!("render/wake_turn"))).dispatch(
                device,
                &resources[..2],
                workgroups,
            ),
            write: Kernel::new(device, "wake write", &source(wgsl!("render/wake_write")))
                .dispatch(device, &resources, workgroups),
            middle_m: DVec2::ZERO,
            drift_m: DVec2::ZERO,
            span_m: 256.0,
            is_stirred: false,
            is_due: false,
            map,
            waves,
            traces,
        }
    }

    pub fn bind(&mut self, device: &wgpu::Device, bindings: &Bindings, outlines: &wgpu::Buffer) {
        let resources = [&bindings.frame, outlines, &self.waves, &self.traces].map(wgpu::Buffer::as_entire_binding);
        self.stir = Some(self.stir_kernel.dispatch(device, &resources, self.write.workgroups));
    }

    /// Keeps the map a little astern of the chief hull. A leap, or a change of scale, wipes it.
    pub fn follow(&mut self, chief: Option<Chief>, anchor_m: DVec2, frame: &mut Frame) {
        let drift_m = (frame.current_m_s * frame.seconds).as_dvec2();
        self.drift_m += drift_m;
        self.middle_m += drift_m;
        if let Some(Chief { centre_m, radius_m, velocity_m_s }) = chief {
            let span_m = (SPAN_IN_RADII * radius_m).log2().round().exp2().clamp(32.0, 4096.0);
            let wanted_m = centre_m.xz() - (velocity_m_s.xz() * 0.08).clamp_length_max(0.24) * span_m;
            let is_wiped =
                frame.seconds > 2.0 || span_m != self.span_m || wanted_m.distance(self.middle_m) > 0.6 * span_m;
            let step_m = (wanted_m - self.middle_m)
                .clamp_length_max((1.5 * velocity_m_s.length() + 0.02 * span_m) * f64::from(frame.seconds));
            (self.middle_m, self.span_m) = (if is_wiped { wanted_m } else { self.middle_m + step_m }, span_m);
            frame.seconds = if is_wiped { 1e3 } else { frame.seconds };
            self.is_stirred = true;
        }
        self.is_due = self.is_stirred && frame.seconds > 0.0;
        frame.wake_middle_m = (self.middle_m - anchor_m).as_vec2();
        frame.wake_uv = ((self.middle_m - self.drift_m) / self.span_m).fract_gl().as_vec2();
        frame.wake_span_m = self.span_m as f32;
    }

    pub fn step(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        let Some(stir) = self.stir.as_ref().filter(|_| self.is_due) else { return };
        stir.record_sampling(encoder, "wake stir", ocean.bind_group());
        self.transforms[0].record(encoder);
        record(encoder, "wake turn", [&self.turn]);
        self.transforms[1].record(encoder);
        record(encoder, "wake write", [&self.write].into_iter().chain(&self.map.shrink));
    }

    pub fn bytes(&self) -> u64 {
        let working: u64 = self.transforms.iter().map(FftBatch::working_bytes).sum();
        texture_bytes(&self.map.texture) + self.waves.size() + self.traces.size() + working
    }
}
