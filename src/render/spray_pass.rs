//! Spray from breaking crests and from splashes, as a GPU particle system.
//!
//! One buffer holds every particle. Its first part is a ring that splashes overwrite in turn, and the rest respawn on
//! whitecaps, breakers and rocks near the camera. A compute shader moves them, and each is drawn as a billboard.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::bindings::FrameBindings;
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use crate::Slam;
use crate::gpu::resources::{Dispatch, Slot, buffer, uniform, wgsl};
use crate::gpu::{Ocean, sampling_kernel};

// `render/spray_step.wgsl` has the same five values.
const MAX_SPLASHES: usize = 32;
const SPLASH_PARTICLES: u32 = 4096;
const PARTICLES_PER_SPLASH: u32 = 12;
const PARTICLE_BYTES: u64 = 48;
const WORKGROUP_SIZE: u32 = 64;

/// The seed wraps here, so that the shader can multiply it by 64 in an `i32`.
const SEED_PERIOD: i32 = 1 << 24;
/// A splash beyond any of these bounds is a mistake, and is not shown.
const MAX_DISTANCE_M: f64 = 2e9;
const MAX_SPEED_M_S: f64 = 1e3;
const MAX_SIZE_M: f64 = 1e3;

const STEP_SOURCE: &str = wgsl!("render/frame", "render/common", "render/noise", "render/spray_step");

/// `Particle` in `render/spray_step.wgsl`, as the vertex shader reads it.
const PARTICLE_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: PARTICLE_BYTES,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
};

/// A burst of spray particles: water thrown into the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// Where the water leaves the surface.
    pub position_m: DVec3,
    /// The velocity that it leaves with.
    pub velocity_m_s: DVec3,
    /// How wide the burst is at first.
    pub size_m: f64,
    pub(super) is_smoke: bool,
}

impl Splash {
    /// Makes a splash. One with a NaN in it is never shown.
    pub fn new(position_m: DVec3, velocity_m_s: DVec3, size_m: f64) -> Self {
        Self { position_m, velocity_m_s, size_m, is_smoke: false }
    }

    /// The splash that a hull throws up and outward when it slams.
    pub fn of_slam(slam: &Slam) -> Self {
        // These are all tuned by eye.
        const OUTWARD_SPEED_SHARE: f64 = 0.9;
        const UPWARD_SPEED_SHARE: f64 = 1.4;
        const CLEARANCE_FROM_HULL_M: f64 = 0.4;
        const SIZE_PER_SLAM_WIDTH: f64 = 1.5;
        const MAX_SLAM_SIZE_M: f64 = 4.0;

        let outward = slam.normal.with_y(0.0).normalize_or_zero();
        Self {
            position_m: slam.position_m + CLEARANCE_FROM_HULL_M * outward,
            velocity_m_s: (OUTWARD_SPEED_SHARE * outward + UPWARD_SPEED_SHARE * DVec3::Y) * slam.speed_m_s,
            size_m: (SIZE_PER_SLAM_WIDTH * slam.area_m2.sqrt()).min(MAX_SLAM_SIZE_M),
            is_smoke: false,
        }
    }

    fn is_valid(&self) -> bool {
        self.position_m.length() < MAX_DISTANCE_M
            && self.velocity_m_s.length() < MAX_SPEED_M_S
            && (0.0..MAX_SIZE_M).contains(&self.size_m)
    }
}

/// The twin of `Splash` in `render/spray_step.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SplashUniform {
    position_m: Vec3,
    size_m: f32,
    velocity_m_s: Vec3,
    is_smoke: u32,
}

/// The twin of `SprayStep` in `render/spray_step.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SprayStep {
    splashes: [SplashUniform; MAX_SPLASHES],
    anchor_shift_m: Vec2,
    seed: i32,
    splash_count: u32,
    first_particle: u32,
    padding: [u32; 3],
}

pub(super) struct SprayPass {
    uniform: wgpu::Buffer,
    particles: wgpu::Buffer,
    step: Dispatch,
    pipeline: wgpu::RenderPipeline,
    /// The splashes for the next frame, the largest first.
    pending: Vec<Splash>,
    /// The anchor that the particles' positions are measured from.
    anchor_m: DVec2,
    seed: i32,
    /// Where the next splash begins in the ring.
    next_particle: u32,
}

