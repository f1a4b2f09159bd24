"""Start Forest Explorer, or test it, with nothing installed but Python.

python run.py [FILE] [--target COLUMN] [--port N] [--host ADDRESS] [--no-browser]
python run.py test [pytest's arguments]
python run.py lint
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def call(*command: str, folder: Path = ROOT) -> None:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    env = dict(os.environ, PYTHONPATH=paths, PYTHONDONTWRITEBYTECODE="")
    status = subprocess.call(command, cwd=folder, env=env)
    if status:
        sys.exit(status)


def install(requirements: str) -> None:
    """Bring .venv up to date with a requirements file, unless it already is."""
    wanted = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    wanted += sys.version.encode()
    stamp = VENV / (requirements + ".installed")
    if os.path.exists(PYTHON) and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing what Forest Explorer needs into .venv. This is done once.", flush=True)
    if not (os.path.exists(PYTHON) and shutil.which("pip", path=str(SCRIPTS))):
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    call(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-qr", requirements)
    stamp.write_bytes(wanted)


def test(arguments: "list[str]") -> None:
    install("requirements-dev.txt")
    if not any(map(shutil.which, BROWSERS)):
        call(PYTHON, "-m", "playwright", "install", "chromium")
    # Compiled here once, not by every test process and server at the same time.
    call(PYTHON, "-c", "import forest_core.engine as engine; engine.warm_up()")
    call(PYTHON, "-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments)


def lint() -> None:
    install("requirements-dev.txt")
    call(PYTHON, "-m", "ruff", "check")
    call(PYTHON, "-m", "ruff", "format", "--check")
    call(str(SCRIPTS / "lint-imports"))
    call(PYTHON, "-m", "mypy")


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Forest Explorer needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        test(arguments[1:])
    elif arguments == ["lint"]:
        lint()
    else:
        install("requirements.txt")
        call(PYTHON, "-m", "forest_ui.shell.launcher", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
