// What the stages that draw motion vectors share.

struct MotionVaryings {
    @builtin(position) clip: vec4f,
    @location(0) now: vec4f,
    @location(1) before: vec4f,
}

// The first frame, and one after a jump in time, has no motion but the camera's.
fn motion_step_s() -> f32 {
    const MAX_STEP_S = 2.0;
    return select(0.0, frame.time_step_s, frame.time_step_s < MAX_STEP_S);
}

// The vertex is brought a little nearer, so that it passes the depth that another pipeline wrote for it.
fn moved_vertex(clip: vec4f, previous_relative_m: vec3f) -> MotionVaryings {
    const NUDGE = 1e-3;
    let forward = clip.w - (1.0 + NUDGE) * (clip.w - clip.z) - 1e-6 * clip.w;
    let nearer = select(clip.z * (1.0 + NUDGE), forward, frame.farthest_sea_depth > 0.5);
    return MotionVaryings(vec4f(clip.xy, nearer, clip.w), clip, frame.previous_clip_from_relative * vec4f(previous_relative_m, 1.0));
}

fn motion_vector(now: vec4f, before: vec4f) -> vec4f {
    let moved = now.xy / now.w - frame.jitter - before.xy / max(before.w, 1e-6);
    return vec4f(clamp(moved * vec2f(0.5, -0.5), vec2f(-2.0), vec2f(2.0)), 0.0, 0.0);
}
