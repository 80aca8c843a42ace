//! The velocity and the pressure in the surf. Both CPU evaluators use these formulas.
//!
//! The water moves as linear waves move it, and two things are added. A broken wave carries a *roller* of white water
//! on its crest, which throws whatever it meets toward the beach. And the swash runs up the slope and back.

use glam::{DMat2, DVec2, DVec3, FloatExt};

use super::SurfSample;
use crate::sea::BREAKER_INDEX;
use crate::water::flow::WaveFlow;
use crate::water::surface::WaveSurface;

/// A wave goes from unbroken to fully broken between these shares of the height that the depth allows.
const BREAKING_START: f64 = 0.85;
const BREAKING_END: f64 = 1.15;
/// A roller moves at about the wave's own speed (Svendsen 1984). The orbital velocity gives over a third of that.
const ROLLER_OVER_WAVE_SPEED: f64 = 0.6;
/// It reaches this share of the way down.
const ROLLER_THICKNESS: f64 = 0.5;
/// On ground that is flatter than this, the swash no longer follows the slope.
const MIN_SWASH_SLOPE: f64 = 0.04;
const MIN_DEPTH_M: f64 = 0.01;
const MIN_WAVENUMBER_RAD_M: f64 = 1e-3;

/// The surf at one position.
pub(in crate::water) struct LocalSurf {
    pub height_m: f64,
    pub height_gradient: DVec2,
    pub rise_m_s: f64,
    /// The swash's part of that height and that rise.
    pub swash_m: f64,
    pub swash_rise_m_s: f64,
    /// About how high the swash runs.
    pub run_up_m: f64,
    pub bed_gradient: DVec2,
    pub mean_depth_m: f64,
    pub wavenumber_rad_m: f64,
    /// The amplitude that this wave would have if it did not break.
    pub unbroken_amplitude_m: f64,
    /// The way that it travels, at any length.
    pub heading: DVec2,
    pub orbital_m_s: DVec2,
}

/// The surf at one position, with the velocities at its surface.
pub(in crate::water) struct SurfMotion {
    local: LocalSurf,
    breaking: f64,
    /// The horizontal velocity is the sum of these two.
    column_m_s: DVec2,
    roller_m_s: DVec2,
    upward_m_s: f64,
}

impl LocalSurf {
    #[inline(always)]
    pub fn motion(self, gravity_m_s2: f64, current_m_s: DVec2) -> SurfMotion {
        let max_amplitude_m = 0.5 * f64::from(BREAKER_INDEX) * self.mean_depth_m.max(MIN_DEPTH_M);
        let broken = (self.unbroken_amplitude_m / max_amplitude_m).smoothstep(BREAKING_START, BREAKING_END);
        let breaking = broken * ((self.height_m - self.swash_m) / max_amplitude_m).saturate();
        let mut roller_m_s = DVec2::ZERO;
        if breaking > 0.0 {
            let wave_speed_m_s = (gravity_m_s2 * self.mean_depth_m).sqrt();
            roller_m_s = self.heading.normalize_or_zero() * (ROLLER_OVER_WAVE_SPEED * wave_speed_m_s * breaking);
        }

        // A level sheet that rises on a slope has an edge that moves at its rise over that slope. It is no faster than
        // water that has fallen from the top of the run-up.
        let up_the_slope = self.bed_gradient / (self.bed_gradient.length_squared() + MIN_SWASH_SLOPE * MIN_SWASH_SLOPE);
        let max_swash_m_s = (2.0 * gravity_m_s2 * self.run_up_m.max(0.0)).sqrt();
        let column_m_s = self.orbital_m_s + (self.swash_rise_m_s * up_the_slope).clamp_length_max(max_swash_m_s);

        // The kinematic boundary condition: water that is on the surface stays on it.
        let upward_m_s = self.rise_m_s + (column_m_s + roller_m_s + current_m_s).dot(self.height_gradient);
        SurfMotion { local: self, breaking, column_m_s, roller_m_s, upward_m_s }
    }
}

impl SurfMotion {
    pub fn sample(&self) -> SurfSample {
        SurfSample { height_m: self.local.height_m, breaking: self.breaking }
    }

    /// A [`WaveSurface`] has its gradient with respect to the rest position, so this needs the other layers' Jacobian.
    #[inline(always)]
    pub fn surface(&self, position_from_rest: DMat2) -> WaveSurface {
        let horizontal_m_s = self.column_m_s + self.roller_m_s;
        WaveSurface {
            height_m: self.local.height_m,
            height_gradient: position_from_rest.transpose() * self.local.height_gradient,
            shift_gradient: DMat2::ZERO,
            velocity_m_s: DVec3::new(horizontal_m_s.x, self.upward_m_s, horizontal_m_s.y),
        }
    }

    /// The flow at a depth under the surface. It decays as that of a linear wave of the mean length.
    #[inline(always)]
    pub fn flow(&self, depth_m: f64) -> WaveFlow {
        let LocalSurf { height_m, height_gradient, mean_depth_m, wavenumber_rad_m, .. } = self.local;
        let column_m = (mean_depth_m + height_m).max(MIN_DEPTH_M);
        let (depth_m, k) = (depth_m.min(column_m), wavenumber_rad_m.max(MIN_WAVENUMBER_RAD_M));
        // cosh k(h − d) and sinh k(h − d), over cosh kh or sinh kh, as the wave and its image in the bed.
        let (direct, at_bed) = ((-k * depth_m).exp(), (-2.0 * k * column_m).exp());
        let image = at_bed / direct.max(f64::MIN_POSITIVE);
        let (horizontal_decay, vertical_decay) = ((direct + image) / (1.0 + at_bed), (direct - image) / (1.0 - at_bed));

        let in_roller = (1.0 - depth_m / (ROLLER_THICKNESS * column_m)).max(0.0);
        let horizontal_m_s = self.column_m_s * horizontal_decay + self.roller_m_s * in_roller;
        let head_gradient = height_gradient * horizontal_decay;
        WaveFlow {
            head_m: height_m * horizontal_decay,
            head_gradient: DVec3::new(
                head_gradient.x,
                height_m * k * (direct - image) / (1.0 + at_bed),
                head_gradient.y,
            ),
            velocity_m_s: DVec3::new(horizontal_m_s.x, self.upward_m_s * vertical_decay, horizontal_m_s.y),
        }
    }
}
