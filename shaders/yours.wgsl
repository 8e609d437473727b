// The loop around a user's `fn outcome(x: u32, o: u32) -> u32`. It loads and sums as tally.wgsl does.
//
// The user's file stands before this one. The names that are declared here and in job.wgsl get a prefix that it lacks.

@group(0) @binding(2) var<storage, read> boards: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> codes: array<u32>;

// Whether each board's code is written down, whatever its value.
override STORES_CODES: bool = false;

// `counts` with one more board, unless the boards end before `index`. A code above 4 counts as invalid.
fn count_board(counts: Counts, board: u32, index: u32) -> Counts {
    if index >= job.count {
        return counts;
    }
    let code = outcome(board & 0xffffu, board >> 16u);
    if STORES_CODES {
        codes[index] = code;
    }
    return Counts(counts.valid + vec4<u32>(vec4(code) == vec4(0u, 1u, 2u, 3u)), counts.invalid + u32(code > 3u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var i = id.x; 4u * i < job.count; i += workgroups.x * WORKGROUP_SIZE) {
        let four = boards[i];
        counts = count_board(counts, four.x, 4u * i);
        counts = count_board(counts, four.y, 4u * i + 1u);
        counts = count_board(counts, four.z, 4u * i + 2u);
        counts = count_board(counts, four.w, 4u * i + 3u);
    }
    add_to_totals(counts, local_index);
}
