// Plays and tallies games, the twin of `Plan::game` in crates/rules/src/play/plan.rs.

// Fixed when the pipeline is made, so that a run pays only for what it uses.
override STORES_GAMES: bool = false;
override HAS_PERFECT_MOVES: bool = false;
override X_HAS_TABLE: bool = false;
override O_HAS_TABLE: bool = false;
override TOSSES_COINS: bool = false;
override CUTS_GAMES: bool = false;

const CHOICES = 0u;
const CUT = 1u;
const COINS = 2u;
const LIMB = 0x3fffffu;

// First the solver's best moves, indexed by the mover's mask plus 512 times the other player's.
// Then X's table and O's, with the sixteen columns of crates/rules/src/play/alias.rs in each row.
@group(0) @binding(2) var<storage, read> tables: array<u32>;
const X_TABLE = 512u * 512u;
const O_TABLE = X_TABLE + 16u * 19683u;
// The layout of `Game` in crates/rules/src/game/moves.rs: the board, nine cells as bytes, the length.
@group(0) @binding(3) var<storage, read_write> games: array<vec4<u32>>;

struct Game {
    // X's mask and O's.
    masks: vec2<u32>,
    // A byte for each move.
    cells: vec3<u32>,
    length: u32,
    // The board as a number in base 3, which is its row in a table.
    row: u32,
    // PENDING until the game ends.
    outcome: u32,
    // The random fraction that is left, in limbs of 22 bits, least first: WGSL has no 64-bit product.
    fraction: vec3<u32>,
}

fn holds_line(mask: u32) -> bool {
    let rows = mask & (mask >> 1u) & (mask >> 2u) & 0x49u;
    let columns = mask & (mask >> 3u) & (mask >> 6u);
    return (rows | columns) != 0u || (mask & 0x111u) == 0x111u || (mask & 0x054u) == 0x054u;
}

// The cell with `rank` cells of `mask` below it, by binary search.
fn nth_cell(mask: u32, rank: u32) -> u32 {
    var cell = select(0u, 4u, countOneBits(mask & 15u) <= rank);
    cell += select(0u, 2u, countOneBits(mask & ((4u << cell) - 1u)) <= rank);
    cell += select(0u, 1u, countOneBits(mask & ((2u << cell) - 1u)) <= rank);
    return select(cell, 8u, countOneBits(mask & 255u) <= rank);
}

fn fraction_of(number: vec2<u32>) -> vec3<u32> {
    let bits = threefry(job.keys[CHOICES].xy, number);
    return vec3(bits.x << 2u, (bits.y << 12u) | (bits.x >> 20u), bits.y >> 10u) & vec3(LIMB);
}

// Multiplies `fraction` by `radix`, and takes out the whole part.
fn take(fraction: ptr<function, vec3<u32>>, radix: u32) -> u32 {
    var product = *fraction * radix;
    product.y += product.x >> 22u;
    product.z += product.y >> 22u;
    *fraction = product & vec3(LIMB);
    return product.z >> 22u;
}

// The cell that `coin` picks in the row that starts at `start`.
fn table_cell(start: u32, coin: u32) -> u32 {
    let column = tables[start + (coin >> 28u)];
    return select(column & 15u, coin >> 28u, ((coin << 4u) | 15u) < column);
}

fn power_of_3(cell: u32) -> u32 {
    return extractBits(0x1b090301u, 8u * (cell & 3u), 8u) * select(select(1u, 81u, cell >= 4u), 6561u, cell == 8u);
}

// Makes move number `turn` unless the game has ended or has `limit` moves.
fn make_move(before: Game, turn: u32, coin: u32, limit: u32) -> Game {
    let o_moves = (turn & 1u) == 1u;
    let own = select(before.masks.x, before.masks.y, o_moves);
    let other = select(before.masks.y, before.masks.x, o_moves);
    var candidates = (own | other) ^ 0x1ffu;
    if HAS_PERFECT_MOVES && (coin >> 1u) < select(job.perfect.x, job.perfect.y, o_moves) {
        candidates = tables[own | (other << 9u)];
    }

    var fraction = before.fraction;
    var cell = firstTrailingBit(candidates);
    if turn < 8u && select(X_HAS_TABLE, O_HAS_TABLE, o_moves) {
        cell = table_cell(select(X_TABLE, O_TABLE, o_moves) + 16u * before.row, coin);
    } else if turn < 8u {
        cell = nth_cell(candidates, take(&fraction, select(9u - turn, countOneBits(candidates), HAS_PERFECT_MOVES)));
    }

    var game = before;
    game.fraction = fraction;
    if before.outcome == PENDING && turn < limit {
        game.masks |= select(vec2(0u), vec2(1u << cell), vec2(!o_moves, o_moves));
        game.cells |= select(vec3(0u), vec3(cell << (8u * (turn & 3u))), vec3(turn >> 2u) == vec3(0u, 1u, 2u));
        game.length = turn + 1u;
        game.row += power_of_3(cell) << (turn & 1u);
        if turn >= 4u && holds_line(own | (1u << cell)) {
            game.outcome = select(X_WINS, O_WINS, o_moves);
        } else if turn == 8u {
            game.outcome = DRAW;
        }
    }
    return game;
}

