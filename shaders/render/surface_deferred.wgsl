// The second pass of deferred shading, which shades each pixel of the G-buffer once.

@group(2) @binding(1) var g_buffer: texture_2d<u32>;

// Where several triangles share a pixel, forward shading averages them. One sample needs a footprint this much longer to
// be as steady.
const MAX_FOOTPRINT_STRETCH = 1.4;

fn stretched_side_m(side_m: vec2f, triangle_m: f32) -> vec2f {
    return side_m * mix(1.0, MAX_FOOTPRINT_STRETCH, saturate(length(side_m) / triangle_m));
}

@fragment
fn fragment(in: ScreenVaryings) -> @location(0) vec4f {
    var geometry = unpack_geometry(textureLoad(g_buffer, vec2u(in.clip.xy), 0), normalize(in.ray));
    let distance_m = length(geometry.relative_m);
    let triangle_m = distance_m / (frame.patch_range * frame.patch_quads);
    geometry.side_m = stretched_side_m(geometry.side_m, triangle_m);
    geometry.other_side_m = stretched_side_m(geometry.other_side_m, triangle_m);
    return vec4f(shade_sea(geometry).rgb, distance_key(distance_m));
}
