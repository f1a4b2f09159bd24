import errno

import numba
import pytest
from numba.core import caching

from forest_core.engine.kernels.disk_cache import cached_on_disk


def add_one(x):
    return x + 1


def start():
    """Whether a new start, which must give the right answer, found the kernel on disk."""
    kernel = cached_on_disk(numba.njit(add_one))
    assert kernel(1) == 2
    return bool(kernel.stats.cache_hits)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("kind", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_a_damaged_cache_is_made_again(folder, kind, kept):
    assert [start(), start()] == [False, True]
    (file,) = folder.rglob(f"*.{kind}")
    file.write_bytes(file.read_bytes()[:kept])
    assert [start(), start()] == [False, True]


@pytest.mark.parametrize(
    ("owner", "step"),
    [(caching._CacheLocator, "ensure_cache_path"), (caching.IndexDataCacheFile, "_open_for_write")],
    ids=["no writable folder", "a full disk"],
)
def test_kernels_run_when_nothing_can_be_written(monkeypatch, owner, step):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No room")

    monkeypatch.setattr(owner, step, refuse)
    assert [start(), start()] == [False, False]
