// Writes each board's outcome code as a byte. It also tallies, so that the host can check the bytes.

@group(0) @binding(2) var<storage, read> boards: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> codes: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var i = id.x; i < arrayLength(&codes); i += workgroups.x * WORKGROUP_SIZE) {
        let verdicts = judge(boards[4u * i], boards[4u * i + 1u], boards[4u * i + 2u], boards[4u * i + 3u]);
        counts = count(counts, verdicts);
        codes[i] = codes_of(verdicts);
    }
    add_to_totals(counts, local_index);
}
