"""The memory and cores that Linux's control groups allow this process, as in a container."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def memory_limit(root: Path = Path("/")) -> float:
    """Bytes, or infinity."""
    limits = [math.inf]
    for folder in _groups(root, "memory"):
        limits += _numbers(folder / "memory.max") or _numbers(folder / "memory.limit_in_bytes")
    return min(limits)


def core_limit(root: Path = Path("/")) -> float:
    """The CPU quota, as a number of cores, or infinity."""
    limits = [math.inf]
    for folder in _groups(root, "cpu"):
        version_1 = _numbers(folder / "cpu.cfs_quota_us") + _numbers(folder / "cpu.cfs_period_us")
        match _numbers(folder / "cpu.max") or version_1:
            case [quota, period]:
                limits.append(quota / period)
    return min(limits)


def _groups(root: Path, resource: str) -> Iterator[Path]:
    """The folder of this process's group and of each above it, since all their limits apply."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, resources, path = line.split(":", 2)
        if not resources or resource in resources.split(","):
            mount = root / "sys/fs/cgroup" / (resource if resources else "")
            group = Path(path.lstrip("/"))
            yield from (mount / each for each in (group, *group.parents))


def _numbers(file: Path) -> list[int]:
    """Leaves out "max" and -1, which mean no limit."""
    return [int(word) for word in _text(file).split() if word.isdigit()]


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(errors="replace")
    return ""
