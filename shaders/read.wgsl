// The benchmark's ceiling: the tuned tally's loads and reduction, with a sum in place of the rules.

@group(0) @binding(2) var<storage, read> boards: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    const TILE = 4u * WORKGROUP_SIZE;
    var sums = vec4(0u);
    for (var i = workgroup.x * TILE + local_index; i < job.count / 4u; i += workgroups.x * TILE) {
        sums += boards[i] + boards[i + WORKGROUP_SIZE] + boards[i + 2u * WORKGROUP_SIZE] + boards[i + 3u * WORKGROUP_SIZE];
    }
    add_to_totals(Counts(sums, 0u), local_index);
}
