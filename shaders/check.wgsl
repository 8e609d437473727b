// Compares every bit with the pattern. A right word counts as a pending board, and a wrong one as invalid.

@group(0) @binding(2) var<storage, read> words: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> noted: Noted;

// Mirrors `Noted` in src/gpu/kernel.rs.
struct Noted {
    // The index and the value of the wrong words that are met first.
    words: array<vec2<u32>, 64>,
    // Every bit that was ever wrong in any word.
    bits: atomic<u32>,
}

// Gives 1 if the word is right.
fn check(index: u32, found: u32, expected: u32) -> u32 {
    if found != expected {
        atomicOr(&noted.bits, found ^ expected);
        let slot = atomicAdd(&totals[4], 1u);
        if slot < 64u {
            noted.words[slot] = vec2(index, found);
        }
    }
    return u32(found == expected);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var step = id.x; step < job.count / 4u; step += workgroups.x * WORKGROUP_SIZE) {
        // Backwards, so that a fault which follows the order of access cannot hit the write and the read alike.
        let i = job.count / 4u - 1u - step;
        let found = words[i];
        let expected = pattern(i);
        counts.valid.w += check(4u * i, found.x, expected.x) + check(4u * i + 1u, found.y, expected.y);
        counts.valid.w += check(4u * i + 2u, found.z, expected.z) + check(4u * i + 3u, found.w, expected.w);
    }
    add_to_totals(counts, local_index);
}
