// Threefry-2x32 with 20 rounds, as in crates/rules/src/play/threefry.rs. It is unrolled, since some drivers
// limit the loop iterations of an invocation.

fn threefry_round(state: vec2<u32>, rotation: u32) -> vec2<u32> {
    let sum = state.x + state.y;
    return vec2(sum, ((state.y << rotation) | (state.y >> (32u - rotation))) ^ sum);
}

fn four_rounds(state: vec2<u32>, by: vec4<u32>) -> vec2<u32> {
    return threefry_round(threefry_round(threefry_round(threefry_round(state, by.x), by.y), by.z), by.w);
}

fn threefry(key: vec2<u32>, counter: vec2<u32>) -> vec2<u32> {
    const ODD = vec4(13u, 15u, 26u, 6u);
    const EVEN = vec4(17u, 29u, 16u, 24u);
    let keys = vec3(key, key.x ^ key.y ^ 0x1bd11bdau);
    var state = counter + keys.xy;
    state = four_rounds(state, ODD) + keys.yz + vec2(0u, 1u);
    state = four_rounds(state, EVEN) + keys.zx + vec2(0u, 2u);
    state = four_rounds(state, ODD) + keys.xy + vec2(0u, 3u);
    state = four_rounds(state, EVEN) + keys.yz + vec2(0u, 4u);
    return four_rounds(state, ODD) + keys.zx + vec2(0u, 5u);
}
