// The tuned tally. A workgroup takes a tile of 4,096 boards at a time, sixteen to an invocation.
// It is given whole tiles, and tail.wgsl the rest.

@group(0) @binding(2) var<storage, read> boards: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    const TILE = 4u * WORKGROUP_SIZE;
    var counts = Counts();
    // Neighbouring invocations load neighbouring vectors, so each load is one coalesced run.
    for (var i = workgroup.x * TILE + local_index; i < arrayLength(&boards); i += workgroups.x * TILE) {
        let a = boards[i];
        let b = boards[i + WORKGROUP_SIZE];
        let c = boards[i + 2u * WORKGROUP_SIZE];
        let d = boards[i + 3u * WORKGROUP_SIZE];
        counts = count(counts, judge(a, b, c, d));
    }
    add_to_totals(counts, local_index);
}
