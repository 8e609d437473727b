#!/usr/bin/env bash
# Lints and builds the page, and tests it in Chromium and Firefox, which are on the PATH or named by CHROMIUM and FIREFOX.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=/dev/null
source scripts/install.sh
command -v npm >/dev/null || install "Node.js" "nodejs npm" "nodejs npm" "nodejs npm"
command -v "${CHROMIUM:-chromium}" >/dev/null || install Chromium chromium chromium chromium

# The tests compare the page with the command.
[[ -n ${TICTALLY:-} ]] || cargo build --locked
export TICTALLY=${TICTALLY:-$PWD/target/debug/tictally}
web/build.sh
# shellcheck source=/dev/null
source web/tools.sh
cargo clippy --locked --package tictally-web --target wasm32-unknown-unknown -- --deny warnings

cd web
npx prettier --check .
npx eslint
node --test --test-concurrency=1 tests/*.test.js
if command -v "${FIREFOX:-firefox-esr}" >/dev/null; then
    BROWSER=firefox node --test --test-concurrency=1 tests/*.test.js
else
    echo "The page is not tested in Firefox, since there is no ${FIREFOX:-firefox-esr}." >&2
fi
