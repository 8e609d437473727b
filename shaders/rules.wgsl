// The rules, for sixteen boards at a time.
//
// A board is a u32 with X's mask in the low half and O's in the high half. Sixteen are transposed
// into planes, a word for each cell: bit i says that X holds the cell on board i, and bit 16 + i
// that O does. One AND then works on both players of all sixteen boards.
//
//                O's half        X's half                       O's half        X's half
//   cell      15 ... 2 1 0    15 ... 2 1 0        board      15 ... 2 1 0    15 ... 2 1 0
//   board 0    . ... c b a     . ... C B A        plane 0     . ... g d a     . ... G D A
//   board 1    . ... f e d     . ... F E D   ->   plane 1     . ... h e b     . ... H E B
//   board 2    . ... i h g     . ... I H G        plane 2     . ... i f c     . ... I F C
//
// Each half is a 16 x 16 matrix of bits. To transpose a matrix, exchange its two off-diagonal
// quarters, and then transpose each quarter. That is four steps, with fields of 8, 4, 2 and 1 bits:
//
//   word a   [ a1 | a0 ]        low    [ b0 | a0 ]
//   word b   [ b1 | b0 ]   ->   high   [ b1 | a1 ]

const X_WINS = 0u;
const O_WINS = 1u;
const DRAW = 2u;
const PENDING = 3u;
const INVALID = 4u;

const LINES = 0u;
const X_FIRST = 1u;
const ANY_FIRST = 2u;
// Fixed when the pipeline is made, so the other rule sets cost nothing.
override RULES: u32 = 0u;

// For each outcome, bit i is set if board i has it.
struct Verdicts {
    // X, O, draw, pending.
    valid: vec4<u32>,
    invalid: u32,
}

struct Exchanged {
    low: vec4<u32>,
    high: vec4<u32>,
}

// One step of a bit-matrix transpose. The words are cut into fields of `width` bits, of which
// `even` masks every other one. `low` gets the even fields of `a` and `b`, and `high` the odd ones.
fn exchange(a: vec4<u32>, b: vec4<u32>, width: u32, even: u32) -> Exchanged {
    let difference = ((a >> vec4(width)) ^ b) & vec4(even);
    return Exchanged(a ^ (difference << vec4(width)), b ^ difference);
}

// Bit i is set where either player's half has it.
fn either(plane: u32) -> u32 {
    return plane | (plane >> 16u);
}

