//! The water round a body on probes: what each probe finds, and the least-squares plane through it all.

use glam::{DMat2, DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::hull::shape::share_under;
use crate::hull::solve::Twist;
use crate::hull::{BodyState, Probe};
use crate::{Water, WaterSample};

/// One probe in the water, for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProbeContact {
    /// From the centre of mass, in world axes.
    pub arm_m: DVec3,
    /// The upright extent of its cell.
    pub height_m: f64,
    /// How far the middle of its cell is under water.
    pub depth_m: f64,
    /// The water's velocity there, and the share of the surface's motion that is left at that depth.
    pub water_m_s: DVec3,
    wave_share: f64,
    surface_slope: DVec2,
}

impl ProbeContact {
    /// A probe at `arm_m` with the water above it, both as they will be `lead_s` from now.
    pub fn new(probe: &Probe, rotation: DMat3, sample: &WaterSample, body: &BodyState, lead_s: f64) -> Self {
        /// A steeper surface than 60° counts as that.
        const LEAST_NORMAL_Y: f64 = 0.5;
        let arm_m = rotation * probe.position_m;
        let gradient = sample.normal / sample.normal.y.max(LEAST_NORMAL_Y);
        let sinking_m_s = (sample.velocity_m_s - body.velocity_m_s).dot(gradient);
        Self {
            arm_m,
            height_m: probe.height_m(rotation.row(1)),
            depth_m: sample.height_m - body.position_m.y - arm_m.y + sinking_m_s * lead_s,
            water_m_s: sample.velocity_m_s,
            wave_share: 1.0,
            surface_slope: -gradient.xz(),
        }
    }

    /// The share of its cell that is under water.
    pub fn fill(&self) -> f64 {
        share_under(self.depth_m, self.height_m)
    }

    /// The depth of water over the top of its cell.
    pub fn cover_m(&self) -> f64 {
        (self.depth_m - 0.5 * self.height_m).max(0.0)
    }

    /// Takes away the part of the waves' motion that does not reach down to it.
    pub fn fade_waves(&mut self, water: &Water) {
        if self.cover_m() > 0.0 {
            self.wave_share = water.motion_at_depth(self.cover_m());
            self.water_m_s = water.settings().current().lerp(self.water_m_s, self.wave_share);
        }
    }
}

/// The surface over a whole body, as a moving plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalSurface {
    /// Buoyancy acts along it, down the pressure gradient, which is what carries a float round a wave's orbit.
    pub normal: DVec3,
    /// How far the centre of mass is under the plane.
    pub depth_m: f64,
    /// The water's velocity at the centre of mass, and the rate at which the plane tilts.
    pub velocity: Twist,
}

impl LocalSurface {
    /// `cell_m` is the width of the narrowest cell.
    pub fn fit(contacts: &[ProbeContact], cell_m: f64) -> Self {
        let share = (contacts.len() as f64).recip();
        let (mut middle_m, mut height_m, mut water_m_s) = (DVec2::ZERO, 0.0, DVec3::ZERO);
        let (mut sampled_slope, mut wave_share) = (DVec2::ZERO, 0.0_f64);
        for contact in contacts {
            middle_m += contact.arm_m.xz() * share;
            height_m += (contact.depth_m + contact.arm_m.y) * share;
            water_m_s += contact.water_m_s * share;
            sampled_slope += contact.surface_slope * share;
            wave_share = wave_share.max(contact.wave_share);
        }

        // Probes in a row cannot tell the slope across the row, so the sampled slopes count as a short baseline.
        let baseline_m2 = (0.1 * cell_m).powi(2);
        let mut spread_m2 = DMat2::IDENTITY * baseline_m2;
        let (mut rise_m2, mut rise_rate_m2_s) = (sampled_slope * baseline_m2, DVec2::ZERO);
        for contact in contacts {
            let offset_m = contact.arm_m.xz() - middle_m;
            spread_m2 += DMat2::from_cols(offset_m * offset_m.x, offset_m * offset_m.y) * share;
            rise_m2 += offset_m * ((contact.depth_m + contact.arm_m.y - height_m) * share);
            rise_rate_m2_s += offset_m * (contact.water_m_s.y * share);
        }
        let inverse_spread = spread_m2.inverse();
        let slope = (inverse_spread * rise_m2 * wave_share).clamp_length_max(1.0);
        let slope_rate_per_s = inverse_spread * rise_rate_m2_s;

        let normal = DVec3::new(-slope.x, 1.0, -slope.y).normalize();
        let velocity = Twist {
            linear_m_s: water_m_s - DVec3::Y * slope_rate_per_s.dot(middle_m),
            angular_rad_s: DVec3::new(-slope_rate_per_s.y, 0.0, slope_rate_per_s.x),
        };
        Self { normal, depth_m: (height_m - slope.dot(middle_m)) * normal.y, velocity }
    }
}
