from doudizhu.support.spreadsheet import csv_text


def test_no_formula_follows_what_a_spreadsheet_may_take_for_a_separator():
    assert csv_text([["x;=1+1", "a\t@b", "a;b", -1]]) == "x;'=1+1,a\t'@b,a;b,-1\n"
