import math

import pytest

from forest_core import container, threads

V1 = "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n2:cpuset:/\n0::/docker/abc"
V1_QUOTA = {"cpu/cpu.cfs_quota_us": 150_000, "cpu/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("groups", "files", "memory", "cores"),
    [
        ("0::/", {"memory.max": 2**30, "cpu.max": "200000 100000"}, 2**30, 2),
        ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}, math.inf, math.inf),
        (
            "0::/a/b",
            {"a/memory.max": 5, "a/b/memory.max": 9, "c/memory.max": 1, "a/b/cpu.max": "50 100"},
            5,
            0.5,
        ),
        (V1, {"memory/memory.limit_in_bytes": 2**29, **V1_QUOTA}, 2**29, 1.5),
        (V1, {"memory/docker/abc/memory.limit_in_bytes": 7}, 7, math.inf),
        (V1, V1_QUOTA | {"cpu/cpu.cfs_quota_us": -1}, math.inf, math.inf),
    ],
)
def test_the_tightest_limit_of_either_cgroup_version_applies(
    tmp_path, groups, files, memory, cores
):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (container.memory_limit(tmp_path), container.core_limit(tmp_path)) == (memory, cores)


def test_other_systems_have_no_limit(tmp_path):
    assert container.memory_limit(tmp_path) == container.core_limit(tmp_path) == math.inf


@pytest.mark.parametrize(("quota", "expected"), [(0.5, 1), (2.5, 3), (math.inf, 64)])
def test_every_core_means_those_of_the_quota(monkeypatch, quota, expected):
    monkeypatch.setattr(threads.os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(threads, "_QUOTA", quota)
    monkeypatch.setattr(threads, "_share", int)
    assert threads.thread_count(-1) == expected and threads.thread_count(5) == 5
