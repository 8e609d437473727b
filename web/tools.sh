# shellcheck shell=bash
# Puts a Rust that knows WebAssembly, and the npm packages, at hand. Source it from the repository's root.

export CARGO_TARGET_DIR=$PWD/target/page PATH=$PWD/target/page-rust/bin:$PATH

if ! command -v npm >/dev/null; then
    echo "The page needs Node.js 20 or later, with npm: install that, and run this again." >&2
    exit 2
fi
[[ web/node_modules/.package-lock.json -nt web/package-lock.json ]] || npm ci --prefix web --no-audit --no-fund

if [[ ! -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]; then
    echo "Installing Rust's standard library for WebAssembly, by rustup or else from conda-forge." >&2
    rustup target add wasm32-unknown-unknown ||
        micromamba create --yes --quiet --prefix "$PWD/target/page-rust" --channel conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown
    hash -r
fi
