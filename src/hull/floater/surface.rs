//! The water round a floater: what each probe finds, and the least-squares plane through all of their samples.

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::hull::geometry::submerged_fraction;
use crate::hull::shape::outer_square;
use crate::hull::spatial_algebra::Twist;
use crate::{BodyState, Probe, Water, WaterSample};

/// A sampled surface that is steeper than 60° counts as that steep.
const MIN_NORMAL_Y: f64 = 0.5;
/// The fitted plane is never steeper than 45°.
const MAX_SLOPE: f64 = 1.0;
/// The sampled slopes count in the fit as much as a pair of heights would, this fraction of a cell from the middle.
const SLOPE_BASELINE_IN_CELLS: f64 = 0.1;

/// One probe in the water, on one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProbeContact {
    /// Its offset from the centre of mass, in world axes.
    pub arm_m: DVec3,
    /// The vertical extent of its cell.
    pub height_m: f64,
    /// How far the middle of its cell is under water.
    pub depth_m: f64,
    pub water_velocity_m_s: DVec3,
    /// The fraction of the surface's wave motion that is left at its depth.
    wave_attenuation: f64,
    surface_slope: DVec2,
}

impl ProbeContact {
    /// Places a probe under its sample of the surface, both as they will be `look_ahead_s` from now.
    pub fn new(
        probe: &Probe,
        world_from_body: DMat3,
        sample: &WaterSample,
        body: &BodyState,
        look_ahead_s: f64,
    ) -> Self {
        let arm_m = world_from_body * probe.position_m;
        let gradient = sample.normal / sample.normal.y.max(MIN_NORMAL_Y);
        let sinking_m_s = (sample.velocity_m_s - body.velocity_m_s).dot(gradient);
        Self {
            arm_m,
            height_m: probe.height_m(world_from_body.row(1)),
            depth_m: sample.height_m - body.position_m.y - arm_m.y + sinking_m_s * look_ahead_s,
            water_velocity_m_s: sample.velocity_m_s,
            wave_attenuation: 1.0,
            surface_slope: -gradient.xz(),
        }
    }

    /// Returns the fraction of its cell that is under water.
    pub fn fill(&self) -> f64 {
        submerged_fraction(self.depth_m, self.height_m)
    }

    /// Returns the depth (m) of water over the top of its cell.
    pub fn submergence_m(&self) -> f64 {
        (self.depth_m - 0.5 * self.height_m).max(0.0)
    }

    /// Takes away the part of the waves' motion that does not reach down to it.
    pub fn attenuate_with_depth(&mut self, water: &Water, body: &BodyState) {
        if self.submergence_m() > 0.0 {
            self.wave_attenuation = water.motion_at_depth(self.submergence_m());
            let current_m_s = water.current_m_s((body.position_m + self.arm_m).xz());
            self.water_velocity_m_s = current_m_s.lerp(self.water_velocity_m_s, self.wave_attenuation);
        }
    }

    /// Returns the height (m) of the surface there, above the body's centre of mass.
    fn surface_height_m(&self) -> f64 {
        self.depth_m + self.arm_m.y
    }
}

/// The surface over a whole body, as a moving plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalSurface {
    /// Buoyancy acts along this normal, down the pressure gradient. That is what carries a float round a wave's orbit.
    pub normal: DVec3,
    /// How far the centre of mass is under the plane.
    pub depth_m: f64,
    /// The water's velocity at the centre of mass, and the rate at which the plane tilts.
    pub velocity: Twist,
}

impl LocalSurface {
    /// Fits the plane by least squares. `cell_m` is the width of the narrowest cell.
    pub fn fit(contacts: &[ProbeContact], cell_m: f64) -> Self {
        let weight = (contacts.len() as f64).recip();
        let (mut middle_m, mut mean_height_m, mut mean_velocity_m_s) = (DVec2::ZERO, 0.0, DVec3::ZERO);
        let (mut mean_slope, mut wave_attenuation) = (DVec2::ZERO, 0.0_f64);
        for contact in contacts {
            middle_m += contact.arm_m.xz() * weight;
            mean_height_m += contact.surface_height_m() * weight;
            mean_velocity_m_s += contact.water_velocity_m_s * weight;
            mean_slope += contact.surface_slope * weight;
            wave_attenuation = wave_attenuation.max(contact.wave_attenuation);
        }

        // Probes in a row cannot tell the slope across the row, so the fit is regularised toward the sampled slopes.
        let baseline_m2 = (SLOPE_BASELINE_IN_CELLS * cell_m).powi(2);
        let mut position_covariance_m2 = DMat2::IDENTITY * baseline_m2;
        let (mut height_covariance_m2, mut rise_covariance_m2_s) = (mean_slope * baseline_m2, DVec2::ZERO);
        for contact in contacts {
            let offset_m = contact.arm_m.xz() - middle_m;
            position_covariance_m2 += outer_square(offset_m) * weight;
            height_covariance_m2 += offset_m * ((contact.surface_height_m() - mean_height_m) * weight);
            rise_covariance_m2_s += offset_m * (contact.water_velocity_m_s.y * weight);
        }
        let inverse_covariance = position_covariance_m2.inverse();
        let slope = (inverse_covariance * height_covariance_m2 * wave_attenuation).clamp_length_max(MAX_SLOPE);
        let slope_rate_per_s = inverse_covariance * rise_covariance_m2_s;

        let normal = DVec3::new(-slope.x, 1.0, -slope.y).normalize();
        let velocity = Twist {
            linear_m_s: mean_velocity_m_s - DVec3::Y * slope_rate_per_s.dot(middle_m),
            angular_rad_s: DVec3::new(-slope_rate_per_s.y, 0.0, slope_rate_per_s.x),
        };
        Self { normal, depth_m: (mean_height_m - slope.dot(middle_m)) * normal.y, velocity }
    }
}
