import gzip

import pytest

from doudizhu import DoudizhuError, Fault, read_records
from doudizhu.records.formats.text.games import format_text

WIDE_ENCODINGS = [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]


@pytest.fixture
def read(tmp_path):
    def read_bytes(content, **options):
        (tmp_path / "a").write_bytes(content)
        games = read_records(tmp_path / "a", **options)
        return [game.line if isinstance(game, Fault) else "".join(game.players) for game in games]

    return read_bytes


@pytest.fixture(scope="module")
def table(example_text):
    """A row for each name."""

    def rows(*names, header="player0,deal,moves\n"):
        return header + "".join(
            f'{x},{example_text["deal"]},"{example_text["moves"]}"\n' for x in names
        )

    return rows


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", [*WIDE_ENCODINGS, "utf-8", "utf-8-sig", "gbk", "gb18030"])
def test_the_usual_encodings_are_found(read, table, encoding, packed):
    assert read(packed(table("小强", "张三", "Ann").encode(encoding))) == ["小强", "张三", "Ann"]


@pytest.mark.parametrize(
    "name", ["José", "No°1", "阵疲", "♠♥", "Иван", "😀", "小强", "\ue000" * 30]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_single_name_is_enough(read, table, name, encoding):
    assert read(table(*[name] * 50).encode(encoding)) == [name] * 50


@pytest.mark.parametrize("name", ["小强", "小雪", "谢谢", "卢伟"])
def test_a_single_name_in_gbk_that_is_valid_utf_8_too(read, table, name):
    assert read(table(*[name] * 50).encode("gbk")) == [name] * 50


def test_utf_16_that_is_cut_short_keeps_its_whole_games(read, table):
    assert read(table("小强", "张三").encode("utf-16")[:-9]) == ["小强", 3]


def test_gbk_lines_that_are_valid_utf_8_too(cli, fixture_dir):
    outcome = cli("records", "check", fixture_dir / "logs" / "gbk_names.csv", "--player", "小强")
    assert outcome[:2] == (0, "6 valid, 0 not\n")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_large_files(read, table, encoding):
    """The first name comes late, and the sample ends among characters of several bytes."""
    notes = ("# " + "notes " * 500 + "\n") * 400 + ("# " + "斗地主" * 1000 + "\n") * 400
    assert read((table("Ann") + notes + table("小强", header="")).encode(encoding)) == [
        "Ann",
        "小强",
    ]


def test_joined_files_may_each_have_a_byte_order_mark(read, table):
    assert read(table("小强").encode("utf-8-sig") * 2) == ["小强"] * 2
    assert read(table("小强").encode("utf-16") * 2) == ["小强"] * 2


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "José"), ("big5", "鬥地主")])
def test_any_other_encoding_is_named(read, table, encoding, name):
    assert read(table("Ann", name).encode(encoding), encoding=encoding) == ["Ann", name]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "utf-32-le"])
def test_a_named_encoding_needs_no_byte_order_mark(read, table, encoding):
    assert read(table("小强").encode(encoding), encoding=encoding[:6]) == ["小强"]


def test_bytes_that_do_not_decode_are_reported_with_their_line(cli, read, table):
    content = table("小强", "@", "张三").encode().replace(b"@", b"\xff")
    assert read(content) == ["小强", 3, "张三"]
    assert "a:3: unreadable: these bytes are not UTF-8" in cli("records", "check", "a").out
    content = table("小强", "@", "张三").encode("gbk").replace(b"@", b"\xff")
    assert read(content) == ["小强", 3, "张三"]


@pytest.mark.parametrize("encodings", [("utf-8", "gbk"), ("gbk", "utf-8")])
def test_a_file_in_two_encodings_gives_faults_and_no_wrong_name(read, table, encodings):
    first, second = encodings
    games = read(table("张三").encode(first) + table("张三", header="").encode(second))
    assert sorted(map(str, games)) in (["2", "张三"], ["3", "张三"])


@pytest.mark.parametrize("encodings", [("utf-8", "utf-16"), ("utf-16", "utf-8")])
@pytest.mark.parametrize("games", [1, 40])
@pytest.mark.parametrize("padding", ["", "\n"])
def test_utf_16_beside_utf_8_is_never_overlooked(read, example_record, encodings, games, padding):
    (first, second), text = encodings, format_text(example_record) + padding
    entries = read((text * games).encode(first) + text.encode(second))
    assert any(isinstance(entry, int) for entry in entries)


@pytest.mark.parametrize("name", ["klingon", "zlib", "rot13", "idna", "punycode", "a\0"])
def test_an_unknown_encoding_is_refused_at_once(fixture_dir, name):
    with pytest.raises(DoudizhuError, match="unknown encoding"):
        read_records(fixture_dir / "v1.jsonl", encoding=name)
