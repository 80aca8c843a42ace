// The whole sky: a ray-marched layer of cumulus and a veil of cirrus in front of the clear sky, or else a panorama.
//
// A cloud is a signed field, which is positive inside it. A 2D pattern gives its coarse shape, and 3D noise erodes
// that. Lengths are in km, and the unnamed factors are tuned by eye. The prelude gives CLOUD_STEPS.

@group(0) @binding(3) var panorama_map: texture_2d_array<f32>;
@group(0) @binding(4) var cloud_noise_map: texture_3d<f32>;

const CLOUD_THICKNESS_KM = 0.9;
const CIRRUS_HEIGHT_KM = 9.0;
const MAX_CLOUD_DISTANCE_KM = 60.0;
// The large noise and the small noise repeat over these lengths.
const LARGE_NOISE_TILE_KM = CLOUD_PERIOD_KM / 24.0;
const SMALL_NOISE_TILE_KM = CLOUD_PERIOD_KM / 120.0;
// How far each noise moves the field.
const LARGE_NOISE_WEIGHT = 0.26;
const SMALL_NOISE_WEIGHT = 0.11;
// Where the coarse field is lower than this, no noise can make a cloud.
const CLEAR_AIR = -0.12;
// The faint light of a sky with no sun and no moon.
const AIRGLOW = vec3f(4e-6, 6e-6, 1e-5);
// The march stops when less than this shows through.
const MIN_TRANSMITTANCE = 0.015;

fn cloud_noise(uvw: vec3f) -> f32 {
    return textureSampleLevel(cloud_noise_map, trilinear, uvw, 0.0).x;
}

// The field with its noise and its flat base. `detail` fades the small noise.
fn detailed_field(point_km: vec3f, coarse: f32, detail: f32) -> f32 {
    let large = cloud_noise(point_km / LARGE_NOISE_TILE_KM);
    let small = detail * cloud_noise(point_km.zxy / SMALL_NOISE_TILE_KM + 0.3 * large);
    let base = 0.9 * point_km.y + 0.08 * large + 0.05 * small - 0.03;
    return min(coarse + LARGE_NOISE_WEIGHT * large + SMALL_NOISE_WEIGHT * small, base);
}

// How far a ray goes over the round Earth to reach a height.
fn distance_to_height_km(height_km: f32, sin_elevation: f32) -> f32 {
    return 2.0 * height_km / (sin_elevation + sqrt(sin_elevation * sin_elevation + 2.0 * height_km / EARTH_RADIUS_KM));
}

struct CloudOpticalDepth {
    toward_sun: f32,
    upward: f32,
}

// Estimates the optical depths from a point in a cloud, with three samples toward the sun and one above.
fn cloud_optical_depth(point_km: vec3f, coarse: f32, detail: f32) -> CloudOpticalDepth {
    let near_km = point_km + 0.05 * frame.sun_direction;
    let middle_km = point_km + 0.18 * frame.sun_direction;
    let far_km = point_km + 0.55 * frame.sun_direction;
    let fields = vec3f(
        detailed_field(near_km, coarse_field(near_km), detail),
        detailed_field(middle_km, coarse_field(middle_km), 0.0),
        coarse_field(far_km),
    );
    let toward_sun = dot(max(fields + vec3f(0.015, 0.02, 0.0), vec3f()), vec3f(22.0, 22.0, 14.0));
    let noise_above = cloud_noise((point_km + vec3f(0.0, 0.06, 0.0)) / LARGE_NOISE_TILE_KM);
    let upward = 22.0 * max(coarse + LARGE_NOISE_WEIGHT * noise_above, 0.0);
    let scale = (1.0 + 4.0 * frame.gloom) * exp(1.3 * noise_above);
    return CloudOpticalDepth(toward_sun * scale, upward * scale);
}