impl SprayPass {
    pub fn new(pipelines: &PipelineFactory, bindings: &FrameBindings) -> Self {
        let device = &pipelines.device;
        let particle_count = SPLASH_PARTICLES + pipelines.quality.crest_particles();
        let uniform = uniform::<SprayStep>(device, "spray step");
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        let particles = buffer(device, "spray", PARTICLE_BYTES * u64::from(particle_count), usage);

        Self {
            step: step_dispatch(pipelines, bindings, &uniform, &particles),
            pipeline: pipelines.create(&PipelineSpec {
                label: "spray",
                output: Output::Blended,
                source: wgsl!("render/noise", "render/spray"),
                vertex_buffers: &[Some(PARTICLE_LAYOUT)],
            }),
            pending: Vec::with_capacity(MAX_SPLASHES + 1),
            anchor_m: DVec2::ZERO,
            seed: 0,
            next_particle: 0,
            uniform,
            particles,
        }
    }

    pub fn recompile(&mut self, pipelines: &PipelineFactory, bindings: &FrameBindings) {
        self.step = step_dispatch(pipelines, bindings, &self.uniform, &self.particles);
    }

    pub fn add(&mut self, splash: Splash) {
        if splash.is_valid() {
            let rank = self.pending.partition_point(|other| other.size_m >= splash.size_m);
            self.pending.insert(rank, splash);
            self.pending.truncate(MAX_SPLASHES);
        }
    }

    /// Uploads the pending splashes, and how far the anchor has moved.
    pub fn prepare(&mut self, queue: &wgpu::Queue, anchor_m: DVec2, level_m: f64) {
        self.seed = (self.seed + 1) % SEED_PERIOD;
        let mut step = SprayStep {
            anchor_shift_m: (anchor_m - self.anchor_m).as_vec2(),
            seed: self.seed,
            splash_count: self.pending.len() as u32,
            first_particle: self.next_particle,
            ..Zeroable::zeroed()
        };
        for (uniform, splash) in step.splashes.iter_mut().zip(self.pending.drain(..)) {
            uniform.position_m = (splash.position_m - DVec3::new(anchor_m.x, level_m, anchor_m.y)).as_vec3();
            uniform.is_smoke = splash.is_smoke.into();
            uniform.size_m = splash.size_m as f32;
            uniform.velocity_m_s = splash.velocity_m_s.as_vec3();
        }
        self.anchor_m = anchor_m;
        self.next_particle = (self.next_particle + step.splash_count * PARTICLES_PER_SPLASH) % SPLASH_PARTICLES;
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&step));
    }

    pub fn step(&self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean) {
        self.step.record_sampling(encoder, "spray", ocean.bind_group());
    }

    /// Draws two triangles for every particle. The shader collapses those of the dead ones.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.particles.slice(..));
        pass.draw(0..6, 0..(self.particles.size() / PARTICLE_BYTES) as u32);
    }

    pub fn bytes(&self) -> u64 {
        self.particles.size()
    }
}

fn step_dispatch(
    pipelines: &PipelineFactory,
    bindings: &FrameBindings,
    uniform: &wgpu::Buffer,
    particles: &wgpu::Buffer,
) -> Dispatch {
    let slots = [Slot::Uniform, Slot::Uniform, Slot::Output];
    let kernel = sampling_kernel(&pipelines.device, "spray step", STEP_SOURCE, &slots, pipelines.parts());
    let resources = [&bindings.frame, uniform, particles].map(wgpu::Buffer::as_entire_binding);
    let workgroups = (particles.size() / PARTICLE_BYTES) as u32 / WORKGROUP_SIZE;
    kernel.dispatch(&pipelines.device, &resources, [workgroups, 1, 1])
}

#[test]
fn the_spray_s_structs_have_the_same_layout_in_wgsl() {
    use crate::gpu::twins::{assert_twins, wgsl_layout};
    assert_twins!(SplashUniform, "Splash", STEP_SOURCE; position_m, size_m, velocity_m_s, is_smoke);
    assert_twins!(SprayStep, "SprayStep", STEP_SOURCE; splashes, anchor_shift_m, seed, splash_count, first_particle);
    let (particle_bytes, _) = wgsl_layout(STEP_SOURCE, "Particle");
    assert_eq!(particle_bytes as u64, PARTICLE_BYTES);
}
