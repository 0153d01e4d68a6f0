"""Show mentions as a table on a terminal."""

from collections.abc import Iterable
from itertools import islice

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..documents import Result
from .tables import MENTION_COLUMNS, mention_rows, without_controls

_MAX_ROWS = 1000
_COLUMNS = MENTION_COLUMNS[:6]


def print_table(results: Iterable[Result]) -> None:
    mentions = (row for result in results for row in mention_rows(result))
    rows = list(islice(mentions, _MAX_ROWS))
    more = sum(1 for _ in mentions)
    console = Console(highlight=False)
    if not rows:
        console.print("No entities found.")
        return
    used = [index for index in range(len(_COLUMNS)) if any(row[index] for row in rows)]
    table = Table(*(Column(_COLUMNS[index], overflow="fold") for index in used), box=None)
    for row in rows:
        table.add_row(*(Text(without_controls(str(row[index] or ""))) for index in used))
    console.print(table)
    if more:
        console.print(f"… and {more:,} more. Write them all with -o found.xlsx.")
