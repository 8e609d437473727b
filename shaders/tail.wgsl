// The last boards of a buffer, which do not fill a tile. One workgroup takes them, so that the loops of the tuned
// kernels need no test of bounds, and nobody has to pad a buffer.

@group(0) @binding(2) var<storage, read> boards: array<u32>;
@group(0) @binding(3) var<storage, read_write> codes: array<u32>;

// Past the end, the last board stands in.
fn four_boards(first: u32) -> vec4<u32> {
    let at = min(first + vec4(0u, 1u, 2u, 3u), vec4(arrayLength(&boards) - 1u));
    return vec4(boards[at.x], boards[at.y], boards[at.z], boards[at.w]);
}

// The verdicts on the sixteen boards from `first` on. One that is not there has no outcome.
fn judge_from(first: u32) -> Verdicts {
    let verdicts = judge(four_boards(first), four_boards(first + 4u), four_boards(first + 8u), four_boards(first + 12u));
    let left = arrayLength(&boards) - min(first, arrayLength(&boards));
    let are_there = (1u << min(left, 16u)) - 1u;
    return Verdicts(verdicts.valid & vec4(are_there), verdicts.invalid & are_there);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tally(@builtin(local_invocation_index) local_index: u32) {
    add_to_totals(count(Counts(), judge_from(16u * local_index)), local_index);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn write_verdicts(@builtin(local_invocation_index) local_index: u32) {
    let verdicts = judge_from(16u * local_index);
    let words = codes_of(verdicts);
    for (var word = 0u; word < 4u; word++) {
        if 4u * local_index + word < arrayLength(&codes) {
            codes[4u * local_index + word] = words[word];
        }
    }
    add_to_totals(count(Counts(), verdicts), local_index);
}
