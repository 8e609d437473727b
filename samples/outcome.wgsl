// An evaluator with a planted bug, for `tictally verify --shader` to find.

fn has_line(mask: u32) -> bool {
    let rows = mask & (mask >> 1u) & (mask >> 2u) & 0x049u;
    let columns = mask & (mask >> 3u) & (mask >> 6u);
    return (rows | columns) != 0u || (mask & 0x111u) == 0x111u || (mask & 0x045u) == 0x045u;
}

// 0 if X has won, 1 if O has, 2 for a draw, 3 if the game goes on, and 4 if the board is impossible.
fn outcome(x: u32, o: u32) -> u32 {
    if (x | o) > 0x1ffu || (x & o) != 0u || (has_line(x) && has_line(o)) {
        return 4u;
    }
    if has_line(x) {
        return 0u;
    }
    if has_line(o) {
        return 1u;
    }
    return select(3u, 2u, (x | o) == 0x1ffu);
}
