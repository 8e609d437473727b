#!/usr/bin/env bash
# Times tictally beside NumPy, Numba, Polars, Pgx, OpenSpiel, `zstd -t` and `wc -l`, and prints the rows that docs/performance.md picks from.
# Set TICTALLY to time a binary that is already built, with the Python package that was installed last.
# Set SIMD to have `count` use another instruction set. See --help for the rest.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
venv=$target/peers-venv

if ! cmp -s "$here/requirements.txt" "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$here/requirements.txt" >&2
    cp "$here/requirements.txt" "$venv"
fi

if [[ -z ${TICTALLY:-} ]]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    export TICTALLY=$target/release/tictally
    "$venv/bin/pip" install --quiet --force-reinstall --no-deps "$root/python" >&2
fi

# Numba's idle threads would otherwise spin on the cores while tictally has its turn.
export OMP_WAIT_POLICY=passive JAX_PLATFORMS=cpu
exec "$venv/bin/python" -B "$here/main.py" --data "$target/peers-data" "$@"
