"""The same jobs in NumPy, Numba, Polars and Pgx. Unlike tictally, they trust their input to be well formed."""

import itertools
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pgx
import polars as pl
from numpy.typing import NDArray

OUTCOMES = ("x", "o", "draw", "pending", "invalid")
Tally = list[int]  # In the order of OUTCOMES.

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
FULL = 0o777
BLOCK = 1 << 15  # Boards worked on at a time, so that temporaries stay in the cache.
GRID_BYTES = 117
GRID_CELLS = [50 * row + 6 * column + 1 for row in range(3) for column in range(3)]
CELL_BITS = 1 << np.arange(9, dtype=np.uint16)[:, None]

HAS_LINE = np.array([any(mask & line == line for line in LINES) for mask in range(512)])
_O, _X = np.indices((512, 512)).reshape(2, -1)
# The outcome of each board, at `x | o << 9`.
VERDICTS = np.select(
    [(HAS_LINE[_X] & HAS_LINE[_O]) | (_X & _O != 0), HAS_LINE[_X], HAS_LINE[_O], _X | _O == FULL], [4, 0, 1, 2], 3
).astype(np.uint8)


def numpy_judge(x: NDArray[np.uint16], o: NDArray[np.uint16]) -> Tally:
    verdicts = VERDICTS.take(o.astype(np.uint32) << 9 | x)
    return [int(np.count_nonzero(verdicts == outcome)) for outcome in range(5)]  # Faster than bincount.


def numpy_packed(path: Path) -> Tally:
    boards = np.asarray(np.load(path, mmap_mode="r"))
    return np.sum([numpy_judge(*boards[at : at + BLOCK].T) for at in range(0, len(boards), BLOCK)], axis=0).tolist()


