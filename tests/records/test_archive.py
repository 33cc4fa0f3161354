import zipfile

import pytest

from doudizhu import read_records
from doudizhu.records.formats.jsonl import format_json


def test_a_monthly_zip_is_read_file_by_file(tmp_path, example_record):
    game = format_json(example_record)
    with zipfile.ZipFile(tmp_path / "month.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("month/1-100.matches", game * 2)
        archive.writestr("__MACOSX/month/._1-100.matches", b"\0\5\26\7")
        archive.writestr("month/101-200.matches", '{"log": 1}\n' + game)
    *valid, fault, last = read_records(tmp_path / "month.zip")
    assert [*valid, last] == [example_record] * 3
    assert (fault.file, fault.line) == (f"{tmp_path / 'month.zip'}/month/101-200.matches", 1)


@pytest.mark.parametrize(
    ("name", "size", "kept", "message"),
    [
        ("a.txt", 4 << 20, None, "like a ZIP bomb"),
        ("a.txt", 10, 60, "damaged or cut short"),
        ("[Content_Types].xml", 10, None, "save it as CSV"),
    ],
)
def test_unusable_archives_are_refused(tmp_path, name, size, kept, message):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, "\n" * size)
    path.write_bytes(path.read_bytes()[:kept])
    (fault,) = read_records(path)
    assert message in fault.message
