"""Tables in xlsx, Parquet and JSON."""

import json
import zipfile
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import duckdb
import openpyxl
import pandas
import pytest

from doudizhu import State, read_records


@pytest.fixture
def typed_rows(rows):
    """With numbers and times as such."""
    numbers = "rating0", "rating1", "rating2", "landlord"
    return [
        row
        | {field: float(row[field]) for field in numbers}
        | {"time": datetime.strptime(row["time"], "%Y/%m/%d %H:%M")}
        for row in rows
    ]


@pytest.fixture
def json_rows(platform_json):
    return list(map(json.loads, platform_json.read_text().splitlines()))


def save_workbook(path, *sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for cells in rows:
            sheet.append(list(cells))
    book.save(path)


def save_parquet(path, rows):
    duckdb.from_df(pandas.DataFrame(rows)).to_parquet(str(path))


def test_every_sheet_of_a_workbook_is_read(tmp_path, typed_rows, games, example_text):
    table = [["March"], [], typed_rows[0], *(row.values() for row in typed_rows)]
    pasted = [[example_text["deal"]], [example_text["moves"].replace("1,55", "1,56")]]
    save_workbook(tmp_path / "book", [["Notes", "none"]], table, pasted)
    *valid, fault = read_records(tmp_path / "book")
    assert (valid, fault.place) == (games, f"{tmp_path / 'book'}/Sheet2:2")


def test_parquet_with_text_or_with_lists(tmp_path, platform_json, typed_rows, json_rows, games):
    from_json = list(read_records(platform_json))
    for rows, expected in ((typed_rows, games), (json_rows, from_json)):
        save_parquet(tmp_path / "a", rows)
        assert list(read_records(tmp_path / "a")) == expected


def test_a_databases_folder_of_parquet_with_bytes_and_decimals(tmp_path, rows, games):
    exported = [
        {field: text.encode() for field, text in row.items()}
        | {field: Decimal(f"{row[field]}.00") for field in ("landlord", "rating0")}
        for row in rows
    ]
    save_parquet(tmp_path / "part-0.parquet", exported)
    (tmp_path / "_SUCCESS").touch()
    assert list(read_records(tmp_path)) == games


def test_damaged_files_are_named(tmp_path, rows):
    save_workbook(tmp_path / "a", [rows[0], rows[0].values()])
    save_parquet(tmp_path / "b", rows)
    book = (tmp_path / "a").read_bytes()
    (tmp_path / "a").write_bytes(book.replace(b"sheet1.xml", b"sheet1.xmm", 1))
    (tmp_path / "b").write_bytes((tmp_path / "b").read_bytes()[:-50])
    assert [str(fault.detail) for fault in read_records(tmp_path)] == [
        f"the {kind} file is damaged or cut short" for kind in ("xlsx", "Parquet")
    ]


def test_json_rows_keep_the_public_cards_unknown(platform_json, games):
    rows = list(read_records(platform_json))
    assert [(row.deal.hands, row.moves) for row in rows] == [
        (State(game.deal).hands, game.moves) for game in games
    ]
    assert ({str(row.deal.public) for row in rows}, rows[0].id) == ({""}, "1001")


def test_json_rows_under_other_keys(tmp_path, json_rows):
    text = "\n".join(map(json.dumps, json_rows)).replace('"moves"', '"plays"')
    (tmp_path / "a").write_text(text.replace("[]", "null").replace("[11]", "11"))
    assert "--columns moves=" in next(read_records(tmp_path / "a")).message
    *games, fault = read_records(tmp_path / "a", columns={"moves": "plays", "time": "when"})
    assert [game.score for game in games] == [4, 4, -4, 4, 2, -2]
    assert "no column is headed 'when'" in fault.message


def test_a_json_array_that_is_cut_off_keeps_its_first_games(tmp_path, json_rows):
    (tmp_path / "a").write_text(json.dumps(json_rows, indent=1)[:-50])
    *games, fault = read_records(tmp_path / "a")
    assert (len(games), fault.line, "cut short" in fault.message) == (5, 6, True)


def test_showdowns_replays(tmp_path, platform_json):
    text = platform_json.with_name("showdown_replay.json").read_text()
    first = next(read_records(platform_json))
    expected = replace(first, id="", agents=("agent2", "agent0", "agent1"))
    for saved in (
        f"```json\n{text}\n```",
        text.replace('"pass"', '"P"'),
        json.dumps(json.loads(text)),
    ):
        (tmp_path / "a").write_text(saved)
        assert list(read_records(tmp_path / "a")) == [expected]
    (tmp_path / "a").write_text(text.replace('"landlord"', '"peasant"'))
    assert "one of them the landlord" in next(read_records(tmp_path / "a")).message


def save_as_excel_does(path, rows, texts):
    """With its texts shared, and the dates of a Mac. Style 1 is a built-in Chinese date."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    media = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{media}.{kind}+xml"/>'
        for part, kind in (("workbook", "sheet.main"), ("sharedStrings", "sharedStrings"))
    )
    kinds = "worksheet", "sharedStrings", "styles"
    links = "".join(f'<Relationship Id="{x}" Type="a/{x}" Target="{x}.xml"/>' for x in kinds)
    parts = {
        "_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "workbook.xml": f'<workbook {main} xmlns:r="{office}"><workbookPr date1904="1"/>'
        '<sheets><sheet name="A" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "worksheet.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
        "sharedStrings.xml": f"<sst {main}>{''.join(f'<si>{x}</si>' for x in texts)}</sst>",
        "styles.xml": f'<styleSheet {main}><cellXfs><xf/><xf numFmtId="31"/></cellXfs>'
        "</styleSheet>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("[Content_Types].xml", f"<Types>{types}</Types>")
        for name, text in parts.items():
            archive.writestr(f"xl/{name}", text)


def test_shared_texts_fonts_formulas_gaps_and_dates(tmp_path, example_text, example_record):
    moves = example_text["moves"].replace(";", ";_x000D_\n", 1)
    texts = [f"<t>{text}</t>" for text in ("id", "time", "deal", "moves", example_text["deal"])]
    texts.append(f"<r><t>{moves[:2]}</t></r><r><rPr/><t>{moves[2:]}</t></r>")
    texts[-1] += '<rPh sb="0" eb="1"><t>9</t></rPh>'
    header = "".join(f'<c r="{x}2" t="s"><v>{n}</v></c>' for n, x in enumerate("ACDF"))
    game = (
        '<c><f>6+1</f><v>7</v></c><c s="1"/><c s="1"><v>366.5</v></c>'
        '<c t="s"><v>4</v></c><c r="F3" t="s"><v>5</v></c>'
    )
    rows = f'<row r="2">{header}</row>' + f"<row>{game}</row>" * 300
    save_as_excel_does(tmp_path / "a", rows, texts)
    expected = replace(example_record, id="7", time="1905-01-01T12:00:00")
    assert list(read_records(tmp_path / "a")) == [expected] * 300
    for damaged in (rows + "<row>", rows.replace("<v>5<", "<v>6<")):
        save_as_excel_does(tmp_path / "a", damaged, texts)
        assert "damaged" in list(read_records(tmp_path / "a"))[-1].message
