//! What every force on a ship needs to know about one tick, in the hull's own axes.

use glam::{DMat3, DQuat, DVec3};

use super::solve::Twist;
use super::{BodyState, TimeStep};
use crate::{Depth, Flow, Water, WaterView};

pub(crate) const AIR_DENSITY_KG_M3: f64 = 1.225;

pub(super) struct Situation<'a> {
    pub water: WaterView<'a>,
    /// Where forces are measured: [a little ahead](TimeStep::lead_s) of where the hull is.
    pub pose: BodyState,
    pub world_from_hull: DMat3,
    pub hull_from_world: DMat3,
    pub velocity: Twist,
    pub up: DVec3,
    pub air_m_s: DVec3,
    pub density_kg_m3: f64,
    pub gravity_m_s2: f64,
    pub seabed: Depth,
    pub seconds: f64,
    /// Scales the waves that the hull feels.
    pub wave_response: f64,
    /// In the world.
    current_m_s: DVec3,
}

impl<'a> Situation<'a> {
    /// `drift_m_s` is the velocity, in the world, of the water round the hull.
    pub fn new(water: &'a Water, shortest_wave_m: f64, body: &BodyState, drift_m_s: DVec3, step: TimeStep) -> Self {
        let turn = DQuat::from_scaled_axis(body.angular_velocity_rad_s * step.lead_s());
        let pose = BodyState {
            position_m: body.position_m + (body.velocity_m_s - drift_m_s) * step.lead_s(),
            world_from_body: (turn * body.world_from_body).normalize(),
            ..*body
        };
        let (world_from_hull, sea) = (DMat3::from_quat(pose.world_from_body), water.settings());
        let hull_from_world = world_from_hull.transpose();
        Self {
            water: water.waves_longer_than(shortest_wave_m),
            velocity: Twist::of(body).turned(hull_from_world),
            up: hull_from_world.y_axis,
            air_m_s: hull_from_world * water.air_m_s(),
            density_kg_m3: sea.density_kg_m3,
            gravity_m_s2: sea.gravity_m_s2,
            seabed: sea.depth,
            seconds: step.seconds,
            wave_response: 1.0,
            current_m_s: sea.current(),
            pose,
            world_from_hull,
            hull_from_world,
        }
    }

    #[inline]
    pub fn to_world(&self, point_m: DVec3) -> DVec3 {
        self.pose.position_m + self.world_from_hull * point_m
    }

    /// The flow at a height of `y_m` in the world, with its waves scaled by the wave response.
    #[inline]
    pub fn softened(&self, flow: &Flow, y_m: f64) -> Flow {
        let share = self.wave_response;
        if share == 1.0 {
            return *flow;
        }
        let weight_n_m3 = self.density_kg_m3 * self.gravity_m_s2;
        let head_m = if flow.depth_m > 0.0 { flow.pressure_pa / weight_n_m3 } else { flow.depth_m };
        let [depth_m, head_m] = [flow.depth_m, head_m].map(|felt_m| share * (felt_m + y_m) - y_m);
        Flow {
            depth_m,
            pressure_pa: if depth_m > 0.0 { weight_n_m3 * head_m } else { 0.0 },
            velocity_m_s: self.current_m_s.lerp(flow.velocity_m_s, share),
            acceleration_m_s2: flow.acceleration_m_s2 * share,
        }
    }

    /// How deep (m) a point of the hull is, and its velocity (m/s) through the water.
    pub fn immersed(&self, point_m: DVec3) -> (f64, DVec3) {
        let in_world_m = self.to_world(point_m);
        let flow = self.softened(&self.water.flow(in_world_m), in_world_m.y);
        (flow.depth_m, self.velocity.at(point_m) - self.hull_from_world * flow.velocity_m_s)
    }
}
