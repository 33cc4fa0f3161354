from pathlib import Path

import pytest

from tests.released.surface import PARTS  # noqa: TID251

RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("part", PARTS)
def test_all_that_was_released_is_still_offered(part):
    lines = [line for path in RELEASES for line in path.read_text(encoding="utf-8").splitlines()]
    released = {line.partition(": ")[2] for line in lines if line.startswith(f"{part}: ")}
    assert released
    assert sorted(released - set(PARTS[part]())) == []
