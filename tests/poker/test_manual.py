import doctest
import re
import shlex

from doudizhu import poker


def pytest_generate_tests(metafunc):
    if "shown" in metafunc.fixturenames:
        manual = (metafunc.config.rootpath / "docs" / "poker.md").read_text(encoding="utf-8")
        examples = re.findall(r"^\$ doudizhu (.*)\n((?:(?!\$ |```).*\n)*)", manual, re.MULTILINE)
        metafunc.parametrize(("command", "shown"), examples, ids=lambda text: text[:30])


def test_commands_in_the_manual(cli, command, shown):
    assert cli(*shlex.split(command)).out.strip() == shown.strip()


def test_python_in_the_manual(manual):
    examples = doctest.DocTestParser().get_doctest(manual.replace("```", "\n"), {}, "poker", "", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)
    assert [name for name in poker.__all__ if f"| `{name}" not in manual] == []
