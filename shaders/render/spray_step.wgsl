// Throws spray from breaking crests and from splashes, and lets it fly.

struct Puff {
    // From the frame's anchor.
    position_m: vec3f,
    // It is gone when this reaches zero.
    left_s: f32,
    velocity_m_s: vec3f,
    life_s: f32,
    size_m: f32,
    density: f32,
}

struct Splash {
    position_m: vec3f,
    size_m: f32,
    velocity_m_s: vec3f,
}

struct SprayStep {
    splashes: array<Splash, 32>,
    // How far the frame's anchor has moved.
    moved_m: vec2f,
    seed: i32,
    splash_count: u32,
    // The puffs for splashes are a ring, and these splashes begin here in it.
    first_puff: u32,
}

@group(0) @binding(1) var<uniform> step: SprayStep;
@group(0) @binding(2) var<storage, read_write> puffs: array<Puff>;

// The first puffs are for splashes, and the rest for crests.
const SPLASH_PUFFS = 4096u;
const PUFFS_A_SPLASH = 12u;
const CREST_REACH_M = 140.0;

fn random(puff: u32, draw: i32) -> vec4f {
    return vec4f(cell_random(vec2i(i32(puff), step.seed * 64 + draw)),
        cell_random(vec2i(step.seed * 64 + draw, ~i32(puff))));
}

fn splashed(puff: u32, splash: Splash) -> Puff {
    let a = random(puff, 0);
    let b = random(puff, 1);
    let velocity_m_s = splash.velocity_m_s * (0.35 + 0.85 * a.w) + (b.xyz - 0.5) * 0.6 * length(splash.velocity_m_s);
    let life_s = 0.5 + 0.22 * max(velocity_m_s.y, 0.0);
    let position_m = splash.position_m + (a.xyz - 0.5) * vec3f(1.0, 0.2, 1.0) * splash.size_m;
    return Puff(position_m, life_s, velocity_m_s, life_s, splash.size_m * (0.25 + 0.3 * b.w), 0.9);
}

// Tries some places for a crest that is breaking: as many as there are sixtieths in the step.
fn torn_off(puff: u32) -> Puff {
    let tries = i32(min(frame.seconds * 60.0, 8.0) + random(puff, 0).x);
    for (var attempt = 1; attempt <= tries; attempt++) {
        let a = random(puff, 2 * attempt);
        let source_m = frame.camera_m.xz + CREST_REACH_M * pow(a.x, 0.75)
            * vec2f(cos(2.0 * PI * a.y), sin(2.0 * PI * a.y));
        if ocean_surface(frame.anchor, source_m, vec2f(0.3, 0.0), vec2f(0.0, 0.3)).breaking > 0.9 {
            let b = random(puff, 2 * attempt + 1);
            let position_m = vec3f(source_m.x, 0.0, source_m.y) + ocean_displacement(frame.anchor, source_m, 0.3);
            let blown = frame.downwind * (0.15 + 0.2 * b.x) + 0.1 * (b.yz - 0.5);
            let velocity_m_s = vec3f(blown.x, 0.04 + 0.1 * b.w, blown.y) * frame.wind_m_s;
            let life_s = 0.4 + 0.045 * frame.wind_m_s * (0.4 + a.z);
            let size_m = (0.012 * frame.wind_m_s + 0.4 * a.x) * (0.6 + a.w);
            return Puff(position_m, life_s, velocity_m_s, life_s, size_m, 0.55 * smoothstep(7.0, 22.0, frame.wind_m_s));
        }
    }
    return Puff();
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var puff = puffs[id.x];
    puff.position_m -= vec3f(step.moved_m.x, 0.0, step.moved_m.y);
    puff.left_s -= frame.seconds;
    let splash = (id.x + SPLASH_PUFFS - step.first_puff) % SPLASH_PUFFS / PUFFS_A_SPLASH;
    if id.x < SPLASH_PUFFS && splash < step.splash_count {
        puff = splashed(id.x, step.splashes[splash]);
    } else if puff.left_s > 0.0 {
        // Drops are dragged toward the wind as they fall.
        let wind_m_s = vec3f(frame.downwind.x, 0.0, frame.downwind.y) * frame.wind_m_s * 0.6;
        let before_m_s = puff.velocity_m_s;
        puff.velocity_m_s = mix(wind_m_s, before_m_s, exp(-0.9 * frame.seconds));
        puff.velocity_m_s.y -= 0.6 * frame.gravity_m_s2 * frame.seconds;
        puff.position_m += 0.5 * (before_m_s + puff.velocity_m_s) * frame.seconds;
    } else if id.x >= SPLASH_PUFFS && frame.wind_m_s > 7.0 {
        puff = torn_off(id.x);
    }
    puffs[id.x] = puff;
}
