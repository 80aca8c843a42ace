// Bakes a repeating solid noise of heaped spheres, from about −0.5 to 0.5: the cauliflower of a cloud.

@group(0) @binding(0) var billow_map: texture_storage_3d<rgba16float, write>;

// The square of the distance to the nearest of some scattered points (Worley 1996).
fn nearest(place: vec3f, period: i32) -> f32 {
    let at = place * f32(period);
    var least = 9.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(floor(at)) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let wrapped = (cell + period) % period;
        let key = wrapped.xy + wrapped.z * vec2i(131, 37) + period;
        let gap = vec3f(cell) + vec3f(cell_random(key), cell_random(~key).x) - at;
        least = min(least, dot(gap, gap));
    }
    return least;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let place = (vec3f(texel) + 0.5) / vec3f(textureDimensions(billow_map));
    let billow = 0.51 - nearest(place, 5) - 0.48 * nearest(place, 11) - 0.24 * nearest(place, 21);
    textureStore(billow_map, texel, vec4f(billow));
}