def numpy_grids(path: Path) -> Tally:
    grids = np.asarray(np.memmap(path, mode="r")).reshape(-1, GRID_BYTES)
    tallies = []
    for block in np.array_split(grids, len(grids) // 4096 + 1):
        cells = block.T[GRID_CELLS]
        x, o = (((cells == mark) * CELL_BITS).sum(axis=0, dtype=np.uint16) for mark in b"XO")
        tallies.append(numpy_judge(x, o))
    return np.sum(tallies, axis=0).tolist()


# Numba widens integer arithmetic to 64 bits. Each `u32(...)` undoes that, which doubles the vectors' lanes.
u32: Any = numba.uint32


@numba.njit(inline="always")
def winners(board: int) -> tuple[int, int]:
    """Whether X and O have a line, both found by the same shifts."""
    rows = board & board >> 1 & board >> 2 & 0x0049_0049
    columns = board & board >> 3 & board >> 6 & 0x0007_0007
    diagonals = board >> 4 & (board & board >> 8 | board >> 2 & board >> 6) & 0x0001_0001
    lines = u32(rows | columns | diagonals)
    return u32(lines & 0xFFFF != 0), u32(lines > 0xFFFF)


@numba.njit
def judge_block(boards: NDArray[np.uint32]) -> tuple[int, int, int, int]:
    x_lines = o_lines = both = draws = u32(0)
    for at in range(len(boards)):
        board = boards[at]
        x, o = winners(board)
        x_lines, o_lines, both = u32(x_lines + x), u32(o_lines + o), u32(both + (x & o))
        draws = u32(draws + (u32((board | board >> 16) & FULL == FULL) & ~(x | o)))
    return x_lines, o_lines, both, draws


@numba.njit(parallel=True)
def judge_blocks(boards: NDArray[np.uint32]) -> NDArray[np.int64]:
    counts = np.empty((len(boards) // BLOCK + 1, 4), np.int64)
    for block in numba.prange(len(counts)):
        counts[block] = judge_block(boards[block * BLOCK : (block + 1) * BLOCK])
    return counts


def numba_packed(path: Path) -> Tally:
    boards = np.load(path, mmap_mode="r").view(np.uint32).ravel()
    x, o, both, draws = judge_blocks(boards).sum(axis=0).tolist()
    return [x - both, o - both, draws, len(boards) - (x + o - both) - draws, both]


@numba.njit(inline="always")
def random_fraction(game: int) -> int:
    """A hash of the game's number: a fraction of 28 bits, from which each pick takes the next digit."""
    bits = u32(game * 0x9E37_79B1)
    bits = u32(u32(bits ^ bits >> 16) * 0x85EB_CA6B)
    return u32(u32(u32(bits ^ bits >> 13) * 0xC2B2_AE35) >> 4)


@numba.njit
def play_one_by_one(first: int) -> tuple[int, int]:
    """X's and O's wins in a block of games: shuffles an array of cells, and looks wins up in a table."""
    cells = 1 << np.arange(9)
    x_wins = o_wins = 0
    for game in range(first, first + BLOCK):
        fraction = random_fraction(game)
        for move in range(8):
            scaled = fraction * (9 - move)
            pick, fraction = u32(move + (scaled >> 28)), scaled & 0x0FFF_FFFF
            cells[move], cells[pick] = cells[pick], cells[move]
        x, o = u32(cells[0] | cells[2]), u32(cells[1] | cells[3])
        x_won = o_won = False
        for move in range(4, 9):  # Playing on past a win is twice as fast as a mispredicted `break`.
            if move % 2:
                o = u32(o | cells[move])
                o_won |= HAS_LINE[o] & (not x_won)
            else:
                x = u32(x | cells[move])
                x_won |= HAS_LINE[x] & (not o_won)
        x_wins, o_wins = x_wins + x_won, o_wins + o_won
    return u32(x_wins), u32(o_wins)


@numba.njit(inline="always")
def play_move(board: int, deck: int, fraction: int, move: int) -> tuple[int, int, int]:
    """One step of a shuffle of the free cells, which are the nibbles of `deck`."""
    scaled = u32(fraction * (9 - move))
    place = u32(scaled >> 28 << 2 & 31)
    cell = u32(deck >> place & 15)
    last = u32(deck >> 4 * (8 - move) & 15)
    mark = u32(1 << 16 * (move % 2) << cell)
    return u32(board | mark), u32(deck ^ (cell ^ last) << place), u32(scaled & 0x0FFF_FFFF)


@numba.njit
def play_in_lanes(first: int) -> tuple[int, int]:
    """The same without arrays, so that it vectorises: a game in each lane."""
    x_wins = o_wins = u32(0)
    game = u32(first)
    for _ in range(BLOCK):
        scaled, game = u32(random_fraction(game) * 9), u32(game + 1)
        cell = u32(scaled >> 28)
        deck = u32(0x7654_3210 ^ u32((cell ^ 8) & 15) << (cell << 2 & 31))  # Cell 8 replaces the opening move.
        board, fraction = u32(1 << cell), u32(scaled & 0x0FFF_FFFF)
        for move in range(1, 6):
            board, deck, fraction = play_move(board, deck, fraction, move)
        x, o = winners(board)
        x_won, o_won = x, u32(o & ~x)
        for move in range(6, 8):
            board, deck, fraction = play_move(board, deck, fraction, move)
        x, o = winners(board)
        x_won = u32(x_won | x & ~o_won)
        o_won = u32(o_won | o & ~x_won)
        x = winners(u32(board >> 16 ^ FULL))[0]  # X's last move takes the one cell left.
        x_wins, o_wins = u32(x_wins + (x_won | x & ~o_won)), u32(o_wins + o_won)
    return x_wins, o_wins


@numba.njit(parallel=True)
def play_blocks(blocks: int, vectorised: bool) -> NDArray[np.int64]:
    wins = np.empty((blocks, 2), np.int64)
    for block in numba.prange(blocks):
        first = u32(block * BLOCK)
        wins[block] = play_in_lanes(first) if vectorised else play_one_by_one(first)
    return wins


def numba_simulate(games: int, vectorised: bool) -> Tally:
    x, o = play_blocks(games // BLOCK, vectorised).sum(axis=0).tolist()
    return [x, o, games - x - o, 0, 0]


def polars_csv(path: Path) -> Tally:
    x, o = (
        pl.sum_horizontal((pl.nth(cell) == mark).cast(pl.UInt32) * (1 << cell) for cell in range(9)) for mark in "xo"
    )
    table = pl.scan_csv(path, infer_schema=False, quote_char=None)
    boards = table.select(board=x + o * 512).group_by("board").len().collect(engine="streaming")
    return np.bincount(VERDICTS[boards["board"].to_numpy()], boards["len"].to_numpy(), 5).astype(int).tolist()


ALL_BOARDS = ["".join(cells) for cells in itertools.product("XO.", repeat=9)]
_MASKS = [[sum(1 << cell for cell in range(9) if board[cell] == mark) for board in ALL_BOARDS] for mark in "XO"]
BOARD_VERDICTS = VERDICTS[np.array(_MASKS[1]) << 9 | _MASKS[0]]


def polars_boards(column: pl.Series) -> Tally:
    """Maps each string through a table of all boards."""
    counts = dict(column.replace_strict(ALL_BOARDS, BOARD_VERDICTS, return_dtype=pl.UInt8).value_counts().rows())
    return [counts.get(outcome, 0) for outcome in range(5)]


def polars_verdict() -> pl.Expr:
    return pl.col("board").replace_strict(ALL_BOARDS, [OUTCOMES[code] for code in BOARD_VERDICTS]).alias("verdict")


def polars_groups(path: Path) -> Tally:
    """Counts each model's outcomes through a table of all boards, and sums them."""
    groups = pl.scan_csv(path).group_by("model", polars_verdict()).len().collect(engine="streaming")
    return [int(groups.filter(verdict=outcome)["len"].sum()) for outcome in OUTCOMES]


def polars_rewrite(path: Path, output: Path) -> None:
    """Only reads and writes the rows, as text."""
    pl.scan_csv(path, infer_schema=False).sink_csv(output)


def polars_read(path: Path, columns: list[str]) -> pl.DataFrame:
    """Only reads the columns that hold the records."""
    if path.suffix == ".jsonl":
        types = {"moves": pl.List(pl.Int8), "board": pl.String()}
        return pl.read_ndjson(path, schema={column: types[column] for column in columns})
    return (pl.scan_csv if path.suffix == ".csv" else pl.scan_parquet)(path).select(columns).collect()


PGX_GAME = pgx.make("tic_tac_toe")
PGX_BATCH = 1 << 12


@jax.jit
@jax.vmap
def pgx_play(key: jax.Array) -> jax.Array:
    """X's reward in one random game."""

    def step(state: pgx.State, fraction: jax.Array) -> tuple[pgx.State, jax.Array]:
        free_so_far = jnp.cumsum(state.legal_action_mask)
        state = PGX_GAME.step(state, jnp.argmax(free_so_far > fraction * free_so_far[-1]))
        return state, state.rewards

    start_key, moves_key = jax.random.split(key)
    start = PGX_GAME.init(start_key)
    _, rewards = jax.lax.scan(step, start, jax.random.uniform(moves_key, (9,)))
    return rewards.sum(axis=0)[start.current_player]


def pgx_simulate(games: int) -> Tally:
    batches = jax.random.split(jax.random.key(0), (games // PGX_BATCH, PGX_BATCH))
    rewards = np.concatenate([pgx_play(keys) for keys in batches])
    return [int(np.count_nonzero(rewards == reward)) for reward in (1, -1, 0)] + [0, 0]
