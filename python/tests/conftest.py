from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def repository() -> Path:
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def sample(repository: Path) -> Path:
    return repository / "samples" / "games.txt"
