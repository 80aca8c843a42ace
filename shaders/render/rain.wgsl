// Draws each raindrop as the streak that it makes in one exposure. The drops fill nested boxes round the camera, and wrap
// round in them, so that there are more close by.

const CORNERS = array(vec2f(-1, 0), vec2f(1, 0), vec2f(1, 1), vec2f(-1, 0), vec2f(1, 1), vec2f(-1, 1));
const SMALLEST_BOX_M = 8.0;
const FALL_M_S = 8.0;
const EXPOSURE_S = 0.012;
const DROP_WIDTH_M = 0.003;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let drop = i32(index / 6u);
    let corner = CORNERS[index % 6u];
    let random = vec4f(cell_random(vec2i(drop, 1)), cell_random(vec2i(3, drop)));
    let box_m = SMALLEST_BOX_M * f32(1 << u32(drop % 4));
    let wind_m_s = frame.downwind * frame.wind_m_s * (0.6 + 0.3 * random.w);
    let velocity_m_s = vec3f(wind_m_s.x, -FALL_M_S, wind_m_s.y);
    // Each drop lives for a second, and `flow_turns` goes round in four.
    let life = fract(4.0 * frame.flow_turns + 13.0 * random.w);
    let camera_m = frame.camera_m + vec3f(f32(frame.anchor.x & 63), 0.0, f32(frame.anchor.y & 63));
    let head_m = (fract(random.xyz + (velocity_m_s * life - camera_m) / box_m) - 0.5) * box_m;
    let distance_m = length(head_m);

    let pixel_m = 2.0 * distance_m * length(frame.ray_from_clip[1]) / frame.viewport_size.y;
    let width_m = max(DROP_WIDTH_M, 0.9 * pixel_m);
    let relative_m = head_m - velocity_m_s * EXPOSURE_S * corner.y + normalize(cross(velocity_m_s, head_m)) * width_m * corner.x;
    let fade = smoothstep(1.2, 2.5, distance_m) * (1.0 - smoothstep(0.35, 0.5, distance_m / box_m)) * (1.0 - smoothstep(0.4, 0.5, abs(life - 0.5)));
    let opacity = 0.42 * sqrt(DROP_WIDTH_M / width_m) * fade * f32(metering.camera_depth_m <= 0.0);
    let colour = vec4f(tone_map(1.25 * metering.ambient + 0.04 * metering.sun).rgb, opacity);
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), corner, colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a * (1.0 - abs(in.corner.x)) * 4.0 * in.corner.y * (1.0 - in.corner.y);
}
