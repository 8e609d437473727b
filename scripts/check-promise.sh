#!/usr/bin/env bash
# Checks that no program written against the latest release would break. It needs cargo-semver-checks.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

released=4932901
if git cat-file -e "$released^{commit}" 2>/dev/null; then
    cargo semver-checks --package tictally --default-features --baseline-rev "$released" --release-type minor
else
    echo "This clone lacks $released, so only tests/released.rs checks the promise." >&2
fi
