//! Works out one frame's light: the sun, the twilight and the moon, and what rain and spray hide.
//!
//! Shading has one *key light*, which is the sun by day and the moon by night. Both are dark at the moment of the change.
//! Real moonlight is 400,000 times fainter than sunlight. Ours is far brighter, so that half precision can hold both.

use std::f64::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, FloatExt, Vec2, Vec3};

use super::sky_schedule::STRIPS;
use crate::Sky;

const MOONLIGHT: DVec3 = DVec3::new(0.0021, 0.0028, 0.0042);
/// The moon becomes the key light when the sun has sunk to this elevation.
const KEY_CHANGE_DEG: f64 = -3.0;

/// The twin of `SkyLight` in `render/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SkyLight {
    direction: [f32; 4],
    direct: [f32; 4],
    diffuse: [f32; 4],
}

impl SkyLight {
    /// The model of the air has no light from under the horizon, so such a light is put on the horizon.
    fn new(toward: DVec3, direct: DVec3, diffuse: DVec3) -> Self {
        let [direction, direct, diffuse] =
            [above_horizon(toward), direct, diffuse].map(|vector| vector.as_vec3().extend(0.0).into());
        Self { direction, direct, diffuse }
    }
}

/// The twin of `SkyState` in `render/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SkyState {
    lights: [SkyLight; 2],
    key_on_clouds: Vec3,
    light_count: u32,
    sun_direction: Vec3,
    pub lamps_lit: f32,
    moon_direction: Vec3,
    moon: f32,
    pub cloud_offset_km: Vec2,
    rain_mm_h: f32,
    rain_extinction_per_m: f32,
    spray_extinction_per_m: f32,
    pub night: f32,
    padding: [f32; 2],
    pub strip_lags_km: [[f32; 4]; STRIPS as usize],
}

/// The sky as it is drawn, which differs from its settings when there is a panorama.
pub(super) struct Lighting {
    pub sky: Sky,
    pub key_direction: DVec3,
    /// The key light's irradiance at sea level under a clear sky. The sun's is 1 in space.
    pub key_irradiance: DVec3,
    /// How far the panorama is turned, if there is one.
    pub panorama_turns: Option<f64>,
    pub state: SkyState,
}

impl Lighting {
    pub fn new(sky: Sky, wind_m_s: f64) -> Self {
        let (sun, moon) = (sky.sun_direction(), sky.moon_direction());
        let sun_deg = sky.sun_elevation_rad.to_degrees();
        // Twilight fades by about a magnitude for each degree, and its blue outlasts its red.
        let sunk_deg = (-sun_deg).max(0.0);
        let twilight = (-sunk_deg * DVec3::new(0.75, 0.68, 0.58)).exp();
        let night = 1.0 - sun_deg.smoothstep(-8.0, KEY_CHANGE_DEG);
        let moonlight =
            MOONLIGHT * night * sky.moon.powi(2) * sky.moon_elevation_rad.to_degrees().smoothstep(-1.0, 4.0);
        let sunlight = DVec3::splat((-0.8 * sunk_deg).exp());

        let (key_direction, key_on_clouds, key_at_sea) = if sun_deg > KEY_CHANGE_DEG {
            (
                above_horizon(sun),
                sunlight * sun_deg.smoothstep(KEY_CHANGE_DEG, -1.0),
                sunlight * sun_deg.smoothstep(-0.8, 0.0),
            )
        } else {
            (above_horizon(moon), moonlight, moonlight)
        };
        let state = SkyState {
            lights: [SkyLight::new(sun, sunlight, twilight), SkyLight::new(moon, moonlight, moonlight)],
            light_count: if night > 0.0 { 2 } else { 1 },
            key_on_clouds: key_on_clouds.as_vec3(),
            sun_direction: sun.as_vec3(),
            lamps_lit: 1.0 - sun_deg.smoothstep(-2.0, 0.0) as f32,
            moon_direction: moon.as_vec3(),
            moon: sky.moon as f32,
            rain_mm_h: sky.rain_mm_h as f32,
            // Atlas (1953) found an extinction of about 0.25·R^0.63 in a kilometre of rain.
            rain_extinction_per_m: (0.25e-3 * sky.rain_mm_h.powf(0.63)) as f32,
            spray_extinction_per_m: spray_extinction_per_m(wind_m_s) as f32,
            night: night as f32,
            ..Zeroable::zeroed()
        };
        let key_irradiance = key_at_sea * transmittance(&sky, key_direction.y);
        Self { sky, key_direction, key_irradiance, panorama_turns: None, state }
    }
}

fn above_horizon(toward: DVec3) -> DVec3 {
    toward.with_y(toward.y.max(0.0)).normalize_or(DVec3::X)
}

/// In the Beaufort scale, spray affects the visibility from force 9, and fills the air at 12.
fn spray_extinction_per_m(wind_m_s: f64) -> f64 {
    const ONSET_M_S: f64 = 19.0;
    const HURRICANE_M_S: f64 = 34.0;
    const IN_A_HURRICANE_PER_M: f64 = 3.9 / 500.0;
    IN_A_HURRICANE_PER_M * ((wind_m_s - ONSET_M_S) / (HURRICANE_M_S - ONSET_M_S)).clamp(0.0, 1.3).powi(3)
}

/// The share of red, green and blue sunlight that reaches sea level, by the Beer–Lambert law. This is the CPU twin of
/// `sun_transmittance` in `render/atmosphere.wgsl`, which explains the constants.
fn transmittance(sky: &Sky, sin_elevation: f64) -> DVec3 {
    const EARTH_RADIUS_KM: f64 = 6360.0;
    const AIR_OPTICAL_DEPTH: DVec3 = DVec3::new(0.046, 0.108, 0.265);
    const OZONE_OPTICAL_DEPTH: DVec3 = DVec3::new(0.0098, 0.0282, 0.0013);
    const AIR_SCALE_HEIGHT_KM: f64 = 8.0;
    const HAZE_SCALE_HEIGHT_KM: f64 = 1.2;
    const OZONE_HEIGHT_KM: f64 = 25.0;

    let air_mass = |scale_height_km: f64| {
        let at_horizon = (FRAC_PI_2 * EARTH_RADIUS_KM / scale_height_km).sqrt();
        at_horizon / ((at_horizon - 1.0) * sin_elevation + 1.0)
    };
    let haze_optical_depth = 0.02 + 1e3 / sky.visibility_m.max(8e3);
    let air = AIR_OPTICAL_DEPTH * air_mass(AIR_SCALE_HEIGHT_KM);
    let ozone = OZONE_OPTICAL_DEPTH / (sin_elevation * sin_elevation + 2.0 * OZONE_HEIGHT_KM / EARTH_RADIUS_KM).sqrt();
    let haze = haze_optical_depth * air_mass(HAZE_SCALE_HEIGHT_KM);
    (-air - ozone - haze).exp()
}

#[test]
fn the_sky_s_state_has_the_same_layout_in_wgsl() {
    crate::gpu::twins::assert_twins!(SkyState, "SkyState", crate::gpu::resources::wgsl!("render/frame");
        lights, key_on_clouds, light_count, sun_direction, lamps_lit, moon_direction, moon, cloud_offset_km, rain_mm_h,
        rain_extinction_per_m, spray_extinction_per_m, night, strip_lags_km);
}
