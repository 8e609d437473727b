#!/usr/bin/env bash
# Makes sure of an adapter, checks the format and runs all the Rust tests. It installs what is missing, and says so first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=/dev/null
source scripts/install.sh

if ! cargo fmt --version >/dev/null 2>&1; then
    echo "Installing rustfmt." >&2
    rustup component add rustfmt
fi
cargo fmt --all --check

# The command that is built for the tests also lists the adapters. A build of its own would compile this crate again.
cargo test --locked --no-run
devices=$("${CARGO_TARGET_DIR:-target}/debug/tictally" devices --json)
if [[ $devices == *'"adapters":[]'* ]]; then
    install "Mesa's lavapipe, since there is no GPU adapter" \
        "mesa-vulkan-drivers libvulkan1" "mesa-vulkan-drivers vulkan-loader" "vulkan-swrast vulkan-icd-loader"
fi
# Makes a missing adapter a failure, where plain `cargo test` skips.
export TICTALLY_TEST_APIS=${TICTALLY_TEST_APIS:-any}

cargo test --locked
if [[ -d ../shared/corpora ]]; then
    cargo test --locked --tests -- --ignored corpora
else
    echo "The tests of public corpora stay ignored, since ../shared/corpora is absent." >&2
fi
