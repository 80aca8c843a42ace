//! Lamps on meshes, which light what is near them and glitter on the sea at night.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};

use super::frame::Frame;
use super::pipelines::{Output, PipelineFactory, PipelineSpec};
use crate::gpu::resources::wgsl;

/// The length of `lamps` in `render/frame.wgsl`.
pub(super) const MAX_LAMPS: usize = 16;
const MAX_BRIGHTNESS: f32 = 1e4;

/// A point light on a [`Mesh`](super::Mesh). It casts no shadow, and the 16 that look brightest are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "point light", alias = "navigation light")]
pub struct Lamp {
    /// Where it is on the mesh.
    pub position_m: DVec3,
    /// Its linear colour, on a scale where a ship's lantern has a brightness of about 1.
    pub colour: Vec3,
    /// The middle of the cone that it shines into.
    pub direction: DVec3,
    /// The whole angle of that cone, which at first is a full turn.
    pub arc_rad: f64,
}

impl Lamp {
    /// Makes a lamp that shines all round.
    pub fn new(position_m: DVec3, colour: Vec3) -> Self {
        Self { position_m, colour, direction: DVec3::X, arc_rad: TAU }
    }

    /// The lights of a vessel under way whose bow is toward +X: red to port, green to starboard, and white astern.
    pub fn navigation_lights(port_m: DVec3, starboard_m: DVec3, stern_m: DVec3) -> [Self; 3] {
        let light = |position_m, colour: [f32; 3], bearing_deg: f64, arc_deg: f64| {
            let (sin, cos) = bearing_deg.to_radians().sin_cos();
            Self {
                direction: DVec3::new(cos, 0.0, sin),
                arc_rad: arc_deg.to_radians(),
                ..Self::new(position_m, colour.into())
            }
        };
        [
            light(port_m, [0.9, 0.02, 0.01], -56.25, 112.5),
            light(starboard_m, [0.02, 0.55, 0.16], 56.25, 112.5),
            light(stern_m, [0.5, 0.47, 0.4], 180.0, 135.0),
        ]
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position_m.is_finite() && self.colour.is_finite() && self.direction.is_finite() && self.arc_rad.is_finite()
    }

    pub(super) fn transformed(self, transform: DAffine3) -> Self {
        let direction = transform.transform_vector3(self.direction).normalize_or(DVec3::X);
        Self { position_m: transform.transform_point3(self.position_m), direction, ..self }
    }
}

/// The twin of `Lamp` in `render/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LampUniform {
    relative_m: Vec3,
    min_cosine: f32,
    colour: [f32; 4],
    direction: [f32; 4],
}

/// Chooses each frame's lamps, and draws the glow round each.
#[derive(Default)]
pub(super) struct LampPass {
    lamps: Vec<Lamp>,
    /// It is compiled for the first night.
    pipeline: Option<wgpu::RenderPipeline>,
}

impl LampPass {
    /// `lamps` are in the world.
    pub fn prepare(
        &mut self,
        pipelines: &PipelineFactory,
        lamps: impl Iterator<Item = Lamp>,
        camera_m: DVec3,
        frame: &mut Frame,
    ) {
        /// This is added to each distance, so that the nearest lamp does not outrank all others.
        const DISTANCE_BIAS_M: f64 = 20.0;
        self.lamps.clear();
        if frame.sky.lamps_lit == 0.0 {
            return;
        }
        self.lamps.extend(lamps);
        let brightness = |lamp: &Lamp| {
            f64::from(lamp.colour.max_element()) / (lamp.position_m.distance(camera_m) + DISTANCE_BIAS_M).powi(2)
        };
        self.lamps.sort_by(|a, b| brightness(b).total_cmp(&brightness(a)));
        self.lamps.truncate(MAX_LAMPS);

        frame.lamp_count = self.lamps.len() as u32;
        for (uniform, lamp) in frame.lamps.iter_mut().zip(&self.lamps) {
            *uniform = LampUniform {
                relative_m: (lamp.position_m - camera_m).as_vec3(),
                min_cosine: if lamp.arc_rad < TAU { (0.5 * lamp.arc_rad).cos() as f32 } else { -2.0 },
                colour: (lamp.colour.clamp(Vec3::ZERO, Vec3::splat(MAX_BRIGHTNESS)) * frame.sky.lamps_lit)
                    .extend(0.0)
                    .into(),
                direction: lamp.direction.as_vec3().extend(0.0).into(),
            };
        }
        let spec = PipelineSpec {
            label: "lamps",
            output: Output::Blended,
            source: wgsl!("render/lamp_glow"),
            vertex_buffers: &[],
        };
        self.pipeline.get_or_insert_with(|| pipelines.create(&spec));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        if let Some(pipeline) = self.pipeline.as_ref().filter(|_| !self.lamps.is_empty()) {
            pass.set_pipeline(pipeline);
            pass.draw(0..6, 0..self.lamps.len() as u32);
        }
    }
}

#[test]
fn the_lamp_has_the_same_layout_in_wgsl() {
    crate::gpu::twins::assert_twins!(LampUniform, "Lamp", wgsl!("render/frame"); relative_m, min_cosine, colour, direction);
}