// The light at a point in a cloud. The sun comes straight through thin cloud, and is diffused through thick cloud by
// the two-stream law.
fn cloud_light(depth: CloudOpticalDepth, sun: vec3f, phase: f32, skylight: vec3f) -> vec3f {
    let incidence = mix(0.6, frame.sun_direction.y, saturate(0.12 * depth.toward_sun));
    let diffused = incidence * 0.27 / (1.0 + 0.24 * depth.toward_sun + 0.07 * depth.upward);
    let ambient = 0.7 - 0.62 * frame.gloom + 0.8 / (1.0 + 0.15 * depth.upward);
    return sun * (phase * exp(-depth.toward_sun) + diffused) + skylight * ambient;
}

// The opacity of one step. The field is taken to be linear along it, so that steps do not show as layers.
fn step_opacity(first_field: f32, last_field: f32, length_km: f32) -> f32 {
    const EXTINCTION_PER_FIELD_KM = 260.0;
    const MAX_EXTINCTION_PER_KM = 36.0;
    let high = max(first_field, last_field);
    let low = min(first_field, last_field);
    let mean_inside = 0.5 * (high + max(low, 0.0)) * high / (high - min(low, 0.0));
    return 1.0 - exp(-min(EXTINCTION_PER_FIELD_KM * mean_inside, MAX_EXTINCTION_PER_KM) * length_km);
}

// The light that the cumulus sends to the eye, with its transmittance in `a`. Far clouds fade into `airlight`.
fn march_clouds(direction: vec3f, skylight: vec3f, airlight: vec3f) -> vec4f {
    let up = max(direction.y, 0.0);
    let sun = frame.sky.key_on_clouds * sun_transmittance(CLOUD_BASE_KM + CLOUD_THICKNESS_KM, frame.sun_direction.y + 0.01);
    let cosine = dot(direction, frame.sun_direction);
    let phase = 0.5 * henyey_greenstein(cosine, 0.75) + 1.8 * henyey_greenstein(cosine, -0.15);
    let haze_per_km = 1.7e3 / max(frame.visibility_m, 2.0 * sqrt(frame.visibility_m * 12e3));
    let end_km = min(distance_to_height_km(CLOUD_BASE_KM + CLOUD_THICKNESS_KM, up), MAX_CLOUD_DISTANCE_KM);

    let offset_km = vec3f(frame.sky.cloud_offset_km.x, 0.0, frame.sky.cloud_offset_km.y);
    var radiance = vec3f();
    var transmittance = 1.0;
    var along_km = distance_to_height_km(CLOUD_BASE_KM - 0.03, up);
    var last_field = -0.1;
    var step_km = 0.0;
    for (var step = 0; step < CLOUD_STEPS && along_km < end_km && transmittance > MIN_TRANSMITTANCE; step++) {
        let rise = up + 0.5 * along_km / EARTH_RADIUS_KM - CLOUD_BASE_KM / along_km;
        let point_km = along_km * vec3f(direction.x, rise, direction.z) + offset_km;
        let coarse = coarse_field(point_km);
        let detail = saturate(1.3 - along_km / 25.0);
        var field = coarse + 0.08;
        if coarse > CLEAR_AIR {
            field = detailed_field(point_km, coarse, detail);
        }
        if max(last_field, field) > 0.0 {
            let weight = transmittance * step_opacity(last_field, field, step_km);
            let light = cloud_light(cloud_optical_depth(point_km, coarse, detail), sun, phase, skylight);
            let visibility = exp(-haze_per_km * along_km) * smoothstep(0.0, 0.4, 1.0 - along_km / MAX_CLOUD_DISTANCE_KM);
            radiance += weight * mix(airlight, light, visibility);
            transmittance -= weight;
        }
        // Steps are short in cloud, and as long as the field allows in clear air.
        let min_step_km = (0.01 + 0.003 * along_km) * (96.0 + 2.0 * f32(step)) / f32(CLOUD_STEPS);
        step_km = min_step_km + 0.9 * max(-field, 0.0);
        last_field = field;
        along_km += step_km;
    }
    return vec4f(radiance, transmittance);
}

