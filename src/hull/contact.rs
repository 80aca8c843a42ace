//! One probe in the water: how deep it is, how it moves through the water, and so how it pushes.

use glam::{DMat3, DVec3};

use super::solve::Twist;
use super::{BodyState, Probe, TimeStep};
use crate::{SeaSettings, Water, WaterSample};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Wetness {
    #[default]
    Dry,
    Awash,
    Covered,
}

/// One probe in the water, for one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contact {
    /// From the centre of mass, in world axes.
    pub arm_m: DVec3,
    /// The upright extent of the cell, and how far its bottom is under water.
    pub height_m: f64,
    draught_m: f64,
    /// How fast that draught grows.
    sinking_m_s: f64,
    /// The probe's velocity through the water.
    pub relative_m_s: DVec3,
    pub full_lift_n: f64,
    pub damping_n_s_m: f64,
    guess: Wetness,
}

impl Contact {
    #[inline]
    pub fn new(
        probe: &Probe,
        sample: &WaterSample,
        water: &Water,
        body: &BodyState,
        rotation: DMat3,
        step: TimeStep,
    ) -> Self {
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = *water.settings();
        let arm_m = rotation * probe.position_m;
        let height_m = probe.height_m(rotation.row(1));
        let velocity_m_s = body.velocity_m_s + body.angular_velocity_rad_s.cross(arm_m);
        let sinking_m_s = (sample.velocity_m_s - velocity_m_s).dot(sample.normal) / sample.normal.y.max(0.5);
        let depth_m = sample.height_m - body.position_m.y - arm_m.y + sinking_m_s * step.lead_s();
        let draught_m = depth_m + 0.5 * height_m;
        let motion = if draught_m > height_m { water.motion_at_depth(draught_m - height_m) } else { 1.0 };

        // Critical damping is 2·√(stiffness·mass). With the displaced water for the mass, it is right for any load,
        // fades to nothing as the probe leaves the water, and gives a covered body a real terminal speed.
        let full_lift_n = probe.strength * density_kg_m3 * gravity_m_s2 * probe.volume_m3;
        let full_mass_kg = density_kg_m3 * probe.volume_m3;
        let critical_n_s_m =
            2.0 * full_mass_kg * (gravity_m_s2 * super::shape::share_under(depth_m, height_m) / height_m).sqrt();
        Self {
            arm_m,
            height_m,
            draught_m,
            sinking_m_s,
            relative_m_s: velocity_m_s - water.settings().current().lerp(sample.velocity_m_s, motion),
            full_lift_n,
            damping_n_s_m: probe.damping * critical_n_s_m,
            guess: Wetness::of(draught_m, height_m),
        }
    }

    pub fn lift_share(&self) -> f64 {
        (self.draught_m / self.height_m).clamp(0.0, 1.0)
    }

    /// The lift (N) `ahead_s` from now if the velocity stayed as it is, and its stiffness (N/m), by the present guess.
    pub fn lift(&self, ahead_s: f64) -> (f64, f64) {
        let stiffness_n_m = self.full_lift_n / self.height_m;
        match self.guess {
            Wetness::Dry => (0.0, 0.0),
            Wetness::Awash => (stiffness_n_m * (self.draught_m + self.sinking_m_s * ahead_s), stiffness_n_m),
            Wetness::Covered => (self.full_lift_n, 0.0),
        }
    }

    /// Moves the guess one notch toward what `change` leads to, and says whether it had to. A leap from dry to covered
    /// could be answered by a leap back, for ever.
    pub fn correct_guess(&mut self, ahead_s: f64, change: Twist) -> bool {
        let draught_m = self.draught_m + (self.sinking_m_s - change.at(self.arm_m).y) * ahead_s;
        let found = Wetness::of(draught_m, self.height_m);
        let wrong = found != self.guess;
        if wrong {
            self.guess = if self.guess == Wetness::Awash { found } else { Wetness::Awash };
        }
        wrong
    }
}

impl Wetness {
    fn of(draught_m: f64, height_m: f64) -> Self {
        if draught_m <= 0.0 {
            Self::Dry
        } else if draught_m < height_m {
            Self::Awash
        } else {
            Self::Covered
        }
    }
}
