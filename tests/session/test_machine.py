import threading

from forest_core import threads
from forest_ui.session import machine


def test_with_company_any_work_takes_half_the_cores(monkeypatch):
    monkeypatch.setattr(threads.os, "sched_getaffinity", lambda _: range(2), raising=False)
    monkeypatch.setattr(threads, "_QUOTA", 2)

    def workers():
        return set(threads.in_order(lambda _: threading.current_thread(), range(8)))

    monkeypatch.setattr(machine, "users", {"one"})
    assert threading.current_thread() not in workers()
    monkeypatch.setattr(machine, "users", {"one", "another"})
    assert workers() == {threading.current_thread()}
