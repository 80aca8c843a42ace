// Writes one cascade's spectrum at the present time as four grids, for an FFT that runs as passes of its own. Each
// half of `spectrum.wgsl` is two grids, one after the other.

@group(0) @binding(0) var<uniform> cascade: u32;
@group(0) @binding(3) var<storage, read_write> grids: array<vec2f>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let half = cell.z;
    let pair = spectrum(cascade, half, vec2i(bin_at(cell.x), bin_at(cell.y)));
    let index = (2u * half * SIZE + cell.y) * SIZE + cell.x;
    grids[index] = pair.xy;
    grids[index + SIZE * SIZE] = pair.zw;
}
