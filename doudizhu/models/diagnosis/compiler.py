"""What `compile=true` needs: a C++ compiler, or on CUDA Triton and a C compiler."""

import os
import re
import shutil
import sys
import sysconfig
import warnings
from importlib import metadata
from pathlib import Path

import torch

from doudizhu.errors import DoudizhuError
from doudizhu.models.diagnosis.problem import Problem, reinstall_command

_OLDEST_FOR_TRITON = (7, 0)  # as in torch.utils._triton.has_triton
_DO_WITHOUT = "train with compile=false"


def check_compiler(device: torch.device) -> None:
    """Refuse `compile=true` where it cannot work."""
    if problems := compiler_problems(device):
        raise DoudizhuError(str(problems[0]))


def compiler_problems(device: torch.device) -> list[Problem]:
    is_cuda = device.type == "cuda"
    if is_cuda and (problem := _triton_problem(device)):
        return [problem]
    problems = []
    if find_compiler(device) is None:
        problems.append(_no_compiler("C", "CC") if is_cuda else _no_compiler("C++", "CXX"))
    if not _has_python_headers():
        package = f"python{sysconfig.get_python_version()}-dev"
        remedy = f"install them (on Debian or Ubuntu: sudo apt install {package})"
        problems.append(Problem("compile=true needs Python's headers, such as Python.h", remedy))
    return problems


def find_compiler(device: torch.device) -> str | None:
    if device.type == "cuda":  # Triton builds its launchers in C, and searches in this order
        names = [os.environ["CC"]] if "CC" in os.environ else ["gcc", "clang"]
        return next(filter(None, map(shutil.which, names)), None)
    from torch._inductor.cpp_builder import get_cpp_compiler

    try:
        return shutil.which(get_cpp_compiler())
    except (RuntimeError, OSError):
        return None


def triton_version() -> str | None:
    from torch.utils._triton import has_triton_package

    return str(sys.modules["triton"].__version__) if has_triton_package() else None


def _triton_problem(device: torch.device) -> Problem | None:
    if (capability := torch.cuda.get_device_capability(device)) < _OLDEST_FOR_TRITON:
        return Problem(
            "compile=true needs Triton, which needs compute capability 7.0 or more, but"
            f" {torch.cuda.get_device_name(device)} has {capability[0]}.{capability[1]}",
            _DO_WITHOUT,
        )
    if triton_version():
        return None
    # Each torch names the Triton that suits it, and only for Linux.
    requirements = metadata.requires("torch") if sys.platform == "linux" else None
    triton = re.search(r"^triton\s*[=~<>][^;\s]*", "\n".join(requirements or []), re.MULTILINE)
    remedy = reinstall_command(triton[0]) if triton else _DO_WITHOUT
    return Problem("compile=true needs Triton on CUDA, and it cannot be imported", remedy)


def _no_compiler(language: str, variable: str) -> Problem:
    cause = f"compile=true needs a {language} compiler"
    if variable in os.environ:
        return Problem(
            f"{cause}, and {variable}={os.environ[variable]} names none that works",
            f"unset {variable}, or set it to a compiler",
        )
    remedies = {
        "darwin": "xcode-select --install",
        "win32": "install Visual Studio's C++ build tools in English, and use their command prompt",
    }
    remedy = remedies.get(sys.platform, "install g++ (on Debian or Ubuntu: sudo apt install g++)")
    return Problem(f"{cause}, and none was found", remedy)


def _has_python_headers() -> bool:
    from torch._inductor.cpp_builder import _get_python_include_dirs

    with warnings.catch_warnings(action="ignore"):
        folders = _get_python_include_dirs()
    return any(Path(folder, "Python.h").exists() for folder in folders)
