"""Where autosaved work lies: in the user's data folder, or in a shared server's memory.

A store holds a few named files for each study of each browser.
"""

from __future__ import annotations

import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from forest_core.export import write_atomically

MOST_STUDIES = 20  # of one browser
DRAWING = "playground"  # lies where a study would, but newer studies do not push it out

_HOUR = 3600


class Place(NamedTuple):
    browser: str
    study: str


class Usage(NamedTuple):
    place: Place
    written: float
    n_bytes: int


class Store(ABC):
    most_bytes: int
    most_seconds: float
    described: str

    @abstractmethod
    def usage(self, browser: str | None = None) -> list[Usage]:
        """Every study, or one browser's."""

    @abstractmethod
    def names(self, place: Place) -> Collection[str]: ...

    @abstractmethod
    def read(self, place: Place, name: str) -> bytes:
        """Raises OSError if it is gone."""

    @abstractmethod
    def write(self, place: Place, name: str, data: bytes) -> None:
        """Raises OSError, and changes nothing, if there is no room."""

    @abstractmethod
    def remove(self, place: Place, name: str | None = None) -> None: ...

    def newest_first(self, browser: str | None = None) -> list[Usage]:
        return sorted(self.usage(browser), key=lambda usage: -usage.written)

    def trim(self) -> None:
        """Drop the oldest studies past the limits."""
        total, counts = 0, dict[str, int]()
        for place, written, n_bytes in self.newest_first():
            counts[place.browser] = counts.get(place.browser, 0) + (place.study != DRAWING)
            too_old = written < time.time() - self.most_seconds
            too_large = total > 0 and total + n_bytes > self.most_bytes
            too_many = counts[place.browser] > MOST_STUDIES and place.study != DRAWING
            if too_old or too_large or too_many:
                self.remove(place)
            else:
                total += n_bytes


class DiskStore(Store):
    most_bytes, most_seconds = 2 * 10**9, 90 * 24 * _HOUR

    def __init__(self, folder: Path) -> None:
        # Trimming deletes whatever is old in here, and the data folder may be any of the user's.
        self.folder = folder / "autosaved"
        self.described = f"in {self.folder}, for 90 days after its last use"

    def usage(self, browser: str | None = None) -> list[Usage]:
        found = []
        for folder in self.folder.glob(f"{browser or '*'}/*/"):
            with suppress(OSError, ValueError):  # emptied meanwhile
                files = [file.stat() for file in folder.iterdir()]
                written, size = max(f.st_mtime for f in files), sum(f.st_size for f in files)
                found.append(Usage(Place(*folder.parts[-2:]), written, size))
        return found

    def names(self, place: Place) -> Collection[str]:
        return {file.name for file in self.folder.joinpath(*place).glob("*")}

    def read(self, place: Place, name: str) -> bytes:
        return self.folder.joinpath(*place, name).read_bytes()

    def write(self, place: Place, name: str, data: bytes) -> None:
        path = self.folder.joinpath(*place, name)
        for folder in reversed(path.parents[: len(place) + 2]):  # from the data folder down
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, data)

    def remove(self, place: Place, name: str | None = None) -> None:
        folder = self.folder.joinpath(*place)
        with suppress(OSError):
            if name is None:
                shutil.rmtree(folder)
                folder.parent.rmdir()  # if that was the browser's last
            else:
                (folder / name).unlink()


class MemoryStore(Store):
    most_seconds = 4 * _HOUR
    described = "in the server's memory, for four hours after its last use"

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._studies: dict[Place, tuple[float, dict[str, bytes]]] = {}

    def usage(self, browser: str | None = None) -> list[Usage]:
        return [
            Usage(place, written, sum(map(len, files.values())))
            for place, (written, files) in list(self._studies.items())
            if browser in (None, place.browser)
        ]

    def names(self, place: Place) -> Collection[str]:
        return self._files(place).keys()

    def read(self, place: Place, name: str) -> bytes:
        if (data := self._files(place).get(name)) is None:
            raise FileNotFoundError(name)
        return data

    def write(self, place: Place, name: str, data: bytes) -> None:
        if len(data) > self.most_bytes:
            raise OSError(0, "It is too large for this server to keep")
        self._studies[place] = time.time(), self._files(place) | {name: data}

    def remove(self, place: Place, name: str | None = None) -> None:
        written, files = self._studies.pop(place, (0, {}))
        if name is not None and files:
            self._studies[place] = written, {n: data for n, data in files.items() if n != name}

    def _files(self, place: Place) -> dict[str, bytes]:
        return self._studies.get(place, (0, {}))[1]
