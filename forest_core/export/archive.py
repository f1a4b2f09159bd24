"""A zip of arrays and text, in which nothing can unpack to more than it declares."""

import io
import zipfile
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import psutil
from numpy.typing import DTypeLike, NDArray

from forest_core.tables.errors import TableError

_FREE_BYTES = 2**27
_MOST_EXPANSION = 50
_ENDS = np.dtype("<i8")


class WorkFileError(TableError):
    """Saved work cannot be opened. The text says why in one plain sentence."""


def _allowance(packed_bytes: int) -> int:
    """The most that a file of this size may unpack to."""
    return _FREE_BYTES + _MOST_EXPANSION * packed_bytes


class ArchiveWriter:
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._zip = zipfile.ZipFile(self._buffer, "w")
        self._unpacked = 0

    @property
    def size(self) -> int:
        """The bytes so far, with a generous allowance for the zip's closing directory."""
        return self._buffer.tell() + 100 * len(self._zip.filelist)

    def add(self, name: str, data: bytes) -> None:
        self._unpacked += len(data)
        # Left uncompressed when it might otherwise take the file past what a reader allows.
        safe = self._unpacked <= _allowance(self._buffer.tell())
        method = zipfile.ZIP_DEFLATED if safe else zipfile.ZIP_STORED
        self._zip.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)

    def add_array(self, name: str, array: NDArray[Any]) -> None:
        file = io.BytesIO()
        np.lib.format.write_array(file, array, version=(1, 0), allow_pickle=False)
        self.add(f"{name}.npy", file.getvalue())

    def add_texts(self, name: str, texts: Sequence[str]) -> None:
        self.add(f"{name}.txt", "".join(texts).encode())
        self.add_array(f"{name}.ends", np.cumsum([len(text) for text in texts], dtype=_ENDS))

    def finish(self) -> bytes:
        self._zip.close()
        return self._buffer.getvalue()


class ArchiveReader:
    """Damage shows as whatever error the zip or the array parser raises."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise ValueError("unknown compression")
        unpacked = sum(member.file_size for member in members)
        if unpacked > _allowance(len(data)):
            raise WorkFileError(
                f"This file would unpack to {unpacked // 2**20:,} MB, far more than saved work "
                "of its size can hold, so it was not opened."
            )
        if unpacked > psutil.virtual_memory().available:
            raise WorkFileError(
                f"This saved work needs about {unpacked // 2**20:,} MB of memory, which is more "
                "than this computer has free."
            )

    def size(self, name: str) -> int:
        return self._zip.getinfo(name).file_size

    def read(self, name: str) -> bytes:
        with self._zip.open(name) as member:
            # Asking for the declared size bounds the work even if the declaration is false.
            return member.read(self.size(name) + 1)

    def read_array(self, name: str, dtype: DTypeLike) -> NDArray[Any]:
        """A read-only array of one dimension, which must be of this type."""
        data = self.read(f"{name}.npy")
        file = io.BytesIO(data)
        np.lib.format.read_magic(file)
        shape, _, found = np.lib.format.read_array_header_1_0(file)
        array = np.frombuffer(data, dtype, offset=file.tell())
        if found != array.dtype or shape != array.shape:
            raise ValueError(f"{name} is not the array that it should be")
        return array

    def read_texts(self, name: str, most: int) -> list[str]:
        text, ends = self.read(f"{name}.txt").decode(), self.read_array(f"{name}.ends", _ENDS)
        bounds = np.concatenate([[0], ends])
        if len(ends) > most or (np.diff(bounds) < 0).any() or bounds[-1] != len(text):
            raise ValueError(f"{name} is not the list that it should be")
        return [text[start:stop] for start, stop in pairwise(bounds.tolist())]
