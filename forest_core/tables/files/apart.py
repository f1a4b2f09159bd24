"""Call a function in a process of its own, for a library that a damaged file can crash."""

from __future__ import annotations

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from forest_core.tables.errors import TableError

Result = TypeVar("Result")

# Not multiprocessing, which would run the user's own script a second time.
_CHILD = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from {__name__} import answer
answer()
"""
_MOST_SECONDS = 600


def call_apart(function: Callable[..., Result], *arguments: Any, failure: str) -> Result:
    """Raises the function's own TableError, or one saying `failure` if it ends in any other way."""
    request = pickle.dumps(sys.path) + pickle.dumps((function, arguments))
    command = [sys.executable, "-P", "-c", _CHILD]
    try:
        done = subprocess.run(
            command, input=request, capture_output=True, check=True, timeout=_MOST_SECONDS
        )
    except subprocess.SubprocessError as error:
        raise TableError(failure) from error
    result = pickle.loads(done.stdout)
    if isinstance(result, TableError):
        raise result
    return cast(Result, result)


def answer() -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    reply, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        result = function(*arguments)
    except TableError as error:
        result = error
    pickle.dump(result, reply)
    reply.flush()
