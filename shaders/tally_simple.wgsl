// The job in its plainest form, and the benchmark's baseline: one board an invocation, a loop over
// the eight win masks, one global atomic add.

@group(0) @binding(2) var<storage, read> boards: array<u32>;

fn has_line(mask: u32) -> bool {
    // Rows, columns, diagonals.
    var lines = array(0x007u, 0x038u, 0x1c0u, 0x049u, 0x092u, 0x124u, 0x111u, 0x054u);
    var found = false;
    for (var i = 0u; i < 8u; i++) {
        found |= (mask & lines[i]) == lines[i];
    }
    return found;
}

fn outcome(x: u32, o: u32) -> u32 {
    let x_line = has_line(x);
    let o_line = has_line(o);
    if (x | o) > 0x1ffu || (x & o) != 0u || (x_line && o_line) {
        return INVALID;
    }
    if RULES != LINES {
        let lead = i32(countOneBits(x)) - i32(countOneBits(o));
        let x_may_be_last = lead == 1 || (RULES == ANY_FIRST && lead == 0);
        let o_may_be_last = lead == 0 || (RULES == ANY_FIRST && lead == -1);
        if !(x_may_be_last && !o_line) && !(o_may_be_last && !x_line) {
            return INVALID;
        }
    }
    if x_line {
        return X_WINS;
    }
    if o_line {
        return O_WINS;
    }
    return select(PENDING, DRAW, (x | o) == 0x1ffu);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    // The grid has two axes because one holds only 65,535 workgroups.
    let i = id.y * workgroups.x * WORKGROUP_SIZE + id.x;
    if i < job.count {
        atomicAdd(&totals[outcome(boards[i] & 0xffffu, boards[i] >> 16u)], 1u);
    }
}
