import pytest

from doudizhu import DoudizhuError
from doudizhu.user_code.names import CodeName


@pytest.mark.parametrize(
    "module", ["a.py", "pack.age", r"C:\我的 bots\a.py", "C:/a.py", "../c++/a.b.py", "~/a.py"]
)
def test_a_name_is_a_file_or_a_module_and_an_attribute(module):
    name = CodeName.parse(f"python:{module}:Bot")
    assert (name, str(name)) == (CodeName(module, "Bot"), f"python:{module}:Bot")


def test_files_of_one_name_stay_apart_and_find_their_neighbours(write_code):
    write_code("from beside_one import VALUE\nmake = lambda: VALUE", "one/agent.py")
    write_code("VALUE = 1", "one/beside_one.py")
    write_code("make = lambda: 2", "two/agent.py")
    names = "python:one/agent.py:make", "python:two/agent.py:make", "python:two.agent:make"
    assert [CodeName.parse(name).build() for name in names] == [1, 2, 2]


def test_a_file_runs_once_and_not_as_a_script(write_code, capsys):
    write_code("print(__name__ == '__main__')\nmake = list")
    first, second = (CodeName.parse("python:mine.py:make").build() for _ in range(2))
    assert (first is second, capsys.readouterr().out) == (False, "False\n")


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("mine.py", "", "write python:FILE.py:NAME or python:MODULE:NAME"),
        ("mine.py:A b", "", "cannot read"),
        ("other.py:A", "", "there is no file 'other.py'"),
        ("no_such_package.bot:A", "", "No module named 'no_such_package'"),
        ("mine.py:A", "class B: pass", "mine.py defines no A; it has B"),
        ("mine.py:A", "A = 3", "a class or a function that can be called without arguments"),
        ("mine.py:A", "def A(view): pass", "without arguments"),
        ("mine.py:A", "\ndef A(:", r'(?s)mine.py", line 2.*SyntaxError'),
        ("mine.py:A", "import sys\nsys.exit(0)", r'(?s)mine.py", line 2.*SystemExit: 0'),
        ("mine.py:A", "def A():\n  1 / 0", r"(?s)failed to start.*line 2, in A.*ZeroDivision"),
    ],
)
def test_a_name_that_cannot_be_built_says_why(write_code, name, source, message):
    write_code(source)
    with pytest.raises(DoudizhuError, match=message) as refusal:
        CodeName.parse(f"python:{name}").build()
    assert "user_code" not in str(refusal.value)
    assert "importlib" not in str(refusal.value)
