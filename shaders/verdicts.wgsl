// Writes each board's outcome code as a byte. It also tallies, so that the host can check the bytes.

@group(0) @binding(2) var<storage, read> boards: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> codes: array<vec4<u32>>;

// Spreads the sixteen bits of `plane` over sixteen bytes. The product puts bit k of a nibble at 8k.
fn bits_to_bytes(plane: u32) -> vec4<u32> {
    let nibbles = (vec4(plane) >> vec4(0u, 4u, 8u, 12u)) & vec4(15u);
    return (nibbles * 0x00204081u) & vec4(0x01010101u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var i = id.x; i < job.count / 16u; i += workgroups.x * WORKGROUP_SIZE) {
        let verdicts = judge(boards[4u * i], boards[4u * i + 1u], boards[4u * i + 2u], boards[4u * i + 3u]);
        counts = count(counts, verdicts);
        codes[i] = bits_to_bytes(verdicts.valid.y) * O_WINS
            + bits_to_bytes(verdicts.valid.z) * DRAW
            + bits_to_bytes(verdicts.valid.w) * PENDING
            + bits_to_bytes(verdicts.invalid) * INVALID;
    }
    add_to_totals(counts, local_index);
}
