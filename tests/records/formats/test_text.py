import re
import textwrap
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doudizhu import Fault, Record, Rules, read_records
from doudizhu.records.faults import Cause
from doudizhu.records.formats.text.games import format_text
from doudizhu.records.reader import parse_records

EXAMPLE = tomllib.loads((Path(__file__).parents[2] / "vectors" / "example_game.toml").read_text())
DEAL, MOVES, TURNS = EXAMPLE["deal"], EXAMPLE["moves"], EXAMPLE["turns"]
LABELLED = f"Cards: {DEAL}\nGame process: {MOVES}\n"
ONE_LINE = f"{DEAL};{MOVES}\n"
WRAPPED = "\n".join(textwrap.wrap(MOVES.replace(";", "; "), 30))
WITH_PASSES = ";".join(f"{turn % 3},{move}" for turn, move in enumerate(TURNS.split()))
UNFINISHED = MOVES[: MOVES.index(";2,44")]
BY_NAME = "；".join(f"{['地主', '下家', '上家'][int(x[0])]}：{x[2:]}" for x in MOVES.split(";"))
NUMBERS = dict(zip("3456789TJQKA2SB", [*range(3, 15), 17, 20, 30], strict=True))


def with_suits(text):
    """Nothing checks that a move's suits are those of the hand."""

    def spell(ranks):
        cards = [f"{'SDHC'[ranks[0][:n].count(x)]}{x}" for n, x in enumerate(ranks[0])]
        return " ".join(cards).replace("SS", "BJ").replace("SB", "RJ")

    return re.sub(r"[2-9TJQKASB]+(?!,)", spell, text)


def as_numbers(ranks):
    return str([NUMBERS[rank] for rank in ranks[0]])


SUITED_DEAL = with_suits(DEAL)


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        path = tmp_path / "games"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(path))

    return read_content


def outline(games):
    return [(game.line, game.cause) if isinstance(game, Fault) else "ok" for game in games]


