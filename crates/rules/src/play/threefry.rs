//! Threefry-2x32 with 20 rounds, the counter-based generator of Salmon, Moraes, Dror and Shaw,
//! "Parallel random numbers: as easy as 1, 2, 3" (2011).

/// The rotations of rounds 1 to 4 and 5 to 8, which then repeat.
pub const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];

/// The three words that are added in turn after every four rounds.
#[inline(always)]
pub fn key_schedule([low, high]: [u32; 2]) -> [u32; 3] {
    [low, high, low ^ high ^ 0x1BD1_1BDA]
}

/// The low and the high word of `value`.
#[inline(always)]
pub fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

/// The 64 random bits that `key` gives for `counter`.
pub fn threefry(key: [u32; 2], counter: [u32; 2]) -> [u32; 2] {
    let keys = key_schedule(key);
    let mut a = counter[0].wrapping_add(keys[0]);
    let mut b = counter[1].wrapping_add(keys[1]);
    for group in 1..=5 {
        for rotation in ROTATIONS[(group - 1) % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(keys[group % 3]);
        b = b.wrapping_add(keys[(group + 1) % 3]).wrapping_add(group as u32);
    }
    [a, b]
}

#[cfg(test)]
mod tests {
    use super::threefry;

    #[test]
    fn matches_the_random123_known_answers() {
        assert_eq!(threefry([0, 0], [0, 0]), [0x6b20_0159, 0x99ba_4efe]);
        assert_eq!(threefry([!0, !0], [!0, !0]), [0x1cb9_96fc, 0xbb00_2be7]);
        let key = [0x1319_8a2e, 0x0370_7344];
        let counter = [0x243f_6a88, 0x85a3_08d3];
        assert_eq!(threefry(key, counter), [0xc492_3a9c, 0x483d_f7a0]);
    }
}
