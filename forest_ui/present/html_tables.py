"""The cells of a table that a page drew as HTML, so that it can be saved."""

from html.parser import HTMLParser

import pandas as pd


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[list[str]]] = []
        self._inside = False
        self._whole: str | None = None  # a shortened name, in full

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._whole = dict(attrs).get("title") if tag == "span" else None
        if tag == "tr":
            self.lines.append([])
        elif tag in ("td", "th"):
            self.lines[-1].append([])
            self._inside = True

    def handle_endtag(self, tag: str) -> None:
        self._whole = None
        self._inside &= tag not in ("td", "th")

    def handle_data(self, data: str) -> None:
        if self._inside and data.strip():
            self.lines[-1][-1].append(self._whole or data.strip())


def table_in(html: str, head: tuple[str, ...] = ()) -> pd.DataFrame:
    """The first line is the heading, unless `head` is given. Columns of pictures are left out."""
    parser = _Cells()
    parser.feed(html)
    lines = [[" ".join(pieces) for pieces in line] for line in parser.lines]
    frame = pd.DataFrame(lines if head else lines[1:], columns=list(head or lines[0]))
    return frame.loc[:, (frame != "").any().to_numpy()]
