//! Samples the water at each patch of a hull, and finds how much of the patch is wet. The other forces start from this.
//!
//! This pass also integrates the [pressure](super::pressure), since clipping a patch gives its wet area too.

use arrayvec::ArrayVec;
use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use super::pressure;
use crate::hull::Wrench;
use crate::hull::hydro_mesh::{HydroMesh, MAX_PATCHES, Patch};
use crate::{BodyState, Flow, Result};

/// The water falls at no more than this fraction of g. Linear waves can fall faster than g, but real ones break first.
const MAX_DOWNWARD_ACCELERATION: f64 = 0.7;

/// The water at one patch, in the hull's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PatchSample {
    /// The pressure at the patch's centre, as a head of water. The surface is where it falls to zero.
    pub head_m: f64,
    pub head_gradient: DVec3,
    /// How far the patch's centre is below the surface.
    pub depth_m: f64,
    pub velocity_m_s: DVec3,
    pub acceleration_m_s2: DVec3,
    /// The fraction of the patch that is in contact with the water.
    pub wetness: f64,
    /// The wetness a tick ago.
    pub previous_wetness: f64,
}

impl PatchSample {
    /// Creates the sample of a dry patch.
    #[inline]
    fn new(flow: &Flow, context: &ForceContext) -> Self {
        // Euler's equation gives the gradient of the head: −(up + acceleration / g).
        let mut acceleration_in_g = flow.acceleration_m_s2 * context.gravity_m_s2.recip();
        acceleration_in_g.y = acceleration_in_g.y.max(-MAX_DOWNWARD_ACCELERATION);
        // Above the surface the head is extrapolated below zero, so that its zero stays at the surface.
        let head_in_air_m = flow.depth_m.min(0.0) * (1.0 + acceleration_in_g.y);
        let acceleration_in_g = context.hull_from_world * acceleration_in_g;
        Self {
            head_m: flow.pressure_pa * (context.density_kg_m3 * context.gravity_m_s2).recip() + head_in_air_m,
            head_gradient: -context.up - acceleration_in_g,
            depth_m: flow.depth_m,
            velocity_m_s: context.hull_from_world * flow.velocity_m_s,
            acceleration_m_s2: acceleration_in_g * context.gravity_m_s2,
            wetness: 0.0,
            previous_wetness: 0.0,
        }
    }

    /// Returns the pressure head (m) at a point of the patch.
    pub fn head_at(&self, patch: &Patch, point_m: DVec3) -> f64 {
        self.head_m + self.head_gradient.dot(point_m - patch.centre_m)
    }
}

/// What the next tick needs to know of this one's wetted surface.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::hull) struct WettingHistory {
    /// Each patch's wetness. It is empty until there has been a tick.
    wetness: ArrayVec<f64, MAX_PATCHES>,
    pub(super) water_velocity_in_world_m_s: DVec3,
}

/// The water at every patch of a hull on one tick, in the hull's axes.
#[derive(Clone, Debug)]
pub(in crate::hull) struct WettedSurface {
    pub(super) samples: Vec<PatchSample>,
    /// The wrench of the undisturbed water's pressure.
    pub pressure: Wrench,
    pub(super) area_m2: f64,
    /// The wet area over that at rest, up to 1.
    pub(super) immersion: f64,
    /// The water's mean velocity over the wet area.
    pub(super) water_velocity_m_s: DVec3,
    /// The water's mean acceleration over the wet area.
    pub(super) water_acceleration_m_s2: DVec3,
    /// The depth of the shallowest patch, or zero if any is above the surface.
    pub submergence_m: f64,
    /// How far the coefficients of the panel solve still apply. It is 1 while the hull floats about as it does at rest,
    /// and falls to 0 as the hull leaps, capsizes or sinks.
    pub(super) uprightness: f64,
    /// The thinnest layer of water that a wet panel carries along.
    pub(super) min_layer_m: f64,
}

impl WettedSurface {
    pub(super) const EMPTY: Self = Self {
        samples: Vec::new(),
        pressure: Wrench::ZERO,
        area_m2: 0.0,
        immersion: 0.0,
        water_velocity_m_s: DVec3::ZERO,
        water_acceleration_m_s2: DVec3::ZERO,
        submergence_m: 0.0,
        uprightness: 0.0,
        min_layer_m: 0.0,
    };

    /// Creates a dry surface with room for this mesh's patches.
    pub fn new(mesh: &HydroMesh) -> Self {
        Self { samples: vec![PatchSample::default(); mesh.patches.len()], ..Self::EMPTY }
    }

    /// Returns what the next tick needs, given the pose at which the water was sampled.
    pub fn history(&self, pose: &BodyState) -> WettingHistory {
        let wetness = self.samples.iter().map(|sample| sample.wetness).collect();
        let water_velocity_in_world_m_s = pose.world_from_body * self.water_velocity_m_s;
        WettingHistory { wetness, water_velocity_in_world_m_s }
    }

