"""How the users of one server share its memory and cores."""

from __future__ import annotations

import ctypes
import gc
import sys
import weakref
from pathlib import Path

import psutil

from forest_core.threads import thread_count

_CACHE_BYTES = 256 * 2**20
_CONTAINER = Path("/sys/fs/cgroup")

users: weakref.WeakSet[object] = weakref.WeakSet()


def _total_memory() -> int:
    limit_file = _CONTAINER / "memory.max"
    limit = limit_file.read_text().strip() if limit_file.exists() else ""
    return min(psutil.virtual_memory().total, int(limit) if limit.isdigit() else 2**63)


TOTAL_MEMORY = _total_memory()


def free_memory() -> int:
    """The bytes that this process may still take."""
    unused = TOTAL_MEMORY - psutil.Process().memory_info().rss
    return min(psutil.virtual_memory().available, unused)


def return_memory() -> None:
    """Hand freed memory back to the system; on Linux the allocator would keep most of it."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def cache_limit() -> int:
    """One user's share of the eighth of memory that all caches together may hold."""
    return min(_CACHE_BYTES, TOTAL_MEMORY // 8 // max(1, len(users)))


def threads() -> int:
    """Every core for a lone user; with company, half, so that the others' pages stay quick."""
    cores = thread_count(-1)
    return cores if len(users) <= 1 else max(1, cores // 2)
