"""Where the boxes go, decided by the Graphviz that is bundled with pygraphviz."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import pygraphviz

BOX_GAP = 10.0
_POINTS_PER_INCH = 72
# Graphviz keeps its state in globals, and every visitor's page runs on its own thread.
_GRAPHVIZ = threading.Lock()


class Slot(NamedTuple):
    parent: int  # its position among the slots; -1 for the root
    width: float
    height: float


class Layout(NamedTuple):
    centres: tuple[tuple[float, float], ...]
    width: float
    height: float


@lru_cache(maxsize=256)
def lay_out(slots: tuple[Slot, ...], level_gap: float) -> Layout:
    """Only sizes go in, so the cache, which all visitors share, holds nothing of their tables."""
    inch = _POINTS_PER_INCH
    statements = [
        "ordering=out; splines=false",
        f"nodesep={BOX_GAP / inch:.4f}; ranksep={level_gap / inch:.4f}",
        'node [shape=box, fixedsize=true, label=""]',
        *(
            f"{i} [width={slot.width / inch:.4f}, height={slot.height / inch:.4f}]"
            for i, slot in enumerate(slots)
        ),
        *(f"{slot.parent} -> {i}" for i, slot in enumerate(slots) if i),
    ]
    plain = render("digraph {" + ";".join(statements) + "}", "plain").decode()
    header, *records = (line.split() for line in plain.splitlines())
    width, height = (float(size) * inch for size in header[2:4])
    centres = {
        int(record[1]): (float(record[2]) * inch, height - float(record[3]) * inch)
        for record in records
        if record[0] == "node"
    }
    xs, ys = zip(*(centres[i] for i in range(len(slots))), strict=True)
    return Layout(tuple(zip(_centre_parents(slots, list(xs), ys), ys, strict=True)), width, height)


def _centre_parents(slots: Sequence[Slot], xs: list[float], ys: Sequence[float]) -> list[float]:
    """Graphviz is content with a parent anywhere between its children. Use the room there is."""
    order = sorted(range(len(slots)), key=lambda i: (-ys[i], xs[i]))
    children: defaultdict[int, list[int]] = defaultdict(list)
    for i, slot in enumerate(slots):
        children[slot.parent].append(i)
    widest = max(x + slot.width / 2 for x, slot in zip(xs, slots, strict=True))
    for _, members in groupby(order, key=ys.__getitem__):
        level = list(members)
        for place in [*range(len(level)), *reversed(range(len(level)))]:
            if not children[i := level[place]]:
                continue
            low = [xs[j] + slots[j].width / 2 + BOX_GAP for j in level[:place][-1:]] or [0.0]
            high = [xs[j] - slots[j].width / 2 - BOX_GAP for j in level[place + 1 :][:1]] or [
                widest
            ]
            middle, half = fmean(xs[child] for child in children[i]), slots[i].width / 2
            xs[i] = min(max(middle, low[0] + half), high[0] - half)
    return xs


def render(dot: str, output_format: str) -> bytes:
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        try:
            return bytes(graph.draw(format=output_format, prog="dot"))
        finally:
            graph.close()
