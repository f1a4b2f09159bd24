"""How the columns of a shaped table are related, to each other and to another shaping's."""

from __future__ import annotations

from forest_core.tables.shaping.shaped import ShapedTable, origins
from forest_core.tables.table import Table


def made_from(table: Table, column: str) -> list[str]:
    """The columns that formulas worked out from this one, directly or not."""
    if not isinstance(table, ShapedTable) or column not in table.origins:
        return []
    source = table.origins[column].source
    return [name for name, origin in table.origins.items() if source in origin.made_from]


def ingredients_of(table: Table, column: str) -> list[str]:
    """The columns that this one was worked out from, and what else was made of them."""
    if not isinstance(table, ShapedTable) or column not in table.origins:
        return []
    inputs, later = table.origins[column].made_from, {column, *made_from(table, column)}
    return [
        name
        for name, origin in table.origins.items()
        if name not in later and inputs & {origin.source, *origin.made_from}
    ]


def new_names(before: Table, after: Table) -> dict[str, str]:
    """What `after` calls each column of `before` that it still has."""
    names = {origin.source: name for name, origin in origins(after).items()}
    sources = {name: origin.source for name, origin in origins(before).items()}
    return {name: names[source] for name, source in sources.items() if source in names}
