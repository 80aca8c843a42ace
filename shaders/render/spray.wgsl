// Draws each puff of spray as a square that faces the eye: a little mist, and a cluster of drops.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) age: f32,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) puff: u32,
    @location(0) place: vec4f,
    @location(1) motion: vec4f,
    @location(2) look: vec2f,
) -> Varyings {
    let corner = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1))[index];
    if place.w <= 0.0 || lens.depth_m > 0.0 {
        return Varyings();
    }
    let age = saturate(1.0 - place.w / motion.w);
    let centre_m = place.xyz - frame.camera_m;
    let radius_m = look.x * (0.6 + 1.9 * age);
    let relative_m = centre_m + radius_m * (normalize(frame.ray_from_clip[0]) * corner.x
        + normalize(frame.ray_from_clip[1]) * corner.y);

    let forward = henyey_greenstein(dot(normalize(centre_m), frame.sun_direction), 0.6);
    let light = 0.9 * lens.ambient + lens.direct * sunniness(centre_m, 2.0) * (0.17 + 0.5 * forward);
    let opacity = look.y * smoothstep(0.0, 0.08, age) * (1.0 - age * age)
        * smoothstep(1.0, 4.0, length(centre_m) / radius_m);
    let turn = 2.4 * f32(puff % 64u);
    let uv = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * corner * 0.11 + cell_random(vec2i(i32(puff), 7));
    let colour = vec4f(developed(hazed(light, centre_m)).rgb, opacity);
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), corner, uv, colour, age);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let found = patterns(in.uv, length(fwidth(in.uv)) * 0.5);
    let middle = saturate(1.0 - dot(in.corner, in.corner));
    let mist = saturate(2.4 * (found.z - 0.5) + middle - 0.45 - 0.25 * in.age) * middle * mix(0.8, 0.2, sqrt(in.age));
    return vec4f(in.colour.rgb, 1.0) * saturate(mist + 2.2 * found.w * middle * found.z) * in.colour.a;
}
