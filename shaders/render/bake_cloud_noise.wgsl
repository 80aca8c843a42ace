// Bakes the tiling 3D noise that gives clouds their cauliflower edges: three octaves of inverted Worley noise, from
// about −0.5 to 0.5.

@group(0) @binding(0) var cloud_noise_map: texture_storage_3d<rgba16float, write>;

// Farther than any point of the neighbouring cells can be.
const FAR = 9.0;
// The sum of the octaves' means, which centres the noise on zero.
const MEAN = 0.51;

// The square of the distance to the nearest of some scattered points (Worley 1996).
fn worley_squared(uvw: vec3f, period: i32) -> f32 {
    let point = uvw * f32(period);
    var nearest = FAR;
    for (var neighbour = 0; neighbour < 27; neighbour++) {
        let cell = vec3i(floor(point)) + vec3i(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
        let wrapped = (cell + period) % period;
        // The hash takes two coordinates, so the third is folded into them.
        let key = wrapped.xy + wrapped.z * vec2i(131, 37) + period;
        let gap = vec3f(cell) + vec3f(cell_random(key), cell_random(~key).x) - point;
        nearest = min(nearest, dot(gap, gap));
    }
    return nearest;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let uvw = (vec3f(texel) + 0.5) / vec3f(textureDimensions(cloud_noise_map));
    let noise = MEAN - worley_squared(uvw, 5) - 0.48 * worley_squared(uvw, 11) - 0.24 * worley_squared(uvw, 21);
    textureStore(cloud_noise_map, texel, vec4f(noise));
}
