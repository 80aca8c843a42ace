// Bakes some strips of the sky map, which lights the scene and is reflected in the sea. It leaves out the sun's disc.

@group(0) @binding(5) var sky_map: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2u(id.x, (id.y + frame.sky_first_row) % textureDimensions(sky_map).y);
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(sky_map));
    textureStore(sky_map, texel, 0, sky_radiance(sky_direction(uv)));
}
