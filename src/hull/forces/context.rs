//! What every force on a ship needs to know about one tick.

use glam::{DMat3, DQuat, DVec3, FloatExt, Vec3Swizzles};

use super::wetted_surface::{WettedSurface, WettingHistory};
use crate::hull::hydro_mesh::HydroMesh;
use crate::hull::lines::Lines;
use crate::hull::spatial_algebra::Twist;
use crate::{
    BodyState, Depth, Flow, Hull, MassProperties, Result, SeaSettings, ShipSettings, TimeStep, Water, WaterView,
};

/// The Froude numbers between which the flow goes from that of low speed to that of high speed. At the first the hull's
/// own wave is about as long as it is, and at the second it is seven times as long.
const HUMP_FROUDE: f64 = 0.45;
const PLANING_FROUDE: f64 = 1.05;

/// The hull, its motion and its surroundings on one tick. Vectors are in the hull's own axes unless they say otherwise.
pub(in crate::hull) struct ForceContext<'a> {
    pub hull: &'a Hull,
    pub mesh: &'a HydroMesh,
    pub lines: &'a Lines,
    /// The ship's own mass, with no added mass and no flood water.
    pub mass: MassProperties,
    /// What each patch of the hull found in the water.
    pub wetted: &'a WettedSurface,

    /// The pose in the world at which forces are measured, which is [a little ahead](TimeStep::look_ahead_s).
    pub pose: BodyState,
    pub world_from_hull: DMat3,
    pub hull_from_world: DMat3,
    /// The velocity over the ground.
    pub velocity: Twist,
    /// The world's up direction.
    pub up: DVec3,
    /// The speed through the water along the hull, which is negative going astern.
    pub headway_m_s: f64,
    /// That speed's size over √(g·waterline length).
    pub froude: f64,
    /// How far the flow has gone from that of low speed, in which gravity holds the surface flat like a wall, to that
    /// of high speed, in which gravity does nothing and the water leaves the hull as spray. It is from 0 to 1.
    pub planing: f64,

    /// The waves that are long enough for the hull to feel.
    pub water: WaterView<'a>,
    /// The true wind.
    pub wind_m_s: DVec3,
    pub density_kg_m3: f64,
    pub gravity_m_s2: f64,
    pub seabed_height_m: Option<f64>,
    /// The length of the tick.
    pub seconds: f64,
    wave_response: f64,
    level_m: f64,
    current_in_world_m_s: DVec3,
}

/// The water at one point of a ship.
pub(super) struct PointFlow {
    /// How far the point is below the surface.
    pub depth_m: f64,
    /// The point's velocity through the water.
    pub relative_m_s: DVec3,
}

impl<'a> ForceContext<'a> {
    /// Samples the water round a ship into `wetted`, and gathers the rest of what the forces need.
    pub fn new(
        settings: &'a ShipSettings,
        water: &'a Water,
        wake_id: Option<u64>,
        body: &BodyState,
        step: TimeStep,
        history: &WettingHistory,
        wetted: &'a mut WettedSurface,
    ) -> Result<Self> {
        static NOT_YET_SAMPLED: WettedSurface = WettedSurface::EMPTY;
        let (hull, sea) = (&*settings.hull, water.settings());
        let pose = look_ahead(body, history.water_velocity_in_world_m_s, step.look_ahead_s());
        let world_from_hull = DMat3::from_quat(pose.world_from_body);
        let hull_from_world = world_from_hull.transpose();
        let waves = water.waves_longer_than(hull.mesh().shortest_wave_m);
        let mut context = Self {
            hull,
            mesh: hull.mesh(),
            lines: hull.lines(),
            mass: hull.mass(),
            wetted: &NOT_YET_SAMPLED,
            pose,
            world_from_hull,
            hull_from_world,
            velocity: Twist::of(body).rotated(hull_from_world),
            up: hull_from_world.y_axis,
            headway_m_s: 0.0,
            froude: 0.0,
            planing: 0.0,
            water: wake_id.map_or(waves, |id| waves.as_felt_by(id, body.position_m.xz())),
            wind_m_s: hull_from_world * water.air_m_s(),
            density_kg_m3: sea.density_kg_m3,
            gravity_m_s2: sea.gravity_m_s2,
            seabed_height_m: seabed_height_m(sea),
            seconds: step.seconds,
            wave_response: settings.handling.wave_response,
            level_m: water.level_m(),
            current_in_world_m_s: water.current_m_s(body.position_m.xz()),
        };
        wetted.sample(&context, history)?;
        context.wetted = wetted;
        context.headway_m_s = context.velocity_through_water().linear_m_s.x;
        context.froude = context.headway_m_s.abs() / (sea.gravity_m_s2 * context.lines.length_m).sqrt();
        let afloat = 1.0 - (wetted.submergence_m / context.mesh.size_m.y).min(1.0);
        context.planing = afloat * context.froude.smoothstep(HUMP_FROUDE, PLANING_FROUDE);
        Ok(context)
    }

