// Spawns spray particles at splashes, on whitecaps and in the surf, and moves them. Their speeds and sizes are tuned by
// eye.

struct Particle {
    // Anchored.
    position_m: vec3f,
    // The particle is dead once this reaches zero.
    time_left_s: f32,
    velocity_m_s: vec3f,
    lifetime_s: f32,
    size_m: f32,
    density: f32,
    // One of the kinds below, and the anchored height under which it fades into the sea.
    kind: f32,
    floor_m: f32,
}

const DROPS = 0.0;
const SMOKE = 1.0;
// The white water of a toppling crest, and the mist that the wind tears from it.
const FROTH = 2.0;
const SPINDRIFT = 3.0;
const NO_FLOOR_M = -1e4;

struct Splash {
    position_m: vec3f,
    size_m: f32,
    velocity_m_s: vec3f,
    is_smoke: u32,
}

struct SprayStep {
    splashes: array<Splash, 32>,
    // How far the frame's anchor has moved since the last step.
    anchor_shift_m: vec2f,
    seed: i32,
    splash_count: u32,
    // The particles for splashes are a ring, and this step's splashes begin here in it.
    first_particle: u32,
}

@group(0) @binding(1) var<uniform> step: SprayStep;
@group(0) @binding(2) var<storage, read_write> particles: array<Particle>;

// The first particles are for splashes, and the rest for crests.
const SPLASH_PARTICLES = 4096u;
const PARTICLES_PER_SPLASH = 12u;
// Crests throw spray within this distance of the camera, in a wind above this speed.
const CREST_RANGE_M = 140.0;
const MIN_CREST_WIND_M_S = 7.0;
// A dead particle looks for a breaking crest this often, up to a limit in one step.
const SPAWN_ATTEMPTS_PER_S = 60.0;
const MAX_SPAWN_ATTEMPTS = 8.0;
// Drops are dragged toward this fraction of the wind, and mist falls more slowly than a stone.
const WIND_FRACTION = 0.6;
const DRAG_PER_S = 0.9;
const GRAVITY_FRACTION = 0.6;

// Four random numbers from 0 to 1. They differ for each particle, each step and each `draw` under 64.
fn random(id: u32, draw: i32) -> vec4f {
    let stream = step.seed * 64 + draw;
    return vec4f(cell_random(vec2i(i32(id), stream)), cell_random(vec2i(stream, ~i32(id))));
}

fn spawn_in_splash(id: u32, splash: Splash) -> Particle {
    let first = random(id, 0);
    let second = random(id, 1);
    let position_m = splash.position_m + (first.xyz - 0.5) * vec3f(1.0, 0.2, 1.0) * splash.size_m;
    let scatter_m_s = (second.xyz - 0.5) * 0.6 * length(splash.velocity_m_s);
    let velocity_m_s = splash.velocity_m_s * (0.35 + 0.85 * first.w) + scatter_m_s;
    let lifetime_s = 0.5 + 0.22 * max(velocity_m_s.y, 0.0);
    let size_m = splash.size_m * (0.25 + 0.3 * second.w);
    if splash.is_smoke != 0u {
        let smoke_s = (1.5 + 2.5 * first.x) * sqrt(splash.size_m + 0.1);
        return Particle(position_m, smoke_s, velocity_m_s, smoke_s, 2.2 * size_m, 0.6, SMOKE, NO_FLOOR_M);
    }
    return Particle(position_m, lifetime_s, velocity_m_s, lifetime_s, size_m, 0.9, DROPS, NO_FLOOR_M);
}

// A breaker throws a little spray forward. Where it meets steep ground, it bursts far higher than its own crest.
fn spawn_in_surf(position_m: vec2f, surf: OceanSurf, first: vec4f, second: vec4f) -> Particle {
    let amplitude_m = surf.unbroken_amplitude_m;
    let rockiness = smoothstep(0.2, 0.5, length(surf.bed_slope));
    let is_on_the_ground = surf.steepness > 300.0 * amplitude_m && rockiness < 0.5;
    let chance = surf.breaking * smoothstep(0.25, 0.7, amplitude_m) * mix(0.25, 1.0, rockiness);
    if is_on_the_ground || first.z >= chance {
        return Particle();
    }
    let crest_m = min(amplitude_m, amplitude_m / surf.steepness + rockiness * amplitude_m);
    let throw_m = crest_m * mix(0.5, 4.0, rockiness) * (0.15 + second.w * second.w);
    let upward_m_s = sqrt(2.0 * GRAVITY_FRACTION * frame.gravity_m_s2 * throw_m) * 1.4;
    let shoreward = surf.bed_slope / (length(surf.bed_slope) + 1e-3);
    let level_m_s = shoreward * mix(3.5, -0.5, rockiness) * sqrt(crest_m) + (second.xy - 0.5) * 0.5 * upward_m_s;
    let lifetime_s = 0.4 + 0.25 * upward_m_s;
    let size_m = (0.35 * crest_m + 0.3 * first.x) * (0.6 + first.w) * (1.0 + 0.5 * rockiness);
    let start_m = vec3f(position_m.x, surf.height_m, position_m.y);
    return Particle(start_m, lifetime_s, vec3f(level_m_s.x, upward_m_s, level_m_s.y), lifetime_s, size_m, 0.8, DROPS, NO_FLOOR_M);
}