// Adds three planes bit by bit, giving the sum and the carry.
fn full_add(a: u32, b: u32, c: u32) -> vec2<u32> {
    return vec2(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

// The boards on which the numbers of marks fit a game whose winner, if any, moved last.
fn turns_fit(top: vec3<u32>, middle: vec3<u32>, bottom: vec3<u32>, x_line: u32, o_line: u32) -> u32 {
    // Both players' numbers of marks, as four planes of binary digits.
    let a = full_add(top.x, top.y, top.z);
    let b = full_add(middle.x, middle.y, middle.z);
    let c = full_add(bottom.x, bottom.y, bottom.z);
    let ones = full_add(a.x, b.x, c.x);
    let twos = full_add(a.y, b.y, c.y);
    let carry = ones.y & twos.x;
    let marks = vec4(ones.x, ones.y ^ twos.x, twos.y ^ carry, twos.y & carry);

    // Adding one flips each digit up to and including the lowest zero.
    let one_more = marks ^ vec4(~0u, marks.x, marks.x & marks.y, marks.x & marks.y & marks.z);
    let level = same_digits(marks, marks >> vec4(16u));
    let x_ahead = same_digits(marks, one_more >> vec4(16u));
    let o_ahead = same_digits(one_more, marks >> vec4(16u));
    if RULES == X_FIRST {
        return (x_ahead & ~o_line) | (level & ~x_line);
    }
    return (x_ahead & ~o_line) | level | (o_ahead & ~x_line);
}

fn same_digits(a: vec4<u32>, b: vec4<u32>) -> u32 {
    let differ = a ^ b;
    return ~(differ.x | differ.y | differ.z | differ.w);
}

// Judges boards 0 to 3 in `a`, 4 to 7 in `b`, 8 to 11 in `c` and 12 to 15 in `d`.
fn judge(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>, d: vec4<u32>) -> Verdicts {
    let bytes_ac = exchange(a, c, 8u, 0x00ff00ffu);
    let bytes_bd = exchange(b, d, 8u, 0x00ff00ffu);
    let bits_0_to_7 = exchange(bytes_ac.low, bytes_bd.low, 4u, 0x0f0f0f0fu);
    let bits_8_to_15 = exchange(bytes_ac.high, bytes_bd.high, 4u, 0x0f0f0f0fu);
    // The last two steps pair a vector's own words, so regroup them. That only renames registers.
    let p = bits_0_to_7.low;
    let q = bits_0_to_7.high;
    let r = bits_8_to_15.low;
    let s = bits_8_to_15.high;
    let pairs_xz = exchange(vec4(p.x, q.x, r.x, s.x), vec4(p.z, q.z, r.z, s.z), 2u, 0x33333333u);
    let pairs_yw = exchange(vec4(p.y, q.y, r.y, s.y), vec4(p.w, q.w, r.w, s.w), 2u, 0x33333333u);
    // Planes 0, 4, 8, 12 and 1, 5, 9, 13; then 2, 6, 10, 14 and 3, 7, 11, 15.
    let e = exchange(pairs_xz.low, pairs_yw.low, 1u, 0x55555555u);
    let f = exchange(pairs_xz.high, pairs_yw.high, 1u, 0x55555555u);
    let top = vec3(e.low.x, e.high.x, f.low.x);
    let middle = vec3(f.high.x, e.low.y, e.high.y);
    let bottom = vec3(f.low.y, f.high.y, e.low.z);
    let stray = e.high.z | f.low.z | f.high.z | e.low.w | e.high.w | f.low.w | f.high.w;

    let columns = top & middle & bottom;
    let rows = (top.x & top.y & top.z) | (middle.x & middle.y & middle.z) | (bottom.x & bottom.y & bottom.z);
    let diagonals = middle.y & ((top.x & bottom.z) | (top.z & bottom.x));
    let x_line = columns.x | columns.y | columns.z | rows | diagonals;
    let o_line = x_line >> 16u;

    let o_top = top >> vec3(16u);
    let o_middle = middle >> vec3(16u);
    let o_bottom = bottom >> vec3(16u);
    let overlap = (top & o_top) | (middle & o_middle) | (bottom & o_bottom);
    let taken = (top | o_top) & (middle | o_middle) & (bottom | o_bottom);
    let full = taken.x & taken.y & taken.z;

    var invalid = either(stray) | overlap.x | overlap.y | overlap.z | (x_line & o_line);
    if RULES != LINES {
        invalid |= ~turns_fit(top, middle, bottom, x_line, o_line);
    }
    let no_line = ~(x_line | o_line);
    let outcomes = vec4(x_line, o_line, no_line & full, no_line & ~full);
    return Verdicts(outcomes & vec4(~invalid & 0xffffu), invalid & 0xffffu);
}

fn count(counts: Counts, verdicts: Verdicts) -> Counts {
    return Counts(counts.valid + countOneBits(verdicts.valid), counts.invalid + countOneBits(verdicts.invalid));
}

// Spreads the sixteen bits of `plane` over sixteen bytes. The product puts bit k of a nibble at 8k.
fn bits_to_bytes(plane: u32) -> vec4<u32> {
    let nibbles = (vec4(plane) >> vec4(0u, 4u, 8u, 12u)) & vec4(15u);
    return (nibbles * 0x00204081u) & vec4(0x01010101u);
}

// The code of each board's outcome, a byte for each.
fn codes_of(verdicts: Verdicts) -> vec4<u32> {
    return bits_to_bytes(verdicts.valid.y) * O_WINS
        + bits_to_bytes(verdicts.valid.z) * DRAW
        + bits_to_bytes(verdicts.valid.w) * PENDING
        + bits_to_bytes(verdicts.invalid) * INVALID;
}