fn make_two_moves(before: Game, number: vec2<u32>, turn: u32, limit: u32) -> Game {
    var coins = vec2(0u);
    if TOSSES_COINS {
        coins = threefry(job.keys[COINS + (turn >> 1u)].xy, number);
    }
    return make_move(make_move(before, turn, coins.x, limit), turn + 1u, coins.y, limit);
}

// Unrolled, so that everything that depends on the turn alone is a constant.
fn play(number: vec2<u32>, limit: u32) -> Game {
    var game = Game(vec2(0u), vec3(0u), 0u, 0u, PENDING, fraction_of(number));
    game = make_two_moves(game, number, 0u, limit);
    game = make_two_moves(game, number, 2u, limit);
    game = make_two_moves(game, number, 4u, limit);
    game = make_two_moves(game, number, 6u, limit);
    // One cell is left, so no coin can change the last move.
    return make_move(game, 8u, 0u, limit);
}

fn play_or_cut(number: vec2<u32>) -> Game {
    var game = play(number, 9u);
    if CUTS_GAMES {
        let bits = threefry(job.keys[CUT].xy, number);
        if (bits.x >> 1u) < job.unfinished {
            // The high word of a product, from two products that fit 32 bits.
            let halves = vec2(bits.y & 0xffffu, bits.y >> 16u) * (game.length - 1u);
            game = play(number, 1u + ((halves.y + (halves.x >> 16u)) >> 16u));
        }
    }
    return game;
}

// Takes a cell out of `deck`, which lists the empty cells in order, four bits each. `place` is four times its rank.
fn deal(deck: ptr<function, u32>, place: u32) -> u32 {
    let rest = *deck >> place;
    // Takes away the cells from this one on, and puts back those after it.
    *deck += ((rest >> 4u) - rest) << place;
    return 1u << (rest & 15u);
}

// For three masks of ten bits each, some bit of the same ten if that mask holds a line.
fn lines_of_three(masks: u32) -> u32 {
    const EACH = 0x100401u;
    let rows = masks & (masks >> 1u) & (masks >> 2u) & (0x49u * EACH);
    let columns = masks & (masks >> 3u) & (masks >> 6u) & (7u * EACH);
    let diagonals = (masks >> 4u) & ((masks & (masks >> 8u)) | ((masks >> 2u) & (masks >> 6u))) & EACH;
    return rows | columns | diagonals;
}

// The outcome of `play` for two random players. It fills the whole board first, and then asks who had a line sooner.
fn random_outcome(number: vec2<u32>) -> u32 {
    // Three wide products give the same digits as multiplying by 9, 8, 7 and so on.
    var fraction = fraction_of(number);
    let early = take(&fraction, 9u * 8u);
    let middle = take(&fraction, 7u * 6u);
    let late = take(&fraction, 5u * 4u * 3u * 2u);
    // `n * 43 >> 8` is `n / 6` for every `n` up to 130.
    let sixths = (vec2(middle, late) * 43u) >> vec2(8u);
    let rests = vec2(middle, late) - sixths * 6u;

    // Eight cells are left after the opening, so they fit one word. A shift by 32 would be one by 0.
    let opening = early >> 3u;
    var deck = 0x76543210u + ((0x11111111u << (2u * opening)) << (2u * opening));
    let o1 = deal(&deck, 4u * (early & 7u));
    let x2 = (1u << opening) | deal(&deck, 4u * sixths.x);
    let o2 = o1 | deal(&deck, 4u * rests.x);
    let x3 = x2 | deal(&deck, sixths.y & ~3u);
    let o3 = o2 | deal(&deck, 4u * (sixths.y & 3u));
    let x4 = x3 | deal(&deck, 2u * (rests.y & ~1u));
    let o4 = o3 | deal(&deck, 4u * (rests.y & 1u));

    let x_lines = lines_of_three(x3 | (x4 << 10u) | ((o4 ^ 0x1ffu) << 20u));
    let o_lines = lines_of_three(o3 | (o4 << 10u));
    // X's line counts if it came in the same round as O's first, or before.
    let in_time = select(select(0xffffffffu, 0xfffffu, o_lines != 0u), 0x3ffu, (o_lines & 0x3ffu) != 0u);
    return select(select(DRAW, O_WINS, o_lines != 0u), X_WINS, (x_lines & in_time) != 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
) {
    var counts = Counts();
    for (var i = id.x; i < job.count; i += workgroups.x * WORKGROUP_SIZE) {
        let low = job.start.x + i;
        let number = vec2(low, job.start.y + u32(low < i));
        var game = Game();
        if STORES_GAMES || HAS_PERFECT_MOVES || TOSSES_COINS || CUTS_GAMES {
            game = play_or_cut(number);
        } else {
            game.outcome = random_outcome(number);
        }
        counts.valid += vec4<u32>(vec4(vec3(game.outcome) == vec3(X_WINS, O_WINS, DRAW), CUTS_GAMES && game.outcome == PENDING));
        if STORES_GAMES {
            games[i] = vec4(game.masks.x | (game.masks.y << 16u), game.cells.xy, game.cells.z | (game.length << 8u));
        }
    }
    add_to_totals(counts, local_index);
}
