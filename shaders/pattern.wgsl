// The words of a memory test. Mirrors `Pattern::word` in src/gpu/memory.rs.

// Those of vector `i`. The mix is one to one, so a word that lands at another address is wrong there.
fn pattern(i: u32) -> vec4<u32> {
    let spread = (vec4(4u * i + job.start.x) + vec4(0u, 1u, 2u, 3u)) * 0x9e3779b1u;
    return spread ^ (spread >> vec4(15u)) ^ vec4(job.start.y);
}
