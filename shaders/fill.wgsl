// Writes the pattern. Each word counts as a pending board, so that the host can tell that none was missed.

@group(0) @binding(3) var<storage, read_write> words: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var i = id.x; i < job.count / 4u; i += workgroups.x * WORKGROUP_SIZE) {
        words[i] = pattern(i);
        counts.valid.w += 4u;
    }
    add_to_totals(counts, local_index);
}
