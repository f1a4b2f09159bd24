"""A whole piece of work as one file. docs/work-file.md describes the format."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pandas as pd

from forest_core.engine import Settings, Tree
from forest_core.engine.portable import (
    LEVEL,
    NODE,
    BrokenTreeError,
    PortableTree,
    from_portable,
    to_portable,
)
from forest_core.evaluation.decisions import Threshold
from forest_core.export.archive import ArchiveReader, ArchiveWriter, WorkFileError
from forest_core.export.columns import SavedColumn, read_column, write_column
from forest_core.export.records import from_plain, to_json
from forest_core.features.dataset import Dataset
from forest_core.features.prepare import prepare
from forest_core.progress import Report, unreported
from forest_core.tables import Plan, ReadChoices, Table, limits
from forest_core.tables.table import Reading

SUFFIX = ".forest"
FORMAT = "Forest Explorer work"
VERSION = 1
MOST_TREES = 1000

_MANIFEST = "work.json"
_LARGEST_MANIFEST = 2**24
_DAMAGED = "This saved work is damaged or incomplete, so it cannot be opened"


@dataclass(frozen=True, eq=False)
class Work:
    table: Table
    plan: Plan
    dataset: Dataset
    settings: Settings
    trees: tuple[Tree, ...]
    threshold: Threshold | None = None


@dataclass(frozen=True)
class _SavedFeature:
    name: str
    kind: str
    date_unit: str | None


@dataclass(frozen=True)
class _Manifest:
    format: str
    version: int
    name: str
    n_rows: int
    columns: tuple[SavedColumn, ...]
    choices: ReadChoices
    reading: Reading
    plan: Plan
    settings: Settings
    features: tuple[_SavedFeature, ...]
    classes: tuple[str, ...]
    n_trees: int
    threshold: Threshold | None


def is_work_file(data: bytes, name: str = "") -> bool:
    """By its name, or by its first member, so that a renamed or cut-off file is still known."""
    first_member = data[:4] == b"PK\3\4" and data.startswith(b"source", 30)
    return first_member or name.lower().endswith(SUFFIX)


def save_work(work: Work, progress: Report = unreported) -> bytes:
    """`progress` hears the share done, and may raise to stop."""
    table, dataset, archive = work.table, work.dataset, ArchiveWriter()
    steps = table.frame.shape[1] + len(work.trees)
    archive.add("source", table.source)
    columns = []
    for place, (_, column) in enumerate(table.frame.items()):
        progress(place / steps)
        columns.append(write_column(archive, f"columns/{place}", column))
    for place, feature in enumerate(dataset.features):
        if feature.kind == "category":
            archive.add_texts(f"features/{place}", feature.labels)
    for index, tree in enumerate(work.trees):
        progress((len(columns) + index) / steps)
        nodes, levels = to_portable(tree)
        archive.add_array(f"trees/{index}.nodes", nodes)
        archive.add_array(f"trees/{index}.levels", levels)
    manifest = _Manifest(
        format=FORMAT,
        version=VERSION,
        name=table.name,
        n_rows=len(table.frame),
        columns=tuple(columns),
        choices=table.choices,
        reading=table.reading,
        plan=work.plan,
        settings=work.settings,
        features=_described(dataset),
        classes=dataset.target.written,
        n_trees=len(work.trees),
        threshold=work.threshold,
    )
    archive.add(_MANIFEST, to_json(manifest))
    return archive.finish()


def load_work(data: bytes, progress: Report = unreported) -> Work:
    """Raises WorkFileError for a file that is damaged, newer than this release, or too large."""
    with _refusing_damage():
        archive = ArchiveReader(data)
        manifest = _read_manifest(archive)
        # Results are keyed on the digest, so no file may claim that of another.
        table = _read_table(archive, manifest, hashlib.sha256(data).hexdigest())
        dataset = prepare(table, manifest.plan)
        _check_encoding(archive, manifest, dataset)
    trees = []
    for index in range(manifest.n_trees):
        progress(index / manifest.n_trees)
        with _refusing_damage():
            nodes = archive.read_array(f"trees/{index}.nodes", NODE)
            saved = PortableTree(nodes, archive.read_array(f"trees/{index}.levels", LEVEL))
            trees.append(from_portable(saved, dataset, manifest.settings, index))
    return Work(table, manifest.plan, dataset, manifest.settings, tuple(trees), manifest.threshold)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Damage can make the zip, JSON, array and table code fail in a dozen ways: all mean one."""
    try:
        yield
    except WorkFileError:
        raise
    except BrokenTreeError as error:
        raise WorkFileError(f"{_DAMAGED}: one of its trees is wrong ({error}).") from error
    except Exception as error:
        raise WorkFileError(f"{_DAMAGED}.") from error


def _read_manifest(archive: ArchiveReader) -> _Manifest:
    _require(archive.size(_MANIFEST) <= _LARGEST_MANIFEST)
    plain = json.loads(archive.read(_MANIFEST))
    _require(plain["format"] == FORMAT and plain["version"] >= 1)
    if plain["version"] > VERSION:
        raise WorkFileError(
            f"This work was saved by a newer Forest Explorer (file version {plain['version']:d}; "
            f"this one reads up to {VERSION}), so update Forest Explorer to open it."
        )
    manifest = from_plain(_Manifest, plain)
    _require(1 <= manifest.n_trees <= MOST_TREES)
    if threshold := manifest.threshold:
        _require(0 <= threshold.share <= 1 and 0 <= threshold.positive < len(manifest.classes))
    return manifest


def _read_table(archive: ArchiveReader, manifest: _Manifest, digest: str) -> Table:
    limits.check_shape(manifest.n_rows, len(manifest.columns))
    columns = {
        column.name: read_column(archive, f"columns/{place}", column, manifest.n_rows)
        for place, column in enumerate(manifest.columns)
    }
    _require(len(columns) == len(manifest.columns) and set(columns) == set(manifest.reading.kinds))
    frame, source = pd.DataFrame(columns), archive.read("source")
    return Table(manifest.name, frame, manifest.choices, digest, source, manifest.reading)


def _check_encoding(archive: ArchiveReader, manifest: _Manifest, dataset: Dataset) -> None:
    """The trees' numbers must mean the columns, categories and classes that they meant then."""
    _require(_described(dataset) == manifest.features)
    _require(dataset.target.written == manifest.classes)
    for place, feature in enumerate(dataset.features):
        if feature.kind == "category":
            labels = archive.read_texts(f"features/{place}", most=len(feature.labels))
            _require(tuple(labels) == feature.labels)
    weights = manifest.settings.class_weight
    _require(not isinstance(weights, tuple) or len(weights) == dataset.n_classes)


def _described(dataset: Dataset) -> tuple[_SavedFeature, ...]:
    return tuple(
        _SavedFeature(f.name, f.kind, f.date_unit if f.kind == "date" else None)
        for f in dataset.features
    )


def _require(holds: bool) -> None:
    if not holds:
        raise WorkFileError(f"{_DAMAGED}.")
