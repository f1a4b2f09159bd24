"""How the users of one server share its memory and cores."""

from __future__ import annotations

import ctypes
import gc
import sys
import weakref

import psutil
import pyarrow as pa

from forest_core.container import memory_limit
from forest_core.threads import share_cores

_CACHE_BYTES = 256 * 2**20
_M_ARENA_MAX = -8

users: weakref.WeakSet[object] = weakref.WeakSet()

TOTAL_MEMORY = int(min(psutil.virtual_memory().total, memory_limit()))


def used_memory() -> int:
    return int(psutil.Process().memory_info().rss)


def free_memory() -> int:
    """The bytes that this process may still take."""
    unused = TOTAL_MEMORY - used_memory()
    return min(psutil.virtual_memory().available, unused)


def _tell_allocator(function: str, *arguments: int) -> None:
    """Only glibc's needs telling."""
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)


def use_one_heap() -> None:
    """Call before threads start. With a heap for each, tens of MB of each could not be returned."""
    _tell_allocator("mallopt", _M_ARENA_MAX, 1)


def return_memory() -> None:
    """Hand freed memory back to the system; on Linux the allocator would keep most of it."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    _tell_allocator("malloc_trim", 0)


def cache_limit() -> int:
    """One user's share of the eighth of memory that all caches together may hold."""
    return min(_CACHE_BYTES, TOTAL_MEMORY // 8 // max(1, len(users)))


def kept_limit() -> int:
    """What a shared server may hold of all its visitors' work."""
    return TOTAL_MEMORY // 8


def _fair_share(cores: int) -> int:
    """Every core for a lone user; with company, half, so that the others' pages stay quick."""
    return cores if len(users) <= 1 else max(1, cores // 2)


share_cores(_fair_share)
