"""Builds dist/Forest-Explorer-Windows.zip, on Linux with micromamba: `python run.py windows`."""

import json
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
TOOLS = ROOT / "build" / "windows-tools"
ZIP = ROOT / "dist" / "Forest-Explorer-Windows.zip"
NAME = "Forest Explorer"
PYTHON = "python=3.12"

# Windows allows 260, and the folder that the user unpacks into needs the rest.
_LONGEST_PATH = 160
_ICON_SIZES = (16, 32, 48, 256)
_PYTHON_DLLS = ("ffi-*", "libbz2", "libcrypto-*", "libexpat", "liblzma", "libssl-*", "sqlite3")
_RARELY_IMPORTED = "/(altair|pydeck|narwhals/_[^/]+|numba/cuda|scipy/(io|signal)|graph_objs/[^/]+)/"
_NOT_SHIPPED = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "wheel"}


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    texts: dict[Path, Path]  # each file, and its name within the package


def run(*command: object, folder: Path = ROOT) -> None:
    subprocess.run([*map(str, command)], cwd=folder, check=True)


def tool(name: str) -> Path:
    """A program for this computer, from conda-forge. Its Python matches the zip's."""
    if not (TOOLS / "bin" / name).exists():
        _create(TOOLS, PYTHON, "uv", "gcc_impl_win-64", "resvg")
    return TOOLS / "bin" / name


def _create(folder: Path, *specs: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("Building for Windows needs micromamba, which fetches its Python and the tools.")
    run("micromamba", "create", "-qyp", folder, "--override-channels", "-c", "conda-forge", *specs)


def install_wheels(site: Path, *requirements: object) -> None:
    windows = ("--python", tool("python"), "--python-platform", "x86_64-pc-windows-msvc")
    options = ("--quiet", "--system-certs", "--link-mode=copy", "--only-binary=:all:")
    run(tool("uv"), "pip", "install", *windows, *options, "--target", site, *requirements)


def compile_c(*arguments: object) -> None:
    run(tool("x86_64-w64-mingw32-gcc"), "-Os", "-s", "-Wall", "-Werror", *arguments)


def _copy_python(source: Path, python: Path) -> None:
    """Only what runs: no headers, pip or Tk. The C++ runtime is among the DLLs."""
    shutil.copytree(source / "Lib", python / "Lib", ignore=shutil.ignore_patterns("site-packages"))
    shutil.copytree(source / "DLLs", python / "DLLs")
    for file in [source / "python.exe", *source.glob("*.dll")]:
        shutil.copy(file, python)
    # Beside the modules that need them, these are found without activating an environment.
    for name in _PYTHON_DLLS:
        (file,) = source.glob(f"Library/bin/{name}.dll")
        shutil.copy(file, python / "DLLs")


def _remove_unused(python: Path) -> None:
    lines = (HERE / "unused.txt").read_text().splitlines()
    for pattern in (line for line in lines if line and not line.startswith("#")):
        for path in sorted(python.glob(pattern), reverse=True):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _conda_packages(source: Path) -> Iterator[Package]:
    for record in (json.loads(file.read_bytes()) for file in source.glob("conda-meta/*.json")):
        folder = Path(record["extracted_package_dir"], "info", "licenses")
        texts = {file: file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}
        if record["name"] not in _NOT_SHIPPED:
            yield Package(record["name"], record["version"], record["license"], texts)


def _wheel_packages(site: Path) -> Iterator[Package]:
    for wheel in distributions(path=[str(site)]):
        about = wheel.metadata
        if about["Name"] == "forest-explorer":
            continue
        kinds = [c.split(" :: ")[-1] for c in about.get_all("Classifier", []) if "License ::" in c]
        stated = about.get_all("License-Expression") or kinds or about.get_all("License", [""])
        texts = {
            site / file: Path(*(part for part in file.parts[1:] if part != "licenses"))
            for file in wheel.files or []
            if file.parts[0].endswith(".dist-info")
            and any(word in str(file).lower() for word in ("licen", "copying", "notice"))
        }
        yield Package(wheel.name, wheel.version, ", ".join(stated).partition("\n")[0], texts)


def _write_licences(packages: list[Package], folder: Path) -> None:
    # The Apache licence names no owner, so one text serves for a wheel that lacks its own.
    apache = next(package.texts for package in packages if package.name == "openssl")
    index = []
    for name, version, licence, texts in sorted(packages, key=lambda package: package.name.lower()):
        texts = texts or (apache if licence == "Apache-2.0" else {})
        if not texts and name not in ("libsqlite", "vc"):  # public domain; no files
            sys.exit(f"{name} comes without the text of its licence ({licence}).")
        for file, place in texts.items():
            (folder / name / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, folder / name / place)
        index.append(f"{name} {version}: {licence}\n")
    (folder / "Index.txt").write_text("".join(index), encoding="utf-8", newline="\r\n")


def _build_starter(exe: Path, scratch: Path) -> None:
    pictures = []
    for size in _ICON_SIZES:
        run(tool("resvg"), "-w", size, ROOT / "assets" / "icon.svg", scratch / "icon.png")
        pictures.append((scratch / "icon.png").read_bytes())
    # An .ico is a table of contents, and then the PNG files.
    icon, start = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, picture in zip(_ICON_SIZES, pictures, strict=True):
        icon += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), start)
        start += len(picture)
    (scratch / "icon.ico").write_bytes(icon + b"".join(pictures))
    (scratch / "icon.rc").write_text('1 ICON "icon.ico"\n')
    run(tool("x86_64-w64-mingw32-windres"), "icon.rc", "icon.o", folder=scratch)
    compile_c("-municode", HERE / "start.c", scratch / "icon.o", "-lshlwapi", "-o", exe)


def _precompile(python: Path) -> None:
    """Or the first start would be slow, and every start in a folder that cannot be written."""
    # By hash, because unpacking changes the files' times.
    options = (
        "-qq",
        "-f",
        "-j0",
        "--invalidation-mode=checked-hash",
        "-s",
        python,
        "-x",
        _RARELY_IMPORTED,
    )
    run(tool("python"), "-W", "ignore", "-m", "compileall", *options, python / "Lib")


def build(scratch: Path) -> None:
    source, app = scratch / "conda", scratch / "zip" / NAME
    python, site = app / "python", app / "python" / "Lib" / "site-packages"
    _create(source, "--platform", "win-64", PYTHON)
    _copy_python(source, python)
    run(tool("uv"), "build", "-q", "--system-certs", "--python", tool("python"), "-o", scratch)
    install_wheels(site, *scratch.glob("*.whl"))
    _write_licences([*_conda_packages(source), *_wheel_packages(site)], app / "Licences")
    _remove_unused(python)
    _precompile(python)
    _build_starter(app / f"{NAME}.exe", scratch)
    (app / "Read me.txt").write_text((HERE / "Read me.txt").read_text(), newline="\r\n")

    longest = max((str(path.relative_to(app.parent)) for path in app.rglob("*")), key=len)
    if len(longest) > _LONGEST_PATH:
        sys.exit(f"Windows may be unable to unpack a path this long: {longest}")
    ZIP.parent.mkdir(exist_ok=True)
    with ZipFile(ZIP, "w", ZIP_DEFLATED, compresslevel=9, strict_timestamps=False) as archive:
        for file in filter(Path.is_file, sorted(app.rglob("*"))):
            archive.write(file, file.relative_to(app.parent))
    print(f"{ZIP}: {ZIP.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
