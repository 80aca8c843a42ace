// The textbook kernel: one radix-2 stage of Cooley and Tukey's FFT, along one axis, from one buffer into another.
//
// A table says which two inputs each output combines, and with what twiddle. The first stage's entries also undo the
// bit reversal. The prelude gives SIZE.

struct Butterfly {
    twiddle: vec2f,
    inputs: vec2u,
}

struct Stage {
    // Where this stage's SIZE entries start in the table.
    first_entry: u32,
    // 0 for rows and 1 for columns.
    axis: u32,
}

@group(0) @binding(0) var<storage, read> table: array<Butterfly>;
@group(0) @binding(1) var<uniform> stage: Stage;
@group(0) @binding(2) var<storage, read> source: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> destination: array<vec2f>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let along = select(cell.x, cell.y, stage.axis == 1u);
    let stride = select(1u, SIZE, stage.axis == 1u);
    let index = (cell.z * SIZE + cell.y) * SIZE + cell.x;
    let line_start = index - along * stride;

    let butterfly = table[stage.first_entry + along];
    let a = source[line_start + butterfly.inputs.x * stride];
    let b = source[line_start + butterfly.inputs.y * stride];
    destination[index] = a + butterfly.twiddle * b.x + vec2f(-butterfly.twiddle.y, butterfly.twiddle.x) * b.y;
}
