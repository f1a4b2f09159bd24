"""Keeps compiled kernels on disk where it can. A cache that fails costs only a compilation."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache


class _ForgivingCache(FunctionCache):
    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(*arguments)


def cached_on_disk(kernel: Any) -> Any:
    """In place of `cache=True`, with which numba raises all of these faults."""
    with suppress(RuntimeError):  # no folder can be written
        kernel._cache = _ForgivingCache(kernel.py_func)
    return kernel
