//! Threefry-2x32 with 20 rounds (Salmon et al. 2011): random words by key and number, with no state.
//! It needs only 32-bit addition, rotation and xor. `shaders/threefry.wgsl` has the same in WGSL.

pub(crate) type Key = [u32; 2];

#[inline(always)]
pub(crate) fn words(key: Key, number: u64) -> [u32; 2] {
    let keys = [key[0], key[1], key[0] ^ key[1] ^ 0x1bd1_1bda];
    let (mut a, mut b) =
        ((number as u32).wrapping_add(keys[0]), ((number >> 32) as u32).wrapping_add(keys[1]));
    for (group, turns) in
        [[13, 15, 26, 6], [17, 29, 16, 24], [13, 15, 26, 6], [17, 29, 16, 24], [13, 15, 26, 6]]
            .into_iter()
            .enumerate()
    {
        for turn in turns {
            a = a.wrapping_add(b);
            b = b.rotate_left(turn) ^ a;
        }
        a = a.wrapping_add(keys[(group + 1) % 3]);
        b = b.wrapping_add(keys[(group + 2) % 3]).wrapping_add(group as u32 + 1);
    }
    [a, b]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_test_vectors_hold() {
        assert_eq!(words([0, 0], 0), [0x6b20_0159, 0x99ba_4efe]);
        assert_eq!(words([u32::MAX; 2], u64::MAX), [0x1cb9_96fc, 0xbb00_2be7]);
        assert_eq!(
            words([0x1319_8a2e, 0x0370_7344], 0x85a3_08d3_243f_6a88),
            [0xc492_3a9c, 0x483d_f7a0]
        );
    }
}
