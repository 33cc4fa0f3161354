"""The `kernel` decorator: numba compilation with a cache that cannot go stale.

numba's own cache checks only the file that defines a function, so it would keep running old code
after an edit to a callee or a constant elsewhere. Here each package's cache folder is named by a
hash of its sources and of every package that it imports.
"""

import functools
import hashlib
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from doudizhu.errors import printable

Function = TypeVar("Function", bound=Callable[..., Any])

Row: TypeAlias = Any
"""One element of a structured array. Inside a kernel its fields are attributes.

There it is a bare pointer that does not keep its array alive: take rows only from an argument, or
from an array made before the loop that uses them.
"""
Rows: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[np.int64]
Bits: TypeAlias = NDArray[np.uint8]

widen: Callable[[int], int] = cast(Any, np.int64)
"""For a narrow field: kernels compile once for each integer type that they are called with."""
trailing_zeros: Callable[[int], int] = numbers.trailing_zeros
leading_zeros: Callable[[int], int] = numbers.leading_zeros

_ROOT = Path(__file__).parents[1]
_IMPORTED_PACKAGE = re.compile(rb"^from doudizhu\.(\w+)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on first use. Kernels release the GIL and trust their arguments."""
    compiled = numba.njit(nogil=True, forceinline=True, error_model="numpy")(function)
    # Without this, each constant argument in a call between kernels compiles another copy.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: resolve(
        tuple(map(numba.types.unliteral, args)), keywords
    )
    if function.__module__.startswith("doudizhu."):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def source_digest(root: Path, package: str) -> str:
    """A hash of the sources of `package` under `root` and of all the packages that it imports."""
    packages = [package]
    digest = hashlib.sha256(numba.__version__.encode())
    for name in packages:
        for path in sorted([*root.glob(f"{name}.py"), *root.glob(f"{name}/**/*.py")]):
            source = path.read_bytes()
            digest.update(source)
            imported = {match.decode() for match in _IMPORTED_PACKAGE.findall(source)}
            packages += sorted(imported.difference(packages))
    return digest.hexdigest()[:16]


@functools.cache
def _cache_folder(package: str) -> Path:
    cache = Path(os.environ.get("DOUDIZHU_CACHE") or platformdirs.user_cache_dir("doudizhu"))
    return cache / "kernels" / f"{package}-{source_digest(_ROOT, package)}"


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Unlike numba's own, it takes a folder that cannot be written to."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        locator, module = cls(function, file), function.__module__
        locator._cache_path = str(_cache_folder(module.split(".")[1]) / module)
        return locator

    def get_source_stamp(self) -> None:
        """The folder's name holds it."""


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so no fault of it stops a command. A damaged file fails any way."""

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]  # noqa: N801
        _locator_classes = (_Locator,)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if kept := super().load_overload(signature, context):
                return kept
        except Exception:
            # All of them, or a new index could point at another signature's old code.
            with suppress(OSError):
                for path in Path(self.cache_path).glob(f"{self._impl.filename_base}.*"):
                    path.unlink()
        _say_once("Compiling game kernels for this machine. That takes a moment.")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            _say_once(
                f"The kernels cannot be kept in {printable(Path(self.cache_path).parents[2])}, so"
                " the next run compiles them again. DOUDIZHU_CACHE names another folder."
            )


@functools.cache
def _say_once(notice: str) -> None:
    logging.getLogger("doudizhu").warning(notice)
