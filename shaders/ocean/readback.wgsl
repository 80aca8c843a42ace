// Answers height queries for `HeightReadback`, through the same functions that draw the sea.

struct Query {
    anchor: vec2i,
    position_m: vec2f,
}

@group(0) @binding(0) var<storage, read> queries: array<Query>;
// Each answer is the normal in xyz, and the height (m) in w.
@group(0) @binding(1) var<storage, read_write> answers: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let query = queries[invocation.x];
    let source_m = ocean_source(query.anchor, query.position_m);
    let normal = ocean_surface(query.anchor, source_m, vec2f(), vec2f()).normal;
    let height_m = ocean_displacement(query.anchor, source_m, 0.0).y;
    answers[invocation.x] = vec4f(normal, height_m);
}