    #[inline]
    pub fn to_world(&self, point_m: DVec3) -> DVec3 {
        self.pose.position_m + self.world_from_hull * point_m
    }

    /// Returns the hull's velocity relative to the mean motion of the water on it.
    pub(super) fn velocity_through_water(&self) -> Twist {
        self.velocity - Twist::linear(self.wetted.water_velocity_m_s)
    }

    /// Returns the speed (m/s) at which the hull's Froude number is 1, which is √(g·length).
    pub(super) fn unit_froude_speed_m_s(&self) -> f64 {
        (self.gravity_m_s2 * self.mesh.size_m.x).sqrt()
    }

    /// Returns √(length / g), the time by which a ship's motions and its gear's scale.
    pub fn time_scale_s(&self) -> f64 {
        self.mesh.size_m.x / self.unit_froude_speed_m_s()
    }

    /// Returns the natural frequency (rad/s) of roll.
    pub(super) fn roll_frequency_rad_s(&self) -> f64 {
        self.hull.periods.roll_rad_s(self.gravity_m_s2, self.mesh.size_m.z)
    }

    /// Returns the level unit vector toward the bow, or zero if the hull stands on its end.
    pub(super) fn level_ahead(&self) -> DVec3 {
        DVec3::X.reject_from_normalized(self.up).normalize_or_zero()
    }

    /// Returns the angle of heel, which is positive with starboard down.
    pub(super) fn heel_rad(&self) -> f64 {
        (-self.up.z).atan2(self.up.y)
    }

    /// Returns the angle of pitch, which is positive with the bow up.
    pub fn pitch_rad(&self) -> f64 {
        self.up.x.clamp(-1.0, 1.0).asin()
    }

    /// Returns the pressure head (m) at a point near a patch, from that patch's sample. It is negative in the air.
    pub fn head_near_patch_m(&self, patch: usize, point_m: DVec3) -> f64 {
        self.wetted.samples[patch].head_at(&self.mesh.patches[patch], point_m)
    }

    /// Samples the water at one point of the ship.
    pub(super) fn flow_at(&self, point_m: DVec3) -> PointFlow {
        let in_world_m = self.to_world(point_m);
        let flow = self.scale_waves(&self.water.flow(in_world_m), in_world_m.y);
        let relative_m_s = self.velocity.at(point_m) - self.hull_from_world * flow.velocity_m_s;
        PointFlow { depth_m: flow.depth_m, relative_m_s }
    }

    /// Scales the waves' part of a flow, which was sampled at the world height `y_m`, by the ship's
    /// [wave response](crate::Handling::wave_response).
    #[inline]
    pub(super) fn scale_waves(&self, flow: &Flow, y_m: f64) -> Flow {
        let scale = self.wave_response;
        if scale == 1.0 {
            return *flow;
        }
        let specific_weight_n_m3 = self.density_kg_m3 * self.gravity_m_s2;
        let head_m = if flow.depth_m > 0.0 { flow.pressure_pa / specific_weight_n_m3 } else { flow.depth_m };
        // In still water the depth and the pressure head are the same. The waves give the rest.
        let still_depth_m = self.level_m - y_m;
        let [depth_m, head_m] = [flow.depth_m, head_m].map(|whole_m| still_depth_m + scale * (whole_m - still_depth_m));
        Flow {
            depth_m,
            pressure_pa: if depth_m > 0.0 { specific_weight_n_m3 * head_m } else { 0.0 },
            velocity_m_s: self.current_in_world_m_s.lerp(flow.velocity_m_s, scale),
            acceleration_m_s2: flow.acceleration_m_s2 * scale,
        }
    }
}

/// Extrapolates a body's pose relative to the water, which moves too.
fn look_ahead(body: &BodyState, water_velocity_m_s: DVec3, seconds: f64) -> BodyState {
    let rotation = DQuat::from_scaled_axis(body.angular_velocity_rad_s * seconds);
    BodyState {
        position_m: body.position_m + (body.velocity_m_s - water_velocity_m_s) * seconds,
        world_from_body: (rotation * body.world_from_body).normalize(),
        ..*body
    }
}

/// Returns the height (m) of a sea's flat bed. A deep sea has none.
pub(crate) fn seabed_height_m(sea: &SeaSettings) -> Option<f64> {
    if let Depth::Metres(depth_m) = sea.depth { Some(sea.level_m - depth_m) } else { None }
}
