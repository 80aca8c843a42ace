// A host's own water shader. `Ocean::wgsl` goes in front, and gives the `ocean_` functions.

struct View {
    // Positions are taken from the camera, so that they stay precise anywhere.
    clip_from_relative: mat4x4f,
    // From the anchor.
    camera_m: vec3f,
    anchor: vec2i,
}

@group(0) @binding(0) var<uniform> view: View;

const QUADS = 256u;
const SUN = vec3f(0.8, 0.36, 0.48);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) source_m: vec2f,
    @location(1) relative_m: vec3f,
}

// One strip to an instance. Its vertices lie closer together near the anchor.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> Varyings {
    let place = 16.0 * (vec2f(vec2u(index / 2u, strip + index % 2u)) / f32(QUADS) - 0.5);
    let source_m = 3.0 * sinh(place);
    let spacing_m = length(vec3f(source_m, 3.0)) * 16.0 / f32(QUADS);
    let moved_m = vec3f(source_m.x, 0.0, source_m.y) + ocean_displacement(view.anchor, source_m, spacing_m);
    return Varyings(view.clip_from_relative * vec4f(moved_m - view.camera_m, 1.0), source_m, moved_m - view.camera_m);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let surface = ocean_surface(view.anchor, in.source_m, dpdx(in.source_m), dpdy(in.source_m));
    let foam = ocean_foam(view.anchor, in.source_m, length(fwidth(in.source_m)));
    let to_eye = -normalize(in.relative_m);
    let mirrored = 0.02 + 0.7 * pow(1.0 - saturate(dot(surface.normal, to_eye)), 5.0);
    let glint = pow(saturate(dot(surface.normal, normalize(to_eye + SUN))), 2.0 / surface.slope_variance);
    let water = mix(vec3f(0.005, 0.04, 0.08), vec3f(0.35, 0.55, 0.85), mirrored) + glint * mirrored * 6.0;
    return vec4f(mix(water, vec3f(0.8), smoothstep(0.2, 0.9, foam)), 1.0);
}
