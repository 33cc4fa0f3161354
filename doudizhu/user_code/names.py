"""`python:FILE.py:NAME` and `python:MODULE:NAME`. No other module imports a user's code.

Such a name must come from the person who runs the program, never from a file or a request.
"""

import importlib
import importlib.util
import inspect
import os
import re
import site
import sys
import sysconfig
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.files import user_path
from doudizhu.user_code.failures import reported

PREFIX = "python:"
_NAME = re.compile(rf"{PREFIX}(\w+(?:\.\w+)*|.+?\.py):(\w+)")
_INSTALLED = *site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")


@dataclass(frozen=True)
class CodeName:
    module: str
    """The path of a .py file, or a dotted name."""
    attribute: str

    @classmethod
    def parse(cls, text: str) -> Self:
        name, rest = cls.split(text)
        if rest:
            raise _unreadable(text)
        return name

    @classmethod
    def split(cls, text: str) -> tuple[Self, str]:
        """The name that `text` starts with, and the rest of it."""
        if not (match := _NAME.match(text)):
            raise _unreadable(text)
        return cls(match[1], match[2]), text[match.end() :]

    def __str__(self) -> str:
        return f"{PREFIX}{self.module}:{self.attribute}"

    @property
    def file(self) -> Path | None:
        """None for a dotted name, since looking for its file would import its packages."""
        return user_path(self.module) if self.module.endswith(".py") else None

    def absolute(self) -> Self:
        return replace(self, module=str(self.file.absolute())) if self.file else self

    def build(self) -> Any:
        """Import the class or function, and return what it gives when called without arguments."""
        module = _import_file(self.file) if self.file else _import_module(self.module)
        if not hasattr(module, self.attribute):
            raise DoudizhuError(f"{self.module} defines no {self.attribute}{_choices(module)}")
        maker = getattr(module, self.attribute)
        try:
            inspect.signature(maker).bind()
        except (TypeError, ValueError):
            raise DoudizhuError(
                f"{self} must be a class or a function that can be called without arguments"
            ) from None
        with reported(f"{self} failed to start"):
            return maker()


def imported_files(names: Iterable[CodeName]) -> dict[str, Path]:
    """By module, what these names may have run so far: all but the installed libraries' files."""
    packages = {name.module.partition(".")[0] for name in names if not name.file}
    files = {}
    for name, module in sys.modules.copy().items():
        # Not getattr, which would wake a module that loads lazily.
        file, package = inspect.getattr_static(module, "__file__", None), name.partition(".")[0]
        is_ours = package in ("doudizhu", "__main__", "__mp_main__")
        if isinstance(file, str) and not is_ours:
            is_users = package in packages or not file.startswith(_INSTALLED)
            if is_users and Path(file).is_file():
                files[name] = Path(file).absolute()
    return files


def _unreadable(text: str) -> DoudizhuError:
    return DoudizhuError(
        f"cannot read {excerpt(text, 120)}; write python:FILE.py:NAME or python:MODULE:NAME"
    )


def _import_file(path: Path) -> ModuleType:
    """Once, under a name of its own, since two players' files may both be called agent.py."""
    if not os.path.isfile(path):  # noqa: PTH113
        raise DoudizhuError(f"there is no file {excerpt(path, 120)}")
    path = path.resolve()
    name = f"{path.stem.replace('.', '_')}_{zlib.crc32(bytes(path)):08x}"
    if name not in sys.modules:
        _look_in(path.parent)
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec
        assert spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            with reported(f"cannot import {path}"):
                spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _import_module(name: str) -> ModuleType:
    _look_in(Path.cwd())
    with reported(f"cannot import {name}"):
        return importlib.import_module(name)


def _look_in(folder: Path) -> None:
    """Last, so that none of its files can hide an installed package."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _choices(module: ModuleType) -> str:
    own = [
        name
        for name, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    ]
    return f"; it has {', '.join(own[:10])}" if own else ""
