// The trail of foam behind a hull, and the patch where something fell in. They follow from the same log as the waves,
// so they need no history. The shapes are tuned by eye.

// The stretch of trail that one push stands for, which runs on to the next push.
fn ocean_push_foam(track: OceanTrack, address: u32, footprint_m: f32) -> f32 {
    let motion = ocean_memory_floats(address);
    let life = ocean_memory_floats(address + 1u);
    let offset_m = track.point_m - motion.xy;
    let speed_m_s = length(motion.zw);
    let later_s = clamp(dot(offset_m, motion.zw) / (speed_m_s * speed_m_s), 0.0, min(life.x, 1.1 * track.interval_s));
    let aside_m = distance(offset_m, motion.zw * later_s);
    let age_s = life.x - later_s;

    // A turbulent wake widens as the cube root of the distance astern.
    let beams_astern = max(speed_m_s * age_s - 0.4 * track.size_m.x, 0.0) / track.size_m.y;
    let half_width_m = 0.42 * track.size_m.y * pow(1.0 + 0.45 * beams_astern, 1.0 / 3.0);
    let blurred_m = length(vec2f(half_width_m, 0.6 * footprint_m));
    let across = aside_m / blurred_m;
    let squared = across * across;
    let aged = age_s / track.interval_s;

    // It is thick behind the propeller, and lasts longest along its edges, where the water sinks.
    let wash = 1.5 * exp(-4.0 * squared - beams_astern / (1.0 + 0.4 * speed_m_s));
    let trail = exp(-squared * squared - aged / 45.0) * (0.14 + 0.42 * min(squared, 1.0));
    return life.w * (wash + trail) * half_width_m / blurred_m;
}

fn ocean_ring_foam(ring: OceanRing, footprint_m: f32) -> f32 {
    let spread = 1.2 + 0.45 * sqrt(ring.age);
    let blurred = length(vec2f(spread, 0.6 * footprint_m / ring.sigma_m));
    let across = min(ring.radius / blurred, 5.0);
    let violence = saturate(0.4 * ring.scale_m / ring.sigma_m);
    let left = exp(-ring.age_s / 3.0) * (1.0 - smoothstep(25.0, 45.0, ring.age)) * smoothstep(0.0, 0.5, ring.age);
    return violence * left * exp(-across * across) * spread * spread / (blurred * blurred);
}

// The share of the water that such foam covers, over a footprint `footprint_m` wide. Where it is thick, this is over 1.
fn ocean_wake_foam(anchor: vec2i, position_m: vec2f, footprint_m: f32) -> f32 {
    if !OCEAN_HAS_WAKES {
        return 0.0;
    }
    var cover = 0.0;
    for (var index = 0u; index < ocean.wake_count; index++) {
        let track = ocean_track(index, anchor, position_m);
        for (var address = track.first; address < track.end;) {
            cover = max(cover, ocean_push_foam(track, address, footprint_m));
            // Pushes are evenly spaced along the track, so those that cannot be near are passed over.
            let motion = ocean_memory_floats(address);
            let clear_m = distance(track.point_m, motion.xy) - 4.0 * track.size_m.y - 2.0 * footprint_m;
            let step_m = 2.0 * (length(motion.zw) + 2.0) * track.interval_s;
            address += OCEAN_PUSH_TEXELS * u32(clamp(clear_m / step_m, 1.0, 8.0));
        }
    }
    for (var index = 0u; index < ocean.ring_count; index++) {
        cover = max(cover, ocean_ring_foam(ocean_ring(index, anchor, position_m), footprint_m));
    }
    return cover;
}
