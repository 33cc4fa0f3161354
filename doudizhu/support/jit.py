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
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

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
    return _compiled(function, fastmath=set())


def float_kernel(function: Function) -> Function:
    """A kernel that may reorder its sums, which lets them use vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract", "arcp"})


def _compiled(function: Function, fastmath: set[str]) -> Function:
    jit = numba.njit(nogil=True, forceinline=True, error_model="numpy", fastmath=fastmath)
    compiled = jit(function)
    # Without this, each constant argument in a call between kernels compiles another copy.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: resolve(
        tuple(map(numba.types.unliteral, args)), keywords
    )
    if folder := _cache_folder(function.__module__):
        # numba reads this setting only here, so other users of numba keep their own cache.
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = previous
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
def _cache_folder(module: str) -> Path | None:
    """Where the kernels of `module` are cached, or None if they must be compiled in every run."""
    if not module.startswith("doudizhu."):
        return None
    package = module.split(".")[1]
    cache = Path(os.environ.get("DOUDIZHU_CACHE") or platformdirs.user_cache_dir("doudizhu"))
    folder = cache / "kernels" / f"{package}-{source_digest(_ROOT, package)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause, the first time in a process that one of our kernels misses the cache."""

    shown = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.shown and module.startswith("doudizhu."):
            self.shown = True
            logging.getLogger("doudizhu").warning(
                "Compiling game kernels for this machine. That takes a moment, and they are kept."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
