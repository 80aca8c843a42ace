//! Spray from breaking crests and from splashes.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::bindings::Bindings;
use super::pipelines::{Onto, Pipelines};
use crate::Slam;
use crate::gpu::resources::{Dispatch, Slot, buffer, uniform, wgsl};
use crate::gpu::{Ocean, sampling_kernel};

const MOST_SPLASHES: usize = 32;
/// `render/spray_step.wgsl` has the same.
const SPLASH_PUFFS: u32 = 4096;
const PUFFS_A_SPLASH: u32 = 12;
const PUFF_BYTES: u64 = 48;

/// Water thrown into the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// Where it leaves the surface.
    pub position_m: DVec3,
    /// How it leaves.
    pub velocity_m_s: DVec3,
    /// How wide it starts.
    pub size_m: f64,
}

impl Splash {
    /// A splash. One with a NaN in it is never shown.
    pub fn new(position_m: DVec3, velocity_m_s: DVec3, size_m: f64) -> Self {
        Self { position_m, velocity_m_s, size_m }
    }

    /// What a hull throws up and outward when it slams.
    pub fn of_slam(slam: &Slam) -> Self {
        let outward = slam.normal.with_y(0.0).normalize_or_zero();
        let thrown_m_s = (0.9 * outward + 1.4 * DVec3::Y) * slam.speed_m_s;
        Self::new(slam.position_m + 0.4 * outward, thrown_m_s, (1.5 * slam.area_m2.sqrt()).min(4.0))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SplashUniform {
    position_m: Vec3,
    size_m: f32,
    velocity_m_s: Vec3,
    padding: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SprayStep {
    splashes: [SplashUniform; MOST_SPLASHES],
    moved_m: Vec2,
    seed: i32,
    splash_count: u32,
    first_puff: u32,
    padding: [u32; 3],
}

pub(super) struct SprayPass {
    uniform: wgpu::Buffer,
    puffs: wgpu::Buffer,
    step: Dispatch,
    pipeline: wgpu::RenderPipeline,
    waiting: Vec<Splash>,
    anchor_m: DVec2,
    steps: i32,
    next_puff: u32,
}

impl SprayPass {
    pub fn new(pipelines: &Pipelines, bindings: &Bindings) -> Self {
        let (device, count) = (&pipelines.device, SPLASH_PUFFS + pipelines.quality.crest_puffs());
        let uniform = uniform::<SprayStep>(device, "spray step");
        let puffs = buffer(
            device,
            "spray",
            PUFF_BYTES * u64::from(count),
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX,
        );
        let source = wgsl!("render/frame", "render/noise", "render/spray_step");
        let kernel = sampling_kernel(device, "spray step", source, &[Slot::Uniform, Slot::Uniform, Slot::Output]);
        let puff = wgpu::VertexBufferLayout {
            array_stride: PUFF_BYTES,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2],
        };
        Self {
            step: kernel.dispatch(
                device,
                &[&bindings.frame, &uniform, &puffs].map(wgpu::Buffer::as_entire_binding),
                [count / 64, 1, 1],
            ),
            pipeline: pipelines.make("spray", Onto::Over, wgsl!("render/noise", "render/spray"), &[Some(puff)]),
            waiting: Vec::with_capacity(MOST_SPLASHES + 1),
            anchor_m: DVec2::ZERO,
            steps: 0,
            next_puff: 0,
            uniform,
            puffs,
        }
    }

    pub fn add(&mut self, splash: Splash) {
        if splash.position_m.length() < 2e9 && splash.velocity_m_s.length() < 1e3 && (0.0..1e3).contains(&splash.size_m)
        {
            self.waiting.insert(self.waiting.partition_point(|it| it.size_m >= splash.size_m), splash);
            self.waiting.truncate(MOST_SPLASHES);
        }
    }

    pub fn prepare(&mut self, queue: &wgpu::Queue, anchor_m: DVec2) {
        self.steps = (self.steps + 1) % (1 << 24);
        let moved_m = (anchor_m - std::mem::replace(&mut self.anchor_m, anchor_m)).as_vec2();
        let splash_count = self.waiting.len() as u32;
        let mut step =
            SprayStep { moved_m, seed: self.steps, splash_count, first_puff: self.next_puff, ..Zeroable::zeroed() };
        for (uniform, splash) in step.splashes.iter_mut().zip(self.waiting.drain(..)) {
            uniform.position_m = (splash.position_m - DVec3::new(anchor_m.x, 0.0, anchor_m.y)).as_vec3();
            (uniform.size_m, uniform.velocity_m_s) = (splash.size_m as f32, splash.velocity_m_s.as_vec3());
        }
        self.next_puff = (self.next_puff + splash_count * PUFFS_A_SPLASH) % SPLASH_PUFFS;
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&step));
    }

    pub fn step(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        self.step.record_sampling(encoder, "spray", ocean.bind_group());
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.puffs.slice(..));
        pass.draw(0..6, 0..(self.puffs.size() / PUFF_BYTES) as u32);
    }

    pub fn bytes(&self) -> u64 {
        self.puffs.size()
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::{assert_twins, wgsl_layout};
    let source = wgsl!("render/frame", "render/noise", "render/spray_step");
    assert_twins!(SplashUniform, "Splash", source; position_m, size_m, velocity_m_s);
    assert_twins!(SprayStep, "SprayStep", source; splashes, moved_m, seed, splash_count, first_puff);
    assert_eq!(wgsl_layout(source, "Puff").0 as u64, PUFF_BYTES);
}
