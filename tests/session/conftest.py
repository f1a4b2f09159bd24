import pytest

from forest_ui.session.library import Library
from forest_ui.session.stores import DiskStore, MemoryStore
from tests.session.helpers import visit


@pytest.fixture(autouse=True)
def only_explicit_saves(monkeypatch):
    """Each visit stands for a new server, so the ones before it must not write later."""
    monkeypatch.setattr(Library, "_save_soon", lambda _: None)


@pytest.fixture
def disk(tmp_path):
    return DiskStore(tmp_path / "data")


@pytest.fixture
def space():
    return visit(MemoryStore(10**8), {"table": "penguins"})
