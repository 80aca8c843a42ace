// Draws meshes: once for the camera, once each for the reflection and the refraction that the sea's shader reads, and a
// last time to blend what is not opaque over the picture.

@vertex
fn vertex(in: Vertex, instance: InstanceTransform) -> Varyings {
    let vertex = place_vertex(in, instance);
    let clip = frame.clip_from_relative * vec4f(apparent_position_m(vertex.relative_m), 1.0);
    return Varyings(clip, vertex.relative_m, vertex.normal, in.colour, in.uvs, in.finish);
}

fn belongs_in_this_view(alpha: f32) -> bool {
    if VIEW == REFLECTION || VIEW == REFRACTION {
        return is_solid(alpha);
    }
    let is_opaque = alpha >= material.min_opaque_alpha && material.transmission == 0.0;
    let is_a_hole = alpha < material.min_opaque_alpha && material.is_blended == 0u;
    return select(is_opaque, !is_opaque && !is_a_hole, VIEW == BLENDED);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var surface = mesh_surface(in);
    let normal_change = length(fwidth(normalize(in.normal)));
    var depth_m = depth_under_water_m(in.relative_m);
    if !belongs_in_this_view(surface.alpha) || is_on_the_wrong_side(depth_m) {
        discard;
    }
    // The inside of a boat is dry, even below the waterline.
    if depth_m > -DRY_HEIGHT_M && is_inside_a_hull(in.relative_m + 0.15 * surface.normal) {
        depth_m = -DRY_HEIGHT_M;
    }
    if OCCLUSION_TAPS > 0 && VIEW == DIRECT {
        surface.occlusion *= mix(open_sky(in.relative_m, surface.normal, in.clip.xy), 1.0, saturate(2.0 * surface.translucency));
    }

    let shaded = shade_mesh(wetted(surface, depth_m, normal_change), depth_m);
    if VIEW == REFLECTION || VIEW == REFRACTION {
        return in_water_view(shaded.rgb, depth_m);
    }
    let coverage = select(1.0, surface.alpha, VIEW == BLENDED && material.is_blended != 0u) * shaded.a;
    let radiance = shaded.rgb / max(shaded.a, 1e-3);
    if is_seen_under_water(depth_m) {
        return coverage * tone_map(apply_underwater_fog(radiance, in.relative_m));
    }
    return coverage * tone_map(apply_haze(radiance, in.relative_m));
}
