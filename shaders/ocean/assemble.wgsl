// Writes one cascade's maps from the four grids of `evolve.wgsl`, once an FFT has transformed them. Each half of
// `spectrum.wgsl` is two grids, one after the other.

@group(0) @binding(0) var<uniform> cascade: u32;
@group(0) @binding(1) var<storage, read> first_half: array<vec2f>;
@group(0) @binding(2) var<storage, read> second_half: array<vec2f>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let index = cell.y * SIZE + cell.x;
    let in_second_grid = index + SIZE * SIZE;
    let displacements = vec4f(first_half[index], first_half[in_second_grid]);
    let derivatives = vec4f(second_half[index], second_half[in_second_grid]);
    write_maps(cell.xy, cascade, displacements, derivatives);
}
