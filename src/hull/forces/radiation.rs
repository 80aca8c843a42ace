//! Radiation and diffraction: the added mass of the water that a hull carries along, and the damping of the waves that
//! it makes by oscillating.
//!
//! force = −added mass·(hull's acceleration − water's) − damping·(hull's velocity − water's)
//!
//! Each patch has fixed coefficients from the panel solve. Because they act on its motion *relative to the water*, they
//! give the diffraction force as well as the radiation force. This is the relative motion hypothesis of seakeeping.
//!
//! The coefficients cover only what is wet at rest, and only while the hull is near upright. Every other wet panel
//! carries a plain layer of water.

use std::f64::consts::SQRT_2;

use glam::{DQuat, DVec3, FloatExt};

use super::context::ForceContext;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::spatial_algebra::{SpatialMatrix, Twist};

/// A layer that is less than this fraction of its full thickness is left out.
const NEGLIGIBLE_LAYER: f64 = 1e-5;
/// The filter's centre frequency is capped at this phase for each tick, which keeps it stable.
const MAX_FILTER_PHASE_RAD: f64 = 0.5;
/// Twice the damping ratio of a hull that bobs on its layer of water, which is about a sixth of critical.
const BOBBING_DAMPING: f64 = 0.35;
/// The fraction of its wave damping that a hull keeps from this Froude number on. Both are tuned values.
const DAMPING_UNDER_WAY: f64 = 0.65;
const OUTRUNNING_FROUDE: f64 = 0.3;

/// Adds the added mass and the radiation damping.
pub(in crate::hull) fn apply(context: &ForceContext, filter: &mut RadiationFilter, equation: &mut MotionEquation) {
    let local = LocalTerms::sum_over_patches(context);
    apply_added_mass(context, &local, equation);
    apply_wave_damping(context, &local, filter, equation);
    if context.wetted.uprightness < 1.0 {
        apply_bobbing_damping(context, &local, equation);
    }
}

/// What the patches add to the whole hull's matrices, over the water's density.
///
/// The *mean* motion of the water acts on the whole hull's matrices, so a hull that goes with the water feels nothing,
/// however wet it is. Each patch then adds the effect of its own water's departure from that mean.
struct LocalTerms {
    /// The added mass of the plain layer.
    layer_m3: SpatialMatrix,
    from_acceleration: Wrench,
    from_velocity: Wrench,
}

impl LocalTerms {
    #[inline]
    fn sum_over_patches(context: &ForceContext) -> Self {
        let wetted = context.wetted;
        let uprightness = wetted.uprightness;
        let mut sums =
            Self { layer_m3: SpatialMatrix::ZERO, from_acceleration: Wrench::ZERO, from_velocity: Wrench::ZERO };
        for (patch, sample) in wetted.wet_patches(context.mesh) {
            let acceleration_m_s2 = sample.acceleration_m_s2 - wetted.water_acceleration_m_s2;
            let still_wet = sample.wetness.min(patch.resting_wetness);
            if uprightness * still_wet > 0.0 {
                let weight = uprightness * still_wet / patch.resting_wetness;
                let velocity_m_s = sample.velocity_m_s - wetted.water_velocity_m_s;
                sums.from_acceleration += patch.added_mass_m3.times(acceleration_m_s2 * weight);
                sums.from_velocity += patch.radiation_damping_m3_s.times(velocity_m_s * weight);
            }

            // The layer covers whatever the coefficients do not.
            let whole_layer_m = patch.layer_thickness_m.max(wetted.min_layer_m) * sample.wetness;
            let layer_m = whole_layer_m - uprightness * patch.layer_thickness_m * still_wet;
            if layer_m > NEGLIGIBLE_LAYER * patch.layer_thickness_m {
                sums.layer_m3 += patch.projected_area_m2 * layer_m;
                sums.from_acceleration += patch.projected_area_m2.times(Twist::linear(acceleration_m_s2 * layer_m));
            }
        }
        sums
    }
}

fn apply_added_mass(context: &ForceContext, local: &LocalTerms, equation: &mut MotionEquation) {
    let ForceContext { wetted, density_kg_m3, seconds, .. } = *context;
    // The carried water rotates with the hull, or only with its heading while the hull is upright.
    let Twist { linear_m_s, angular_rad_s } = context.velocity_through_water();
    let spin_rad_s = angular_rad_s - wetted.uprightness * angular_rad_s.reject_from_normalized(context.up);
    let turning_m_s = DQuat::from_scaled_axis(spin_rad_s * seconds) * linear_m_s - linear_m_s;
    // Under way, pitching changes the angle at which the bottom meets the water.
    let turning_m_s = turning_m_s + (angular_rad_s - spin_rad_s).cross(DVec3::X * linear_m_s.x) * seconds;

    let added_mass_kg = (context.mesh.added_mass_m3 * wetted.uprightness + local.layer_m3) * density_kg_m3;
    equation.add_mass(added_mass_kg, Twist::linear(wetted.water_acceleration_m_s2 + turning_m_s / seconds));
    equation.add_wrench(local.from_acceleration * density_kg_m3);
}

