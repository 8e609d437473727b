#!/usr/bin/env bash
# Type-checks the library and the command for Windows and macOS. Add their targets first, as with `rustup target add`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    # Nothing is linked, so zstd's C code, which would need a cross compiler, is left unbuilt.
    cargo check --locked --target "$target" --config "target.$target.zstd.rustc-link-lib=['zstd']"
done
