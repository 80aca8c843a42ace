// Draws coloured meshes, lit by the sun and the sky, and wet where the sea has just been.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear colour, then the share of light that shines through from behind.
    @location(2) colour: vec4f,
}

// The mesh's axes, scaled, and its origin relative to the camera.
struct Placement {
    @location(3) x_axis: vec3f,
    @location(4) y_axis: vec3f,
    @location(5) z_axis: vec3f,
    @location(6) origin_m: vec3f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) above_water_m: f32,
}

@vertex
fn vertex(in: Vertex, at: Placement) -> Varyings {
    let relative_m = mat3x3f(at.x_axis, at.y_axis, at.z_axis) * in.position + at.origin_m;
    let cofactors = mat3x3f(cross(at.y_axis, at.z_axis), cross(at.z_axis, at.x_axis), cross(at.x_axis, at.y_axis));
    let anchored_m = relative_m + frame.camera_m;
    // One step toward the water's source is near enough for a stain.
    let source_m = anchored_m.xz - ocean_displacement(frame.anchor, anchored_m.xz, 1.0).xz;
    let above_water_m = anchored_m.y - ocean_displacement(frame.anchor, source_m, 1.0).y;
    let clip = frame.clip_from_relative * vec4f(relative_m, 1.0);
    return Varyings(clip, relative_m, normalize(cofactors * in.normal), in.colour, above_water_m);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let normal = faceForward(normalize(in.normal), in.relative_m, in.normal);
    let facing = dot(normal, frame.sun_direction);
    let sun = direct_light() * (max(facing, 0.0) + in.colour.a * max(-facing, 0.0)) / PI;
    // The sea below sends back little light.
    let sky = ambient_light() * (0.62 + 0.38 * normal.y + 0.4 * in.colour.a);
    let wet = mix(0.45, 1.0, smoothstep(0.1, 0.35, in.above_water_m));
    return developed(hazed(in.colour.rgb * wet * (sun + sky), in.relative_m));
}
