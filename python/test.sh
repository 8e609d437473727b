#!/usr/bin/env bash
# Lints the repository's Python, builds the wheel and tests it as installed. Arguments go to pytest.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$root/target/python
settings=$root/python/pyproject.toml
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 RUFF_CACHE_DIR=$work/ruff

# shellcheck source=/dev/null
source "$root/scripts/install.sh"
"${PYTHON:-python3}" -c 'import ensurepip' 2>/dev/null || install "Python with venv" python3-venv python3 python

[[ -x $work/venv/bin/pip ]] || "${PYTHON:-python3}" -m venv "$work/venv"
# shellcheck source=/dev/null
source "$work/venv/bin/activate"
# Older versions know no dependency groups.
python -m pip install --quiet 'pip>=25.1'
python -m pip install --quiet --group "$settings:test"

cd "$root"
ruff check --config "$settings" .
ruff format --check --config "$settings" .
mypy --config-file "$settings" --cache-dir "$work/mypy" python/tictally examples/*.py

rm -rf "$work/wheels"
maturin build --locked --manifest-path python/Cargo.toml --out "$work/wheels"
python -m pip install --quiet --force-reinstall --no-deps "$work"/wheels/*.whl

cd "$work"
pytest --quiet -c "$settings" -p no:cacheprovider "$root/python/tests" "$@"
