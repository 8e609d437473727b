#!/usr/bin/env bash
# Builds the page, and serves it on this machine alone. The port is the first argument, or 8000.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

./build.sh
exec npx sirv dist --host localhost --port "${1:-8000}"
