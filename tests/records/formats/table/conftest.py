import csv

import pytest

from doudizhu import read_records
from doudizhu.records.options import parse_columns


@pytest.fixture(scope="session")
def platform(root):
    return root / "examples" / "platform.csv"


@pytest.fixture(scope="session")
def platform_json(fixture_dir):
    return fixture_dir / "typed" / "platform.jsonl"


@pytest.fixture(scope="session")
def mapping():
    return (
        "id=局号,time=时间,player0=玩家1,player1=玩家2,player2=玩家3,rating0=积分1,rating1=积分2,"
        "rating2=积分3,hand0=手牌1,hand1=手牌2,hand2=手牌3,public=底牌,landlord=地主,moves=出牌"
    )


@pytest.fixture(scope="session")
def games(platform, mapping):
    return list(read_records(platform, columns=parse_columns(mapping)))


@pytest.fixture
def rows(platform, mapping):
    """The platform's games, under the fields' own names."""
    with platform.open(encoding="utf-8-sig", newline="") as file:
        fields = parse_columns(mapping).items()
        return [{field: row[header] for field, header in fields} for row in csv.DictReader(file)]


@pytest.fixture
def read_table(tmp_path):
    """Saves rows as CSV, edits the text, and reads it."""

    def read(rows, edit=str, columns=None, **dialect):
        path = tmp_path / "games.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, **dialect).writerows([rows[0], *(row.values() for row in rows)])
        path.write_bytes(edit(path.read_bytes().decode()).encode())
        return list(read_records(path, columns=columns))

    return read
