// The stars and the moon's disc. Their brightnesses are tuned by eye.

// The moon is drawn a little larger than it is, as the eye takes it.
const MOON_RADIUS_RAD = 0.009;
const STAR_CELLS = 130.0;

// The sky is cut into cells on the faces of a cube, and each cell has one star. Few are bright.
fn stars(direction: vec3f, pixel_rad: f32) -> vec3f {
    let size = abs(direction);
    let major = max(size.x, max(size.y, size.z));
    let on_face = select(select(direction.xy, direction.xz, major == size.y), direction.zy, major == size.x) / major * STAR_CELLS;
    let face = i32(dot(sign(direction), select(vec3f(), vec3f(1.0, 2.0, 3.0), size == vec3f(major))));
    let cell = vec2i(floor(on_face)) + 1000 * face;
    let random = vec4f(cell_random(cell), cell_random(cell.yx + 77));
    let away_rad = distance(fract(on_face), 0.25 + 0.5 * random.xy) * major / STAR_CELLS;
    let radius_rad = clamp(0.6 * pixel_rad, 3e-4, 1.2e-3);

    let milky_way = exp(-30.0 * pow(abs(dot(direction, vec3f(0.55, 0.45, -0.7))), 2.0)) * patterns(direction.xz * 0.6, 0.004).grain;
    let brightness = 2.2e-5 * (1.0 + 3.0 * milky_way) / pow(random.z + 0.001, 0.85) * 9e-8 / (radius_rad * radius_rad);
    let tint = mix(vec3f(1.15, 0.9, 0.65), vec3f(0.85, 0.9, 1.1), sqrt(random.w));
    return tint * (brightness * exp(-away_rad * away_rad / (radius_rad * radius_rad))) + vec3f(2e-5) * milky_way * milky_way;
}

// The moon's radiance, with its cover in `a`. Its lit side is toward the sun.
fn moon_disc(direction: vec3f, pixel_rad: f32) -> vec4f {
    let moon = frame.sky.moon_direction;
    let offset = (direction - moon) / MOON_RADIUS_RAD;
    let sunward = normalize(frame.sky.sun_direction - moon * dot(moon, frame.sky.sun_direction) + 1e-5);
    let on_disc = vec2f(dot(offset, sunward), dot(offset, cross(moon, sunward)));
    let edge = pixel_rad / MOON_RADIUS_RAD;
    let cover = (1.0 - smoothstep(1.0 - edge, 1.0 + edge, length(offset))) * f32(frame.sky.moon > 0.0);
    let terminator = (1.0 - 2.0 * frame.sky.moon) * sqrt(saturate(1.0 - on_disc.y * on_disc.y));
    let lit = smoothstep(-0.1, 0.1, on_disc.x - terminator + 0.1);
    let maria = smoothstep(0.35, 0.65, patterns(0.09 * on_disc + 0.3, 0.004).billows);
    let halo = 0.0012 * frame.sky.moon / (1.0 + dot(offset, offset));
    return vec4f(vec3f(1.1, 0.95, 0.75) * (cover * lit * (0.005 + 0.006 * maria) + halo), cover);
}

fn night_sky(direction: vec3f, pixel_rad: f32) -> vec3f {
    let moon = moon_disc(direction, pixel_rad);
    let through_air = smoothstep(0.0, 0.15, direction.y);
    return (moon.rgb * sqrt(through_air) + (1.0 - moon.a) * through_air * stars(direction, pixel_rad)) * frame.sky.lamps_lit;
}
