"""Start Forest Explorer, or test it, with nothing installed but Python.

python run.py [FILE] [--target COLUMN] [--port N] [--host ADDRESS] [--no-browser]
python run.py test [pytest's arguments]
python run.py lint              also checks and tests the JavaScript, which needs Node
python run.py windows [test]    builds the download for Windows, or tests it under Wine
"""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NOT_INSTALLED = (
    "\nForest Explorer could not install its libraries. The first start needs the internet. If "
    "that works,\nthey may not be made for this system or this version of Python: README.md lists "
    "those that are."
)


def call(*command: str, folder: Path = ROOT, failure: str = "") -> None:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    env = dict(os.environ, PYTHONPATH=paths, PYTHONDONTWRITEBYTECODE="")
    status = subprocess.call(command, cwd=folder, env=env)
    if status:
        sys.exit(failure or status)


def unsupported() -> str:
    """Why no wheels exist for this Python, where that is known beforehand."""
    if sys.maxsize < 2**32:
        return "Forest Explorer needs a 64-bit Python, and this one is 32-bit."
    if platform.system() == "Darwin" and platform.machine() != "arm64":
        return (
            "Forest Explorer cannot run on an Intel Mac, for which numba, its compiler, is not "
            "made. On a Mac with Apple silicon, install the Python from python.org and try again."
        )
    if sysconfig.get_platform() == "win-arm64":
        return (
            "Forest Explorer cannot run on Python for ARM Windows, for which pyarrow is not made. "
            "Try the download for Windows, or a Python marked 64-bit instead of ARM64."
        )
    return ""


def install(requirements: str) -> None:
    """Bring .venv up to date with a requirements file, unless it already is."""
    wanted = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    wanted += sys.version.encode()
    stamp = VENV / (requirements + ".installed")
    if os.path.exists(PYTHON) and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing what Forest Explorer needs into .venv. This is done once.", flush=True)
    if not (os.path.exists(PYTHON) and shutil.which("pip", path=str(SCRIPTS))):
        if not importlib.util.find_spec("ensurepip"):
            sys.exit(
                "This Python cannot install libraries. Install the python3-venv package first."
            )
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    # Wheels only: a build from source would run for many minutes, and then fail for lack of tools.
    pip = ("pip", "install", "--disable-pip-version-check", "--only-binary=:all:")
    call(PYTHON, "-m", *pip, "-qr", requirements, failure=unsupported() or NOT_INSTALLED)
    stamp.write_bytes(wanted)


def install_for_tests() -> None:
    install("requirements-dev.txt")
    if not any(map(shutil.which, BROWSERS)):
        call(PYTHON, "-m", "playwright", "install", "chromium")


def test(arguments: "list[str]") -> None:
    install_for_tests()
    # Compiled here once, not by every test process and server at the same time.
    call(PYTHON, "-c", "import forest_core.engine as engine; engine.warm_up()")
    call(PYTHON, "-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments)


def lint() -> None:
    install("requirements-dev.txt")
    call(PYTHON, "-m", "ruff", "check")
    call(PYTHON, "-m", "ruff", "format", "--check")
    call(str(SCRIPTS / "lint-imports"))
    call(PYTHON, "-m", "mypy")
    check_javascript()


def check_javascript() -> None:
    """Only this needs Node: the app serves assets/ as it is."""
    npm = shutil.which("npm")
    if npm is None:
        sys.exit("Checking the JavaScript needs Node 18.19 or later, with npm.")
    wanted, stamp = (ROOT / "package.json").read_bytes(), ROOT / "node_modules" / ".installed"
    if not stamp.exists() or stamp.read_bytes() != wanted:
        call(npm, "install", "--no-audit", "--no-fund", "--loglevel=error")
        stamp.write_bytes(wanted)
    call(npm, "run", "--silent", "check")


def main(arguments: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Forest Explorer needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        test(arguments[1:])
    elif arguments == ["lint"]:
        lint()
    elif arguments == ["windows"]:
        call(sys.executable, "-m", "windows.build")
    elif arguments == ["windows", "test"]:
        install_for_tests()
        call(PYTHON, "-m", "windows.try_under_wine")
    else:
        install("requirements.txt")
        # -P, or a stray random.py in the current folder would replace Python's own.
        call(PYTHON, "-Pm", "forest_ui.shell.launcher", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