    /// Returns each patch that is at least partly wet, with its sample.
    #[inline]
    pub(super) fn wet_patches<'a>(&'a self, mesh: &'a HydroMesh) -> impl Iterator<Item = (&'a Patch, &'a PatchSample)> {
        mesh.patches.iter().zip(&self.samples).filter(|(_, sample)| sample.wetness > 0.0)
    }

    /// Replaces everything with what the hull finds on this tick.
    pub(super) fn sample(&mut self, context: &ForceContext, history: &WettingHistory) -> Result<()> {
        let patches = &context.mesh.patches;
        let (mut points_m, mut flows) = ([DVec3::ZERO; MAX_PATCHES], [Flow::default(); MAX_PATCHES]);
        for (point_m, patch) in points_m.iter_mut().zip(patches) {
            *point_m = context.to_world(patch.centre_m);
        }
        context.water.flows(&points_m[..patches.len()], &mut flows[..patches.len()])?;

        // A panel that carries this much water cannot bob faster than 0.7 rad a tick, however light the hull is.
        self.min_layer_m = 2.0 * context.gravity_m_s2 * context.seconds * context.seconds;
        let mut sums = Sums { min_depth_m: f64::MAX, ..Sums::default() };
        for (index, (sample, patch)) in self.samples.iter_mut().zip(patches).enumerate() {
            *sample = PatchSample::new(&context.scale_waves(&flows[index], points_m[index].y), context);
            sums.add_depth(patch, sample);
            if let Some(contact) = water_contact(patch, sample, self.min_layer_m, context) {
                sample.wetness = contact.wetness;
                sample.previous_wetness = history.wetness.get(index).copied().unwrap_or(contact.wetness);
                sums.add_wet_patch(patch, sample, contact.head_wrench);
            }
        }
        self.summarise(&sums, context);
        Ok(())
    }

    fn summarise(&mut self, sums: &Sums, context: &ForceContext) {
        /// Keeps the immersion finite for a hull that hardly touches the water at rest.
        const MIN_RESTING_WETNESS: f64 = 1e-3;
        let mesh = context.mesh;
        let per_area = sums.wet_area_m2.max(f64::MIN_POSITIVE).recip();
        self.water_velocity_m_s = sums.velocity_m3_s * per_area;
        self.water_acceleration_m_s2 = sums.acceleration_m3_s2 * per_area;
        self.area_m2 = sums.wet_area_m2;
        self.immersion = (sums.wet_area_m2 / mesh.resting_wet_area_m2.max(MIN_RESTING_WETNESS * mesh.area_m2)).min(1.0);
        self.submergence_m = sums.min_depth_m.max(0.0);
        self.pressure = sums.head_wrench * (context.density_kg_m3 * context.gravity_m_s2);

        // Each factor fades between two tuned values: as the hull leaves the water, as it tilts, and as it sinks.
        let still_wet = sums.still_wet_area_m2 / mesh.resting_wet_area_m2.max(f64::MIN_POSITIVE);
        let apparent_up = (context.up * context.gravity_m_s2 + self.water_acceleration_m_s2).normalize_or(context.up);
        let cos_tilt = apparent_up.dot(mesh.resting_up);
        let rise_over_height = (mesh.resting_depth_m - sums.depth_m3 / mesh.area_m2) / mesh.size_m.y;
        self.uprightness =
            still_wet.smoothstep(0.4, 0.8) * cos_tilt.smoothstep(0.5, 0.85) * rise_over_height.smoothstep(-0.7, -0.3);
    }
}

struct WaterContact {
    wetness: f64,
    /// The wrench of the pressure, over the water's specific weight.
    head_wrench: Wrench,
}

/// Finds how wet a patch is, and the pressure on it. A patch that is well clear of the water has neither.
#[inline]
fn water_contact(
    patch: &Patch,
    sample: &PatchSample,
    min_layer_m: f64,
    context: &ForceContext,
) -> Option<WaterContact> {
    let head_range_m = sample.head_gradient.abs().dot(patch.half_extent_m);

    // The water clings for a little way above the surface, and as far as the patch will fall in this tick. Otherwise
    // a light hull would plunge in during one tick, and be thrown out harder in the next.
    let falling_m_s = (context.velocity.at(patch.centre_m) - sample.velocity_m_s).dot(sample.head_gradient).max(0.0);
    let cling_height_m = min_layer_m + falling_m_s * context.seconds;
    if sample.head_m + head_range_m + cling_height_m <= 0.0 {
        return None;
    }
    let clinging = (1.0 + (sample.head_m - head_range_m) / cling_height_m).clamp(0.0, 1.0);
    let load = pressure::integrate_over_patch(context.water.simd(), patch, sample, head_range_m);
    Some(WaterContact { wetness: load.submerged_fraction.max(clinging * clinging), head_wrench: load.head_wrench })
}

/// Running sums over the patches. Velocity, acceleration and depth are weighted by area.
#[derive(Default)]
struct Sums {
    head_wrench: Wrench,
    velocity_m3_s: DVec3,
    acceleration_m3_s2: DVec3,
    wet_area_m2: f64,
    /// The area that is wet both now and at rest.
    still_wet_area_m2: f64,
    depth_m3: f64,
    min_depth_m: f64,
}

impl Sums {
    #[inline]
    fn add_depth(&mut self, patch: &Patch, sample: &PatchSample) {
        self.depth_m3 += sample.depth_m * patch.area_m2;
        // A plain comparison is faster than `f64::min`, which must allow for NaN.
        self.min_depth_m = if sample.depth_m < self.min_depth_m { sample.depth_m } else { self.min_depth_m };
    }

    #[inline]
    fn add_wet_patch(&mut self, patch: &Patch, sample: &PatchSample, head_wrench: Wrench) {
        let area_m2 = sample.wetness * patch.area_m2;
        self.head_wrench += head_wrench;
        self.velocity_m3_s += sample.velocity_m_s * area_m2;
        self.acceleration_m3_s2 += sample.acceleration_m_s2 * area_m2;
        self.wet_area_m2 += area_m2;
        self.still_wet_area_m2 += sample.wetness.min(patch.resting_wetness) * patch.area_m2;
    }
}
