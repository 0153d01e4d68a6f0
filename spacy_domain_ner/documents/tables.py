"""A table from any format, as one passage for each cell or each item in a cell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from .items import split_items
from .passages import Cell, Passage
from .worksheets import find_statements

_NUMBER = re.compile(r"[+-]?[\d,]*(?:\.\d+)?%?")  # 2020.03.05 is none


class Table(NamedTuple):
    name: str
    rows: list[list[str]]
    merged: dict[tuple[int, int], int]  # (row, column) of a merged cell's top left corner → its last row


def table_passages(table: Table, source: str) -> Iterator[Passage]:
    prefix = f"{table.name}!" if table.name else ""
    statements = find_statements(table.rows, table.merged)
    for row, cells in enumerate(table.rows):
        record = f"{prefix}row {row + 1}"
        for column, text in enumerate(cells):
            if statement := statements.get((row, column)):
                cell = Cell(table.name, statement.role, range(row, statement.last_row + 1))
                items = [statement.text] if statement.role == "node" else split_items(statement.text)
            elif text and not _NUMBER.fullmatch(text.strip()):
                cell, items = None, [text]
            else:
                continue
            for item in items:
                yield Passage(item.strip(), source, f"{prefix}{xl_col_to_name(column)}{row + 1}", record, cell)
