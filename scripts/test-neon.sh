#!/usr/bin/env bash
# Runs the tests of the kernels and the fast paths for 64-bit ARM, under qemu. It needs Rust's aarch64-unknown-linux-gnu
# target, and Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross or their like.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
# The host's graphics drivers are of no use there.
unset TICTALLY_TEST_APIS
# qemu is slow at vectors.
export PROPTEST_CASES=${PROPTEST_CASES:-32}
cargo test --locked --target aarch64-unknown-linux-gnu --package tictally --no-default-features --test suite -- \
    kernels:: play:: read::fast_paths:: read::arrays:: the_fast_path
