//! The wake layer in `f64`, with one entry of one track at a time.

use std::f64::consts::{PI, SQRT_2};

use glam::{DVec2, DVec3, FloatExt};
use num_complex::Complex64;

use crate::water::wake::{Footprint, MARGIN_PER_DISTANCE, MARGIN_SIGMAS, Push, Track, WakeField, WakeMotion};

/// Every wake and ring at a depth under a position.
pub(super) fn motion(field: &WakeField, gravity_m_s2: f64, position_m: DVec2, depth_m: f64) -> WakeMotion {
    let mut sum = WakeMotion::default();
    for track in field.tracks() {
        let pushes = || track.pushes(field.time_s()).filter(|push| push.volume_m3 > 0.0);
        let mask = pushes().map(|push| nearness(&push, position_m)).fold(0.0, f64::max)
            * f64::from(Footprint::new(track, field.time_s()).waves_left(track, position_m));
        for push in pushes() {
            sum += waves_of(track, &push, gravity_m_s2, position_m, depth_m, mask);
        }
    }
    for ring in field.rings() {
        sum += ring.at(field.time_s(), position_m, depth_m as f32);
    }
    sum
}

/// The waves of one push, by the method of stationary phase.
fn waves_of(track: &Track, push: &Push, gravity_m_s2: f64, position_m: DVec2, depth_m: f64, mask: f64) -> WakeMotion {
    let (offset_m, age_s, across_m) = (position_m - push.position_m, f64::from(push.age_s), f64::from(push.sigma_m.y));
    // An imaginary part in the distance damps each wave as a patch that is longer than it is wide would.
    let distance_m = Complex64::new(offset_m.length(), -f64::from(track.elongation_m(push)));
    let outward = offset_m / offset_m.length().hypot(across_m);

    // The waves that are here now are those whose group speed, g/2ω, has brought them this far.
    let omega = 0.5 * gravity_m_s2 * age_s * distance_m.conj() / (distance_m.norm_sqr() + 1e-4);
    let k = omega * omega / gravity_m_s2;
    // Where the phase changes much from one entry to the next, the true waves cancel and the sampled ones would alias.
    let phase_step = (k.re * push.velocity_m_s.as_dvec2().dot(outward) - omega.re) * track.interval_s / 4.0;
    let damping = 0.5 * (k.norm() * across_m).powi(2) + phase_step.powi(4) + k.norm() * depth_m;

    let weight = mask * f64::from(push.fade * push.volume_m3 * push.visibility(offset_m.as_vec2())) * track.interval_s;
    let spreading_m = SQRT_2 * PI * distance_m.norm().hypot(across_m);
    let wave_m = -weight * k * omega * (Complex64::I * omega * age_s / 2.0 - damping).exp() / spreading_m;

    // The gradient of the wave's logarithm is mostly that of its phase, −ik. Its size and its damping give the rest.
    let (inverse, velocity_m_s) = (distance_m.conj() / (distance_m.norm_sqr() + 1e-4), push.velocity_m_s.as_dvec2());
    let growth = inverse.re * (2.0 * (k.norm() * across_m).powi(2) + 2.0 * k.norm() * depth_m - 1.0);
    let radial = -Complex64::I * k - 3.0 * inverse + growth;
    let step_gradient = outward * (omega * inverse - 2.0 * k * inverse * velocity_m_s.dot(outward)).re
        + k.re * (velocity_m_s - outward * velocity_m_s.dot(outward)) / offset_m.length().hypot(across_m);
    let slope = outward * (radial * wave_m).im - step_gradient * phase_step.powi(3) * track.interval_s * wave_m.im;

    let level = DVec3::new(outward.x, 0.0, outward.y);
    WakeMotion {
        head_m: wave_m.im as f32,
        head_gradient: DVec3::new(slope.x, k.norm() * wave_m.im, slope.y).as_vec3(),
        velocity_m_s: (level * (omega * wave_m).im).with_y((omega * wave_m).re).as_vec3(),
    }
}

/// How near a position is to the circle on which a push's waves are in step with those of its neighbours, from 0 to 1.
/// Those circles together fill Kelvin's wedge, and outside it the waves cancel.
fn nearness(push: &Push, position_m: DVec2) -> f64 {
    let way_m = (push.velocity_m_s * push.age_s).as_dvec2();
    let outside_m = position_m.distance(push.position_m + way_m / 4.0) - way_m.length() / 4.0;
    let margin_m = f64::from(MARGIN_SIGMAS * push.sigma_m.x) + f64::from(MARGIN_PER_DISTANCE) * way_m.length();
    f64::from(4.0 * push.fade).min(1.0) * (1.0 - outside_m.smoothstep(0.0, margin_m))
}