fn apply_wave_damping(
    context: &ForceContext,
    local: &LocalTerms,
    filter: &mut RadiationFilter,
    equation: &mut MotionEquation,
) {
    let uprightness = context.wetted.uprightness;
    // A hull under way outruns the waves that it would have sent ahead.
    let kept = 1.0.lerp(DAMPING_UNDER_WAY, (context.froude / OUTRUNNING_FROUDE).min(1.0));
    let density_kg_m3 = context.density_kg_m3 * kept;
    // Surge is left out, since the steady waves that it makes are counted as wave-making resistance.
    let ahead = filter.mean_course(context);
    let relative = context.velocity_through_water();
    let without_surge = Twist { linear_m_s: relative.linear_m_s.reject_from_normalized(ahead), ..relative };
    let damping_kg_s = (context.mesh.radiation_damping_m3_s * (uprightness * density_kg_m3)).without_linear(ahead);
    let mut wrench = local.from_velocity * density_kg_m3 - damping_kg_s.times(without_surge);
    wrench.force_n = wrench.force_n.reject_from_normalized(ahead);

    // Heave and pitch are damped directly, by the trapezoidal rule. Sway, roll and yaw go through the filter.
    let lateral = Wrench::new(wrench.force_n * DVec3::Z, wrench.torque_n_m.with_z(0.0));
    let vertical_kg_s = damping_kg_s.without_linear(DVec3::Z).without_angular(DVec3::X).without_angular(DVec3::Y);
    equation.add_implicit_wrench(wrench - lateral, vertical_kg_s * 0.5);
    let phase_rad = (context.roll_frequency_rad_s() * context.seconds).min(MAX_FILTER_PHASE_RAD);
    equation.add_wrench(filter.step(lateral, phase_rad) * uprightness);
}

/// Any shape near the surface makes some waves as it bobs. This stands in for them when the coefficients do not apply.
fn apply_bobbing_damping(context: &ForceContext, local: &LocalTerms, equation: &mut MotionEquation) {
    let (wetted, thickness_m) = (context.wetted, context.mesh.layer_thickness_m);
    let nearness_to_surface = (-wetted.submergence_m / thickness_m).exp();
    let rate_per_s = BOBBING_DAMPING * (context.gravity_m_s2 / thickness_m).sqrt() * nearness_to_surface;
    // It is in full effect once a quarter of the uprightness is lost.
    let weight = (4.0 - 4.0 * wetted.uprightness).min(1.0);

    let (level, across) = context.up.any_orthonormal_pair();
    let bobbing_m3 = local.layer_m3.without_linear(level).without_linear(across).without_angular(context.up);
    equation.add_damping(bobbing_m3 * (rate_per_s * context.density_kg_m3 * weight), context.velocity_through_water());
}

/// A second-order band-pass filter on the radiation damping of sway, roll and yaw, centred on the roll frequency.
///
/// Those motions make waves only while they oscillate. The filter leaves their damping whole at the roll frequency,
/// and lets a ship drift and turn freely. It is a mass, a spring and a damper in series, so it never adds energy.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::hull) struct RadiationFilter {
    band_pass: Wrench,
    /// The steady part of the input, which is taken from it.
    low_pass: Wrench,
    /// The running mean of the sine of the pitch, if there has been a tick.
    mean_pitch: Option<f64>,
}

impl RadiationFilter {
    /// Returns the direction in which the hull can move and make no new waves. That is level at its mean trim, so
    /// that pitching under way makes waves and a steady trim makes none.
    fn mean_course(&mut self, context: &ForceContext) -> DVec3 {
        /// The mean is over this many of the ship's time scales, which is about four periods of pitch.
        const MEMORY: f64 = 8.0;
        /// A planing hull's lift has most of this effect already.
        const PLANING_SHARE: f64 = 0.3;
        let memory_s = MEMORY * context.time_scale_s();
        let mean_pitch = self.mean_pitch.get_or_insert(context.up.x);
        *mean_pitch += (context.up.x - *mean_pitch) * (context.seconds / memory_s).min(1.0);
        let pitching = (context.up.x - *mean_pitch) * 1.0.lerp(PLANING_SHARE, context.planing);
        (context.level_ahead() + context.up * pitching).normalize_or_zero()
    }

    /// Filters one tick's input. `phase_rad` is the centre frequency times the length of the tick.
    fn step(&mut self, input: Wrench, phase_rad: f64) -> Wrench {
        let gain = 0.5 * SQRT_2 * phase_rad;
        self.band_pass =
            (self.band_pass * (1.0 - gain) + (input - self.low_pass) * (2.0 * gain)) * (1.0 + gain).recip();
        self.low_pass += self.band_pass * (phase_rad / SQRT_2);
        self.band_pass
    }
}
