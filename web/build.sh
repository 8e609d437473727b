#!/usr/bin/env bash
# Builds the page into web/dist, which any static host can serve. It installs what is missing, under target/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=/dev/null
source web/tools.sh

cargo build --locked --package tictally-web --profile web --target wasm32-unknown-unknown
# This runs once, for a few seconds, so optimising it would not pay.
CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo run --locked --package tictally-bind --example bind -- "$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/tictally_web.wasm"

cd web
rm -rf dist
npx tsc
mkdir -p dist/wasm
cp page/index.html page/style.css page/icon.svg dist
cp page/wasm/tictally.js page/wasm/tictally_bg.wasm dist/wasm
cp ../samples/games.txt dist/sample.txt
# Messages link to this. The byte-order mark tells a browser that it is UTF-8.
printf '\xef\xbb\xbf' | cat - ../docs/formats.md >dist/formats.txt
