// The least work that a pass can hold. Metal skips an empty pass, and leaves its timestamps at zero.

@group(0) @binding(0) var<storage, read_write> count: u32;

@compute @workgroup_size(1)
fn main() {
    count++;
}
