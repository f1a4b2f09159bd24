"""run.py and the double-click starters, with stand-ins for pip, Python and the terminal."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import run

needs_sh = pytest.mark.skipif(os.name == "nt", reason="Windows has a starter of its own")


@pytest.mark.parametrize(
    ("system", "machine", "build", "words"),
    [
        ("Darwin", "x86_64", "macosx-11.0-universal2", "Intel Mac"),
        ("Windows", "ARM64", "win-arm64", "download for Windows"),
        ("Windows", "ARM64", "win-amd64", "needs the internet"),
        ("Darwin", "arm64", "macosx-11.0-universal2", "needs the internet"),
    ],
)
def test_only_wheels_are_tried_and_a_failure_gets_a_plain_message(
    monkeypatch, tmp_path, system, machine, build, words
):
    commands = []
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(run.importlib.util, "find_spec", bool)
    monkeypatch.setattr(run.subprocess, "call", lambda command, **_: commands.append(command) or 1)
    monkeypatch.setattr(run.platform, "system", lambda: system)
    monkeypatch.setattr(run.platform, "machine", lambda: machine)
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: build)
    with pytest.raises(SystemExit, match=words):
        run.install("requirements.txt")
    assert "--only-binary=:all:" in commands[0] and not list(tmp_path.iterdir())


@needs_sh
@pytest.mark.parametrize("starter", ["Forest Explorer.command", "Forest Explorer.sh"])
def test_a_starter_passes_an_old_python_by_and_hands_on_the_dropped_file(tmp_path, starter):
    checkout, programs = tmp_path / "Mes données & co", tmp_path / "bin"
    checkout.mkdir()
    programs.mkdir()
    for file in run.ROOT.glob("Forest Explorer.*"):
        shutil.copy(file, checkout)
    (checkout / "run.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    scripts = {"python3": "exit 1", "xdg-terminal-exec": 'echo "In a terminal" >&2; exec "$@"'}
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o700)
    (programs / "python3.14").symlink_to(sys.executable)

    env = {"PATH": f"{programs}:{os.environ['PATH']}"}
    done = subprocess.run([checkout / starter, "R&D é.csv"], env=env, capture_output=True)
    assert json.loads(done.stdout) == ["R&D é.csv"] and done.returncode == 0
    assert (b"In a terminal" in done.stderr) == starter.endswith(".sh")