FORMS = {
    "labelled": LABELLED,
    "one line": ONE_LINE,
    "labels on one line": f"Cards:{DEAL} Game process:{MOVES}\n",
    "labels on their own lines": f"Cards:\n{DEAL}\nGame process:\n{MOVES}\n",
    "wrapped": f"Cards: {DEAL}\nGame process: {WRAPPED}\n",
    "a move a line": DEAL + "\n" + MOVES.replace(";", "\n") + "\n",
    "wrapped after the deal": f"{DEAL};{WRAPPED}\n",
    "quoted csv": f'Cards,Game process\n"{DEAL}","{MOVES}"\n',
    "half-quoted csv": f'{DEAL},"{MOVES}"\n',
    "unquoted csv": f"cards,game_process,\n{DEAL},{MOVES},,\n,,\n",
    "csv with semicolons": f'sep=;\n"{DEAL}";"{MOVES}"\n',
    "csv with row numbers": f'No.,Cards,Game process\n1,{DEAL},"{MOVES}"\n',
    "csv with a wrapped cell": f'{DEAL},"{WRAPPED}"\n',
    "csv of labels and values": f'Cards,{DEAL}\nGame process,"{MOVES}"\n',
    "csv with more columns": f'Game process,Extra,Cards\n"{MOVES}","lost, sadly",{DEAL}\n',
    "tsv with more columns": f"Cards\tGame process\tScore\n{DEAL}\t{MOVES}\t-6\n",
    "spaced csv": f'{" ".join(DEAL.replace("33Q", "3Q3"))},"{" ".join(MOVES)}"\n',
    "csv with 10 and more columns": f'"{DEAL}","{MOVES}","bob"\n'.replace("T", "10"),
    "titles that look like moves": f"Set 2, part 1\nBoard 1, DR\n1, 斗地主记录\n{ONE_LINE}12.\n",
    "titles that look like labels": f"Cards, as dealt\n{{draft}}\n2018-06-01 12:00:00\n{LABELLED}",
    "tsv": f"Cards\tGame process\n{DEAL}\t{MOVES}\n",
    "tsv with row numbers": f"10\t{DEAL}\t{MOVES}\n",
    "jokers X and D": ONE_LINE.replace("S", "X").replace("B", "D"),
    "jokers B and R": ONE_LINE.replace("B", "R").replace("S", "B"),
    "ten as 10": LABELLED.replace("T", "10"),
    "lower case": LABELLED.lower(),
    "unsorted": LABELLED.replace("56789;", "96587;").replace("4456777889J", "J9887776544"),
    "spaces": " ".join(ONE_LINE),
    "spaces between moves": f"{DEAL}\n{MOVES.replace(';', ' ')}\n",
    "trailing semicolons": f"Cards: {DEAL};\nGame process: {MOVES};\n",
    "trailing score": f"{DEAL};{MOVES}[-6 3 3]\n",
    "explicit passes": f"{DEAL};{WITH_PASSES}\n",
    "passes after the end": f"{DEAL};{WITH_PASSES};0,PASS;1,pass\n",
    "empty passes": f"{DEAL};{WITH_PASSES.replace('pass', '')}\n",
    "chinese passes": f"{DEAL};{WITH_PASSES.replace('pass', '不出')}\n",
    "passes without a seat": f"{DEAL};{WITH_PASSES.replace('2,pass', 'PASS')}\n",
    "full-width": LABELLED.replace(";", "；").replace(",", "，").replace(":", "："),
    "a colon for a semicolon": LABELLED.replace("AA;1,6", "AA:1,6"),
    "titles and comments": f"Games 1,2 and 3 of 2018-06-01\n\n# {DEAL}\n{ONE_LINE}// the end\n",
    "a title that starts with Cards": f"Cards played at the club\n{ONE_LINE}",
    "a numbered label": f"Game 12: {DEAL}\nMoves: {MOVES} # a close one\n",
    "a colon after the seat": LABELLED.replace(",", ":"),
    "seats by name": f"{DEAL}\n{BY_NAME}\n",
    "a named move a line": f"{DEAL}\n" + BY_NAME.replace("；", "\n") + "\n",
    "no seats": f"{DEAL}\n{TURNS.replace(' ', ',')}\n",
    "jokers by name": LABELLED.replace("S", "小王").replace("B", "大王"),
    "suits": f"手牌：{SUITED_DEAL}\n出牌：{with_suits(MOVES)}\n",
    "suits on one line": f"{SUITED_DEAL};{with_suits(MOVES)}\n",
    "numbers": re.sub(r"[2-9TJQKASB]+(?!,)", as_numbers, ONE_LINE),
    "a landlord with 20 cards": ONE_LINE.replace("2B;", "2B33Q;"),
    "no public cards beside 17": LABELLED.replace(";33Q", ""),
    "numbered games": f"12、{ONE_LINE}",
    "numbered labels": f"(1) Cards: {DEAL}\n2. Game process: {MOVES}\n",
    "numbered moves": DEAL + "".join(f"\n{n}、{x}" for n, x in enumerate(MOVES.split(";"))) + "\n",
    "wrapped enumeration commas": f"{DEAL}\n{WRAPPED.replace(',', '、')}。\n",
    "ids with a hash": f"Game #2: {ONE_LINE}",
    "unquoted csv with #N/A": f"#N/A,{DEAL},{MOVES}\n",
    "notes that name a seat": f"Landlord: Ann\n{DEAL}\n地主：张三\n{MOVES}\nup: Bob\n",
    "a title with times": f"2026-03-11 12:34:56 to 2026-03-12 12:34:56, 123 games\n{ONE_LINE}",
    "a comment that touches a move": f"{DEAL};{MOVES}#nice\n",
    "hands parted by spaces": f"{DEAL.replace(';', ' ')} {MOVES}\n",
    "a joker apart from its hand": ONE_LINE.replace("2B;", "2 大王;").replace("2S;", "2 S;"),
    "hands parted by bars": f"{DEAL.replace(';', ' | ')}\n{MOVES}\n",
    "hands parted by enumeration commas": f"{DEAL.replace(';', '、')}\n{MOVES}\n",
    "spaced hands parted by commas": f"{' '.join(DEAL).replace(' ;', ',')}\n{MOVES}\n",
    "a colon after the deal": f"{DEAL}: {MOVES}\n",
    "full stops between moves": f"{DEAL}\n{MOVES.replace(';', '。')}\n",
    "a page break": f"{DEAL}\n" + WRAPPED.replace("\n", "\n-----\nPage 2\n", 1) + "\n",
    "crlf": LABELLED.replace("\n", "\r\n"),
    "cr": LABELLED.replace("\n", "\r"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_games(read, example_record, text):
    assert read(text * 2) == [example_record] * 2


@pytest.mark.parametrize("table", ["csv with more columns", "tsv with more columns"])
@pytest.mark.parametrize("text", ["labelled", "one line", "wrapped"])
def test_text_that_is_joined_to_a_table_is_read_or_reported(read, example_record, table, text):
    for joined in (FORMS[table] + FORMS[text], FORMS[text] + FORMS[table]):
        games = read(joined)
        assert games == [example_record] * 2 or any(isinstance(game, Fault) for game in games)


@pytest.mark.parametrize("moves", [MOVES, WRAPPED, f"Game process: {WRAPPED}"])
def test_one_deal_may_have_many_games(read, example_record, moves):
    assert read(f"{DEAL}\n" + f"{moves}\n" * 400) == [example_record] * 400


@pytest.mark.parametrize(
    ("bad", "cause", "message"),
    [
        (UNFINISHED, Cause.UNFINISHED, "still hold 14, 11, 13 cards"),
        (MOVES.replace("1,55", "1,QQ"), Cause.NOT_HELD, "move 2, '1,QQ': the down peasant holds"),
        (MOVES.replace("1,55", "1,56"), Cause.NO_COMBINATION, "move 2, '1,56'"),
        (MOVES.replace("1,55", "1,5Z"), Cause.NO_COMBINATION, "'Z' in '5Z' is not a card"),
        (MOVES.replace("1,55", "1,33"), Cause.ILLEGAL, "33 does not beat 33"),
        (MOVES.replace("1,55", "55"), Cause.NO_SEAT, "move 2, '55'"),
        (MOVES.replace("1,55", "3,55"), Cause.NO_SEAT, "move 2, '3,55'"),
        (MOVES.replace("0,33;", ""), Cause.ILLEGAL, "out of turn, as the landlord has the lead"),
        (MOVES + ";1,9", Cause.ILLEGAL, "move 22, '1,9': the game is already over"),
    ],
)
@pytest.mark.parametrize("layout", ["{deal};{moves}\n", "{moves}\n", "Game process: {moves}\n"])
def test_a_bad_game_is_reported_and_shifts_nothing(read, layout, bad, cause, message):
    games = read(
        ONE_LINE + layout.format(deal=DEAL, moves=bad) + layout.format(deal=DEAL, moves=WRAPPED)
    )
    assert outline(games) == ["ok", (2, cause), "ok"]
    assert message in games[1].message


def test_a_fault_in_wrapped_moves_names_its_own_line(read):
    games = read(f"{DEAL}\n{WRAPPED.replace('2,44', '2,33')}\n{WRAPPED}")
    assert outline(games) == [(4, Cause.NOT_HELD), "ok"]


@pytest.mark.parametrize("garbled", ["l,K;", "3,K;", "1.K;", "K;\n", "1.K\n"])
def test_a_garbled_move_at_the_start_of_a_line_is_not_taken_for_a_title(read, garbled):
    text = LABELLED.replace(";1,K;", f";\n{garbled}")
    assert outline(read(text + LABELLED)) == [(3, Cause.NO_SEAT), "ok"]


@pytest.mark.parametrize(
    "line", ["Game process: ???", "Game process:", "Game process: 3,33", MOVES.replace(",", ".")]
)
def test_a_game_that_cannot_be_read_at_all_is_still_reported(read, example_record, line):
    first, fault, last = read(f"{LABELLED}{line}\n{LABELLED}")
    assert (first, fault.line, last) == (example_record, 3, example_record)


@pytest.mark.parametrize("row", ['{n},{deal},"{moves}"', "{n}\t{deal}\t{moves}"])
def test_numbered_rows_may_leave_a_repeated_deal_blank(read, example_record, row):
    rows = [row.format(n=n, deal="" if n else DEAL, moves=MOVES) for n in range(4)]
    assert read("\n".join(rows)) == [example_record] * 4


def test_a_typo_among_suits_is_quoted(read):
    moves = with_suits(MOVES)
    text = f"{SUITED_DEAL.replace('S5', 'Z5')}\n{moves}\n{SUITED_DEAL}\n{moves.replace('D5', 'H6')}"
    games = read(text)
    assert outline(games) == [(1, Cause.BAD_DEAL), (4, Cause.NO_COMBINATION)]
    assert "'1,S5 H6'" in games[1].message


def test_faults_of_deals(read):
    lines = [MOVES, DEAL, f"{DEAL[1:]};{MOVES}", f"Cards: lost\n{MOVES}", ONE_LINE]
    assert outline(read("\n".join(lines))) == [
        (1, Cause.NO_DEAL),
        (2, Cause.UNFINISHED),
        (3, Cause.BAD_DEAL),
        (4, Cause.NO_DEAL),
        "ok",
    ]


def test_any_presets_kickers_are_accepted(read, deal_with):
    (record,) = read(f"{deal_with('666777SB3456789TJ', public='QKA')};0,666777SB;0,3456789TJQKA")
    assert (record.score, record.rules) == (2, Rules.preset("douzero"))


def test_written_text_is_the_papers_format(example_record):
    assert format_text(example_record) == LABELLED + "\n"


@settings(max_examples=400)
@given(
    st.integers(0, len(LABELLED)),
    st.integers(0, 12),
    st.text('0123TSBXR,;:[] \t\n"#；过', max_size=6),
)
def test_no_edit_of_one_game_harms_the_next(example_record, start, removed, inserted):
    text = LABELLED[:start] + inserted + LABELLED[start + removed :] + "\n" + LABELLED
    games = list(parse_records(text))
    assert len(games) >= 2
    assert all(isinstance(game, Record | Fault) for game in games)
    assert games[-1] == example_record