// The light from a thin veil of streaks, far above the cumulus.
fn cirrus(direction: vec3f) -> vec3f {
    let on_dome = direction.xz / (max(direction.y, 0.0) + 0.12);
    let warp = patterns(on_dome * 0.035, 0.004).billows;
    let streaks = patterns(mat2x2f(0.02, 0.07, -0.015, 0.09) * on_dome + 0.09 * warp, 0.002).grain;
    let thickness = 0.7 * smoothstep(0.42, 0.95, 0.55 * streaks + 0.6 * warp) * smoothstep(0.0, 0.4, frame.cloud_cover);
    let phase = 0.07 + 0.3 * henyey_greenstein(dot(direction, frame.sun_direction), 0.6);
    let horizon_fade = smoothstep(0.0, 0.15, direction.y);
    return frame.sky.key_on_clouds * sun_transmittance(CIRRUS_HEIGHT_KM, frame.sun_direction.y) * thickness * phase * horizon_fade;
}

// The panorama map holds the upper half of an equirectangular image.
fn panorama_radiance(direction: vec3f) -> vec3f {
    let half_texel = 0.5 / f32(textureDimensions(panorama_map).y);
    let from_zenith = clamp(acos(saturate(direction.y)) * 2.0 / PI, half_texel, 1.0 - half_texel);
    let uv = vec2f(sky_uv(direction).x - frame.panorama_turns, from_zenith);
    return textureSampleLevel(panorama_map, trilinear, uv, 0, 0.0).rgb;
}

// Squalls hang from the clouds as dark curtains, and spray lies in a pale layer on the sea.
fn behind_rain_and_spray(sky: vec4f, direction: vec3f, grey: vec3f) -> vec4f {
    const SQUALL_DISTANCE_KM = 2.5;
    const SPRAY_HEIGHT_M = 35.0;
    let heaviness = squall(SQUALL_DISTANCE_KM * direction.xz);
    let past_rain = exp(-frame.sky.rain_extinction_per_m * heaviness * 130.0 / (max(direction.y, 0.0) + 0.04));
    let past_spray = exp(-frame.sky.spray_extinction_per_m * SPRAY_HEIGHT_M / (max(direction.y, 0.0) + 0.02));
    let rainy = mix(vec4f(grey * (0.85 - 0.17 * heaviness), 0.0), sky, past_rain);
    return mix(vec4f(grey, 0.0), rainy, past_spray);
}

// The sky's radiance without the sun's disc, and in `a` the fraction of that disc which would show.
fn sky_radiance(direction: vec3f) -> vec4f {
    if frame.panorama_turns >= 0.0 {
        return vec4f(panorama_radiance(direction), 1.0);
    }
    var clear = AIRGLOW * (2.0 - direction.y);
    var skylight = AIRGLOW;
    for (var index = 0u; index < frame.sky.light_count; index++) {
        clear += clear_sky(direction, frame.sky.lights[index]);
        skylight += upper_sky_light(frame.sky.lights[index], vec3f(0.022, 0.036, 0.060));
    }
    if frame.cloud_cover == 0.0 && frame.sky.rain_mm_h == 0.0 {
        return vec4f(clear, 1.0);
    }
    clear += cirrus(direction);

    // Under an overcast, the air in front of the clouds is lit only by them, and so is grey.
    let sun_up = frame.sun_direction.y;
    let overcast = smoothstep(0.55, 0.9, frame.cloud_cover);
    let grey = (frame.sky.key_on_clouds * sun_transmittance(2.0, sun_up + 0.01) * sun_up * 0.125 + 0.65 * skylight) / (1.0 + 2.2 * frame.gloom);
    let airlight = mix(clear, grey, overcast);

    let clouds = march_clouds(direction, skylight, airlight);
    let behind = mix(airlight, mix(clear, grey, overcast * overcast * 0.7), smoothstep(0.05, 0.3, direction.y));
    let sky = vec4f(clouds.rgb + clouds.a * behind, clouds.a * (1.0 - overcast));
    return behind_rain_and_spray(sky, direction, grey);
}
