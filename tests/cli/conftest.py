import pytest


@pytest.fixture(autouse=True)
def compose_once(monkeypatch):
    """Hydra composes each config a first time only to read `hydra.mode`, which no test here sets.

    The root scripts, which run in processes of their own, still go the whole way.
    """
    monkeypatch.setattr("hydra._internal.hydra.Hydra.get_mode", lambda *_, **__: None)
