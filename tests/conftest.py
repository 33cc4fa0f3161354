"""Fixtures that several folders share are in `plugins/`, one topic a module."""

import gc
import importlib

import pytest
from hypothesis import settings

pytest_plugins = [
    "tests.plugins.botzone",
    "tests.plugins.cli",
    "tests.plugins.douzero",
    "tests.plugins.games",
    "tests.plugins.networks",
    "tests.plugins.notations",
    "tests.plugins.paper",
    "tests.plugins.paths",
    "tests.plugins.people",
    "tests.plugins.positions",
    "tests.plugins.refusals",
    "tests.plugins.reviews",
    "tests.plugins.user_code",
    "tests.plugins.servers",
]

# With torch and pandas loaded, the usual frequent collections take a tenth of the tests' time.
gc.set_threshold(50_000)

# No deadline, because a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """RLCard unpacks its data when it is first imported, and two workers would race to do so."""
    importlib.import_module("rlcard.games.doudizhu")


def pytest_collection_finish():
    """Or each full collection would walk all objects of torch, numba and the other libraries."""
    gc.freeze()