// Low whitecaps throw a few drops. In a gale the highest crests topple forward, and the wind tears their tops off.
fn spawn_on_whitecap(position_m: vec3f, first: vec4f, second: vec4f) -> Particle {
    let deviation_m = 0.2 * frame.wave_reach_m;
    let gale = smoothstep(15.0, 24.0, frame.wind_m_s);
    let height = position_m.y / (deviation_m + 0.01);
    if height < mix(-9.0, 0.7, smoothstep(0.0, 0.3, gale)) + second.y {
        return Particle();
    }
    let drift = frame.downwind * (0.15 + 0.2 * second.x) + 0.1 * (second.yz - 0.5);
    var velocity_m_s = vec3f(drift.x, 0.04 + 0.1 * second.w, drift.y) * frame.wind_m_s;
    // Distant particles are fewer, and so are made larger.
    let size_m = (0.012 * frame.wind_m_s + 0.5 * first.x) * (0.6 + first.w);
    let floor_m = position_m.y - 0.6 * size_m;
    if first.z < 0.5 * gale {
        let froth_s = 0.6 + 0.8 * second.x;
        velocity_m_s = vec3f(0.8 * velocity_m_s.x, 1.0 + 2.5 * second.w, 0.8 * velocity_m_s.z);
        return Particle(position_m, froth_s, velocity_m_s, froth_s, 0.9 * size_m, 1.0, FROTH, floor_m - size_m);
    }
    let lifetime_s = 0.4 + 0.045 * frame.wind_m_s * (0.4 + second.z);
    let density = 0.5 * smoothstep(MIN_CREST_WIND_M_S, 22.0, frame.wind_m_s);
    return Particle(position_m, lifetime_s, velocity_m_s, lifetime_s, size_m, density, select(DROPS, SPINDRIFT, first.z < gale), floor_m);
}

// Tries some random points round the camera, and spawns at the first that is breaking. It may find none.
fn spawn_on_crest(id: u32) -> Particle {
    let attempts = i32(min(frame.time_step_s * SPAWN_ATTEMPTS_PER_S, MAX_SPAWN_ATTEMPTS) + random(id, 0).x);
    for (var attempt = 1; attempt <= attempts; attempt++) {
        let first = random(id, 2 * attempt);
        let source_m = frame.camera_m.xz + CREST_RANGE_M * pow(first.x, 0.75) * unit_circle(2.0 * PI * first.y);
        let second = random(id, 2 * attempt + 1);
        let surface = ocean_surface(frame.anchor, source_m, vec2f(0.3, 0.0), vec2f(0.0, 0.3));
        let in_surf = spawn_in_surf(source_m, surface.surf, first, second);
        if in_surf.time_left_s > 0.0 {
            return in_surf;
        }
        if surface.breaking > 0.9 && frame.wind_m_s > MIN_CREST_WIND_M_S {
            let position_m = vec3f(source_m.x, 0.0, source_m.y) + ocean_sum_mesh_displacement(frame.anchor, source_m, 0.3);
            let particle = spawn_on_whitecap(position_m, first, second);
            if particle.time_left_s > 0.0 {
                return particle;
            }
        }
    }
    return Particle();
}

fn fly(particle: Particle) -> Particle {
    let air_m_s = vec3f(frame.downwind.x, 0.0, frame.downwind.y) * frame.wind_m_s * WIND_FRACTION;
    var next = particle;
    if particle.kind == SMOKE {
        next.velocity_m_s = mix(0.7 * air_m_s + vec3f(0.0, 0.5, 0.0), particle.velocity_m_s, exp(-4.0 * frame.time_step_s));
    } else {
        let drag_per_s = DRAG_PER_S * select(select(1.0, 2.0, particle.kind == SPINDRIFT), 0.15, particle.kind == FROTH);
        next.velocity_m_s = mix(air_m_s, particle.velocity_m_s, exp(-drag_per_s * frame.time_step_s));
        next.velocity_m_s.y -= GRAVITY_FRACTION * select(1.0, 0.3, particle.kind == SPINDRIFT) * frame.gravity_m_s2 * frame.time_step_s;
    }
    next.position_m += 0.5 * (particle.velocity_m_s + next.velocity_m_s) * frame.time_step_s;
    return next;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let id = invocation.x;
    var particle = particles[id];
    particle.position_m -= vec3f(step.anchor_shift_m.x, 0.0, step.anchor_shift_m.y);
    particle.time_left_s -= frame.time_step_s;

    let is_for_splashes = id < SPLASH_PARTICLES;
    let splash = (id + SPLASH_PARTICLES - step.first_particle) % SPLASH_PARTICLES / PARTICLES_PER_SPLASH;
    if is_for_splashes && splash < step.splash_count {
        particle = spawn_in_splash(id, step.splashes[splash]);
    } else if particle.time_left_s > 0.0 {
        particle = fly(particle);
    } else if !is_for_splashes && (frame.wind_m_s > MIN_CREST_WIND_M_S || ocean.surf_part_count > 0u) {
        particle = spawn_on_crest(id);
    }
    particles[id] = particle;
}
