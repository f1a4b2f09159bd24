"""What the Votes page is looking at."""

from dataclasses import dataclass


@dataclass
class VotesView:
    way: str | None = None  # of finding a row
    query: str = ""
    jump: bool = False  # to the first row found, once there is one
    table_row: int | None = None  # on the open page of the table, while a typed row is on show
    held: str | None = None
    across: str | None = None
    up: str | None = None
