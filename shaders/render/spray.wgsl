// Draws each spray particle as a billboard that holds a little mist and a cluster of drops. Its look is tuned by eye.

const BILLBOARD_CORNERS = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
// A billboard shows this fraction of the patterns' tile, each way from its centre.
const PATTERN_RADIUS = 0.11;

// The kinds in `spray_step.wgsl`.
const SMOKE = 1.0;
const FROTH = 2.0;
const SPINDRIFT = 3.0;

// `Particle` in `spray_step.wgsl`, packed as vertex attributes.
struct PackedParticle {
    @location(0) position_and_time_left: vec4f,
    @location(1) velocity_and_lifetime: vec4f,
    @location(2) size_density_kind_and_floor: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) colour: vec4f,
    // From 0 at birth to 1 at death.
    @location(3) @interpolate(flat) age: f32,
    @location(4) @interpolate(flat) kind: f32,
    // How far this point is above where the particle fades into the sea, in its radii.
    @location(5) clearance: f32,
    // The colour of its shaded side, and how much this point faces the light.
    @location(6) shade: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) id: u32, particle: PackedParticle) -> Varyings {
    let time_left_s = particle.position_and_time_left.w;
    if time_left_s <= 0.0 || metering.camera_depth_m > 0.0 {
        return Varyings();
    }
    let age = saturate(1.0 - time_left_s / particle.velocity_and_lifetime.w);
    let centre_m = particle.position_and_time_left.xyz - frame.camera_m;
    let kind = particle.size_density_kind_and_floor.z;
    let radius_m = particle.size_density_kind_and_floor.x * (0.6 + 1.9 * select(age, sqrt(age), kind == SMOKE));
    let corner = BILLBOARD_CORNERS[index];
    let right = normalize(frame.ray_from_clip[0]);
    let up = normalize(frame.ray_from_clip[1]);
    // Spindrift is drawn out along the wind.
    let outward = right * corner.x + up * corner.y;
    let downwind = vec3f(frame.downwind.x, 0.0, frame.downwind.y);
    let relative_m = centre_m + radius_m * (outward + 3.0 * f32(kind == SPINDRIFT) * downwind * dot(outward, downwind));

    let phase = henyey_greenstein(dot(normalize(centre_m), frame.sun_direction), 0.6);
    let radiance = 0.9 * metering.ambient + metering.sun * sun_visibility(centre_m, 2.0) * (0.17 + 0.5 * phase);
    let fade_with_age = smoothstep(0.0, 0.08, age) * (1.0 - age * age);
    let fade_near_camera = smoothstep(1.0, 4.0, length(centre_m) / radius_m);
    let opacity = particle.size_density_kind_and_floor.y * fade_with_age * fade_near_camera;
    let colour = vec4f(tone_map(apply_haze(radiance, centre_m)).rgb, opacity);

    let clearance = (relative_m.y + frame.camera_m.y - particle.size_density_kind_and_floor.w) / radius_m;
    let to_light = normalize(frame.sun_direction * luminance(metering.sun) + vec3f(0.0, PI * luminance(metering.ambient), 0.0));
    let shade = vec4f(tone_map(apply_haze(0.5 * metering.ambient, centre_m)).rgb, dot(outward, to_light));

    // Each particle shows its own part of the patterns, at its own angle.
    let axis = unit_circle(GOLDEN_ANGLE * f32(id % 64u));
    let uv = mat2x2f(axis, vec2f(-axis.y, axis.x)) * corner * PATTERN_RADIUS + cell_random(vec2i(i32(id), 7));
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), corner, uv, colour, age, kind, clearance, shade);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let pattern = patterns(in.uv, length(fwidth(in.uv)) * 0.5);
    let falloff = saturate(1.0 - dot(in.corner, in.corner));
    let wisps = saturate(2.4 * (pattern.grain - 0.5) + falloff - 0.45 - 0.25 * in.age);
    let mist = wisps * falloff * mix(0.8, 0.2, sqrt(in.age));
    let drops = 2.2 * pattern.dots * falloff * pattern.grain;
    let above_the_sea = smoothstep(0.0, 0.7, in.clearance);
    if in.kind != SMOKE && in.kind != FROTH {
        return vec4f(in.colour.rgb, 1.0) * saturate(mist + drops * f32(in.kind != SPINDRIFT)) * in.colour.a * above_the_sea;
    }
    // Smoke and froth are thick enough to shade themselves, heap by heap.
    let heaps = pattern.billows - 0.5;
    let thickness = falloff + 1.6 * heaps + 1.2 * (pattern.grain - 0.5) - 0.35 - 0.3 * in.age;
    let opacity = smoothstep(0.0, select(0.35, 1.0, in.kind == SMOKE), thickness) * saturate(3.0 * falloff);
    let colour = mix(in.shade.rgb, in.colour.rgb, saturate(0.75 + 0.55 * in.shade.a + 1.6 * heaps));
    return vec4f(colour, 1.0) * opacity * in.colour.a * above_the_sea;
}
