// Writes one cascade's maps from the four grids of `evolve.wgsl`, once they are transformed.

@group(0) @binding(0) var<uniform> cascade: u32;
@group(0) @binding(1) var<storage, read> first_half: array<vec2f>;
@group(0) @binding(2) var<storage, read> second_half: array<vec2f>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let index = cell.y * SIZE + cell.x;
    let next = index + SIZE * SIZE;
    let displacements = vec4f(first_half[index], first_half[next]);
    write_maps(cell.xy, cascade, displacements, vec4f(second_half[index], second_half[next]));
}
