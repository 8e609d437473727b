// What every kernel is given, and how it hands back its counts.

const WORKGROUP_SIZE = 256u;

// Mirrors `Uniforms` in src/gpu/kernel.rs. The tuned kernels need none: they have the length of their array.
struct Job {
    // Boards, games or words.
    count: u32,
    unfinished: u32,
    perfect: vec2<u32>,
    // The number of the first game, low word first, in `xy`. Or a memory pattern's salt and mask.
    start: vec4<u32>,
    // A Threefry key for each stream, in `xy`.
    keys: array<vec4<u32>, 7>,
}

@group(0) @binding(0) var<uniform> job: Job;
// One for each outcome. The host sums them in 64 bits, and checks that they add up to `count`.
@group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>, 5>;

// An invocation's own counts, which stay in registers.
struct Counts {
    // X, O, draw, pending.
    valid: vec4<u32>,
    invalid: u32,
}

var<workgroup> workgroup_totals: array<atomic<u32>, 5>;

// All invocations add to the same few words, and must take turns at each. So one with nothing to add stays away.
fn add_to_workgroup(outcome: u32, count: u32) {
    if count != 0u {
        atomicAdd(&workgroup_totals[outcome], count);
    }
}

// Sums `counts` over the workgroup, then makes one global add for each outcome.
// It holds a barrier, so every invocation must call it, outside any branch.
fn add_to_totals(counts: Counts, local_index: u32) {
    add_to_workgroup(0u, counts.valid.x);
    add_to_workgroup(1u, counts.valid.y);
    add_to_workgroup(2u, counts.valid.z);
    add_to_workgroup(3u, counts.valid.w);
    add_to_workgroup(4u, counts.invalid);
    workgroupBarrier();
    if local_index < 5u {
        atomicAdd(&totals[local_index], atomicLoad(&workgroup_totals[local_index]));
    }
}
